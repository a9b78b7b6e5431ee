// The generated files.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { writeManual } from "./manual.mjs";
import { writeSchema } from "./schema.mjs";
import { writeTypes } from "./types.mjs";

const inTree = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** What each file should hold, by its path. */
export function generate(tables) {
  const manual = inTree("docs/reference/scene-keys.md");
  return {
    [inTree("deploy/scenes/scene.schema.json")]: writeSchema(tables),
    [inTree("clients/web/src/world/generated.ts")]: writeTypes(tables),
    [manual]: writeManual(tables, readFileSync(manual, "utf8")),
  };
}
