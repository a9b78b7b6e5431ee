// Lets a plain script use the support that was written for tests.

/** Runs `work` with a stand-in for a test's context, and then what it left with `after`, last first. */
export async function withContext(work) {
  const endings = [];
  try {
    return await work({ after: (ending) => endings.push(ending) });
  } finally {
    for (const ending of endings.reverse()) await ending();
  }
}

/** Runs `main` with such a context, and reports its errors. Answers --help with `usage`. */
export async function runScript(usage, main) {
  if (process.argv.includes("--help")) return console.log(usage);
  try {
    await withContext(main);
  } catch (error) {
    const isMisuse = error.code?.startsWith("ERR_PARSE_ARGS");
    console.error(isMisuse ? `${error.message}\n\n${usage}` : error.message);
    process.exitCode = isMisuse ? 2 : 1;
  }
}
