/** The shadows of clouds, which drift over the ground: two slanting waves, added and cut off. */

import { cycle, mix, smooth } from "../../../math/numbers";
import type { Light } from "../../../sky/light";

/** Each wave's cycles along x and z, for a depth of the foreground, and its period in seconds. */
const WAVES = [
  [0.21, 0.27, 47],
  [0.13, -0.37, 83],
] as const;
const SOFTNESS = 0.16;

/** Each wave's phase in cycles; the sum below which there is shade; and how deep that is. */
export type CloudShadows = readonly [number, number, number, number];

export const NO_CLOUD_SHADOWS: CloudShadows = [0, 0, 0, 0];

export function cloudShadowsAt({ clouds, day, overcast }: Light, clock: number): CloudShadows {
  const depth = 0.72 * day * (1 - overcast) * smooth(0, 0.15, clouds);
  return [cycle(clock / WAVES[0][2]), cycle(clock / WAVES[1][2]), mix(0.26, 0.54, clouds), depth];
}

/** `x` and `z` are in depths of the foreground. */
export function cloudShadeAt(shadows: CloudShadows, x: number, z: number): number {
  const wave = (at: 0 | 1) =>
    Math.abs(cycle(WAVES[at][0] * x + WAVES[at][1] * z - shadows[at]) - 0.5);
  return shadows[3] * (1 - smooth(shadows[2] - SOFTNESS, shadows[2], wave(0) + wave(1)));
}

/** The same. */
export const CLOUD_SHADE_GLSL = `
float cloudShadeAt(vec4 shadows, vec2 place) {
  vec2 waves = abs(fract(place * mat2(${WAVES.map(([x, z]) => [x, z])}) - shadows.xy) - 0.5);
  return shadows.w * (1.0 - smoothstep(shadows.z - ${SOFTNESS}, shadows.z, waves.x + waves.y));
}`;
