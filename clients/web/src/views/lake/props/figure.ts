/** A jointed person, facing right. Every one of the crew is this figure in a pose and an outfit. */

import type { Point } from "../../../math/coordinates";
import { cycle, mix, TURN_RAD } from "../../../math/numbers";
import { between, swell } from "../paper/easing";
import { type Color, INK, SKIN } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { polar } from "../paper/scissors";

const LEG_BONE = 16.5;
const ARM_BONE = 12;
const SPINE = 20;
const NECK = 10.5;
const FACE = "M-6 0C-6-9 6.5-9 6.3-1L8 2L6.2 2.8C6 8.5-6 8.5-6 0";

/** The near limb, then the far one. */
export type Pair = readonly [Point, Point];

export interface Pose {
  readonly hip: Point;
  /** Of the spine, forward from upright. */
  readonly lean: number;
  /** Of the head, downward from level. */
  readonly nod: number;
  readonly hands: Pair;
  readonly feet: Pair;
}

/** A garment's tones: for the far side, for the near side, and a top's third for its near sleeve. */
type Cloth = readonly Color[];

export interface Outfit {
  readonly top: Cloth;
  readonly forearms: Cloth;
  readonly thighs: Cloth;
  readonly shins: Cloth;
  readonly shoes: Color;
  /** A coat's outline, about the hip with the spine upright. */
  readonly coat?: string;
  /** 1 for a grown-up. */
  readonly headScale?: number;
  /** Draws hair and hat, about the middle of the head. */
  readonly headwear: (pen: Pen) => void;
}

/** Where two equal bones meet. `side` chooses which way they fold. */
export function jointOf(root: Point, end: Point, bone: number, side: number): Point {
  const span = Math.hypot(end.x - root.x, end.y - root.y);
  const fold = Math.acos(Math.min(1, span / (2 * bone)));
  const heading = Math.atan2(end.y - root.y, end.x - root.x);
  return polar(root, Math.max(bone, span / 2), heading + side * fold);
}

export function blendPoses(from: Pose, to: Pose, share: number): Pose {
  const pair = (one: Pair, other: Pair): Pair => [
    between(one[0], other[0], share),
    between(one[1], other[1], share),
  ];
  return {
    hip: between(from.hip, to.hip, share),
    lean: mix(from.lean, to.lean, share),
    nod: mix(from.nod, to.nod, share),
    hands: pair(from.hands, to.hands),
    feet: pair(from.feet, to.feet),
  };
}

/** A pose from bare numbers: the near hand, the far hand, the near foot and the far foot. */
export function poseOf(hip: Point, lean: number, nod: number, ends: readonly Point[]): Pose {
  return { hip, lean, nod, hands: [ends[0], ends[1]], feet: [ends[2], ends[3]] };
}

/**
 * Walking or running on the spot, with the ground at the origin. `strides` counts whole cycles,
 * `vigour` is 0 for a walk and 1 for a run, and the ground ahead rises by `slope` for each unit.
 */
export function stridePose(strides: number, step: number, vigour: number, slope = 0): Pose {
  const planted = mix(0.55, 0.38, vigour);
  const foot = (lag: number) => {
    const phase = cycle(strides - lag);
    const swing = (phase - planted) / (1 - planted);
    const x = step * (swing < 0 ? 0.5 - phase / planted : -0.5 * Math.cos(Math.PI * swing));
    const lift = mix(4, 13, vigour) * swell(0, 1, Math.max(0, swing) ** 0.7);
    return { x: x - 2 * vigour, y: -slope * x - lift };
  };
  const hand = (lag: number) => {
    const swing = -Math.cos(TURN_RAD * (strides - lag));
    return { x: mix(2, 10, vigour) + 10 * swing, y: mix(-31, -40 - 4 * swing, vigour) };
  };
  const bob = Math.cos(2 * TURN_RAD * (strides - planted / 2)) * mix(-0.8, 1.6, vigour);
  return {
    hip: { x: 0, y: mix(-34, -32.6, vigour) + bob },
    lean: 0.05 + 0.2 * vigour + 0.5 * slope,
    nod: 0,
    hands: [hand(0), hand(0.5)],
    feet: [foot(0), foot(0.5)],
  };
}

function paintLeg(pen: Pen, { hip, feet }: Pose, outfit: Outfit, near: number): void {
  const ankle = { x: feet[1 - near].x, y: feet[1 - near].y - 2.4 };
  const knee = jointOf(hip, ankle, LEG_BONE, -1);
  const shin = Math.atan2(ankle.y - knee.y, ankle.x - knee.x) - TURN_RAD / 4;
  pen.taper(outfit.shins[near], knee, 3.1, ankle, 1.9);
  pen.taper(outfit.thighs[near], hip, 4.8, knee, 3.3);
  pen.taper(outfit.shoes, ankle, 2.5, polar(ankle, 5, Math.max(0.1, shin - 0.5)), 1.8);
}

function paintArm(pen: Pen, shoulder: Point, hand: Point, outfit: Outfit, near: number): void {
  const elbow = jointOf(shoulder, hand, ARM_BONE, 1);
  pen.taper(outfit.forearms[near], elbow, 2.4, hand, 1.8);
  pen.taper(outfit.top[near * 2], shoulder, 3.2, elbow, 2.5);
  pen.oval(SKIN[near], hand.x, hand.y, 2.3);
}

/** `astride` is drawn between the far limbs and the body: a bicycle, say. */
export function paintFigure(pen: Pen, pose: Pose, outfit: Outfit, astride?: () => void): void {
  const { hip, lean, nod, hands } = pose;
  const shoulder = polar(hip, SPINE, lean - TURN_RAD / 4);
  const scale = outfit.headScale ?? 1;
  const head = polar(shoulder, NECK * scale, (lean + nod) / 2 - TURN_RAD / 4);
  paintArm(pen, shoulder, hands[1], outfit, 0);
  paintLeg(pen, pose, outfit, 0);
  astride?.();
  paintLeg(pen, pose, outfit, 1);
  pen.taper(SKIN[0], shoulder, 2.4, head, 2.4);
  pen.taper(outfit.top[1], between(hip, shoulder, 0.15), 5.2, between(hip, shoulder, 0.87), 6);
  const { coat } = outfit;
  if (coat) pen.at({ ...hip, angle: lean }, () => pen.fill(outfit.top[1], coat));
  pen.at({ ...head, angle: nod, scale }, () => {
    pen.fill(SKIN[1], FACE);
    pen.oval(INK, 3.6, -0.2, 0.8, 1.1);
    outfit.headwear(pen);
  });
  paintArm(pen, shoulder, hands[0], outfit, 1);
}
