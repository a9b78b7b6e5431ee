/** Small flat pictures that an actor sets in the meadow, each in three colours of its choosing. */

import type { Context2D } from "../../../drawing/canvas";
import { css, type Rgb } from "../../../math/color";
import type { Point } from "../../../math/coordinates";
import { TURN_RAD } from "../../../math/numbers";

/** Its place is its centre on the stage. A negative width mirrors it. */
export interface Sprite extends Point {
  readonly name: SpriteName;
  readonly width: number;
  readonly height: number;
  /** Clockwise. */
  readonly angle: number;
  /** Of its petals, its leaves and its highlights. */
  readonly colors: readonly [Rgb, Rgb, Rgb];
  readonly opacity: number;
}

/** Each drawing spans -50 to 50 both ways. `ink` takes how much it has of each of the colours. */
type Ink = (petal: number, leaf?: number, highlight?: number, alpha?: number) => string;
type Drawing = (context: Context2D, ink: Ink) => void;

function fill(context: Context2D, paint: string | CanvasGradient, outline: string): void {
  context.fillStyle = paint;
  context.fill(new Path2D(outline));
}

function wash(context: Context2D, from: number, to: number, ...inks: string[]): CanvasGradient {
  const gradient = context.createLinearGradient(0, from, 0, to);
  for (const [at, ink] of inks.entries()) gradient.addColorStop(at / (inks.length - 1), ink);
  return gradient;
}

/** An open flower, tipped toward the sky: whorls of [petals, size, shade], and then its eye. */
function rosette(petal: string, whorls: number[][], eye: [number, ...Parameters<Ink>]): Drawing {
  return (context, ink) => {
    context.scale(1, 0.8);
    for (const [count, size, shade] of whorls) {
      for (let index = 0; index < count; index++) {
        const own = shade * (index % 2 ? 0.92 : 1);
        context.save();
        context.rotate((TURN_RAD * (index + size)) / count);
        context.scale(size, size);
        fill(
          context,
          wash(context, 0, -48, ink(0.55 * own), ink(own), ink(0.86 * own, 0, 0.16)),
          petal,
        );
        context.restore();
      }
    }
    const [radius, ...shares] = eye;
    context.fillStyle = ink(...shares);
    context.beginPath();
    context.arc(0, -1, radius, 0, TURN_RAD);
    context.fill();
  };
}

const DRAWINGS = {
  /** Its lower half is lost in the grass. */
  stem(context, ink) {
    const green = wash(context, -50, 40, ink(0, 1), ink(0, 0.72, 0, 0.95), ink(0, 0.4, 0, 0));
    fill(context, green, "M-3.5-50Q-13-5-4 50H5Q-4-5 3.5-50");
    fill(context, green, "M-5 0Q2-20 40-27Q34-7-5 0M-6 16Q-12-6-46-13Q-42 8-6 16");
  },
  seedling(context, ink) {
    fill(context, ink(0, 0.8), "M0 8C-8-20-26-26-48-22C-44 2-22 10 0 8");
    fill(context, ink(0, 0.85, 0.15), "M0 8C2-24 22-36 46-36C46-6 24 6 0 8");
  },
  bud(context, ink) {
    fill(
      context,
      wash(context, -44, 6, ink(0.85, 0, 0.15), ink(0.75)),
      "M0 10C-26 0-18-28 0-44C18-28 26 0 0 10",
    );
    fill(context, ink(0, 1), "M0 14Q-22 4-17-16L0-3L17-16Q22 4 0 14");
  },
  tulip(context, ink) {
    fill(context, ink(0.68), "M0 10C-24 0-20-32 0-46C20-32 24 0 0 10");
    fill(
      context,
      wash(context, -40, 16, ink(0.85, 0, 0.1), ink(0.62)),
      "M0 16C30 16 32-18 27-40C4-32-10-6 0 16",
    );
    fill(
      context,
      wash(context, -40, 16, ink(0.86, 0, 0.16), ink(0.8)),
      "M2 16C-30 18-32-18-27-40C0-32 16-2 2 16",
    );
  },
  cosmos: rosette(
    "M0 0C-18-20-17-42-8-47L0-44L8-47C17-42 18-20 0 0",
    [[8, 1, 1]],
    [9, 0.1, 0, 0.9],
  ),
  poppy: rosette(
    "M0 0C-44-18-30-47 0-46C30-47 44-18 0 0",
    [
      [3, 1, 0.85],
      [3, 0.85, 1],
    ],
    [8, 0.12, 0.1],
  ),
  cornflower: rosette(
    "M0 0L-12-41L-4-37L0-48L4-37L12-41",
    [
      [9, 1, 0.95],
      [6, 0.6, 1],
    ],
    [6, 0.45],
  ),
  marigold: rosette(
    "M0 0C-15-26-10-47 0-47C10-47 15-26 0 0",
    [
      [12, 1, 0.9],
      [9, 0.7, 1],
    ],
    [9, 0.5],
  ),
} satisfies Record<string, Drawing>;

export type SpriteName = keyof typeof DRAWINGS;

export const SPRITE_NAMES = Object.keys(DRAWINGS) as SpriteName[];

export function paintSprite(context: Context2D, sprite: Sprite): void {
  const [petals, leaves, highlights] = sprite.colors;
  const ink: Ink = (petal, leaf = 0, highlight = 0, alpha = 1) => {
    const channel = (at: number) =>
      petal * petals[at] + leaf * leaves[at] + highlight * highlights[at];
    return css([channel(0), channel(1), channel(2)], alpha * sprite.opacity);
  };
  context.save();
  context.translate(sprite.x, sprite.y);
  context.rotate(sprite.angle);
  context.scale(sprite.width / 100, sprite.height / 100);
  DRAWINGS[sprite.name](context, ink);
  context.restore();
}
