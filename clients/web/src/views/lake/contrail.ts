/** A jet's contrail, as a function of the jet and the cover: it needs no memory. */

import { wander } from "../chance";
import type { Point } from "../view";
import { type Aircraft, contrailSeconds } from "./state";

const SAMPLES = 36;

export interface Wisp extends Point {
  readonly halfWidth: number;
}

/** From the jet backward. Old air spreads, in puffs that stay where they were left. */
export function contrailOf(jet: Aircraft, cover: number): Wisp[] {
  const life = contrailSeconds(cover);
  return Array.from({ length: SAMPLES + 1 }, (_, sample) => {
    const share = (sample / SAMPLES) ** 1.5;
    const age = share * life;
    const x = jet.x - jet.vx * age;
    const spread = Math.sqrt(age);
    return {
      x,
      y: jet.y - jet.vy * age + 0.5 * spread * wander(1, x / 170),
      halfWidth: 0.5 + 0.75 * spread * (1 + 0.3 * wander(2, x / 70)),
    };
  });
}
