/** The server's rules for a throw (docs/reference/motion.md), so the thrower sees it at once. */

import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../math/coordinates";
import { clamp } from "../../math/numbers";
import type { Sample } from "../../wire/input";
import { STEPS_PER_SECOND } from "../../wire/message";
import type { CloudState } from "../../world/generated";

export const HALF_SIZE: Point = { x: 90, y: 55 };
export const THROW_WINDOW_MS = 80;

const SHORTEST_THROW_S = 0.016;
const FASTEST_THROW = 3200;
const DRAG_PER_S = 1.1;
const LIFT_PER_S2 = 2;
const BOUNCE = 0.6;
export const STEP_S = 1 / STEPS_PER_SECOND;

const MOST_SQUASH = 0.55;
const HALF_SQUASH_SPEED = 1400;
const SPRING_RAD_S = 15;
const SPRING_DAMPING = 0.42;

export type Wall = "left" | "right" | "top" | "bottom";

export type Pose = Pick<CloudState, "x" | "y" | "squash" | "axis">;

export function withinBounds({ x, y }: Point): Point {
  return {
    x: clamp(x, HALF_SIZE.x, STAGE_WIDTH - HALF_SIZE.x),
    y: clamp(y, HALF_SIZE.y, STAGE_HEIGHT - HALF_SIZE.y),
  };
}

/** `cloud`, moved along one axis until it touches `wall`. */
export function against(wall: Wall, cloud: Point): Point {
  const { x, y } = cloud;
  const far = wall === "left" || wall === "top" ? 0 : STAGE_WIDTH;
  return withinBounds(wall === "left" || wall === "right" ? { x: far, y } : { x, y: far });
}

export function covers(cloud: Point, point: Point): boolean {
  return Math.abs(point.x - cloud.x) <= HALF_SIZE.x && Math.abs(point.y - cloud.y) <= HALF_SIZE.y;
}

/** Stage units a second, from the hand's samples and the time at which it let go. */
export function throwVelocity(samples: readonly Sample[], upMs: number): Point {
  const recent = samples.filter((sample) => upMs - sample.t <= THROW_WINDOW_MS);
  if (recent.length < 2) return { x: 0, y: 0 };
  const [first, last] = [recent[0], recent[recent.length - 1]];
  const [x, y] = [last.x - first.x, last.y - first.y];
  const apartS = Math.max(SHORTEST_THROW_S, (last.t - first.t) / 1000);
  const spanS = Math.max(apartS, Math.hypot(x, y) / FASTEST_THROW);
  return { x: x / spanS, y: y / spanS };
}

/** The path of one throw, if nobody interferes. It is worked out as far as it is asked for. */
export class Flight {
  readonly hits: { readonly wall: Wall; readonly ageS: number }[] = [];
  readonly #path: Pose[];
  readonly #velocity: { x: number; y: number };
  readonly #homeY: number;
  #squashRate = 0;

  constructor(start: Point, velocity: Point, homeY: number) {
    this.#path = [{ x: start.x, y: start.y, squash: 0, axis: "x" }];
    this.#velocity = { ...velocity };
    this.#homeY = homeY;
  }

  at(ageS: number): Pose {
    const steps = Math.max(0, ageS / STEP_S);
    while (this.#path.length <= steps + 1) this.#step();
    const [from, to] = this.#path.slice(Math.floor(steps));
    const between = (key: "x" | "y" | "squash") => from[key] + (to[key] - from[key]) * (steps % 1);
    return { x: between("x"), y: between("y"), squash: between("squash"), axis: to.axis };
  }

  #step(): void {
    const last = this.#path[this.#path.length - 1];
    const velocity = this.#velocity;
    velocity.y += (this.#homeY - last.y) * LIFT_PER_S2 * STEP_S;
    velocity.x *= Math.exp(-DRAG_PER_S * STEP_S);
    velocity.y *= Math.exp(-DRAG_PER_S * STEP_S);
    const free = { x: last.x + velocity.x * STEP_S, y: last.y + velocity.y * STEP_S };
    const place = withinBounds(free);
    const damping = 2 * SPRING_DAMPING * this.#squashRate;
    this.#squashRate -= SPRING_RAD_S * (SPRING_RAD_S * last.squash + damping) * STEP_S;
    const pose = { ...place, squash: last.squash + this.#squashRate * STEP_S, axis: last.axis };
    for (const side of ["x", "y"] as const) {
      if (place[side] === free[side]) continue;
      const walls: readonly Wall[] = side === "x" ? ["left", "right"] : ["top", "bottom"];
      this.hits.push({ wall: walls[Number(velocity[side] > 0)], ageS: this.#path.length * STEP_S });
      const speed = Math.abs(velocity[side]);
      const squash = (MOST_SQUASH * speed) / (speed + HALF_SQUASH_SPEED);
      velocity[side] *= -BOUNCE;
      if (squash <= pose.squash) continue;
      pose.squash = squash;
      pose.axis = side;
      this.#squashRate = 0;
    }
    this.#path.push(pose);
  }
}
