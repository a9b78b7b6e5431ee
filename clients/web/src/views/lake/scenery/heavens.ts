/** The sun and the moon. The sun keeps to the left, where the light on every stone comes from. */

import { clamp, mix, smooth, TURN_RAD } from "../../../math/numbers";
import { DUSK_SKY } from "../../../sky/held_sky";
import type { Painting } from "../paper/painter";
import { faded, LIGHT, MOONLIGHT, SKY, SUNLIT, toneAt } from "../paper/palette";
import { polar, polygon } from "../paper/scissors";
import { SUNSET_X } from "./sky";

/** Where the moon stands at the first dusk. */
const MOON = { x: 1185, y: 178 };
const MOON_RADIUS = 30;
/** The fixed dusk's moon, cut freehand. */
const CRESCENT = "M8 29A30 30 0 1 1-21-21A33 33 0 0 0 8 29";
/** The ridges hide what has sunk to here. */
const HORIZON = 770;
const RAYS = 16;
/** The moon's dark patches: centre and radius. */
const SEAS = [
  [-6, -11, 8],
  [10, -5, 6],
  [-2, 9, 5],
  [15, 11, 3],
];

export function paintSun({ pen, light, time }: Painting): void {
  const { sun_elevation, sun_azimuth } = light.sky;
  const climb = Math.tanh(2.4 * sun_elevation);
  const x = SUNSET_X + clamp(climb) * (370 * climb ** 4 - 50 * Math.sin(sun_azimuth));
  const seen = smooth(-0.045, 0, sun_elevation) * clamp(1 - 1.2 * light.overcast + 0.4 * light.fog);
  const place = { x, y: HORIZON - 680 * climb, angle: time / 90, scale: mix(1.15, 0.9, climb) };
  pen.faint(seen, () =>
    pen.at(place, () => {
      for (const radius of [150, 108, 76]) pen.oval(faded(SUNLIT[2], 0.16), 0, 0, radius);
      const points = Array.from({ length: 2 * RAYS }, (_, at) =>
        polar({ x: 0, y: 0 }, [68, 44, 59, 44][at % 4], (at * TURN_RAD) / RAYS / 2),
      );
      pen.fill(faded(LIGHT.gold, 0.9 * climb ** 2), polygon(points));
      pen.oval(toneAt([LIGHT.gold, LIGHT.white], 0.4), 0, 0, 44);
      pen.oval(LIGHT.white, 0, 0, 38);
    }),
  );
}

/** The lit part, with its limb to the left. */
export function traceMoon(path: CanvasPath, phase: number): void {
  const unlit = Math.cos(TURN_RAD * phase);
  const [foot, top] = [TURN_RAD / 4, -TURN_RAD / 4];
  path.arc(0, 0, MOON_RADIUS, foot, top);
  path.ellipse(0, 0, MOON_RADIUS * Math.abs(unlit), MOON_RADIUS, 0, top, foot, unlit > 0);
}

export function paintMoon({ pen, light }: Painting): void {
  const { moon_azimuth, moon_elevation, moon_phase } = light.sky;
  const climb = Math.tanh(2 * moon_elevation) / Math.tanh(2 * DUSK_SKY.moon_elevation);
  const x = MOON.x + 150 * (Math.sin(moon_azimuth) - Math.sin(DUSK_SKY.moon_azimuth));
  const isFixed = light.sky === DUSK_SKY;
  const facing = moon_phase > 0.5 ? -1 : 1;
  const place = {
    x,
    y: mix(HORIZON, MOON.y, climb),
    angle: isFixed ? 0.5 : -0.45 * facing,
    facing,
  };
  const lit = (path: CanvasPath) => traceMoon(path, moon_phase);
  pen.faint(smooth(0, 0.1, climb) * (1 - light.overcast) ** 2 * (1 - 0.55 * light.day), () =>
    pen.at(place, () => {
      pen.faint(1 - light.day, () => {
        const halo = faded(SUNLIT[2], 0.028 + 0.03 * light.night);
        for (const radius of [46, 66, 92]) pen.oval(halo, 0, 0, radius);
        pen.oval(toneAt(SKY, 0.24 + 0.2 * clamp(1 - climb) + 0.1 * light.night), 0, 0, 29);
      });
      const color = toneAt([MOONLIGHT, LIGHT.core], light.day + 0.4 * light.night);
      pen.fill(color, isFixed ? CRESCENT : lit);
      if (isFixed) return;
      pen.inside(lit, () => {
        for (const [x, y, radius] of SEAS) pen.oval(faded(SKY[2], 0.12), facing * x, y, radius);
      });
    }),
  );
}
