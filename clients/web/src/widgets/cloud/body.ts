/**
 * The cloud's body: a heap of puffs, moonlit from above and warmed from below by the horizon. It is
 * never white, which at dusk would outshine the things that give light.
 */

import { type Canvas, centredContext } from "../../drawing/canvas";
import { BLACK, blend, css, product, type Rgb, rgb, WHITE } from "../../math/color";
import { TURN_RAD } from "../../math/numbers";

/** The canvas, in stage units: the cloud's 180 x 110, and room for its glow. */
const WIDTH = 240;
const HEIGHT = 170;

type Puff = readonly [x: number, y: number, radius: number];

/** Together they reach all four sides of the cloud's box, so that it touches any wall it meets. */
const BACK_PUFFS: readonly Puff[] = [
  [-50, -8, 25],
  [58, -2, 21],
  [30, -15, 32],
];
const FRONT_PUFFS: readonly Puff[] = [
  [-62, 20, 28],
  [63, 21, 27],
  [-13, -14, 41],
  [30, 10, 34],
  [-36, 26, 28],
  [0, 22, 33],
  [37, 27, 27],
];

export interface Palette {
  readonly light: string;
  readonly middle: string;
  readonly shade: string;
  readonly underglow: string;
  readonly aura: string;
}

const FAIR: Palette = {
  light: "#f6e6e2",
  middle: "#e4c6d8",
  shade: "#a98fc6",
  underglow: "#ffb894",
  aura: "#ffd9d040",
};

const STORMY: Palette = {
  light: "#bcbcdc",
  middle: "#9a98c2",
  shade: "#666699",
  underglow: "#b48aa8",
  aura: "#1b1a3844",
};

/** The two palettes of a cloud in its author's colour. */
export function palettesFor(color?: string): readonly [fair: Palette, stormy: Palette] {
  if (!color) return [FAIR, STORMY];
  const mixed = (middle: Rgb, usual: Palette): Palette => {
    const shade = product(blend(middle, BLACK, 0.1), [0.82, 0.8, 0.98]);
    return {
      light: css(blend(middle, WHITE, 0.4)),
      middle: css(middle),
      shade: css(shade),
      underglow: css(blend(shade, rgb(usual.underglow), 0.6)),
      aura: usual === FAIR ? css(blend(middle, WHITE, 0.4), 0.25) : usual.aura,
    };
  };
  const own = rgb(color);
  return [mixed(own, FAIR), mixed(product(blend(own, WHITE, 0.25), [0.66, 0.7, 0.85]), STORMY)];
}

export function paintBody(canvas: Canvas, palette: Palette, density: number): void {
  const context = centredContext(canvas, WIDTH, HEIGHT, density);
  const fill = (puffs: readonly Puff[], style: string | CanvasGradient, drop = 0) => {
    context.beginPath();
    for (const [x, y, radius] of puffs) {
      context.moveTo(x + radius, y + drop);
      context.arc(x, y + drop, radius, 0, TURN_RAD);
    }
    context.fillStyle = style;
    context.fill();
  };
  const fade = (top: number, bottom: number, ...colors: string[]) => {
    const gradient = context.createLinearGradient(-8, top, 8, bottom);
    for (const [index, color] of colors.entries()) {
      gradient.addColorStop(index / (colors.length - 1), color);
    }
    return gradient;
  };
  const blur = (color: string, reach: number) => {
    context.shadowColor = color;
    context.shadowBlur = reach * density;
  };

  blur(palette.aura, 22);
  fill(BACK_PUFFS, fade(-62, 8, palette.light, palette.middle, palette.shade));
  fill(FRONT_PUFFS, palette.shade);
  blur("transparent", 0);

  // Each coat is lifted a little, and leaves a crescent of the one beneath along the underside.
  context.save();
  context.clip();
  fill(FRONT_PUFFS, fade(10, 58, palette.shade, palette.underglow));
  blur(palette.shade, 5);
  fill(FRONT_PUFFS, fade(-20, 56, palette.middle, palette.shade), -3.5);
  blur(palette.middle, 9);
  fill(FRONT_PUFFS, fade(-30, 50, palette.light, palette.middle), -13);
  context.restore();
}
