// A Meadow state as a Colyseus schema, as tightly as it allows: 16-bit numbers on Meadow's own
// grid, and 8-bit enums. Where the two differ, Colyseus gets the better of it: a number that needs
// more than 16 bits is cut short, and events are left out.

import { Encoder, schema } from "@colyseus/schema";

const WIRE_TYPES = { number: "int16", angle: "uint16", id: "uint16", enum: "uint8", bool: "uint8" };
const MESSAGE_TYPE_BYTES = 1;

function narrow(field, value) {
  if (field.type === "number") return (Math.round(value / field.quantum) << 16) >> 16;
  if (field.type === "angle") return Math.round((value / (2 * Math.PI)) * 2 ** 16) & 0xffff;
  if (field.type === "enum") return Math.max(field.names.indexOf(value), 0);
  return Number(value) & 0xffff;
}

function showRecord(group, target, record) {
  for (const field of group.fields) target[field.name] = narrow(field, record[field.name]);
}

/** A row keeps its object for as long as its key fields stay, so only real changes are sent. */
function showList(group, list, rows) {
  const keys = group.fields.filter((field) => field.key);
  const unclaimed = [...list];
  for (const row of rows) {
    const same = (item) => keys.every((key) => item[key.name] === narrow(key, row[key.name]));
    const at = unclaimed.findIndex(same);
    const item = at < 0 ? new group.Type() : unclaimed.splice(at, 1)[0];
    showRecord(group, item, row);
    if (at < 0) list.push(item);
  }
  for (const item of unclaimed) list.splice(list.indexOf(item), 1);
}

/** Gives `state`, a schema for `layout`, and `show(json)`, which sets it to one of Meadow's. */
export function mirror(layout) {
  const groups = layout.groups.map((group, index) => {
    const types = group.fields.map((field) => [field.name, WIRE_TYPES[field.type]]);
    return { ...group, name: `group${index}`, Type: schema(Object.fromEntries(types)) };
  });
  const members = groups.map(({ name, capacity, Type }) => [name, capacity ? [Type] : Type]);
  const state = new (schema(Object.fromEntries(members)))();
  for (const { name, capacity, Type } of groups) state[name] = capacity ? [] : new Type();

  const show = (json) => {
    for (const group of groups) {
      const value = group.path.reduce((parent, key) => parent[key], json);
      (group.capacity ? showList : showRecord)(group, state[group.name], value);
    }
  };
  return { state, show };
}

/** The mean size of the patches that take a client from the first of `states` to the last. */
export function meanPatchBytes({ layout, states }) {
  const { state, show } = mirror(layout);
  const encoder = new Encoder(state);
  const sizes = states.map((json) => {
    show(json);
    const size = MESSAGE_TYPE_BYTES + encoder.encode().length;
    encoder.discardChanges();
    return size;
  });
  return sizes.slice(1).reduce((sum, size) => sum + size) / (sizes.length - 1);
}
