/** Weather in the air and on the water. What it does to colours is in light/inks.ts. */

import { chance, dice, strew, wander } from "../../../math/chance";
import { STAGE_HEIGHT } from "../../../math/coordinates";
import { cycle, mix, TURN_RAD } from "../../../math/numbers";
import { paintDabs } from "../../../sky/dabs";
import { fallingAt } from "../../../sky/falling";
import { lightningAt } from "../../../sky/light";
import type { Painting } from "../paper/painter";
import { faded, LIGHT, SKY, SUNLIT, toneAt } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { leaf, polar } from "../paper/scissors";
import { FORESHORTENING } from "./splashes";

const MIST = toneAt([SKY[2], SKY[5]], 0.7);
const RIBBON = toneAt([SKY[5], SUNLIT[2]], 0.5);
/** Paper needs fewer drops than the meadow does. */
const RAIN_SHARE = 0.7;
/** A dab that is this many times as long as it is wide is drawn as a line, which is much faster. */
const STREAK = 12;
const RING_S = 0.9;

/** Fades all that is on a sheet so far into the mist, by `high` at `top` and `low` at `bottom`. */
export function veil(pen: Pen, top: number, bottom: number, high: number, low: number): void {
  const { mist } = pen.inks.shares;
  if (mist === 0) return;
  pen.context.globalCompositeOperation = "source-atop";
  const wash = pen.wash(top, bottom, faded(MIST, mist * high), faded(MIST, mist * low));
  pen.fill(wash, (path) => path.rect(-1e4, -1e3, 2e4, 3e3));
  pen.context.globalCompositeOperation = "source-over";
}

/** Ribbons of tissue that drift between two heights. */
export function paintMist({ pen, light, time, visible }: Painting, top: number, low: number): void {
  const drift = 7 * time;
  const stretch = { from: visible.from - drift - 760, to: visible.to - drift };
  pen.faint(0.36 * light.fog + 0.1 * light.hours.dawn * (1 - light.overcast), () =>
    strew(top, stretch, 230, (x, roll) => {
      const [from, length] = [{ x: x + drift, y: roll(top, low) }, roll(420, 760)];
      pen.fill(RIBBON, (path) => leaf(path, from, length, 0, roll(26, 50) / length));
    }),
  );
}

/** The clouds pale, and a bolt stands behind the ridges. */
export function paintLightning({ pen, light, time, visible, isStill }: Painting): void {
  const flash = isStill ? 0 : lightningAt(light, time);
  if (flash === 0) return;
  const [key, width] = [Math.floor(time / 11), visible.to - visible.from];
  pen.fill(faded(SUNLIT[2], 0.35 * flash), (path) => path.rect(visible.from, -20, width, 820));
  const x = chance(key, 5) < 0.5 ? 200 : 1300;
  const bolt = Array.from({ length: 12 }, (_, at) => ({
    x: x + 70 * wander(key, at / 3) + (at % 2 ? 14 : -14),
    y: 220 + 50 * at,
  }));
  pen.line(faded(LIGHT.core, 0.15 * flash), 12, ...bolt);
  pen.line(faded(LIGHT.core, 0.9 * flash), 2.5, ...bolt);
}

export function paintRainRings({ pen, light, geography, time, visible }: Painting): void {
  if (light.rain === 0) return;
  strew(18, visible, 40, (x, roll) => {
    const turns = time / RING_S + roll();
    const drop = dice(Math.floor(turns) + Math.round(64 * x));
    if (drop() > light.rain) return;
    const [near, life] = [drop(), cycle(turns)];
    const [y, radius] = [mix(geography.water + 8, STAGE_HEIGHT, near), mix(10, 26, near) * life];
    pen.stroke(faded(SUNLIT[2], 0.8 * (1 - life)), 1, (ring) =>
      ring.ellipse(x + drop(-20, 20), y, radius, radius * FORESHORTENING, 0, 0, TURN_RAD),
    );
  });
}

/** Rain, snow, petals and leaves. */
export function paintFalling({ pen, light, time, visible }: Painting, breezeRad: number): void {
  const span = { left: visible.from, right: visible.to };
  const dabs = fallingAt({ ...light, rain: RAIN_SHARE * light.rain }, time, breezeRad, span);
  const { context } = pen;
  context.strokeStyle = SUNLIT[2](pen.inks);
  context.lineWidth = Math.max(1, 1 / pen.scale);
  for (const dab of dabs) {
    if (dab.length < STREAK * dab.width) {
      paintDabs(context, [dab]);
      continue;
    }
    const end = polar(dab, 2.2 * dab.length, dab.angle);
    pen.faint(1.8 * dab.opacity, () => {
      context.beginPath();
      context.moveTo(dab.x, dab.y);
      context.lineTo(end.x, end.y);
      context.stroke();
    });
  }
}
