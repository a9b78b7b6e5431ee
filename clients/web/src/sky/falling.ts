/** What falls through the picture: rain, snow, petals in spring and leaves in autumn. Each is a
 * function of the shared clock, so every viewer sees the same ones, and nothing is kept. */

import { chance, hash } from "../math/chance";
import { blend, product, type Rgb, rgb, WHITE } from "../math/color";
import { type Point, STAGE_HEIGHT } from "../math/coordinates";
import { clamp, cycleAngle, mix, smooth } from "../math/numbers";
import type { Dab } from "./dabs";
import type { Light } from "./light";

/** Each count is for this much of the stage. A wider window repeats it. */
const TILE = 1800;
const RAINDROPS = 520;
const SNOWFLAKES = 380;
const LEAVES = 30;
/** Enough for a 32:9 window. */
export const MOST_FALLING = 3 * (RAINDROPS + LEAVES);

const TURNED = ["#e8a030", "#d4602a", "#f0c850", "#b8402c"].map(rgb);
const PETALS = ["#ffd8e4", "#fff0f4", "#ffbcd4"].map(rgb);

interface Stretch {
  readonly left: number;
  readonly right: number;
}

interface Fall {
  readonly key: number;
  /** It may have a fraction, so that one more fades in. */
  readonly count: number;
  /** Seconds for the nearest to cross the stage. */
  readonly seconds: number;
  /** Stage units to the right for each one down. */
  readonly slant: number;
  /** `nearness` runs from 0 to 1. `roll` is this one's own number from 0 to 1. */
  dab(at: Point, nearness: number, roll: number, opacity: number): Dab;
}

function addFall(dabs: Dab[], fall: Fall, clock: number, { left, right }: Stretch): void {
  for (let index = 0; index < fall.count; index++) {
    const key = hash(fall.key, index);
    const nearness = chance(key, 0) ** 2;
    const falls = clock / (fall.seconds * (2 - nearness)) + chance(key, 1);
    const turn = Math.floor(falls);
    const share = falls - turn;
    // The far ones land higher up the picture.
    const y = mix(-40, STAGE_HEIGHT * mix(0.68, 1.05, Math.sqrt(nearness)), share);
    const opacity = clamp(fall.count - index) * smooth(1, 0.93, share);
    const start = TILE * chance(key, turn + 3) + fall.slant * (y - STAGE_HEIGHT / 2);
    for (let x = start - TILE * Math.floor((start - left + 60) / TILE); x < right + 60; x += TILE) {
      dabs.push(fall.dab({ x, y }, nearness, chance(key, 2), opacity));
    }
  }
}

function rain(light: Light, breeze: number): Fall {
  const slant = light.lean * (0.16 + 0.03 * breeze);
  const angle = Math.atan2(1, slant);
  // A storm's sky is dark, and its rain would otherwise be fainter than a shower's.
  const color = blend(light.horizon, WHITE, 0.55 + 0.35 * light.storm);
  return {
    key: 1,
    count: RAINDROPS * light.rain,
    seconds: 0.62,
    slant,
    dab: ({ x, y }, nearness, roll, opacity) => ({
      x,
      y,
      length: mix(14, 42, nearness) * (1 + 0.4 * light.storm),
      width: mix(0.7, 1.3, nearness),
      angle,
      color,
      opacity: opacity * mix(0.28, 0.62, roll),
    }),
  };
}

function snow(light: Light, clock: number): Fall {
  const color = blend(light.tint, WHITE, 0.5);
  return {
    key: 2,
    count: SNOWFLAKES * light.snowfall,
    seconds: 8,
    slant: 0.3 * light.lean,
    dab({ x, y }, nearness, roll, opacity) {
      const radius = 1.3 + 4 * nearness ** 2;
      const sway = (6 + 16 * nearness) * Math.sin(cycleAngle(clock, 3 + 3 * roll) + 40 * roll);
      return {
        x: x + sway,
        y,
        length: radius,
        width: radius,
        angle: 0,
        color,
        opacity: 0.88 * opacity,
      };
    },
  };
}

function leaves(light: Light, clock: number, season: "spring" | "autumn"): Fall {
  const [colors, size] = season === "autumn" ? [TURNED, 1] : [PETALS, 0.6];
  const lit: Rgb = blend(product(light.tint, [0.62, 0.56, 0.66]), light.tint, light.day);
  return {
    key: season === "autumn" ? 3 : 4,
    count: LEAVES * light.seasons[season] * (1 - light.snow),
    seconds: 9,
    slant: 0.6 * light.lean,
    dab({ x, y }, nearness, roll, opacity) {
      const flutter = cycleAngle(clock, 2 + 2 * roll) + 40 * roll;
      const length = size * mix(5, 12, nearness);
      return {
        x: x + 26 * Math.sin(flutter),
        y: y + 7 * Math.cos(2 * flutter),
        length,
        width: length * (0.15 + 0.4 * Math.abs(Math.sin(flutter + 1))),
        angle: 3 * roll + 0.9 * Math.cos(flutter),
        color: product(colors[Math.floor(roll * 97) % colors.length], lit),
        opacity,
      };
    },
  };
}

/** `breezeRad` is the phase of the breeze, with which the rain swings. */
export function fallingAt(light: Light, clock: number, breezeRad: number, span: Stretch): Dab[] {
  const dabs: Dab[] = [];
  for (const fall of [
    rain(light, Math.sin(breezeRad)),
    snow(light, clock),
    leaves(light, clock, "spring"),
    leaves(light, clock, "autumn"),
  ]) {
    addFall(dabs, fall, clock, span);
  }
  return dabs;
}
