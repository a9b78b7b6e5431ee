/** Where every part is at a given moment. It matches the server's pose.c, and is the reference for
 * the vertex shader. */

import { cycleAngle, TURN_RAD } from "../../../math/numbers";
import type {
  AnimationWithoutRhythm,
  AnimationWithRhythm,
  Part,
  Rhythm,
  Scene,
  Vector,
} from "../../../world/generated";
import type { Placed } from "./scatter";
import {
  applyToVector,
  compose,
  directionWithin,
  euler,
  origin,
  rotation,
  scaling,
  type Transform,
  translation,
} from "./transform";
import { dot, scaled, sum, unit } from "./vector";

const UP: Vector = [0, 1, 0];
const ZERO: Vector = [0, 0, 0];

export interface Pose {
  /** From the part to the world, without its `size`. */
  readonly matrix: Transform;
  readonly brightness: number;
}

export interface PoseTime {
  /** Seconds. Parts with their own motion follow it. */
  readonly clock: number;
  /** Each rhythm's phase in radians, the scene's `phase` included. */
  readonly phases: Readonly<Record<string, number>>;
  /** The share of a part's own wave that its toggle leaves it. Absent: 1. */
  readonly liveliness?: number;
}

/** What an animation does at one moment, in the part's frame. `lean` and `spin` are rotation
 * vectors. */
interface Movement {
  readonly wave: number;
  readonly offset: Vector;
  readonly lean: Vector;
  readonly spin: Vector;
}

/** How many radians a part that rests at `position` in the world runs behind its rhythm. */
export function phaseLag(rhythm: Rhythm, position: Vector, delay: number): number {
  const travelled = dot(position, unit(rhythm.direction));
  return TURN_RAD * ((rhythm.wavelength ? travelled / rhythm.wavelength : 0) + delay);
}

/** The unit vector, in the world, about which a rhythm bends things: up x direction. */
export function bendAxis({ direction }: Rhythm): Vector {
  return unit([direction[2], 0, -direction[0]]);
}

/** From the part's position, in its frame. */
export function pivotOf(part: Part): Vector {
  return part.animation?.pivot ?? applyToVector(euler(part.rotation), [0, -part.size[1] / 2, 0]);
}

function follow(
  placed: Placed,
  motion: AnimationWithRhythm,
  rhythm: Rhythm,
  phase: number,
): Movement {
  const wave = Math.sin(phase - phaseLag(rhythm, origin(placed.rest), motion.delay));
  const along = (direction: Vector, amount: number) =>
    scaled(directionWithin(placed.frame, direction), amount);
  return {
    wave,
    offset: sum(along(unit(rhythm.direction), motion.sway * wave), along(UP, motion.lift * wave)),
    lean: along(bendAxis(rhythm), (motion.bend * (1 + wave)) / 2),
    spin: ZERO,
  };
}

function moveAlone(motion: AnimationWithoutRhythm, { clock, liveliness = 1 }: PoseTime): Movement {
  const wave = liveliness * Math.sin(cycleAngle(clock, motion.period) + motion.phase);
  return {
    wave,
    offset: scaled(motion.amplitude, wave),
    lean: scaled(motion.swing, wave),
    spin: scaled(motion.angular_velocity, clock),
  };
}

/** The pose of one part, given its parent's matrix at the same moment. */
export function posePart(
  placed: Placed,
  parent: Transform,
  rhythms: Scene["rhythms"],
  time: PoseTime,
): Pose {
  const { position, animation } = placed.part;
  const frame = compose(parent, placed.placement);
  const turned = euler(placed.part.rotation);
  if (!animation) {
    return { matrix: compose(frame, translation(position), turned), brightness: 1 };
  }
  const { wave, offset, lean, spin } =
    "rhythm" in animation
      ? follow(placed, animation, rhythms[animation.rhythm], time.phases[animation.rhythm])
      : moveAlone(animation, time);
  const pivot = pivotOf(placed.part);
  const matrix = compose(
    frame,
    translation(sum(sum(position, offset), pivot)),
    rotation(lean),
    translation(scaled(pivot, -1)),
    rotation(spin),
    turned,
    scaling(1 + animation.pulse * wave),
  );
  return { matrix, brightness: 1 - (animation.glow * (1 - wave)) / 2 };
}
