// Reads what tables.c prints. A key is a row of a key_rule table (server/authored/keys.h), and here
// gains `schema`: the JSON Schema of its value, less the keys inside it.

import { execFileSync } from "node:child_process";

const COLOR_PATTERN = "^#([0-9a-fA-F]{3}){1,2}$";

const range = (key, type) => ({ type, minimum: key.min, maximum: key.max });

const SCHEMA_BY_TYPE = {
  number: (key) => range(key, "number"),
  whole: (key) => range(key, "integer"),
  numbers: (key) => ({
    type: "array",
    minItems: key.size,
    maxItems: key.size,
    items: range(key, "number"),
  }),
  bool: () => ({ type: "boolean" }),
  color: () => ({ type: "string", pattern: COLOR_PATTERN }),
  // The reader takes "404" without its quotes too.
  choice: (key) => ({ enum: [...key.names, ...key.names.map(Number).filter(Number.isFinite)] }),
  text: (key) => ({ type: "string", maxLength: key.size - 1 }),
  object: () => ({ type: "object" }),
  other: (key) => (key.keys ? { type: "object" } : {}),
};

function complete(key, path) {
  if (!key.doc) throw new Error(`The key ${path} needs a .doc in its C table.`);
  if (key.type === "other" && !key.keys && !key.schema) {
    throw new Error(`The key ${path} is KEY_OTHER, so it needs a .schema in its C table.`);
  }
  const stated = JSON.parse(key.schema?.replaceAll("'", '"') ?? "{}");
  const inside = (keys) => keys?.map((inner) => complete(inner, `${path}.${inner.name}`));
  return {
    ...key,
    schema: { ...SCHEMA_BY_TYPE[key.type](key), default: key.default, ...stated },
    keys: inside(key.keys),
    itemKeys: inside(key.itemKeys),
  };
}

/** What one item of a list or a map is called: "part" for `parts`. */
export const itemName = (key) => key.name.replace(/s$/, "");

export function readTables(program) {
  const tables = JSON.parse(execFileSync(program, { encoding: "utf8" }));
  for (const actor of tables.keys.find((key) => key.name === "cast").keys) {
    Object.assign(actor, {
      optional: true,
      typeName: `${actor.name}_settings`,
      schema: "{'type':['object','boolean']}",
    });
  }
  return { ...tables, keys: tables.keys.map((key) => complete(key, key.name)) };
}
