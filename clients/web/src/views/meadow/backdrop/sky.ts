/** Paints the sky: its gradient, the afterglow, stars, the sun, the moon and a few low streaks of cloud. */

import { type Dice, dice } from "../../../math/chance";
import { blend, css, WHITE } from "../../../math/color";
import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../../math/coordinates";
import { clamp, smooth, TURN_RAD } from "../../../math/numbers";
import { DUSK_SKY } from "../../../sky/held_sky";
import type { Air } from "../space/air";
import type { Span } from "../space/projection";
import { type Brush, glow, wash } from "./brush";

/** From the horizon to where the sky is its zenith colour, in stage units. */
const SKY_HEIGHT = 600;
/** Stars and clouds are laid out over this much of the stage, enough for a 32:9 window. */
const WIDEST: Span = { left: -1200, right: STAGE_WIDTH + 1200 };
const MOST_STARS = 1500;
const STREAKS = 30;
const SUN_RADIUS = 30;

function paintGradient(brush: Brush, air: Air, { left, right }: Span): void {
  const { zenith, middle, horizon, sunset } = air;
  const rose = blend(blend(middle, horizon, 0.5), [0.86, 0.45, 0.55], 0.22 * air.glow);
  brush.fillStyle = wash(brush, sunset.y - SKY_HEIGHT, sunset.y, [
    [0, css(zenith)],
    [0.22, css(blend(zenith, middle, 0.3))],
    [0.5, css(middle)],
    [0.7, css(rose)],
    [0.88, css(blend(rose, horizon, 0.75))],
    [1, css(horizon)],
  ]);
  brush.fillRect(left, -STAGE_HEIGHT, right - left, 3 * STAGE_HEIGHT);
  if (air.glow === 0) return;
  const centre = { x: sunset.x, y: sunset.y - 40 };
  glow(brush, centre, [1000, 310], horizon, 0.7 * air.glow, 1.3);
  glow(brush, centre, [460, 190], blend(air.sunColor, [1, 0.97, 0.8], 0.7), 0.95 * air.glow, 1.4);
}

function paintSparkle(brush: Brush, { x, y }: Point, reach: number): void {
  brush.beginPath();
  brush.moveTo(x, y - reach);
  brush.quadraticCurveTo(x, y, x + reach, y);
  brush.quadraticCurveTo(x, y, x, y + reach);
  brush.quadraticCurveTo(x, y, x - reach, y);
  brush.quadraticCurveTo(x, y, x, y - reach);
  brush.fill();
}

function paintStars(brush: Brush, air: Air, moon: Point, moonRadius: number): void {
  const { stars: out = 1, night = 0 } = air.light ?? {};
  if (out === 0) return;
  const roll = dice(7);
  const count = MOST_STARS * air.sky.stars;
  // The night brings out as many again, and lower down.
  for (let star = 0; star < count * (night > 0 ? 2.5 : 1); star++) {
    const height = roll(170, SKY_HEIGHT + 200);
    const place = { x: roll(WIDEST.left, WIDEST.right), y: air.sunset.y - height };
    const rank = roll() ** 5;
    const color = blend([0.78, 0.84, 1], [1, 0.92, 0.8], roll());
    const alpha =
      smooth(190 - 110 * night, 480 - 130 * night, height) *
      (roll(0.25, 0.7) + rank) *
      (star < count ? out : 0.6 * out * night);
    if (Math.hypot(place.x - moon.x, place.y - moon.y) < 1.8 * moonRadius) continue;
    brush.fillStyle = css(color, alpha);
    brush.beginPath();
    brush.arc(place.x, place.y, 0.7 + rank, 0, TURN_RAD);
    brush.fill();
    if (rank > 0.8) {
      paintSparkle(brush, place, 6.5 * rank);
      glow(brush, place, [11, 11], color, 0.16 * alpha, 2);
    }
  }
}

function paintSun(brush: Brush, { sun, sunColor, light }: Air): void {
  const shown = light
    ? smooth(-0.045, 0, light.sky.sun_elevation) * (1 - light.overcast + 0.3 * light.fog)
    : 0;
  if (shown < 0.01) return;
  const radius = SUN_RADIUS * (1 + 0.3 * (light?.glow ?? 0));
  glow(brush, sun, [11 * radius, 11 * radius], sunColor, 0.62 * shown, 2.4);
  glow(brush, sun, [2.8 * radius, 2.8 * radius], blend(sunColor, WHITE, 0.4), 0.85 * shown);
  brush.fillStyle = css(blend(sunColor, WHITE, 0.8), shown);
  brush.beginPath();
  brush.arc(sun.x, sun.y, radius, 0, TURN_RAD);
  brush.fill();
}

