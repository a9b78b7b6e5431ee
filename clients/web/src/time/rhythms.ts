/** The rhythms' phases at the shared clock. They go on without frames, and never jump. */

import { cycle, gapLeft, shortWay, TURN_RAD } from "../math/numbers";
import { ownValue } from "../math/records";
import type { Scene } from "../world/generated";

/** The share that closes, each 1/60 s, of the difference between an old world and a new one. */
const CATCH_UP = 0.06;

export type Phases = Readonly<Record<string, number>>;

/** Carries the `replicated` phases `aheadS` further. */
export function phasesAhead(scene: Scene, replicated: Phases, aheadS: number): Phases {
  return mapPhases(scene.rhythms, ({ period }, name) => {
    return TURN_RAD * cycle((ownValue(replicated, name) ?? 0) / TURN_RAD + aheadS / period);
  });
}

/** Returns what to show instead of the true phases, so as to leave `from` at `startMs` smoothly. */
export function easeFrom(from: Phases, to: Phases, startMs: number) {
  const gaps = mapPhases(to, (phase, name) => shortWay((ownValue(from, name) ?? phase) - phase));
  return (phases: Phases, nowMs: number): Phases => {
    const left = gapLeft(CATCH_UP, Math.max(0, nowMs - startMs));
    return mapPhases(phases, (phase, name) => phase + (ownValue(gaps, name) ?? 0) * left);
  };
}

function mapPhases<Value>(
  byName: Readonly<Record<string, Value>>,
  phaseOf: (value: Value, name: string) => number,
): Phases {
  const entries = Object.entries(byName).map(([name, value]) => [name, phaseOf(value, name)]);
  return Object.fromEntries(entries);
}
