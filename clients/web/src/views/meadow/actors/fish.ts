/** Fish, seen from above through the water. */

import type { Context2D } from "../../../drawing/canvas";
import { dice, wander } from "../../../math/chance";
import { blend, css, product, rgb, WHITE } from "../../../math/color";
import { cycle, mix, TURN_RAD } from "../../../math/numbers";
import type { FishRow, FishSettings } from "../../../world/generated";
import { INK } from "../space/air";
import { dot, unit } from "../space/vector";
import { lightAt } from "./figure";
import type { Painter } from "./painter";

const GOLDFISH = ["#f26a2a", "#ffa23e"];
const DEEP_WATER = rgb("#1d4660");
/** A fish is 100 of its own units long, with its nose toward +x. Half its width, from there back: */
const GIRTHS = [4, 9, 11.5, 11.5, 9.5, 6.5, 3.8, 2.2];
const NOSE = 46;
const JOINT = 10.5;
const BEAT_RAD_S = 5;
/** A pond is mostly seen edge on, where a fish would be a line. It is flattened no more than this. */
const FLATTEST = 0.45;

function oval(brush: Context2D, x: number, y: number, long: number, wide: number, angle = 0): void {
  brush.beginPath();
  brush.ellipse(x, y, long, wide, angle, 0, TURN_RAD);
  brush.fill();
}

function paintFish(brush: Context2D, coat: string, patch: string, row: number, beat: number): void {
  const sway = (joint: number) => Math.sin(beat - 0.62 * joint) * (1 + 0.13 * joint ** 2);
  const spine = GIRTHS.map((girth, joint) => [NOSE - JOINT * joint, sway(joint), girth]);
  const [tailX, tailY] = spine[spine.length - 1];
  const flick = (tailY - sway(GIRTHS.length + 0.5)) / 18;
  brush.fillStyle = css(blend(rgb(coat), WHITE, 0.4), 0.75);
  for (const side of [-1, 1]) {
    oval(brush, 21, side * 15, 10, 4.6, -side * (0.9 + 0.25 * Math.sin(0.7 * beat)));
    const angle = flick - side * 0.42;
    oval(brush, tailX - 12 * Math.cos(angle), tailY - 12 * Math.sin(angle), 14, 4.8, angle);
  }
  brush.beginPath();
  brush.arc(NOSE - 2, sway(0), 5.6, -1.1, 1.1);
  for (const [x, y, girth] of spine.slice(1)) brush.lineTo(x, y + girth);
  for (const [x, y, girth] of spine.slice(1).reverse()) brush.lineTo(x, y - girth);
  brush.fillStyle = coat;
  brush.fill();
  const roll = dice(row + 1);
  brush.fillStyle = patch;
  for (const [x, y, girth] of [spine[1], spine[3], spine[5]]) {
    const wide = girth * roll(0.55, 0.85);
    oval(brush, x, y + (girth - wide) * roll(-1, 1), roll(5, 10), wide);
  }
  brush.fillStyle = css(INK);
  for (const side of [-1, 1]) oval(brush, NOSE - 6, sway(0.6) + side * 5.6, 1.7, 1.5);
}

/** Where a hungry mouth breaks the surface. */
function paintRing(brush: Context2D, life: number): void {
  brush.strokeStyle = css(WHITE, 0.8 * (1 - life));
  brush.lineWidth = 2;
  brush.beginPath();
  brush.arc(NOSE, 0, 4 + 15 * life, 0, TURN_RAD);
  brush.stroke();
}

export const fishPainter: Painter<readonly FishRow[], FishSettings> = {
  kind: "fish",
  cutouts(painting, shoal, { colors = GOLDFISH }) {
    const { projection, moment, light } = painting;
    const { right, eye } = projection;
    const water = product(DEEP_WATER, light.tint);
    const ice = Math.max(0.4 * light.seasons.winter, 0.6 * light.snow);
    return shoal.map(({ row, x, y, z, heading, length, lured }) => {
      const at = projection.project([x, y, z]);
      const steepness = unit([eye[0] - x, eye[1] - y, eye[2] - z])[1];
      const flat = mix(FLATTEST, 1, Math.abs(steepness));
      const way = [Math.cos(heading), 0, Math.sin(heading)] as const;
      const angle = Math.atan2(dot(way, [-right[2], 0, right[0]]), dot(way, right));
      const sunk = 0.2 + 0.14 * wander(row, moment.time / 5);
      const [coat, patch] = [row, row + 1].map((index) => colors[index % colors.length]);
      return {
        ...at,
        level: y,
        scale: (length * projection.focal) / at.depth / 100,
        bounds: [-68, -68 * flat, 68, 68 * flat + 12],
        opacity: (1.08 - sunk) * (1 - ice),
        ...lightAt(painting, at.depth, water, sunk),
        paint({ context }) {
          context.fillStyle = css(INK, 0.16);
          context.scale(1, flat);
          oval(context, 0, 11 / flat, 42, 11, angle);
          context.rotate(angle);
          paintFish(context, coat, patch, row, moment.time * (BEAT_RAD_S + 0.1 * row) + row);
          if (lured) paintRing(context, cycle(0.6 * moment.time + 0.37 * row));
        },
      };
    });
  },
};
