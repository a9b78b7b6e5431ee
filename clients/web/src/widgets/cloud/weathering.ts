/** What the sky does to the cloud: the light of the hour, drops of rain, and a cap of snow. */

import { type Canvas, type Context2D, contextOf } from "../../drawing/canvas";
import { TURN_RAD } from "../../math/numbers";
import type { Conditions } from "../../sky/conditions";

/** Each is from 0 to 1, in steps that are too small to see, so that it is seldom painted again. */
export interface Weathering {
  readonly day: number;
  readonly night: number;
  readonly wet: number;
  readonly snow: number;
}

const STEPS = 40;
/** Where drops hang from its underside or run down it, and their radii. */
// biome-ignore format: one drop after another
const DROPS = [[-64, 55, 3.6], [-30, 62, 4.4], [8, 63, 3.4], [42, 61, 4.6], [70, 53, 3], [-40, -16, 3], [52, -2, 3.4]];
/** The puffs that snow lies on: centre, radius, and how far round each it reaches. */
// biome-ignore format: one puff after another
const CROWNS = [[30, -15, 32, 0.95], [-50, -8, 25, 0.8], [-13, -14, 41, 1]];

export function weatheringOf({ day, night, overcast, wetness, snow }: Conditions): Weathering {
  const stepped = (share: number) => Math.round(share * STEPS) / STEPS;
  return {
    day: stepped(day * (1 - 0.55 * overcast)),
    night: stepped(night),
    wet: stepped(wetness),
    snow: stepped(snow),
  };
}

function coat(context: Context2D, opacity: number, ...colors: string[]): void {
  if (opacity === 0) return;
  const gradient = context.createLinearGradient(0, -55, 0, 58);
  for (const [index, color] of colors.entries()) {
    gradient.addColorStop(index / (colors.length - 1), color);
  }
  context.globalAlpha = opacity;
  context.fillStyle = gradient;
  context.fillRect(-120, -85, 240, 170);
}

function paintDrop(context: Context2D, x: number, y: number, radius: number): void {
  context.fillStyle = "#8fbcf4";
  context.beginPath();
  context.moveTo(x, y - 2.3 * radius);
  context.arc(x, y, radius, -0.45, TURN_RAD / 2 + 0.45);
  context.fill();
  context.fillStyle = "#f0f8ff";
  context.beginPath();
  context.arc(x - 0.3 * radius, y - 0.1 * radius, 0.3 * radius, 0, TURN_RAD);
  context.fill();
}

/** A row of lumps along the top of each puff, thickest in the middle. */
function traceCap(context: Context2D, depth: number, drop: number): void {
  context.beginPath();
  for (const [x, y, radius, reach] of CROWNS) {
    for (let lump = -4; lump <= 4; lump++) {
      const angle = (reach * lump) / 4;
      const size = depth * (0.3 - 0.011 * lump ** 2 + 0.025 * (lump & 1)) * radius;
      const at = [
        x + (radius - 2) * Math.sin(angle),
        y - (radius - 2) * Math.cos(angle) + drop,
      ] as const;
      context.moveTo(...at);
      context.arc(...at, size, 0, TURN_RAD);
    }
  }
}

/** Goes over a body that has just been painted. One that `isDyed` keeps its colour by day. */
export function paintWeathering(
  canvas: Canvas,
  { day, night, wet, snow }: Weathering,
  isDyed: boolean,
): void {
  const context = contextOf(canvas);
  context.save();
  context.globalCompositeOperation = "source-atop";
  coat(context, day * (isDyed ? 0.15 : 0.8), "#fffef8", "#fffcf6", "#fff8f4", "#c8d8f8");
  coat(context, 0.42 * night, "#b4c4f4", "#8490cc", "#3c4888");
  coat(context, 0.3 * Math.max(wet, snow), "#8c9cd0", "#a4b4dc", "#6c84c4");
  context.globalCompositeOperation = "source-over";
  context.globalAlpha = wet;
  for (const [x, y, radius] of DROPS) paintDrop(context, x, y, radius);
  context.globalAlpha = Math.min(1, 4 * snow);
  for (const [color, drop] of [
    ["#9aaad8", 2.5],
    ["#fbfdff", 0],
  ] as const) {
    context.fillStyle = color;
    traceCap(context, snow, drop);
    context.fill();
  }
  // By day a soft blue shade round it sets it off from the clouds behind.
  const blur = 9 * context.getTransform().a;
  context.resetTransform();
  context.globalCompositeOperation = "destination-over";
  Object.assign(context, {
    globalAlpha: day,
    shadowColor: "#2c60c0a0",
    shadowBlur: blur,
    shadowOffsetY: blur / 3,
  });
  if (day > 0) context.drawImage(canvas, 0, 0);
  context.restore();
}
