/** What stands still in the strip: hills, woods, the mill and the far field. */

import type { Context2D } from "../../drawing/canvas";
import { paintGlow } from "../../drawing/glow";
import { oval } from "../../drawing/oval";
import { type Dice, strew, wander } from "../../math/chance";
import { blend, css, type Rgb, rgb } from "../../math/color";
import type { Point } from "../../math/coordinates";
import { cycleAngle, mix, smooth, TURN_RAD } from "../../math/numbers";
import { type Band, FIELD, HORIZON, hazed, lit, seasonal, snowed, wash } from "./band";
import { grassColors } from "./grass";
import { SUNSET } from "./sky";

const PINE = { dusk: rgb("#12303e"), day: rgb("#2c6a4c") };
const WOOD = { dusk: rgb("#3a3050"), day: rgb("#8a6a54") };
const WINDOW = rgb("#ffd070");
const MILL_HEIGHT = 30;
const MILL_TURN_S = 26;

/** 0 where the sun sets, and 1 well to either side. */
function awayFromSun({ width }: Band, x: number): number {
  return smooth(0.03, 0.3, Math.abs(x / width - SUNSET));
}

function fillBelow(context: Context2D, { width, height }: Band, line: (x: number) => number): void {
  context.beginPath();
  for (let x = 0; x < width + 3; x += 3) context.lineTo(x, line(x));
  context.lineTo(width + 3, height);
  context.lineTo(0, height);
  context.fill();
}

function paintRidges(context: Context2D, band: Band): void {
  const { height, light, scene } = band;
  const foot = HORIZON * height;
  const count = scene.sky.ridges;
  for (let ridge = 0; ridge < count; ridge++) {
    const near = (ridge + 1) / count;
    const tall = height * mix(0.33, 0.13, near);
    const far = blend(
      light.haze,
      blend(light.middle, light.horizon, 0.35),
      0.75 * (1 - near) + 0.1,
    );
    const color = blend(far, light.horizon, 0.6 * light.fog * (1 - near));
    context.fillStyle = wash(
      context,
      foot - tall,
      foot + 6,
      snowed(light, color, 0.4),
      blend(color, light.horizon, 0.22),
    );
    fillBelow(context, band, (x) => {
      const rough =
        0.3 * wander(ridge, x / 150) +
        0.09 * wander(ridge + 9, x / 41) +
        0.025 * wander(ridge + 19, x / 11);
      return foot - tall * (0.68 + rough) * mix(0.3, 1, awayFromSun(band, x));
    });
  }
}

/** Tiers of drooping boughs, each paler at its hem. */
function paintPine(
  context: Context2D,
  { x, y }: Point,
  tall: number,
  colors: Rgb[],
  roll: Dice,
): void {
  const tiers = Math.round(3 + tall / 8);
  context.fillStyle = css(colors[0]);
  context.fillRect(x - tall / 50, y - tall / 4, tall / 25, tall / 4 + 2);
  for (let tier = tiers; tier > 0; tier--) {
    const hem = y - tall + (0.9 * tall * tier) / tiers;
    const top = Math.max(y - tall, hem - (2.3 * tall) / tiers);
    const reach = tall * (0.025 + (0.21 * tier) / tiers) * roll(0.85, 1.12);
    context.fillStyle = wash(context, top, hem, colors[0], colors[0], colors[1]);
    context.beginPath();
    context.moveTo(x, top);
    context.quadraticCurveTo(x + 0.35 * reach, mix(top, hem, 0.7), x + reach, hem);
    for (let tooth = 1; tooth < 8; tooth++) {
      context.lineTo(
        x + reach * (1 - tooth / 4),
        hem + (tooth % 2 ? -0.022 : 0.012) * tall * roll(0.5, 1.3),
      );
    }
    context.lineTo(x - reach, hem + roll(-0.6, 0.6));
    context.quadraticCurveTo(x - 0.35 * reach, mix(top, hem, 0.7), x, top);
    context.fill();
  }
}

/** `far` is as for `hazed`. The nearer the row, the more it keeps to clumps at the sides. */
function paintWood(
  context: Context2D,
  band: Band,
  far: number,
  tallest: number,
  spacing: number,
): void {
  const { width, height, light } = band;
  const shade = lit(light, PINE.dusk, PINE.day, 0.1);
  const hem = snowed(light, lit(light, rgb("#28545a"), rgb("#4c9058"), 0.9), 0.7);
  const colors = [shade, hem].map((color) => hazed(light, color, far));
  strew(tallest, { from: -20, to: width + 20 }, spacing, (x, roll) => {
    const open = awayFromSun(band, x);
    const clump = (0.6 + 0.5 * wander(tallest, x / 70)) * open;
    if (clump < 0.62 - 1.1 * far) return;
    const tall =
      ((tallest * height) / 140) ** 0.5 * tallest ** 0.5 * roll(0.6, 1.1) * mix(0.45, 1, clump);
    paintPine(
      context,
      { x, y: height * mix(FIELD + 0.05, HORIZON + 0.03, far / 0.7) },
      tall,
      colors,
      roll,
    );
  });
}

