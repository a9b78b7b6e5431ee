/**
 * The scene's motion, as tables for the vertex shader.
 *
 * Every vertex is stored where it rests in the world. Each animated part is a joint, whose vectors
 * are in the world too, so that the shader poses a vertex by walking from its joint to the root,
 * with no matrices. Time reaches it only as the angles of `clocks`, reduced here in double
 * precision, so it is as smooth after a year as after a second.
 */

import { clamp, cycleAngle, TURN_RAD } from "../../../math/numbers";
import type { Animation, Scene, Vector } from "../../../world/generated";
import { bendAxis, type Pose, type PoseTime, phaseLag, pivotOf, posePart } from "../space/pose";
import type { Placed } from "../space/scatter";
import { applyToVector, IDENTITY, origin, scaleOf } from "../space/transform";
import { difference, magnitude, scaled, sum, unit } from "../space/vector";

const ZERO: Vector = [0, 0, 0];

export const NO_JOINT = -1;
/** Rows of four numbers. gl/shaders.ts names them. */
export const ROWS_PER_JOINT = 6;

/** A part pales with the wind from this height of the wave on, and fully if it leans this far. */
export const CREST_FROM = 0.2;
export const FULL_GIVE_RAD = 1 / 30;

/** A rhythm's name, or the period in seconds of a part's own wave or turn. */
type Clock = string | number;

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
  private readonly clocks = new Map<Clock, number>();

  constructor(
    readonly placed: readonly Placed[],
    private readonly rhythms: Scene["rhythms"],
  ) {
    const count = placed.reduce((all, each) => all + (each.part.animation ? 1 : 0), 0);
    this.joints = new Float32Array(4 * ROWS_PER_JOINT * count);
    this.jointOf = new Int32Array(placed.length);
    let next = 0;
    placed.forEach((each, index) => {
      const above = each.parent < 0 ? NO_JOINT : this.jointOf[each.parent];
      const { animation } = each.part;
      this.jointOf[index] = animation ? next++ : above;
      if (animation) this.writeJoint(this.jointOf[index], above, each, animation);
    });
  }

  get clockCount(): number {
    return this.clocks.size;
  }

  /** Writes each clock's angle at the start of a row of four. */
  writeClocks({ clock, phases }: PoseTime, rows: Float32Array): void {
    for (const [source, row] of this.clocks) {
      const isRhythm = typeof source === "string";
      rows[4 * row] = isRhythm ? (phases[source] ?? 0) % TURN_RAD : cycleAngle(clock, source);
    }
  }

  /** How far the wind can make a joint's parts paler, from 0 to 1. */
  giveOf(joint: number): number {
    const [x, y, z, , bias] = this.joints.subarray(4 * (ROWS_PER_JOINT * joint + 1));
    return clamp((bias * magnitude([x, y, z])) / FULL_GIVE_RAD);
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
    const parent = each.parent < 0 ? IDENTITY : this.poseOf(each.parent, time).matrix;
    return posePart(each, parent, this.rhythms, time);
  }

  /** Whether all that moves a part is one lean, which a smaller shader can do. */
  onlyLeans(index: number): boolean {
    let joints = 0;
    for (const [, motion] of this.chain(index)) {
      const moves =
        "rhythm" in motion
          ? [motion.sway, motion.lift]
          : [...motion.amplitude, ...motion.angular_velocity];
      if (++joints > 1 || motion.pulse || moves.some(Boolean)) return false;
    }
    return true;
  }

  /** Where anything within `radius` of a part's centre can get to. */
  sweepOf(index: number, radius: number): Sweep {
    let centre = origin(this.placed[index].rest);
    let slack = 0;
    let travel = 0;
    for (const [each, motion] of this.chain(index)) {
      const { offset, lean, leanBias, spin } = this.driveOf(each, motion);
      const apart = magnitude(difference(centre, origin(each.rest)));
      const arm = apart + radius + slack;
      const lever = arm + magnitude(pivotOf(each.part)) * scaleOf(each.frame);
      const swung = Math.min(2, (1 + leanBias) * magnitude(lean)) * lever;
      const moved = magnitude(offset) + swung + motion.pulse * arm;
      slack += moved;
      travel += moved;
      if (!spin.some(Boolean)) continue;
      centre = origin(each.rest);
      slack += apart;
      travel += 2 * arm;
    }
    return { travel, centre, slack };
  }

  private *chain(index: number): Generator<[Placed, Animation]> {
    for (let at = index; at >= 0; at = this.placed[at].parent) {
      const each = this.placed[at];
      if (each.part.animation) yield [each, each.part.animation];
    }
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

  private rowOf(clock: Clock): number {
    const row = this.clocks.get(clock) ?? this.clocks.size;
    this.clocks.set(clock, row);
    return row;
  }

  private writeJoint(joint: number, above: number, each: Placed, motion: Animation): void {
    const { clock, lag, offset, lean, leanBias, spin } = this.driveOf(each, motion);
    const centre = origin(each.rest);
    const pivot = sum(centre, applyToVector(each.frame, pivotOf(each.part)));
    // From the part's own figure, so that all of its copies share one clock.
    const rate = "rhythm" in motion ? 0 : magnitude(motion.angular_velocity);
    const spinClock = rate > 0 ? this.rowOf(TURN_RAD / rate) : 0;
    const axis = unit(spin);
    // biome-ignore format: a row to a line
    this.joints.set([
      pivot[0], pivot[1], pivot[2], this.rowOf(clock),
      lean[0], lean[1], lean[2], lag % TURN_RAD,
      leanBias, motion.glow, motion.pulse, above,
      centre[0], centre[1], centre[2], 0,
      offset[0], offset[1], offset[2], 0,
      axis[0], axis[1], axis[2], spinClock,
    ], 4 * ROWS_PER_JOINT * joint);
  }
}
