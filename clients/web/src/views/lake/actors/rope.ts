/** The rope under the keystone, and the one who dangles from it to hold a lantern to the rift. */

import { clamp } from "../../../math/numbers";
import type { RopeState } from "../../../world/generated";
import { between } from "../paper/easing";
import type { Painter, Painting } from "../paper/painter";
import { BLUE, LIGHT, LINEN, RUST, TEAL, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { points, polar } from "../paper/scissors";
import { type Outfit, paintFigure, poseOf } from "../props/figure";
import { paintLantern } from "../props/lantern";

const GRIP = { x: 0, y: 0 };
const OUTFIT: Outfit = {
  top: BLUE,
  forearms: [BLUE[0], BLUE[2]],
  thighs: WOOD,
  shins: WOOD,
  shoes: WOOD[0],
  coat: "M-6-18H6L8 5Q0 8-8 5",
  headwear(pen) {
    pen.fill(WOOD[0], "M-7-2H0Q-1 5-7 6Q-9 2-7-2");
    pen.fill(TEAL[0], "M-7.5-1C-9-13 7-13 7-3.5Z");
    pen.oval(LINEN[2], -2.5, -11, 2.6);
  },
};

/** A scarf that streams from the neck, to the right for a positive `stream`. */
function paintScarf(pen: Pen, stream: number, time: number): void {
  const path = [{ x: 8, y: 15 }];
  for (let link = 1; link <= 4; link++) {
    const flutter = Math.sin(time * 6 - link * 1.3) * (0.12 + 0.25 * Math.abs(stream));
    path.push(polar(path[link - 1], 6.5, Math.PI / 2 - stream * (1 + link * 0.15) + flutter));
  }
  pen.line(RUST[1], 4, ...path);
}

function paintRope({ pen, geography, time }: Painting, rope: RopeState): void {
  const { anchor } = geography;
  const grip = polar(anchor, rope.length, Math.PI / 2 - rope.angle);
  const middle = between(anchor, grip, 0.5);
  const bow = { x: middle.x - 4 * rope.rate, y: middle.y };
  pen.curve(WOOD[0], 3.4, anchor, bow, grip);
  pen.context.setLineDash([1, 4.5]);
  pen.curve(WOOD[3], 2, anchor, bow, grip);
  pen.context.setLineDash([]);
  pen.at(anchor, () => pen.stroke(WOOD[0], 3, "M0-4a5 5 0 1 0 .1 0M-2 8h4M-2 11h4"));

  // One boot stands in a loop at the rope's end. The free leg and the lantern trail the swing.
  const drag = clamp(rope.rate, -1.2, 1.2);
  const lamp = { x: 33, y: 15 + 3 * Math.sin(time * 0.7) };
  const kick = 22 - 9 * drag + 3 * Math.sin(time * 1.3);
  const pose = poseOf({ x: 9, y: 39 }, 0.1, 0.15 * Math.sin(time * 0.5), [
    lamp,
    GRIP,
    ...points(kick, 66, 1, 70),
  ]);
  pen.at({ ...grip, angle: -rope.angle }, () => {
    pen.stroke(WOOD[0], 2.4, "M0 0V62q-5 9 2 10q5-2-2-10");
    paintScarf(pen, clamp(-0.7 + rope.breeze - drag, -1.2, 1.2), time);
    pen.rimmed(() => paintFigure(pen, pose, OUTFIT), LIGHT.gold);
    pen.stroke(RUST[1], 4, "M7 14.5L14 16");
    paintLantern(pen, { ...lamp, angle: rope.angle + 0.35 * drag }, time);
  });
}

/**
 * The figure holds on at anchor + length * (sin angle, cos angle): `angle` is from plumb, positive
 * to the right, and `rate` is its change in a second. `breeze` is the wind's push, in radians a
 * second squared: within 0.45 but for gusts.
 */
export const ropePainter: Painter<RopeState> = {
  kind: "rope",
  zIndex: 10,
  atRest: () => ({ angle: 0, rate: 0, length: 132, breeze: 0 }),
  ashore: paintRope,
};
