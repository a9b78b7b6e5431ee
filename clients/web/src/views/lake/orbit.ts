/** Where the rift's motes are, as a function of the gate's replicated state. */

import { cycle, mix, TURN_RAD } from "../../numbers";
import { chance } from "../chance";
import { swell } from "./easing";
import { type Gate, WHEEL_TURNS } from "./state";

/** With inflow, a mote slides inward across a lane this wide, fades, and starts again. */
const LANE = 36;
/** Lanes crossed for each turn of `sink`. */
const CROSSINGS = 48;

export interface Mote {
  readonly radius: number;
  readonly angle: number;
  /** 0 at the edges of its lane, and 1 in the middle. */
  readonly presence: number;
}

/** How far something that orbits at `radius` has turned. Whole gears never jump as `wheel` wraps. */
export function orbitAngle(gate: Pick<Gate, "wheel">, radius: number): number {
  return gate.wheel * Math.round((WHEEL_TURNS * 180) / (radius + 90));
}

export function moteOf(gate: Pick<Gate, "wheel" | "sink">, index: number, opening: number): Mote {
  const lane = mix(LANE / 2 + 6, opening - LANE / 2, chance(21, index) ** 0.7);
  const across = cycle(chance(22, index) + (gate.sink / TURN_RAD) * CROSSINGS);
  return {
    radius: lane + LANE * (0.5 - across),
    angle: TURN_RAD * chance(23, index) + orbitAngle(gate, lane),
    presence: swell(0, 1, across),
  };
}
