// The client's types: a scene in canonical form, the state on the wire, and the events.

import { holdsLists, itemName } from "./tables.mjs";

const HEADER = `// Written by deploy/generate/run from the server's tables. Do not edit.
// A scene is in canonical form, as the server hands it out: defaults are filled in.
// docs/reference/scene-keys.md has its units and ranges.

export type Pair = readonly [number, number];
export type Vector = readonly [number, number, number];

/** "#rrggbb" */
export type Color = string;
`;

const TUPLES = { 2: "Pair", 3: "Vector" };
const FIELD_TYPES = { number: "number", angle: "number", bool: "boolean", id: "number | null" };

const pascal = (name) => name.replace(/(?:^|[_-])(.)/g, (_, first) => first.toUpperCase());
/** With no values, they are the scene's own names. */
const union = (values) => values.map((value) => JSON.stringify(value)).join(" | ") || "string";
const block = (lines) => `{\n${lines.map((line) => `  ${line}\n`).join("")}}`;
const member = (name, type, optional) => `readonly ${name}${optional ? "?" : ""}: ${type};`;

function declare(declared, name, text) {
  if (declared.has(name) && declared.get(name) !== text) {
    throw new Error(`Two different types would be named ${name}.`);
  }
  declared.set(name, text);
  return name;
}

function declareObject(declared, name, lines) {
  const empty = `export type ${name} = Readonly<Record<string, never>>;`;
  return declare(declared, name, lines.length ? `export interface ${name} ${block(lines)}` : empty);
}

function valueType(schema) {
  if (schema.$ref) return pascal(schema.$ref.split("/").at(-1));
  if (schema.enum) return union(schema.enum);
  if (Array.isArray(schema.type)) return schema.type.map((type) => valueType({ type })).join(" | ");
  if (schema.type === "array") {
    const tuple = schema.minItems === schema.maxItems && TUPLES[schema.maxItems];
    const item = valueType(schema.items);
    return tuple || `readonly ${item.includes("|") ? `(${item})` : item}[]`;
  }
  if (schema.type === "object")
    return `Readonly<Record<string, ${valueType(schema.additionalProperties)}>>`;
  if (schema.type === "string") return schema.pattern?.startsWith("^#") ? "Color" : "string";
  return schema.type === "integer" ? "number" : schema.type;
}

function keyType(declared, key) {
  if (key.keys) return declareKeys(declared, pascal(key.typeName ?? key.name), key.keys);
  if (key.itemKeys) {
    const item = declareKeys(declared, pascal(itemName(key)), key.itemKeys);
    if (holdsLists(key)) return `Readonly<Record<string, readonly ${item}[]>>`;
    return key.schema.type === "array" ? `readonly ${item}[]` : `Readonly<Record<string, ${item}>>`;
  }
  return key.type === "choice" ? union(key.names) : valueType(key.schema);
}

/** Where some keys need a key and others exclude it, the type is a union of the two cases. */
function declareKeys(declared, name, allKeys) {
  const keys = allKeys.filter((key) => !key.fileOnly);
  const lines = (some) =>
    some.flatMap((key) => [
      `/** ${key.doc} */`,
      member(key.name, keyType(declared, key), key.optional),
    ]);
  const fork = keys.find((key) =>
    keys.some((other) => other.excludes === key.name && !other.optional),
  );
  if (!fork) return declareObject(declared, name, lines(keys));
  const having = keys
    .filter((key) => key.excludes !== fork.name)
    .map((key) => (key === fork ? { ...key, optional: false } : key));
  const lacking = keys.filter((key) => key !== fork && key.needs !== fork.name);
  const cases = [
    declareObject(declared, `${name}With${pascal(fork.name)}`, lines(having)),
    declareObject(declared, `${name}Without${pascal(fork.name)}`, lines(lacking)),
  ];
  return declare(declared, name, `export type ${name} = ${cases.join(" | ")};`);
}

const fieldLines = (fields) =>
  fields.map((field) => member(field.name, FIELD_TYPES[field.type] ?? union(field.names)));

/** A group's members of the state. A row keeps its place in its list, `row`, while it lasts. */
function groupLines(declared, { path: [name, inner], capacity, fields }, optional) {
  if (!name) return fieldLines(fields);
  const lines = [...(capacity ? [member("row", "number")] : []), ...fieldLines(fields)];
  const record = declareObject(declared, `${pascal(name)}${capacity ? "Row" : "State"}`, lines);
  const value = capacity ? `readonly ${record}[]` : record;
  return [member(name, inner ? `Readonly<Record<string, ${value}>>` : value, optional)];
}

/** A scene names its own objects and values, and an object has only its behaviours' fields. */
function objectLines(declared, { groups }) {
  const { fields } = groups.find(({ path }) => path[0] === "objects");
  const record = declareObject(declared, "ObjectState", fieldLines(fields));
  return [
    member("objects", `Readonly<Record<string, Partial<${record}>>>`, true),
    member("values", "Readonly<Record<string, number>>", true),
  ];
}

function declareState(declared, { always, kinds, objects }) {
  const certain = new Set(always.groups.map((group) => group.path[0]));
  const others = kinds.flatMap((kind) => kind.groups).filter((each) => !certain.has(each.path[0]));
  declareObject(declared, "State", [
    ...always.groups.flatMap((group) => groupLines(declared, group, false)),
    ...others.flatMap((group) => groupLines(declared, group, true)),
    ...objectLines(declared, objects),
  ]);
}

function declareEvents(declared, { kinds }) {
  const names = kinds.flatMap(({ events, many }) =>
    events.map(({ kind, fields }) =>
      declareObject(declared, `${pascal(kind)}Event`, [
        member("kind", union([kind])),
        member("time", "number"),
        ...fieldLines(fields),
        ...(many ? [member("actor", "string", true)] : []),
      ]),
    ),
  );
  const cases = [...new Set(names)].map((name) => `\n  | ${name}`).join("");
  const comment = "/** `time` is the room's clock when it happened, in seconds. */";
  declare(declared, "WorldEvent", `${comment}\nexport type WorldEvent =${cases};`);
}

export function writeTypes(tables) {
  const declared = new Map();
  declareKeys(declared, "Scene", tables.keys);
  declareState(declared, tables);
  declareEvents(declared, tables);
  return `${HEADER}\n${[...declared.values()].join("\n\n")}\n`;
}
