/** Frames and inputs as the protocol writes them in JSON, for a host page. */

import type { State, WorldEvent } from "../world/generated";
import type { Frame } from "./decoder";
import { type Input, type Phase, writeInputs } from "./input";
import { type Layout, readState } from "./layout";

const SIGNIFICANT_DIGITS = 14;

export type JsonEvent = WithoutTime<WorldEvent>;
type WithoutTime<Event> = Event extends unknown ? Omit<Event, "time"> : never;

export type JsonState = Partial<State> & {
  readonly type: "state";
  readonly step: number;
  readonly time: number;
  readonly events: readonly JsonEvent[];
};

/** An input as a page may write it, without what `inputFromJson` fills in. */
export type JsonInput =
  | Input
  | { type: "pointer"; phase: Phase; x?: number; y?: number; t?: number; seen_step?: number }
  | { type: "tilt"; beta?: number; gamma?: number; angle?: number }
  | { type: "nudge"; target?: string; x?: number; y?: number }
  | { type: "focus"; target: string }
  | { type: "ping"; t?: number; step?: number };

export function stateAsJson(layout: Layout, { step, time, slots, events }: Frame): JsonState {
  const groups = tidied(readState(layout, { from: slots, to: slots, share: 0 })) as State;
  return { type: "state", step, time, ...groups, events: events.map(eventAsJson) };
}

export function eventAsJson({ time: _time, ...event }: WorldEvent): JsonEvent {
  return tidied(event) as JsonEvent;
}

/** Fills in what JSON may leave out. Throws a `TypeError` at what the server would not take. */
export function inputFromJson(json: JsonInput, nowMs: number): Input {
  const given: Record<string, unknown> = { ...json };
  const isEnd = given.phase === "cancel" || given.phase === "leave";
  const isLevelling = given.beta === undefined && given.gamma === undefined;
  const defaults: Record<string, object> = {
    pointer: { t: nowMs, ...(isEnd && { x: 0, y: 0 }) },
    tilt: isLevelling ? {} : { angle: 0 },
    nudge: { x: 0, y: 0 },
    ping: { t: nowMs, step: 0 },
  };
  const input = { ...defaults[String(given.type)], ...given };
  if (given.type === "tilt" && isLevelling) input.on = false;
  writeInputs([input as Input]);
  return input as Input;
}

/** A copy with rounded numbers, and without the `row` that a list's rows have for our own use. */
function tidied(value: unknown): unknown {
  if (typeof value === "number") return Number(value.toPrecision(SIGNIFICANT_DIGITS));
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(({ row: _row, ...fields }) => tidied(fields));
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, tidied(each)]));
}
