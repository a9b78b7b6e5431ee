/**
 * The cloud takes a press before the gate does, and stays wherever it stops. So when it has been
 * left across the opening, a page whose picture is moving gives it one push, as an arrow key would.
 */

import type { Point } from "../../math/coordinates";
import type { CloudState } from "../../world/generated";
import { HALF_SIZE } from "../cloud/flight";

/** Each page waits a time of its own, so that the first push spares the others theirs. */
const LEAST_WAIT_S = 5;
const MORE_WAIT_S = 3;
/** It counts as left while it drifts no further than this. */
const DRIFT = 10;

export interface Circle extends Point {
  readonly radius: number;
}

export class Doorkeeper {
  readonly #gate: Circle;
  readonly #waitS = LEAST_WAIT_S + MORE_WAIT_S * Math.random();
  #left?: { readonly x: number; readonly atS: number };

  /** A scene that puts the cloud's `home` across the gate wants it there. */
  constructor(gate: Circle, home: Point) {
    this.#gate = blocks(home, gate) ? { ...gate, radius: 0 } : gate;
  }

  /** Returns the direction in which to push it now, if any. */
  watch(cloud: CloudState, timeS: number): Point | undefined {
    if (cloud.holder !== null || !blocks(cloud, this.#gate)) {
      this.#left = undefined;
    } else if (!this.#left || Math.abs(cloud.x - this.#left.x) > DRIFT) {
      this.#left = { x: cloud.x, atS: timeS };
    } else if (timeS - this.#left.atS > this.#waitS) {
      this.#left = undefined;
      return { x: cloud.x > this.#gate.x ? 1 : -1, y: 0 };
    }
    return undefined;
  }
}

function blocks(cloud: Point, gate: Circle): boolean {
  const gap = (axis: "x" | "y") =>
    Math.max(0, Math.abs(cloud[axis] - gate[axis]) - HALF_SIZE[axis]);
  return Math.hypot(gap("x"), gap("y")) < gate.radius;
}
