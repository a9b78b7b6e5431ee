/** What a viewer sends: each input has the shape of its JSON form, and is written as binary. */

import type { Point } from "../math/coordinates";
import { clamp } from "../math/numbers";

const PHASES = ["down", "move", "up", "cancel", "leave"] as const;
const TARGETS = ["gate", "cloud"] as const;
const HAS_SEEN_STEP = 128;

/** How many of the wire's units make one of ours. */
const PER_STAGE_UNIT = 8;
const PER_DEGREE = 64;
const PER_NUDGE = 1024;

export type Phase = (typeof PHASES)[number];
type Target = (typeof TARGETS)[number];

/** `t` is in milliseconds, on any clock. */
export type Sample = Point & { readonly t: number };

export type Input =
  | ({ type: "pointer"; phase: Phase; seen_step?: number } & Sample)
  | { type: "tilt"; on: true; beta: number; gamma: number; angle: number }
  | { type: "tilt"; on: false }
  | ({ type: "nudge" } & Point)
  | { type: "pet" }
  | { type: "viewer"; reduced_motion?: boolean; hidden?: boolean }
  | { type: "focus"; target: Target; on: boolean }
  | { type: "activate"; target: Target }
  | { type: "ping"; t: number; step: number };

export function writeInputs(inputs: readonly Input[]): Uint8Array {
  return Uint8Array.from(inputs.flatMap(bytesOf));
}

function bytesOf(input: Input): number[] {
  switch (input.type) {
    case "pointer": {
      const { x, y, t, seen_step } = input;
      const phase = PHASES.indexOf(input.phase) + (seen_step ? HAS_SEEN_STEP : 0);
      const position = [x, y].flatMap((value) => i16(value * PER_STAGE_UNIT));
      return [1, phase, ...position, ...f64(t), ...(seen_step ? u64(seen_step) : [])];
    }
    case "tilt":
      return input.on ? [2, 1, ...[input.beta, input.gamma, input.angle].flatMap(degrees)] : [2, 0];
    case "nudge":
      return [3, ...i16(input.x * PER_NUDGE), ...i16(input.y * PER_NUDGE)];
    case "pet":
      return [4];
    case "viewer":
      return [5, setting(input.reduced_motion), setting(input.hidden)];
    case "focus":
      return [6, TARGETS.indexOf(input.target), Number(input.on)];
    case "activate":
      return [7, TARGETS.indexOf(input.target)];
    case "ping":
      return [8, ...f64(input.t), ...u64(input.step)];
  }
}

function setting(on?: boolean): number {
  return on === undefined ? 0 : 1 + Number(on);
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
