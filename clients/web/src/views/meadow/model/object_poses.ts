/** How a scene's objects look from one picture to the next: toggles ease, and balls roll. */

import { Quaternion, Vector3 } from "three";
import type { Moment } from "../../../drawing/view";
import { gapLeft } from "../../../math/numbers";
import type { ObjectState, Vector } from "../../../world/generated";
import type { Placed } from "../space/scatter";
import {
  compose,
  origin,
  rotation,
  scaling,
  type Transform,
  translation,
} from "../space/transform";
import { difference, magnitude, scaled } from "../space/vector";

/** Shares of the gap that close each 1/60 s. */
const SWITCH_EASE = 0.1;
const GROW_EASE = 0.2;
const UNSEEN = 0.01;
/** In the air a ball turns this much of what it would on the ground. */
const AIR_TURN = 0.6;
/** No ball is this fast, in m/s: it has been reset, and grows anew where it is. */
const JUMP_SPEED = 32;

/** A new `lightKey` has a slow machine paint its still picture again, which must have time to end. */
const KEY_GAP_MS = 2000;

export class Toggle {
  /** From 0, off, to 1. It is off too while any toggle above it is. */
  level = 1;
  /** How far the own motion of its parts has fallen behind the clock, in seconds. */
  lostS = 0;
  /** Whether it, or a part under it, casts light. */
  lights = false;
  private own = 1;

  constructor(
    readonly id: string,
    readonly above?: Toggle,
  ) {}

  /** `left` is the share of the way that remains, and `elapsedS` is by the room's clock. */
  advance(on: boolean, left: number, elapsedS: number): void {
    const gap = (this.own - Number(on)) * left;
    this.own = Number(on) + (Math.abs(gap) < UNSEEN ? 0 : gap);
    this.level = this.own * (this.above?.level ?? 1);
    this.lostS += (1 - this.level) * elapsedS;
  }
}

export class Ball {
  at: Vector;
  /** A rotation vector. */
  turn: Vector = [0, 0, 0];
  scale = 1;
  lights = false;
  isMoving = false;
  private readonly attitude = new Quaternion();

  constructor(
    readonly id: string,
    readonly radius: number,
    readonly rest: Vector,
  ) {
    this.at = rest;
  }

  /** Takes a point of it, in the world, from where the scene has it to where it is. */
  get transform(): Transform {
    const back = translation(scaled(this.rest, -1));
    return compose(translation(this.at), rotation(this.turn), scaling(this.scale), back);
  }

  advance({ x, y = 0, z = 0, holder }: Partial<ObjectState>, frameMs: number): void {
    if (x === undefined) return;
    const moved = difference([x, y, z], this.at);
    const jumps = frameMs > 0 && !holder && magnitude(moved) > (JUMP_SPEED * frameMs) / 1000;
    const short = frameMs > 0 ? (1 - this.scale) * gapLeft(GROW_EASE, frameMs) : 0;
    this.scale = jumps ? UNSEEN : 1 - (short < UNSEEN ? 0 : short);
    this.at = [x, y, z];
    this.isMoving = moved.some(Boolean);
    const grip = y < 1.1 * this.radius ? 1 : holder ? 0 : AIR_TURN;
    const angle = (grip * Math.hypot(moved[0], moved[2])) / this.radius;
    if (angle > 0) this.roll(new Vector3(moved[2], 0, -moved[0]).normalize(), angle);
  }

  private roll(axis: Vector3, angle: number): void {
    const { x, y, z, w } = this.attitude
      .premultiply(new Quaternion().setFromAxisAngle(axis, angle))
      .normalize();
    const sine = Math.hypot(x, y, z);
    this.turn = scaled([x, y, z], sine && (2 * Math.atan2(sine, w)) / sine);
  }
}

export class ObjectPoses {
  /** For each placed part that has one, the nearest at or above it. */
  readonly toggleOf = new Map<number, Toggle>();
  readonly ballOf = new Map<number, Ball>();
  /** Changes when the light that objects cast has come to rest in a new state. */
  lightKey = "";
  private readonly toggles: Toggle[] = [];
  private readonly balls: Ball[] = [];
  private clock?: number;
  private sinceKeyMs = 0;

  constructor(placed: readonly Placed[]) {
    placed.forEach(({ part: { id = "", toggle, body, size, light }, parent, rest }, index) => {
      const above = this.toggleOf.get(parent);
      const nearest = toggle ? new Toggle(id, above) : above;
      const ball = body ? new Ball(id, size[0] / 2, origin(rest)) : this.ballOf.get(parent);
      if (nearest) this.toggleOf.set(index, nearest);
      if (ball) this.ballOf.set(index, ball);
      if (nearest && toggle) this.toggles.push(nearest);
      if (ball && body) this.balls.push(ball);
      for (const each of light ? [nearest, ball] : []) if (each) each.lights = true;
    });
  }

  /** A still picture, and the first, show everything as it is, with no easing. */
  advance({ state, local, clock }: Moment, frameMs: number): void {
    const easedMs = this.clock === undefined ? 0 : frameMs;
    const left = easedMs > 0 ? gapLeft(SWITCH_EASE, easedMs) : 0;
    const stateOf = (id: string) => ({ ...state.objects?.[id], ...local?.objects?.[id] });
    for (const each of this.toggles) {
      each.advance(stateOf(each.id).on ?? true, left, clock - (this.clock ?? 0));
    }
    for (const each of this.balls) each.advance(stateOf(each.id), easedMs);
    this.clock = clock;

    const levels = this.toggles.filter((each) => each.lights).map((each) => each.level);
    const lamps = this.balls.filter((each) => each.lights);
    const key = [levels, lamps.map((each) => each.at)].join();
    const rests = levels.every(Number.isInteger) && !lamps.some((each) => each.isMoving);
    this.sinceKeyMs += easedMs || KEY_GAP_MS;
    if (key === this.lightKey || !rests || this.sinceKeyMs < KEY_GAP_MS) return;
    this.lightKey = key;
    this.sinceKeyMs = 0;
  }
}