function paintBushes(context: Context2D, band: Band): void {
  const { width, height, light } = band;
  const day = seasonal(light, "#e8b4c8 #58a04c #dc8434 #8c8478");
  const dusk = seasonal(light, "#7a5a84 #34625e #7a4c44 #444a68");
  const [shade, leaf] = [
    snowed(light, lit(light, PINE.dusk, blend(day, PINE.day, 0.6), 0), 0.6),
    snowed(light, lit(light, dusk, day, 1), 0.8),
  ];
  strew(7, { from: -20, to: width + 20 }, 95, (x, roll) => {
    if (awayFromSun(band, x) < 0.3) return;
    const [size, foot] = [roll(11, 19), (FIELD + 0.05) * height];
    context.fillStyle = css(hazed(light, shade, 0.12));
    oval(context, x, foot, 1.3 * size, 0.8 * size);
    for (let count = 0; count < 90; count++) {
      const [angle, out] = [roll(0, Math.PI), Math.sqrt(roll())];
      const up = out * Math.sin(angle);
      context.fillStyle = css(hazed(light, blend(shade, leaf, up * roll(0.5, 1.1)), 0.12));
      oval(
        context,
        x + 1.4 * size * out * Math.cos(angle),
        foot - 0.9 * size * up,
        2.6,
        1.3,
        roll(-0.9, 0.9),
      );
    }
  });
}

function footOfMill({ width, height }: Band): Point {
  return { x: SUNSET * width + Math.min(62, 0.1 * width), y: (HORIZON + 0.03) * height };
}

function paintMill(context: Context2D, band: Band): void {
  const { light } = band;
  const { x, y } = footOfMill(band);
  context.fillStyle = css(hazed(light, grassColors(band, 0.3)[1], 0.3));
  oval(context, x, y + 7, 58, 9);
  for (const [from, sun] of [
    [-1, 1],
    [0.15, 0],
  ]) {
    context.fillStyle = css(
      hazed(light, lit(light, blend(WOOD.dusk, rgb("#66506c"), sun), rgb("#f0e0c8"), sun), 0.15),
    );
    context.beginPath();
    for (const [across, up] of [
      [7 * from, 0],
      [4 * from, MILL_HEIGHT - 5],
      [4, MILL_HEIGHT - 5],
      [7, 0],
    ]) {
      context.lineTo(x + across, y - up);
    }
    context.fill();
  }
  context.fillStyle = css(snowed(light, lit(light, rgb("#28223c"), rgb("#a04c3c")), 0.8));
  context.beginPath();
  context.ellipse(x, y - MILL_HEIGHT + 5.5, 5.2, 6, 0, Math.PI, 0);
  context.fill();
  paintGlow(context, { x, y: y - 5 }, [17, 17], WINDOW, 0.7 * light.lamps);
  context.fillStyle = css(blend(WOOD.dusk, WINDOW, light.lamps));
  context.fillRect(x - 1.5, y - 7, 3, 4.6);
  context.fillRect(x - 1, y - 16, 2, 2.6);
}

/** They turn, so they are painted with what moves. */
export function paintSails(context: Context2D, band: Band): void {
  const { x, y } = footOfMill(band);
  const wood = hazed(band.light, lit(band.light, WOOD.dusk, WOOD.day), 0.1);
  context.save();
  context.translate(x, y - MILL_HEIGHT + 4);
  context.rotate(cycleAngle(band.moment.clock, MILL_TURN_S) + 0.6);
  for (let sail = 0; sail < 4; sail++) {
    context.rotate(TURN_RAD / 4);
    context.fillStyle = css(wood, 0.75);
    context.fillRect(5, 0, 15, 4.2);
    context.fillStyle = css(wood);
    context.fillRect(0, -0.5, 20.5, 1);
  }
  context.restore();
}

function paintFence(context: Context2D, { width, height, light }: Band): void {
  const [left, foot] = [SUNSET * width - 105, (FIELD + 0.03) * height];
  context.strokeStyle = css(lit(light, rgb("#2c2440"), WOOD.day, 0.4));
  context.lineWidth = 1.4;
  context.beginPath();
  for (let post = 0; post < 5; post++) {
    context.moveTo(left + 16 * post, foot);
    context.lineTo(left + 16 * post + wander(4, post), foot - 14);
  }
  for (const up of [6.5, 11]) {
    context.moveTo(left - 3, foot - up);
    for (let post = 1; post < 5; post++)
      context.lineTo(left + 16.7 * post, foot - up + 0.8 * wander(up, post));
  }
  context.stroke();
}

export function paintLand(context: Context2D, band: Band): void {
  const { height, light } = band;
  paintRidges(context, band);
  paintWood(context, band, 0.68, 20, 4.5);
  const [root, tip] = grassColors(band, 0.3);
  context.fillStyle = wash(
    context,
    HORIZON * height,
    height,
    hazed(light, tip, 0.4),
    blend(root, tip, 0.3),
    root,
  );
  fillBelow(context, band, (x) => (HORIZON + 0.035) * height + 1.5 * wander(5, x / 90));
  paintMill(context, band);
  paintWood(context, band, 0.38, 44, 13);
  paintWood(context, band, 0.07, 84, 30);
  paintBushes(context, band);
  paintFence(context, band);
}
