/** What a frame's slots mean: turns them into named values, between one frame and the next. */

import { cycle, shortWay, TURN_RAD } from "../math/numbers";

export type Field = {
  readonly name: string;
  readonly predictor: "held" | "linear";
  readonly key?: boolean;
} & (
  | { readonly type: "number"; readonly quantum: number }
  | { readonly type: "angle"; readonly bits: number }
  | { readonly type: "enum"; readonly names: readonly string[] }
  | { readonly type: "bool" | "id" }
);

export interface Group {
  readonly path: readonly string[];
  readonly capacity?: number;
  readonly fields: readonly Field[];
}

export interface Layout {
  readonly groups: readonly Group[];
  readonly events: readonly { readonly kind: string; readonly fields: readonly Field[] }[];
}

export type Values = Record<string, unknown>;

/** Two frames' slots, and how far it is from the first to the second. */
export interface Blend {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly share: number;
}

const PRESENCE: Field = { name: "", type: "bool", predictor: "held" };

/** The field of each slot. */
export function slotFields(layout: Layout): Field[] {
  return layout.groups.flatMap(({ capacity, fields }) =>
    capacity ? [PRESENCE, ...fields].flatMap((field) => Array(capacity).fill(field)) : fields,
  );
}

/** The state in its JSON form, but that each row of a list also has its `row`. */
export function readState(layout: Layout, blend: Blend): Values {
  const state: Values = {};
  let first = 0;
  for (const { path, capacity, fields } of layout.groups) {
    const value = capacity
      ? readList(fields, blend, first, capacity)
      : readRecord(fields, blend, first, 1);
    first += capacity ? capacity * (1 + fields.length) : fields.length;
    if (path.length === 0) Object.assign(state, value);
    else if (path.length === 1) state[path[0]] = value;
    else state[path[0]] = { ...(state[path[0]] as Values), [path[1]]: value };
  }
  return state;
}

/** Reads fields that stand `stride` slots apart. */
export function readRecord(fields: readonly Field[], blend: Blend, first: number, stride: number) {
  const { from, to, share } = blend;
  const slotOf = (index: number) => first + index * stride;
  const isSameThing = fields.every(({ key }, i) => !key || from[slotOf(i)] === to[slotOf(i)]);
  const record: Values = {};
  fields.forEach((field, index) => {
    const moves = isSameThing && field.predictor === "linear";
    record[field.name] = readValue(
      field,
      from[slotOf(index)],
      to[slotOf(index)],
      moves ? share : 0,
    );
  });
  return record;
}

function readList(fields: readonly Field[], blend: Blend, first: number, capacity: number) {
  const stepped = { ...blend, share: 0 };
  const rows: Values[] = [];
  for (let row = 0; row < capacity; row++) {
    if (!blend.from[first + row]) continue;
    const stays = blend.to[first + row];
    const record = readRecord(fields, stays ? blend : stepped, first + capacity + row, capacity);
    record.row = row;
    rows.push(record);
  }
  return rows;
}

function readValue(field: Field, from: number, to: number, share: number): unknown {
  switch (field.type) {
    case "number":
      return (from + (to - from) * share) * field.quantum;
    case "angle": {
      const slotRad = TURN_RAD / 2 ** field.bits;
      const angle = from * slotRad + shortWay((to - from) * slotRad) * share;
      return TURN_RAD * cycle(angle / TURN_RAD);
    }
    case "enum":
      return field.names[from] ?? null;
    case "bool":
      return from !== 0;
    case "id":
      return from >>> 0 || null;
  }
}