/** In its phase: lit on the side of the sunset as it waxes, with earthshine on the rest. */
function paintMoon(brush: Brush, air: Air, place: Point, radius: number): void {
  const color = air.moonColor;
  const { day = 0, overcast = 0, sky = DUSK_SKY } = air.light ?? {};
  // From 1 at the new moon to -1 at the full.
  const unlit = Math.cos(TURN_RAD * sky.moon_phase);
  const shine = clamp((1 - unlit) / 0.58, 0, 1.7) * (1 - day) * (1 - 0.6 * overcast);
  const nearSun = day * smooth(300, 150, Math.hypot(place.x - air.sun.x, place.y - air.sun.y));
  glow(brush, place, [9 * radius, 9 * radius], blend(color, air.middle, 0.55), 0.3 * shine, 2.2);
  glow(brush, place, [2.6 * radius, 2.6 * radius], color, 0.17 * shine, 1.4);
  brush.save();
  brush.globalAlpha = (1 - 0.55 * day) * (1 - nearSun) * clamp(1 - 1.2 * overcast);
  brush.translate(place.x, place.y);
  if (sky.moon_phase > 0.5) brush.scale(-1, 1);
  brush.rotate(Math.atan2(0.45 * (air.sunset.y - place.y), air.sunset.x - place.x));
  brush.fillStyle = css(blend(color, air.middle, 0.5), 0.2 * (1 - day));
  brush.beginPath();
  brush.arc(0, 0, radius * 0.985, 0, TURN_RAD);
  brush.fill();
  brush.fillStyle = css(blend(color, WHITE, 0.2));
  brush.shadowColor = css(color, 0.8);
  brush.shadowBlur = 0.5 * radius * Math.hypot(brush.getTransform().a, brush.getTransform().b);
  brush.beginPath();
  brush.arc(0, 0, radius, -TURN_RAD / 4, TURN_RAD / 4);
  brush.ellipse(0, 0, Math.abs(unlit) * radius, radius, 0, TURN_RAD / 4, -TURN_RAD / 4, unlit > 0);
  brush.fill();
  brush.restore();
}

/** A few long, tapering strokes, dusky on top and lit from below. */
function paintStreak(brush: Brush, air: Air, centre: Point, roll: Dice): void {
  const height = air.sunset.y - centre.y;
  const length = roll(110, 260);
  const warmth = air.warmthAt(centre.x);
  const lit = blend(blend(air.horizon, [1, 0.6, 0.6], 0.4), [1, 0.93, 0.74], warmth * 0.9);
  const shade = blend(air.middle, air.horizon, 0.22 + 0.35 * warmth);
  for (let stroke = 0; stroke < 5; stroke++) {
    const x = centre.x + roll(-0.7, 0.7) * length;
    const y = centre.y + roll(-11, 11);
    const half = roll(0.35, 1) * length;
    const thickness = roll(3, 7) + height / 60;
    const crest = x + roll(-0.5, 0.5) * half;
    brush.fillStyle = wash(brush, y - thickness, y + 2, [
      [0, css(shade, 0.1)],
      [0.55, css(blend(shade, lit, 0.4), 0.34)],
      [1, css(lit, 0.55)],
    ]);
    brush.beginPath();
    brush.moveTo(x - half, y);
    brush.bezierCurveTo(x - half / 2, y - 1, crest - half / 4, y - thickness, crest, y - thickness);
    brush.bezierCurveTo(crest + half / 4, y - thickness, x + half / 2, y - 1, x + half, y);
    brush.quadraticCurveTo(x, y + 4, x - half, y);
    brush.fill();
  }
}

export function paintSky(brush: Brush, air: Air, span: Span): void {
  const moon = air.projection.projectDirection(air.toMoon);
  const moonRadius = moon.depth > 0.3 ? (air.projection.focal * air.sky.moon.size) / 2 : 0;
  paintGradient(brush, air, span);
  paintStars(brush, air, moon, moonRadius);
  if (moonRadius > 0) paintMoon(brush, air, moon, moonRadius);
  paintSun(brush, air);
  const { glow: isLow = 1, overcast = 0 } = air.light ?? {};
  brush.globalAlpha = (air.sky.streaks ?? 1) * clamp(isLow) * (1 - overcast);
  const roll = dice(11);
  for (let streak = 0; streak < STREAKS && brush.globalAlpha > 0; streak++) {
    const x = WIDEST.left + ((streak + roll()) / STREAKS) * (WIDEST.right - WIDEST.left);
    // They keep low in the middle of the stage, which is the cloud's.
    const ceiling = 175 + 120 * smooth(200, 600, Math.abs(x - STAGE_WIDTH / 2));
    paintStreak(brush, air, { x, y: air.sunset.y - roll(95, ceiling) }, roll);
  }
}
