// Lets a plain script use the support that was written for tests.

/**
 * Runs `main` with a stand-in for a test's context, and then what it left with `after`, last first.
 * Answers --help with `usage`.
 */
export async function runScript(usage, main) {
  if (process.argv.includes("--help")) return console.log(usage);
  const endings = [];
  try {
    await main({ after: (ending) => endings.push(ending) });
  } catch (error) {
    const isMisuse = error.code?.startsWith("ERR_PARSE_ARGS");
    console.error(isMisuse ? `${error.message}\n\n${usage}` : error.message);
    process.exitCode = isMisuse ? 2 : 1;
  }
  for (const ending of endings.reverse()) await ending();
}
