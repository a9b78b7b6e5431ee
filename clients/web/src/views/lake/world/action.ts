/** How far an actor has got with what it is doing. */

import { clamp } from "../../../math/numbers";

/** What an actor is in the middle of. Both fields start afresh with each change of state. */
export interface Action {
  readonly age: number;
  /** How long it will take if nothing interrupts it. `age` stops there. */
  readonly duration: number;
}

/** An action's progress u, from 0 to 1. */
export function progress(action: Action): number {
  return action.duration > 0 ? clamp(action.age / action.duration) : 1;
}

/** Well into a wait that will not end soon. */
export const RESTING: Action = { age: 2, duration: 10 };
