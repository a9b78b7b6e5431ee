/** What a viewer sends: each input has the shape of its JSON form, and is written as binary. */

import type { Point } from "../math/coordinates";
import { clamp } from "../math/numbers";

const PHASES = ["down", "move", "up", "cancel", "leave"] as const;
export const SIGNS = ["wave", "heart", "note", "star"] as const;
/** These names are one byte. Any other is spelt out. */
const SHORT_NAMES = ["gate", "cloud"];
const TOP_BIT = 128;

/** How many of the wire's units make one of ours. */
const PER_STAGE_UNIT = 8;
const PER_DEGREE = 64;
const PER_DIRECTION = 1024;

export type Sign = (typeof SIGNS)[number];
export type Phase = (typeof PHASES)[number];

/** `t` is in milliseconds, on any clock. */
export type Sample = Point & { readonly t: number };

export type Input =
  | ({ type: "pointer"; phase: Phase; seen_step?: number } & Sample)
  | { type: "tilt"; on: true; beta: number; gamma: number; angle: number }
  | { type: "tilt"; on: false }
  | ({ type: "nudge"; target?: string } & Point)
  | { type: "pet" }
  | { type: "viewer"; reduced_motion?: boolean; hidden?: boolean }
  | { type: "focus"; target: string; on: boolean }
  | { type: "activate"; target: string }
  | { type: "ping"; t: number; step: number }
  | { type: "greet"; sign: Sign }
  | ({ type: "plant" } & Point)
  | { type: "resume" };

/** A field's bytes, or false for a value that the server would refuse. */
type Written = number[] | false;
/** `input` is the whole that the value is part of. */
type Writer = (value: never, input: never) => Written;

type Kind<Type> = {
  readonly code: number;
  /** In binary order. */
  readonly fields: { readonly [Key in KeyOf<Extract<Input, { type: Type }>>]?: Writer };
  /** A last field that may be left out. If it is there, 128 is added to the byte at `flagByte`. */
  readonly trailing?: { key: string; flagByte: number; fallback: unknown; write: Writer };
};
type KeyOf<Union> = Union extends unknown ? keyof Union : never;

/** The same table as protocol/input.c's. The golden vectors hold the two together. */
const KINDS: { readonly [Type in Input["type"]]: Kind<Type> } = {
  pointer: {
    code: 1,
    fields: { phase: choice(PHASES), x: position, y: position, t: f64 },
    trailing: { key: "seen_step", flagByte: 1, fallback: 0, write: u64 },
  },
  tilt: { code: 2, fields: { on: bool, beta: degrees, gamma: degrees, angle: degrees } },
  nudge: {
    code: 3,
    fields: { x: direction, y: direction },
    trailing: { key: "target", flagByte: 0, fallback: "cloud", write: name },
  },
  pet: { code: 4, fields: {} },
  viewer: { code: 5, fields: { reduced_motion: setting, hidden: setting } },
  focus: { code: 6, fields: { target: name, on: bool } },
  activate: { code: 7, fields: { target: name } },
  ping: { code: 8, fields: { t: f64, step: u64 } },
  greet: { code: 11, fields: { sign: choice(SIGNS) } },
  plant: { code: 12, fields: { x: position, y: position } },
  resume: { code: 13, fields: {} },
};

/** Throws a `TypeError` at an input that the server would refuse. */
export function writeInputs(inputs: readonly Input[]): Uint8Array {
  return Uint8Array.from(inputs.flatMap(bytesOf));
}

function bytesOf(input: Input): number[] {
  const values: Record<string, unknown> = { ...input };
  const unfit = (key: string): never => {
    throw new TypeError(`an input's "${key}" cannot be ${JSON.stringify(values[key])}`);
  };
  const written = (key: string, write: Writer) =>
    write(values[key] as never, input as never) || unfit(key);
  if (!Object.hasOwn(KINDS, input.type)) unfit("type");
  const { code, fields, trailing } = KINDS[input.type];
  const bytes = [code];
  for (const [key, write] of Object.entries<Writer>(fields)) {
    bytes.push(...written(key, write));
    if (key === "on" && values[key] === false) break; // nothing follows an "on" that is off
  }
  const last = trailing && values[trailing.key];
  if (trailing && last !== undefined && last !== trailing.fallback) {
    bytes[trailing.flagByte] = (bytes[trailing.flagByte] ?? 0) + TOP_BIT;
    bytes.push(...written(trailing.key, trailing.write));
  }
  return bytes;
}

function choice(names: readonly string[]): Writer {
  return (chosen: string) => names.includes(chosen) && [names.indexOf(chosen)];
}

function bool(on = true): Written {
  return typeof on === "boolean" && [Number(on)];
}

function setting(on?: boolean): Written {
  return on === undefined ? [0] : typeof on === "boolean" && [1 + Number(on)];
}

function name(text: string): Written {
  if (SHORT_NAMES.includes(text)) return [SHORT_NAMES.indexOf(text)];
  const isName = typeof text === "string" && /^[a-z0-9_-]{1,32}$/.test(text);
  return isName && [TOP_BIT + text.length, ...new TextEncoder().encode(text)];
}

function position(value: number): Written {
  return Number.isFinite(value) && i16(value * PER_STAGE_UNIT);
}

function direction(value: number, { x, y }: Point): Written {
  const longest = Math.max(1, Math.abs(x), Math.abs(y));
  return Number.isFinite(value) && i16((value / longest) * PER_DIRECTION);
}

function degrees(angle: number): Written {
  const wrapped = Math.abs(angle) > 180 ? angle - 360 * Math.round(angle / 360) : angle;
  return Number.isFinite(angle) && i16(wrapped * PER_DEGREE);
}

/** Rounds halves away from zero, as the server does. */
function i16(value: number): number[] {
  const whole = clamp(Math.sign(value) * Math.round(Math.abs(value)), -0x8000, 0x7fff);
  return [whole & 0xff, (whole >> 8) & 0xff];
}

function f64(value: number): Written {
  return Number.isFinite(value) && eightBytes((view) => view.setFloat64(0, value, true));
}

function u64(value: number): Written {
  const isStep = Number.isSafeInteger(value) && value >= 0;
  return isStep && eightBytes((view) => view.setBigUint64(0, BigInt(value), true));
}

function eightBytes(write: (view: DataView) => void): number[] {
  const bytes = new Uint8Array(8);
  write(new DataView(bytes.buffer));
  return [...bytes];
}
