/** The strip's grass, in rows from far to near, and the breeze that pales it. */

import type { Context2D } from "../../drawing/canvas";
import { hash, strew, wander } from "../../math/chance";
import { blend, css, type Rgb, rgb } from "../../math/color";
import type { Size } from "../../math/crop";
import { clamp, mix } from "../../math/numbers";
import { type Band, FIELD, hazed, lit, seasonal, snowed, wash, windAt } from "./band";

/** About how far apart rows are, in units. */
const ROW_GAP = 8;
const MOST_ROWS = 14;
const MOST_BLADES = 5000;
/** The wind is worked out once for each so many units. */
const WIND_STEP = 6;
/** No blade reaches above this share of the height. */
const HIGHEST_TIP = 0.55;
/** The farthest rows are painted with the land, and stand still. */
export const STILL_ROWS = 1;

interface Blade {
  readonly x: number;
  readonly sink: number;
  readonly tall: number;
  readonly lean: number;
}

export interface Row {
  /** From 0 for the farthest to 1. */
  readonly near: number;
  readonly foot: number;
  readonly tall: number;
  /** The shaded blades, and then the lit ones. */
  readonly tones: readonly (readonly Blade[])[];
}

export function sow({ width, height }: Size): Row[] {
  const depth = (1 - FIELD) * height + 4;
  const count = clamp(Math.round(depth / ROW_GAP), 3, MOST_ROWS);
  return Array.from({ length: count }, (_, row) => {
    const near = row / (count - 1);
    const tall = mix(8, 21, near) * Math.max(1, depth / count / ROW_GAP);
    const tones: Blade[][] = [[], []];
    const spacing = Math.max(mix(1.5, 2.9, near), (width * count) / MOST_BLADES);
    strew(hash(11, row), { from: -20, to: width + 10 }, spacing, (x, roll) => {
      const patch = wander(row + 30, x / 45);
      const blade = {
        x,
        sink: roll(-3, 3),
        tall: tall * roll(0.55, 1.15) * (1 + 0.22 * patch),
        lean: roll(-0.34, 0.26),
      };
      tones[roll() < 0.45 + 0.25 * patch ? 1 : 0].push(blade);
    });
    return { near, foot: FIELD * height + 5 + (depth - 3) * near ** 1.25, tall, tones };
  });
}

/** A blade's colours at its root and its tip. */
export function grassColors({ scene, light }: Band, sun: number): [Rgb, Rgb] {
  const [root, tip] = [rgb(scene.ground.color), rgb(scene.ground.patches)];
  const day = blend(seasonal(light, "#a4e060 #98d058 #e0bc58 #b4c4b0"), tip, 0.25);
  const dusk = blend(tip, day, 0.3 * (light.seasons.autumn + light.seasons.winter));
  return [
    snowed(light, lit(light, root, blend(root, day, 0.3), 0.2), 0.75),
    snowed(
      light,
      lit(light, blend(root, dusk, 0.4 + 0.6 * sun), blend(root, day, 0.65 + 0.35 * sun), sun),
      0.7,
    ),
  ];
}

/** The wind across the band, to look up with `leanIn`. */
export function windsOf(band: Band): number[] {
  const length = Math.ceil(band.width / WIND_STEP) + 2;
  return Array.from({ length }, (_, step) => windAt(band, step * WIND_STEP));
}

export function leanIn(winds: readonly number[], x: number): number {
  return winds[clamp(Math.round(x / WIND_STEP), 0, winds.length - 1)] ?? 0;
}

export function paintRow(context: Context2D, band: Band, row: Row, winds: readonly number[]): void {
  const { near, foot } = row;
  const half = mix(0.8, 1.5, near);
  row.tones.forEach((blades, tone) => {
    const [root, tip] = grassColors(band, mix(0.3, 1, tone) * mix(1, 0.7, near ** 3));
    const colors = [tip, blend(root, tip, 0.5), root].map((it) =>
      hazed(band.light, it, 0.22 * (1 - near) ** 2),
    );
    context.fillStyle = wash(context, foot - row.tall, foot + 2, ...colors);
    context.beginPath();
    for (const { x, sink, tall, lean } of blades) {
      const angle = clamp(lean + 0.5 * leanIn(winds, x + 30 * near), -1.2, 1.2);
      const [y, right, up] = [foot + sink, tall * Math.sin(angle), tall * Math.cos(angle)];
      context.moveTo(x - half, y);
      context.lineTo(x + 0.3 * right - 0.7 * half, y - 0.55 * up);
      context.lineTo(x + right, y - up);
      context.lineTo(x + 0.3 * right + 0.8 * half, y - 0.5 * up);
      context.lineTo(x + half, y);
    }
    context.fill();
  });
}

/** Pales whatever has been painted, where the breeze is at its crest. */
export function paintSheen(context: Context2D, band: Band, winds: readonly number[]): void {
  const { width, height, light } = band;
  const color = lit(light, rgb("#b4d0a8"), rgb("#f4ffc0"), 1);
  const sheen = context.createLinearGradient(0, 0, width, 0);
  for (let x = 0; x < width; x += 4 * WIND_STEP) {
    sheen.addColorStop(x / width, css(color, 0.17 * Math.min(1.5, leanIn(winds, x) ** 2)));
  }
  context.globalCompositeOperation = "source-atop";
  context.fillStyle = sheen;
  context.fillRect(0, HIGHEST_TIP * height, width, height);
  context.globalCompositeOperation = "source-over";
}
