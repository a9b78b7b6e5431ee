/** The strip's sky: its gradient, stars, sun, moon and clouds. */

import type { Context2D } from "../../drawing/canvas";
import { paintGlow } from "../../drawing/glow";
import { oval } from "../../drawing/oval";
import { strew } from "../../math/chance";
import { blend, css, rgb, WHITE } from "../../math/color";
import { clamp, cycleAngle, mix, smooth, TURN_RAD } from "../../math/numbers";
import { lightningAt } from "../../sky/light";
import { type Band, HORIZON, wash } from "./band";

/** The share of the width at which the sun rises and sets. The hills part there. */
export const SUNSET = 0.56;
const MOON_RADIUS = 8.5;
/** In units a second. */
const CLOUD_SPEED = 1.2;

/** How high something at this elevation stands: all of the sky must fit in the band. */
function heightOf({ height }: Band, elevationRad: number): number {
  return height * (HORIZON - 0.06 - 0.38 * Math.tanh(4 * elevationRad));
}

function paintStars(context: Context2D, { width, height, light, scene, moment }: Band): void {
  if (light.stars < 0.01 || scene.sky.stars === 0) return;
  strew(1, { from: 0, to: width }, 900 / height / scene.sky.stars, (x, roll) => {
    const [low, rank] = [roll(), roll() ** 5];
    const twinkle = 0.8 + 0.2 * Math.sin(cycleAngle(moment.clock, roll(3, 7)) + x);
    const shown = light.stars * smooth(0.7 + 0.4 * light.night, 0.15, low) * twinkle;
    const y = low * HORIZON * height;
    context.fillStyle = css([0.95, 0.94, 1], shown * (0.5 + rank));
    oval(context, x, y, 0.5 + 0.5 * rank);
    if (rank < 0.75) return;
    oval(context, x, y, 3, 0.35);
    oval(context, x, y, 0.35, 3);
  });
}

function paintSun(context: Context2D, band: Band): void {
  const { width, height, light } = band;
  const x = SUNSET * width;
  const reach = Math.max(240, 0.5 * width);
  paintGlow(context, { x, y: HORIZON * height }, [reach, 0.72 * height], light.sun, light.glow);
  const core = blend(light.sun, [1, 0.95, 0.75], 0.6);
  paintGlow(context, { x, y: 0.57 * height }, [0.4 * reach, 0.3 * height], core, light.glow);
  const shown = smooth(-0.04, 0, light.sky.sun_elevation) * clamp(1 - 1.1 * light.overcast);
  const at = { x, y: heightOf(band, light.sky.sun_elevation) };
  paintGlow(context, at, [70, 70], light.sun, 0.85 * shown);
  context.fillStyle = css(blend(light.sun, WHITE, 0.8), shown);
  oval(context, at.x, at.y, 9);
}

function paintMoon(context: Context2D, band: Band): void {
  const { light, scene, width } = band;
  const { moon_elevation, moon_phase } = light.sky;
  const shown =
    smooth(-0.04, 0.02, moon_elevation) * (1 - 0.7 * light.day) * clamp(1 - 1.2 * light.overcast);
  const at = { x: (SUNSET + 0.17) * width, y: heightOf(band, moon_elevation) + 4 };
  const color = rgb(scene.sky.moon.color);
  paintGlow(context, at, [46, 46], color, 0.36 * shown * (1 - light.day));
  context.fillStyle = css(color, 0.14 * shown * (1 - light.day));
  oval(context, at.x, at.y, MOON_RADIUS);
  // From 1 at the new moon to -1 at the full.
  const unlit = Math.cos(TURN_RAD * moon_phase);
  const turn = moon_phase > 0.5 ? 0.5 : Math.PI - 0.6;
  const quarter = TURN_RAD / 4;
  context.fillStyle = css(color, shown);
  context.beginPath();
  context.ellipse(at.x, at.y, MOON_RADIUS, MOON_RADIUS, turn, -quarter, quarter);
  context.ellipse(
    at.x,
    at.y,
    MOON_RADIUS * Math.abs(unlit),
    MOON_RADIUS,
    turn,
    quarter,
    -quarter,
    unlit > 0,
  );
  context.fill();
}

function paintStreaks(context: Context2D, { width, height, light, scene }: Band): void {
  const strength = light.glow * (scene.sky.streaks ?? 1);
  strew(2, { from: -60, to: width + 60 }, 46, (x, roll) => {
    context.fillStyle = css(
      blend(light.cloudLit, light.horizon, roll()),
      strength * roll(0.2, 0.55),
    );
    oval(context, x, height * roll(0.27, 0.47), roll(24, 80), roll(0.5, 1.3));
  });
}

/** Heaps with flat feet. More of them fade in as the sky closes. */
function paintClouds(context: Context2D, { width, height, light, moment }: Band): void {
  const drift = CLOUD_SPEED * moment.clock;
  const cover = Math.max(light.clouds, 0.5 * light.day);
  strew(3, { from: -drift - 90, to: width - drift + 90 }, 75, (start, roll) => {
    const opacity = smooth(0, 0.12, cover - roll(0.05, 0.95)) * mix(0.55, 0.95, light.day);
    if (opacity < 0.01) return;
    const [x, foot, size] = [
      start + drift,
      height * roll(0.14, 0.38),
      roll(0.6, 1.2) + 0.6 * light.overcast,
    ];
    context.globalAlpha = opacity * (1 - 0.35 * light.overcast);
    context.fillStyle = wash(
      context,
      foot - 15 * size,
      foot + 3,
      light.cloudLit,
      light.cloudLit,
      light.cloudShade,
    );
    context.beginPath();
    context.ellipse(x, foot - 2 * size, 36 * size, 3.4 * size, 0, 0, TURN_RAD);
    for (let puff = -3; puff <= 3; puff++) {
      const radius = size * roll(0.75, 1.2) * (9 - 1.7 * Math.abs(puff));
      const [across, down] = [x + 8.5 * size * puff, foot - 0.85 * radius];
      context.moveTo(across + radius, down);
      context.ellipse(across, down, 1.2 * radius, radius, 0, 0, TURN_RAD);
    }
    context.fill();
  });
  context.globalAlpha = 1;
}

export function paintSky(context: Context2D, band: Band, isStill: boolean): void {
  const { width, height, light, moment } = band;
  const flash = isStill ? 0 : 0.35 * lightningAt(light, moment.clock);
  const { zenith, middle, horizon } = light;
  const rose = blend(blend(middle, horizon, 0.4), [0.86, 0.45, 0.55], 0.22 * light.glow);
  const colors = [
    zenith,
    blend(zenith, middle, 0.5),
    middle,
    rose,
    blend(rose, horizon, 0.7),
    horizon,
  ];
  context.fillStyle = wash(
    context,
    0,
    HORIZON * height,
    ...colors.map((it) => blend(it, WHITE, flash)),
  );
  context.fillRect(0, 0, width, height);
  for (const paint of [paintStars, paintSun, paintMoon, paintStreaks, paintClouds])
    paint(context, band);
}
