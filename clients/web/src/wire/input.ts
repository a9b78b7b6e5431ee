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

/** Gives a field's bytes. `input` is the whole that it is part of. */
type Writer = (value: never, input: never) => number[];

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

export function writeInputs(inputs: readonly Input[]): Uint8Array {
  return Uint8Array.from(inputs.flatMap(bytesOf));
}

function bytesOf(input: Input): number[] {
  const { code, fields, trailing } = KINDS[input.type];
  const values: Record<string, unknown> = { ...input };
  const bytes = [code];
  for (const [key, write] of Object.entries<Writer>(fields)) {
    bytes.push(...write(values[key] as never, input as never));
    if (key === "on" && values[key] === false) break; // nothing follows an "on" that is off
  }
  const last = trailing && values[trailing.key];
  if (trailing && last && last !== trailing.fallback) {
    bytes[trailing.flagByte] = (bytes[trailing.flagByte] ?? 0) + TOP_BIT;
    bytes.push(...trailing.write(last as never, input as never));
  }
  return bytes;
}

function choice(names: readonly string[]): Writer {
  return (chosen: string) => [names.indexOf(chosen)];
}

function bool(on = true): number[] {
  return [Number(on)];
}

function setting(on?: boolean): number[] {
  return [on === undefined ? 0 : 1 + Number(on)];
}

function name(text: string): number[] {
  if (SHORT_NAMES.includes(text)) return [SHORT_NAMES.indexOf(text)];
  return [TOP_BIT + text.length, ...new TextEncoder().encode(text)];
}

function position(value: number): number[] {
  return i16(value * PER_STAGE_UNIT);
}

function direction(value: number, { x, y }: Point): number[] {
  return i16((value / Math.max(1, Math.abs(x), Math.abs(y))) * PER_DIRECTION);
}

function degrees(angle: number): number[] {
  return i16((Math.abs(angle) > 180 ? angle - 360 * Math.round(angle / 360) : angle) * PER_DEGREE);
}

/** Rounds halves away from zero, as the server does. */
function i16(value: number): number[] {
  const whole = clamp(Math.sign(value) * Math.round(Math.abs(value)), -0x8000, 0x7fff);
  return [whole & 0xff, (whole >> 8) & 0xff];
}

function f64(value: number): number[] {
  return eightBytes((view) => view.setFloat64(0, value, true));
}

function u64(value: number): number[] {
  return eightBytes((view) => view.setBigUint64(0, BigInt(value), true));
}

function eightBytes(write: (view: DataView) => void): number[] {
  const bytes = new Uint8Array(8);
  write(new DataView(bytes.buffer));
  return [...bytes];
}
