/**
 * The scene's motion, as tables for the vertex shader.
 *
 * Every vertex is stored where it rests in the world. Each animated part is a joint, whose vectors
 * are in the world too, so that the shader poses a vertex by walking from its joint to the root,
 * with no matrices. Time reaches it only as the angles of `clocks`, reduced here in double
 * precision, so it is as smooth after a year as after a second. Toggles and bodies are joints too,
 * and what they do in each picture travels in further rows of `clocks`.
 */

import { clamp, cycleAngle, TURN_RAD } from "../../../math/numbers";
import type { Animation, Part, Scene, Vector } from "../../../world/generated";
import { bendAxis, type Pose, type PoseTime, phaseLag, pivotOf, posePart } from "../space/pose";
import type { Placed } from "../space/scatter";
import { applyToVector, compose, IDENTITY, origin, scaleOf } from "../space/transform";
import { difference, magnitude, scaled, sum, unit } from "../space/vector";
import { type Ball, ObjectPoses, type Toggle } from "./object_poses";

const ZERO: Vector = [0, 0, 0];

export const NO_JOINT = -1;
/** Rows of four numbers. gl/shaders.ts names them. */
export const ROWS_PER_JOINT = 6;

/** A part pales with the wind from this height of the wave on, and fully if it leans this far. */
export const CREST_FROM = 0.2;
export const FULL_GIVE_RAD = 1 / 30;

/** Other lamps go out by day. One that a visitor can switch keeps this much, so that the switch shows. */
export const TOGGLED_BY_DAY = 0.8;

/** A rhythm's name, or the period in seconds of a part's own wave or turn. */
type Clock = string | number;

/** Gives a row of `clocks` for one picture. What it leaves out is zero. */
type RowWriter = (time: PoseTime) => readonly number[];

/** A body has three joints, all at the root. */
export interface BodyJoints {
  readonly roll: number;
  /** It moves with the body, but does not turn. */
  readonly slide: number;
  readonly shadow: number;
}

/** A shadow is half as wide when its ball is this many radii off the ground. */
const SHADOW_HALVES_AT = 14;

/** What an animation does when its wave is at 1, in the world. */
interface Drive {
  readonly clock: Clock;
  readonly lag: number;
  readonly offset: Vector;
  readonly lean: Vector;
  /** Added to the wave for the lean: 1 for `bend`, which is upright in the trough. */
  readonly leanBias: number;
  readonly spin: Vector;
}

export interface Sweep {
  /** The farthest that a point moves from its rest. */
  readonly travel: number;
  /** The part's centre stays within `slack` of here: its own rest, or the hub that it circles. */
  readonly centre: Vector;
  readonly slack: number;
}

export class Rig {
  /** For each placed part, the nearest joint at or above it. */
  readonly jointOf: Int32Array;
  readonly joints: Float32Array;
  readonly objects: ObjectPoses;
  /** By the index of each part that is a body. */
  readonly bodyJoints = new Map<number, BodyJoints>();
  /** The first row stays zero, for whatever a joint does not use. */
  private readonly rows: RowWriter[] = [() => []];
  private readonly rowsByKey = new Map<string, number>();
  private readonly pivots = new Map<Part, Vector>();
  private jointCount = 0;

  constructor(
    readonly placed: readonly Placed[],
    private readonly rhythms: Scene["rhythms"],
  ) {
    const jointsOf = ({ part: { animation, toggle, body } }: Placed) =>
      (animation || (toggle && !body) ? 1 : 0) + (body ? 3 : 0);
    const count = placed.reduce((all, each) => all + jointsOf(each), 0);
    this.joints = new Float32Array(4 * ROWS_PER_JOINT * count);
    this.jointOf = new Int32Array(placed.length);
    this.objects = new ObjectPoses(placed);
    // For each part, the nearest joint that moves it.
    const moverOf = new Int32Array(placed.length);
    placed.forEach((each, index) => {
      const { animation, body } = each.part;
      const toggle = this.objects.toggleOf.get(index);
      let mover = moverOf[each.parent] ?? NO_JOINT;
      if (body) mover = this.addBody(index, this.objects.ballOf.get(index) as Ball, toggle);
      if (animation) mover = this.addAnimation(mover, each, animation, toggle);
      moverOf[index] = mover;
      if (animation || body) this.jointOf[index] = mover;
      else if (each.part.toggle) this.jointOf[index] = this.addRigid(mover, ZERO, toggle);
      else this.jointOf[index] = this.jointOf[each.parent] ?? NO_JOINT;
    });
  }

  get clockCount(): number {
    return this.rows.length;
  }

  writeClocks(time: PoseTime, rows: Float32Array): void {
    this.rows.forEach((write, row) => {
      rows.set(write(time), 4 * row);
    });
  }

