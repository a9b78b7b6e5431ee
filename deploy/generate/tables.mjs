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
export const itemName = (key) => key.name.replace(/s$/, "") + (holdsLists(key) ? "_action" : "");

/** Whether each item of a map is itself a list, as each cue is of actions. */
export const holdsLists = (key) => key.schema.additionalProperties?.type === "array";

/** A kind's settings. A default that depends on the view is given in words. */
function settingsOf(kind, views) {
  const own = views.filter((view) => kind.views & view.bit);
  return kind.keysByView[own[0].index].map((key, place) => {
    const shown = (view) => JSON.stringify(kind.keysByView[view.index][place].default);
    if (own.every((view) => shown(view) === shown(own[0]))) return key;
    const each = own.map((view) => `${shown(view).replaceAll(",", ", ")} in the ${view.name} view`);
    return { ...key, default: undefined, absent: each.join("; ") };
  });
}

/** A kind of actor, as a key of `cast`. */
function actorKey(kind, views) {
  if (!kind.doc) throw new Error(`The kind ${kind.name} needs a .doc in its C file.`);
  const among = (bits) => views.filter((view) => bits & view.bit).map((view) => view.name);
  const notes = [
    kind.doc,
    among(kind.views).length < views.length &&
      `Only in the ${among(kind.views).join(" or ")} view.`,
    kind.needs && `Needs \`${kind.needs}\`.`,
    kind.many && "A scene may have several.",
  ];
  const kindKey = {
    name: "kind",
    type: "other",
    optional: true,
    schema: `{'enum':['${kind.name}']}`,
    doc: "For an actor with a name of its own.",
  };
  const uncast = among(kind.defaultViews).join(" or ");
  return {
    name: kind.name,
    typeName: `${kind.name}_settings`,
    type: "other",
    optional: true,
    many: kind.many,
    schema: "{'type':['object','boolean']}",
    doc: notes.filter(Boolean).join(" "),
    absent: uncast ? `present in a ${uncast} view with no \`cast\`` : "absent",
    keys: [...(kind.many ? [kindKey] : []), ...settingsOf(kind, views)],
  };
}

export function readTables(program) {
  const tables = JSON.parse(execFileSync(program, { encoding: "utf8" }));
  const top = (name) => tables.keys.find((key) => key.name === name);
  const views = top("view").names.map((name, index) => ({ name, index, bit: 1 << index }));
  top("cast").keys = tables.kinds.filter((kind) => kind.views).map((kind) => actorKey(kind, views));
  return { ...tables, keys: tables.keys.map((key) => complete(key, key.name)) };
}
