import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { findFaults, MAX_MODULES } from "./rules.js";
import { readSource } from "./source.js";

const USAGE = `usage: tests/structure/run [--root FOLDER] [PATH...]

Refuses an include or import that goes the wrong way between folders, a circle among modules or
folders, and a folder of over ${MAX_MODULES} modules. With PATHs, reports only the faults that touch them.
  --root FOLDER   the source tree to check, if not this one`;

function readArguments() {
  const options = { root: { type: "string" }, help: { type: "boolean", short: "h" } };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

const { values, positionals } = readArguments();
if (values.help) {
  console.log(USAGE);
  process.exit(0);
}

const prefixes = positionals.map((path) => `${path}/`.replace(/^\.\//, "").replace(/\/+$/, "/"));
const isAsked = (path) => prefixes.some((prefix) => `${path}/`.startsWith(prefix));
const source = readSource(values.root ?? fileURLToPath(new URL("../..", import.meta.url)));
const faults = findFaults(source).filter(({ paths }) => !prefixes.length || paths.some(isAsked));
for (const { message } of faults) console.error(message);
process.exitCode = faults.length ? 1 : 0;
