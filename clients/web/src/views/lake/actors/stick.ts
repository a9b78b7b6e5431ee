/** The child on the crag, who pokes the rift with a stick and keeps losing it. */

import type { Point } from "../../../math/coordinates";
import { clamp, mix, smooth } from "../../../math/numbers";
import type { StickState } from "../../../world/generated";
import { swell } from "../paper/easing";
import type { Painter, Painting } from "../paper/painter";
import { LIGHT, LINEN, NEEDLE, RUST, SKIN, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { points, polar } from "../paper/scissors";
import { blendPoses, type Outfit, type Pose, paintFigure, poseOf } from "../props/figure";
import { progress, RESTING } from "../world/action";
import type { Geography } from "../world/geography";

const SIZE = 0.72;
const OUTFIT: Outfit = {
  top: RUST,
  forearms: [RUST[0], RUST[2]],
  thighs: SKIN,
  shins: LINEN.slice(1),
  shoes: WOOD[0],
  coat: "M-5-21H5L12 8Q0 12-12 8",
  headScale: 1.45,
  headwear(pen) {
    pen.fill(WOOD[0], "M6.5-3Q1-2-1-4Q0 3-5 5Q-9 1-7-5C-4-11 7-10 6.5-3");
    pen.fill(WOOD[0], "M-5-6C-9-13-16-6-13 2Q-9 0-5-6");
    pen.oval(LINEN[2], -6.6, -6, 1.5);
    pen.oval(RUST[2], 2.6, 3, 1.4, 1);
  },
};

/** The stick lies along +x from its tip. */
function paintTwig(pen: Pen, tip: Point, angle: number, scale: number): void {
  pen.at({ ...tip, angle, scale }, () => {
    pen.rimmed(() => pen.stroke(WOOD[2], 2.8, "M0 0L26 1.5L50-1L92 0M26 1.5L14 9"), LIGHT.gold);
    pen.fill(NEEDLE[4], "M14 9Q12 17 3 16Q5 8 14 9");
  });
}

/** Leaning into the poke by `thrust`, 0 to 1. */
function poking({ hand, ledge }: Geography, thrust: number): Pose {
  const x = (hand.x - ledge.x) / SIZE + 8 * thrust - 2;
  const y = (hand.y - ledge.y) / SIZE - 10 * thrust + 2;
  const ends = [...points(x, y, x - 4, y + 5), ...points(10, 0, -8, -4 * thrust)];
  return poseOf({ x: 5 * thrust - 1, y: -31 - thrust }, 0.3 * thrust - 0.05, -0.4, ends);
}

function childPose(geography: Geography, stick: StickState, time: number): Pose {
  const u = progress(stick);
  const glum = poseOf({ x: 0, y: -33 }, 0.1, 0.45, points(8, -33, 9, -35, 3, 0, -3, 0));
  if (stick.state === "held") {
    return poking(geography, clamp((geography.gate.radius + 10 - stick.radius) / 36));
  }
  if (stick.state === "caught") {
    const jump = -7 * Math.abs(Math.sin(time * 6));
    const ends = points(25, -68 + jump, 18, -74 + jump, 5, jump, -9, jump * 1.6);
    return poseOf({ x: 2, y: -33 + jump }, 0.2, -0.5, ends);
  }
  if (stick.state === "gone") return { ...glum, nod: 0.35 + 0.12 * Math.sin(time * 1.5) };
  const stoop = poseOf({ x: -9, y: -19 }, 1.15, 0.7, points(18, -3, 8, -16, 6, 0, -6, 0));
  return blendPoses(u < 0.5 ? glum : poking(geography, 0), stoop, smooth(0, 0.9, swell(0, 1, u)));
}

function paintStick({ pen, geography, time }: Painting, stick: StickState): void {
  const { gate, ledge } = geography;
  const pose = childPose(geography, stick, time);
  const tip = polar(gate, stick.radius, stick.angle);
  const drawnIn = 1 - clamp(stick.radius / (gate.radius - 20));
  if (stick.state === "held") {
    paintTwig(pen, tip, stick.angle, 1);
    const poke = smooth(gate.radius, gate.radius - 20, stick.radius);
    pen.glow(LIGHT.white, 0.9 * poke, tip.x, tip.y, 22);
  } else if (stick.state === "caught") {
    paintTwig(pen, tip, stick.angle - 5 * drawnIn, 1 - 0.9 * drawnIn);
  } else if (stick.state === "fetching") {
    const lifted = smooth(0.5, 1, progress(stick));
    const hand = { x: ledge.x + pose.hands[0].x * SIZE, y: ledge.y + pose.hands[0].y * SIZE };
    const grip = progress(stick) < 0.5 ? { x: ledge.x + 18 * SIZE, y: ledge.y - 2 } : hand;
    const angle = Math.PI + (stick.angle - Math.PI) * lifted;
    pen.faint(progress(stick) * 4, () =>
      paintTwig(pen, polar(grip, mix(-84, -55, lifted ** 3), angle), angle, 1),
    );
  }
  pen.rimmed(
    () => pen.at({ ...ledge, scale: SIZE }, () => paintFigure(pen, pose, OUTFIT)),
    LIGHT.gold,
    { x: 1.2, y: -1.1 },
  );
}

/**
 * The stick's tip is at gate + radius * (cos angle, sin angle).
 * - held: the child pokes once in each `duration`. The stick lies from the tip through `hand`.
 * - caught: it spirals in, and the child reaches after it.
 * - gone: the child waits, empty-handed.
 * - fetching: the child stoops for another, and has it from half way.
 */
export const stickPainter: Painter<StickState> = {
  kind: "stick",
  zIndex: 20,
  atRest: (_, { gate, hand }) => ({
    ...RESTING,
    state: "held",
    radius: gate.radius,
    angle: Math.atan2(hand.y - gate.y, hand.x - gate.x),
  }),
  ashore: paintStick,
};
