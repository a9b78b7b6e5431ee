// deploy/scenes/scene.schema.json, with which an editor completes and checks a scene file.

import { holdsLists, itemName } from "./tables.mjs";

const LINE_WIDTH = 140;
const ACTOR_NAME = "^[a-z][a-z0-9_-]{0,31}$";

function dependenciesOf(keys) {
  const found = {};
  for (const key of keys.filter((each) => each.needs)) {
    found[key.name] = { required: [key.needs] };
  }
  for (const key of keys.filter((each) => each.excludes)) {
    const other = found[key.excludes];
    found[key.excludes] = { ...other, properties: { ...other?.properties, [key.name]: false } };
  }
  return Object.keys(found).length ? found : undefined;
}

/** In `cast`, any other key is an actor with a name of its own. Elsewhere there is no other. */
function namedActors(keys) {
  const kinds = keys.filter((key) => key.many);
  const anyOf = kinds.map((key) => ({ $ref: `#/properties/cast/properties/${key.name}` }));
  return kinds.length > 0 && { type: "object", required: ["kind"], anyOf };
}

function objectOf(keys, definitions) {
  const required = keys.filter((key) => key.required).map((key) => key.name);
  const strict = {
    additionalProperties: namedActors(keys),
    propertyNames: keys.some((key) => key.many) ? { pattern: ACTOR_NAME } : undefined,
    properties: Object.fromEntries(keys.map((key) => [key.name, schemaOf(key, definitions)])),
    required: required.length ? required : undefined,
    dependencies: dependenciesOf(keys),
  };
  if (!keys.some((key) => key.name === "use")) return strict;
  // A use may also set its prefab's params, and the prefab may have the keys that others need.
  return {
    properties: strict.properties,
    if: { required: ["use"] },
    else: {
      propertyNames: { enum: keys.map((key) => key.name) },
      dependencies: strict.dependencies,
    },
  };
}

function schemaOf(key, definitions) {
  const notes = [key.doc, key.unit && `In ${key.unit}.`, key.absent && `Default: ${key.absent}.`];
  const schema = {
    description: notes.filter(Boolean).join(" "),
    ...(key.keys && objectOf(key.keys, definitions)),
    ...key.schema,
  };
  if (key.itemKeys) {
    definitions[itemName(key)] = { type: "object", ...objectOf(key.itemKeys, definitions) };
    const keyword = schema.type === "array" ? "items" : "additionalProperties";
    const item = { $ref: `#/definitions/${itemName(key)}` };
    schema[keyword] = holdsLists(key) ? { ...schema[keyword], items: item } : item;
  }
  return schema;
}

/** JSON in which whatever is short enough stands on one line. */
function format(value, indent = "") {
  const line = JSON.stringify(value, null, 1).replace(/([[{])\n *|\n *([\]}])|\n( ) */g, "$1$2$3");
  if (typeof value !== "object" || Array.isArray(value) || line.length <= LINE_WIDTH) return line;
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([name, member]) => `${indent}  "${name}": ${format(member, `${indent}  `)}`);
  return `{\n${members.join(",\n")}\n${indent}}`;
}

export function writeSchema({ keys }) {
  const definitions = {};
  return `${format({
    $schema: "http://json-schema.org/draft-07/schema#",
    $comment: "Written by deploy/generate/run from the daemon's own tables. Do not edit.",
    title: "Meadow scene",
    description: "A scene for meadowd. Everything is optional.",
    type: "object",
    ...objectOf(keys, definitions),
    definitions,
  })}\n`;
}