  /** How far the wind can make a joint's parts paler, from 0 to 1. */
  giveOf(joint: number): number {
    const { joints } = this;
    const at = 4 * (ROWS_PER_JOINT * joint + 1);
    const lean: Vector = [joints[at], joints[at + 1], joints[at + 2]];
    return clamp((joints[at + 4] * magnitude(lean)) / FULL_GIVE_RAD);
  }

  /** Gives how near each joint is to a crest of its wave, from 0 to 1. As in the shader. */
  crestsAt(time: PoseTime): (joint: number) => number {
    const clocks = new Float32Array(4 * this.clockCount);
    this.writeClocks(time, clocks);
    return (joint) => {
      const first = 4 * ROWS_PER_JOINT * joint;
      const wave = Math.sin(clocks[4 * this.joints[first + 3]] - this.joints[first + 7]);
      return Math.max(0, (wave - CREST_FROM) / (1 - CREST_FROM)) ** 2;
    };
  }

  /** The pose of one part, for the few that the CPU needs. Gusts are left out. */
  poseOf(index: number, time: PoseTime): Pose {
    const each = this.placed[index];
    if (this.jointOf[index] === NO_JOINT) return { matrix: each.rest, brightness: 1 };
    const { level = 1, lostS = 0 } = this.objects.toggleOf.get(index) ?? {};
    const own = { clock: time.clock - lostS, phases: time.phases, liveliness: level };
    const { matrix, brightness } = posePart(each, this.frameOf(index, time), this.rhythms, own);
    return { matrix, brightness: brightness * level };
  }

  /** How far the hour lets a part shine, given how far it lets any lamp. As in the shader. */
  shineOf(index: number, lampsOn: number): number {
    return this.objects.toggleOf.has(index) ? Math.max(lampsOn, TOGGLED_BY_DAY) : lampsOn;
  }

  /** Whether a toggle or a body can change how a part looks, so that it must not be baked. */
  isDriven(index: number): boolean {
    return this.objects.toggleOf.has(index) || this.objects.ballOf.has(index);
  }

  /** Whether all that moves a part is one lean, which a smaller shader can do. */
  onlyLeans(index: number): boolean {
    if (this.objects.ballOf.has(index)) return false;
    const { toggleOf } = this.objects;
    // A toggle with no motion of its own is a joint only for the parts that have none either.
    let holder = index;
    while (
      toggleOf.has(holder) &&
      !this.placed[holder].part.animation &&
      !this.placed[holder].part.toggle
    ) {
      holder = this.placed[holder].parent;
    }
    let joints = this.placed[holder].part.toggle && !this.placed[holder].part.animation ? 1 : 0;
    for (const { part } of this.chain(index)) {
      const motion = part.animation as Animation;
      const moves =
        "rhythm" in motion
          ? motion.sway || motion.lift
          : magnitude(motion.amplitude) || magnitude(motion.angular_velocity);
      if (++joints > 1 || motion.pulse || moves) return false;
    }
    return true;
  }

  /** Where anything within `radius` of a part's centre can get to. */
  sweepOf(index: number, radius: number): Sweep {
    let centre = origin(this.placed[index].rest);
    let slack = 0;
    let travel = 0;
    for (const each of this.chain(index)) {
      const motion = each.part.animation as Animation;
      const { offset, lean, leanBias, spin } = this.driveOf(each, motion);
      const apart = magnitude(difference(centre, origin(each.rest)));
      const arm = apart + radius + slack;
      const lever = arm + magnitude(this.pivotOf(each.part)) * scaleOf(each.frame);
      const swung = Math.min(2, (1 + leanBias) * magnitude(lean)) * lever;
      const moved = magnitude(offset) + swung + motion.pulse * arm;
      slack += moved;
      travel += moved;
      if (magnitude(spin) === 0) continue;
      centre = origin(each.rest);
      slack += apart;
      travel += 2 * arm;
    }
    return { travel, centre, slack };
  }

  /** From the frame that a part stands in to the world. A body pays no heed to its parent's motion. */
  private frameOf(index: number, time: PoseTime): Pose["matrix"] {
    const { part, parent, frame } = this.placed[index];
    const ball = part.body && this.objects.ballOf.get(index);
    if (ball) return compose(ball.transform, frame);
    return parent < 0 ? IDENTITY : this.poseOf(parent, time).matrix;
  }

  /** The animated parts that move one, from itself upward. */
  private chain(index: number): Placed[] {
    const movers = [];
    for (let at = index; at >= 0; at = this.placed[at].parent) {
      const each = this.placed[at];
      if (each.part.animation) movers.push(each);
      if (each.part.body) break;
    }
    return movers;
  }

  /** All the copies of a part share it. */
  private pivotOf(part: Part): Vector {
    const pivot = this.pivots.get(part) ?? pivotOf(part);
    this.pivots.set(part, pivot);
    return pivot;
  }

