// Usage: node main.mjs PATH/meadow-tables. deploy/generate/run builds that program and calls this.

import { readFileSync, writeFileSync } from "node:fs";
import { generate } from "./outputs.mjs";
import { readTables } from "./tables.mjs";

for (const [path, text] of Object.entries(generate(readTables(process.argv[2])))) {
  if (readFileSync(path, "utf8") !== text) {
    writeFileSync(path, text);
    console.log(`Wrote ${path}`);
  }
}
