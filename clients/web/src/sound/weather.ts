/** Wind, rain and far thunder. */

import type { Moment } from "../drawing/view";
import { wander } from "../math/chance";
import { clamp, mix } from "../math/numbers";
import { type Light, lightningAt } from "../sky/light";
import { gustAt } from "../world/formulas";
import type { Scene } from "../world/generated";
import { struck } from "./effects";
import type { Bed, Synth } from "./synth";

/** Each ear stands this far to its side: in the breeze's phase, and on the stage. */
const EAR_RAD = 0.4;
const EAR_UNITS = 300;
const LISTENER = { x: 800, y: 700 };
const THUNDER_DELAY_S = 1.4;

interface Ear {
  /** -1 is the left. */
  readonly side: number;
  readonly wind: Bed;
  readonly leaves: Bed;
  readonly rain: Bed;
  readonly drops: Bed;
}

export class Weather {
  readonly #synth: Synth;
  readonly #ears: readonly Ear[];
  #wasFlashing = false;

  constructor(synth: Synth) {
    const { hiss, patter } = synth;
    this.#synth = synth;
    this.#ears = [-1, 1].map((side) => ({
      side,
      wind: synth.bed(hiss, { type: "lowpass", frequency: 250, Q: 2 }, 0.7 * side),
      leaves: synth.bed(hiss, { type: "bandpass", frequency: 2200, Q: 1.1 }, 0.8 * side),
      rain: synth.bed(hiss, { type: "bandpass", frequency: 2600, Q: 0.6 }, 0.9 * side),
      drops: synth.bed(patter, { type: "bandpass", frequency: 1900 + 500 * side, Q: 3 }, side / 2),
    }));
  }

  follow(moment: Moment, scene: Scene, light: Light, atS: number): void {
    const { lean, rain, snow } = light;
    const foliage = (1 - 0.7 * light.seasons.winter) * (1 - snow);
    for (const ear of this.#ears) {
      const swell = swellAt(ear.side, moment, scene);
      ear.wind(atS, 0.13 * lean ** 0.7 * mix(0.35, 1, swell), mix(200, 400 + 160 * lean, swell));
      ear.leaves(atS, 0.009 * lean * foliage * swell ** 2);
      ear.rain(atS, 0.04 * rain * mix(0.8, 1, swell));
      ear.drops(atS, 1.1 * Math.sqrt(rain));
    }
    const isFlashing = lightningAt(light, moment.clock - THUNDER_DELAY_S) > 0;
    if (isFlashing && !this.#wasFlashing) this.#rumble(atS, Math.floor(moment.clock));
    this.#wasFlashing = isFlashing;
  }

  /** It has no crack: it is always far away. */
  #rumble(atS: number, key: number): void {
    const swell = struck(1.1, 0.15);
    const level = (share: number) => swell(share) * (1 + 0.45 * wander(key, 16 * share));
    const hertz = (share: number) => mix(150, 60, share);
    const note = { atS, seconds: 5, pan: 0.5 * wander(key, 0), hertz, level };
    this.#synth.rush(note, { type: "lowpass" });
  }
}

/** 0 in a trough and 1 at a crest, as the grass in the middle leans; more in a gust. */
function swellAt(side: number, { phases, state, clock }: Moment, { rhythms }: Scene): number {
  const name = Object.hasOwn(rhythms, "breeze") ? "breeze" : Object.keys(rhythms)[0];
  const lag = name ? side * EAR_RAD * Math.sign(rhythms[name].direction[0]) : 0;
  const wave = name ? (1 + Math.sin(phases[name] - lag)) / 2 : 0.4;
  const x = LISTENER.x + side * EAR_UNITS;
  const gusts = state.gusts.reduce((sum, gust) => sum + gustAt(gust, x, LISTENER.y), 0);
  // No two crests are quite alike.
  return wave ** 1.5 * (0.85 + 0.15 * wander(0, clock / 4)) + 0.5 * clamp(gusts);
}