  private driveOf({ frame, rest }: Placed, motion: Animation): Drive {
    const scale = scaleOf(frame);
    if ("rhythm" in motion) {
      const rhythm = this.rhythms[motion.rhythm];
      const offset = sum(scaled(unit(rhythm.direction), motion.sway), [0, motion.lift, 0]);
      return {
        clock: motion.rhythm,
        lag: phaseLag(rhythm, origin(rest), motion.delay),
        offset: scaled(offset, scale),
        lean: scaled(bendAxis(rhythm), motion.bend / 2),
        leanBias: 1,
        spin: ZERO,
      };
    }
    return {
      clock: motion.period,
      lag: -motion.phase,
      offset: applyToVector(frame, motion.amplitude),
      lean: scaled(applyToVector(frame, motion.swing), 1 / scale),
      leanBias: 0,
      spin: scaled(applyToVector(frame, motion.angular_velocity), 1 / scale),
    };
  }

  /** Joints that ask with the same key share a row. */
  private rowOf(key: string, write: RowWriter): number {
    const row = this.rowsByKey.get(key) ?? this.rows.push(write) - 1;
    this.rowsByKey.set(key, row);
    return row;
  }

  /** Its angle, how far it has been stilled, how far its shine is off, and whether it has a toggle. */
  private waveRow(clock: Clock, toggle?: Toggle): number {
    return this.rowOf(`${typeof clock} ${toggle?.id ?? ""} ${clock}`, (time) => {
      const off = 1 - (toggle?.level ?? 1);
      return typeof clock === "string"
        ? [(time.phases[clock] ?? 0) % TURN_RAD, 0, off, Number(Boolean(toggle))]
        : [cycleAngle(time.clock - (toggle?.lostS ?? 0), clock), off, off, Number(Boolean(toggle))];
    });
  }

  private spinRow(period: number, toggle?: Toggle): number {
    return this.rowOf(`spin ${toggle?.id ?? ""} ${period}`, ({ clock }) => [
      cycleAngle(clock - (toggle?.lostS ?? 0), period),
    ]);
  }

  private addJoint(rows: readonly number[]): number {
    this.joints.set(rows, 4 * ROWS_PER_JOINT * this.jointCount);
    return this.jointCount++;
  }

  private addAnimation(above: number, each: Placed, motion: Animation, toggle?: Toggle): number {
    const { clock, lag, offset, lean, leanBias, spin } = this.driveOf(each, motion);
    const centre = origin(each.rest);
    const pivot = sum(centre, applyToVector(each.frame, this.pivotOf(each.part)));
    // From the part's own figure, so that all of its copies share one clock.
    const rate = "rhythm" in motion ? 0 : magnitude(motion.angular_velocity);
    const spinClock = rate > 0 ? this.spinRow(TURN_RAD / rate, toggle) : 0;
    const axis = unit(spin);
    // biome-ignore format: a row to a line
    return this.addJoint([
      pivot[0], pivot[1], pivot[2], this.waveRow(clock, toggle),
      lean[0], lean[1], lean[2], lag % TURN_RAD,
      leanBias, motion.glow, motion.pulse, above,
      centre[0], centre[1], centre[2], 0,
      offset[0], offset[1], offset[2], 0,
      axis[0], axis[1], axis[2], spinClock,
    ]);
  }

  /** A joint with no wave. `move` gives a shift and a change of scale, and `turn` a rotation vector. */
  private addRigid(
    above: number,
    centre: Vector,
    toggle?: Toggle,
    move?: RowWriter,
    turn?: () => Vector,
  ): number {
    const moveRow = move ? this.rows.push(move) - 1 : 0;
    const turnRow = turn ? this.rows.push(() => [0, ...turn()]) - 1 : 0;
    // biome-ignore format: a row to a line
    return this.addJoint([
      ...centre, toggle ? this.waveRow(1, toggle) : 0,
      0, 0, 0, 0,
      0, 0, 0, above,
      ...centre, 0,
      0, 0, 0, moveRow,
      0, 0, 0, turnRow,
    ]);
  }

  /** Returns the joint that rolls. */
  private addBody(index: number, ball: Ball, toggle?: Toggle): number {
    const { rest, radius } = ball;
    const move = () => [...difference(ball.at, rest), ball.scale - 1];
    const cast = () => {
      const [x, , z] = difference(ball.at, rest);
      return [x, 0, z, ball.scale / (1 + (ball.at[1] / radius - 1) / SHADOW_HALVES_AT) - 1];
    };
    const roll = this.addRigid(NO_JOINT, rest, toggle, move, () => ball.turn);
    const slide = this.addRigid(NO_JOINT, rest, toggle, move);
    const shadow = this.addRigid(NO_JOINT, [rest[0], 0, rest[2]], undefined, cast);
    this.bodyJoints.set(index, { roll, slide, shadow });
    return roll;
  }
}
