/** What a surface is made of, and so what daylight and the seasons do to it. */

import { blend, type Rgb } from "../../../math/color";
import { clamp, smooth } from "../../../math/numbers";
import { type Light, type Season, weigh } from "../../../sky/light";
import type { Part } from "../../../world/generated";
import { scaled } from "../space/vector";

/** Twigs show only in winter, and blossom in spring. Water and shadows are `bare`. A
 * `flowering` bush is one that is not green, and spring leaves it its colour. */
export const MATERIALS = [
  "solid",
  "ground",
  "grass",
  "leaf",
  "needle",
  "bloom",
  "twig",
  "blossom",
  "bare",
  "flowering",
] as const;
export type Material = (typeof MATERIALS)[number];

/** A green ball at least this wide, in metres, is a hill. */
const HILL_WIDTH = 5;

/** Green, or the blue-green that stands for it at dusk. */
function isVerdant([red, green, blue]: Rgb): boolean {
  return green > 1.08 * red && (blue < green || (blue < 2 * green && blue < 0.4));
}

export function materialOf({ shape, size }: Part, color: Rgb): Material {
  const isGreen = isVerdant(color);
  if (shape === "flower") return "bloom";
  if (shape === "bush") return isGreen ? "leaf" : "flowering";
  if (shape === "pond") return "bare";
  if (shape === "pine") return isGreen ? "needle" : "bloom";
  if (shape === "blade" || shape === "fern") return isGreen ? "grass" : "solid";
  return isGreen && Math.min(size[0], size[2]) >= HILL_WIDTH ? "ground" : "solid";
}

/** Sunlit greens, for a dusk green of 0, 0.2, 0.4, 0.6 and 0.8. The dark ones stay cool. */
// biome-ignore format: a colour to a column
const GREENS: Record<"broad" | "needle", readonly Rgb[]> = {
  broad:  [[0.03, 0.14, 0.16], [0.15, 0.39, 0.25], [0.42, 0.64, 0.26], [0.64, 0.78, 0.31], [0.78, 0.87, 0.42]],
  needle: [[0.02, 0.12, 0.17], [0.09, 0.30, 0.25], [0.29, 0.54, 0.29], [0.46, 0.66, 0.34], [0.66, 0.80, 0.46]],
};
const BARK: Rgb = [1.3, 0.98, 0.7];

/**
 * A scene's colours are chosen for dusk, so its dark ones have the blue of dusk in them. By day
 * these are lifted and warmed. A light or a strong colour is left as it is.
 */
export function colorByDay(color: Rgb, material: Material, isWood = false): Rgb {
  const [red, green, blue] = color;
  const most = Math.max(red, green, blue);
  if (isVerdant(color) && (material !== "solid" || most < 0.45) && !isWood) {
    const greens = GREENS[material === "needle" ? "needle" : "broad"];
    const step = clamp(5 * green * (material === "leaf" ? 1.2 : 1), 0, 3.999);
    const sunlit = blend(greens[Math.floor(step)], greens[Math.ceil(step)], step % 1);
    return blend(color, sunlit, blue > red ? 0.92 : 0.4);
  }
  const darkness = smooth(0.75, 0.15, most);
  const lifted = scaled(color, 1 + 1.15 * darkness);
  const isDusky = blue > 1.1 * green && (isWood || Math.min(red, green) > 0.52 * most);
  const grey = (lifted[0] + lifted[1] + lifted[2]) / 3;
  return blend(lifted, scaled(BARK, grey), isDusky ? 0.9 * smooth(0.8, 0.35, most) : 0);
}

/** How readily snow lies on a point, from 0 to 1. `height` is its share of the way to `tip`. */
export function snowCatchOf(material: Material, height: number, upward: number): number {
  if (material === "ground") return 1;
  if (material === "grass") return 1 - 0.6 * height ** 3;
  if (["needle", "leaf", "flowering"].includes(material)) return 0.9 * smooth(0.25, 0.68, height);
  if (material === "twig") return 0.15;
  if (material === "bare") return 0.5;
  return material === "solid" ? 0.85 * smooth(0.45, 0.85, upward) : 0;
}

/**
 * A share of the colour gives way to something between two tints, at its own brightness. A share
 * of the strokes is there at all.
 */
type Turn = readonly [share: number, from: Rgb, to: Rgb, present: number];

const SAME: Turn = [0, [0, 0, 0], [0, 0, 0], 1];
const GONE: Turn = [0, [0, 0, 0], [0, 0, 0], 0];

// biome-ignore format: a table
const TURNS: Record<Season, Partial<Record<Material, Turn>>> = {
  spring: {
    ground: [0.4, [0.8, 1.3, 0.6], [0.8, 1.3, 0.6], 1],
    grass:  [0.4, [0.7, 1.3, 0.7], [1.0, 1.3, 0.6], 1],
    leaf:   [0.5, [0.9, 1.45, 0.7], [1.25, 1.5, 0.8], 1],
    twig: GONE,
  },
  summer: { twig: GONE, blossom: GONE },
  autumn: {
    ground: [0.7, [1.4, 1.1, 0.55], [1.4, 1.1, 0.55], 1],
    grass:  [0.72, [1.3, 1.18, 0.55], [1.72, 1.12, 0.55], 1],
    leaf:   [0.94, [2.3, 1.9, 0.4], [2.1, 0.5, 0.4], 1],
    flowering: [0.94, [1.5, 1.05, 0.4], [1.5, 0.5, 0.35], 1],
    bloom:  [0, [0, 0, 0], [0, 0, 0], 0.35],
    twig: GONE,
    blossom: GONE,
  },
  winter: {
    ground: [0.85, [1.3, 1.5, 1.8], [1.3, 1.5, 1.8], 1],
    grass:  [0.85, [1.2, 1.5, 1.85], [1.7, 1.5, 1.4], 1],
    leaf:   [0.94, [1.6, 1.1, 0.6], [1.5, 0.8, 0.5], 0],
    flowering: [0.94, [1.2, 0.8, 0.45], [1.1, 0.6, 0.4], 0],
    needle: [0.4, [0.85, 1.12, 1.3], [0.85, 1.12, 1.3], 1],
    bloom: GONE,
    blossom: GONE,
  },
};

/** How much darker the wettest ground is, and how much of the grass deep snow buries. */
const WET_DARKENING = 0.24;
const BURIED = 0.6;
/** The colour of dusk, at a brightness of 1. */
const DUSK_HUE: Rgb = [0.82, 0.95, 1.45];

/** Two rows for the shader: one tint and the share of its own colour, the other and `present`. */
export function turnOf(material: Material, light: Light): number[] {
  const { seasons, wetness, snow, day, night } = light;
  const turnIn = (season: Season) => TURNS[season][material] ?? SAME;
  const [share, present] = weigh(seasons, (season) => [turnIn(season)[0], turnIn(season)[3], 0]);
  const isFloor = material === "ground" || material === "grass";
  const gain = 1 - (isFloor ? 1 : 0.4) * WET_DARKENING * wetness;
  const tint = (end: 1 | 2) => {
    const own = weigh(seasons, (season) => scaled(turnIn(season)[end], turnIn(season)[0]));
    return scaled(blend(own, scaled(DUSK_HUE, share), 0.25 * (1 - day) + 0.35 * night), gain);
  };
  const buried = material === "grass" ? BURIED * snow : material === "bloom" ? snow : 0;
  return [...tint(1), gain * (1 - share), ...tint(2), present * (1 - buried)];
}
