/** The small sounds of things that happen. */

import { clamp, mix, smooth } from "../math/numbers";
import type { State, WorldEvent } from "../world/generated";
import type { Curve, Synth } from "./synth";

/** Of one kind, no two start closer than this, so a crowd is no louder than a few. */
const GAPS_S: Partial<Record<WorldEvent["kind"], number>> = {
  greeted: 0.3,
  planted: 0.3,
  splash: 0.3,
};
const USUAL_GAP_S = 0.09;
/** A bounce is loudest from these speeds on: in metres, and in stage units, a second. */
const HARD_BOUNCE = 6;
const HARD_WALL_HIT = 2000;
/** In semitones above the key, all from one pentatonic scale, so that any may sound together. */
const TUNES = { wave: [0, 7], heart: [4, 2, 4], note: [0, 4, 7, 9], star: [12, 16, 19] };
const KEY_HERTZ = 523.25;

/** Rises within the share `attack`, and dies away to nothing. */
export function struck(peak: number, attack = 0.03): Curve {
  return (share) => peak * smooth(0, attack, share) * (1 - share) ** 3;
}

const slide = (from: number, to: number) => (share: number) => from * (to / from) ** share;
const panAt = (stageX = 800) => clamp((stageX - 800) / 1000, -0.8, 0.8);

function thump(synth: Synth, atS: number, pan: number, hertz: number, force: number): void {
  const level = struck(0.16 * Math.sqrt(clamp(force)));
  synth.tone({ atS, seconds: 0.2, pan, hertz: slide(hertz, 0.45 * hertz), level });
}

function splash(synth: Synth, atS: number, pan: number, size: number): void {
  const level = struck(mix(0.12, 0.3, clamp(size)), 0.06);
  synth.rush(
    { atS, seconds: 0.55, pan, hertz: slide(1900, 700), level },
    { type: "bandpass", Q: 1.8 },
  );
  [420, 700, 560].forEach((hertz, at) => {
    const bubble = { seconds: 0.08, hertz: slide(hertz, 2 * hertz), level: struck(0.06, 0.15) };
    synth.tone({ ...bubble, atS: atS + 0.02 + 0.1 * at, pan });
  });
}

/** Two ticks, which rise for on and fall for off. */
function click(synth: Synth, atS: number, on: boolean): void {
  (on ? [900, 1400] : [1100, 700]).forEach((hertz, at) => {
    const tick = { seconds: 0.055, hertz: slide(hertz, 0.8 * hertz), level: struck(0.11, 0.06) };
    synth.tone({ ...tick, atS: atS + 0.055 * at, pan: 0 });
  });
}

function chime(synth: Synth, atS: number, pan: number, semitones: readonly number[]): void {
  semitones.forEach((semitone, at) => {
    const hertz = KEY_HERTZ * 2 ** (semitone / 12);
    const start = { atS: atS + 0.11 * at, pan };
    synth.tone({ ...start, seconds: 0.9, hertz: () => hertz, level: struck(0.055, 0.012) });
    synth.tone({ ...start, seconds: 0.3, hertz: () => 3 * hertz, level: struck(0.009) });
  });
}

export class Effects {
  readonly #synth: Synth;
  readonly #lastAtS = new Map<string, number>();

  constructor(synth: Synth) {
    this.#synth = synth;
  }

  play(event: WorldEvent, state: State, atS: number): void {
    const sinceS = atS - (this.#lastAtS.get(event.kind) ?? Number.NEGATIVE_INFINITY);
    if (sinceS < (GAPS_S[event.kind] ?? USUAL_GAP_S)) return;
    this.#lastAtS.set(event.kind, atS);
    const synth = this.#synth;
    switch (event.kind) {
      case "bounced":
        thump(synth, atS, 0, 260, event.speed / HARD_BOUNCE);
        break;
      case "wall_hit":
        thump(synth, atS, panAt(state.cloud?.x), 180, event.speed / HARD_WALL_HIT);
        break;
      case "splash":
        splash(synth, atS, panAt(event.x), event.size);
        break;
      case "toggled":
        click(synth, atS, event.on);
        break;
      case "planted":
        chime(synth, atS, panAt(event.x), [-5, 0]);
        break;
      case "greeted": {
        const wisp = state.wisps?.find(({ viewer }) => viewer === event.viewer);
        chime(synth, atS, panAt(wisp?.x), TUNES[event.sign] ?? TUNES.wave);
        break;
      }
    }
  }
}
