/** Crickets and birds. Each call follows from the shared clock, so all in a room hear the same. */

import { type Dice, dice, hash } from "../math/chance";
import { cycle, mix, smooth, TURN_RAD } from "../math/numbers";
import type { Light } from "../sky/light";
import type { Synth } from "./synth";

/** A caller has one turn in each `everyS`, and takes it or not. */
interface Caller {
  readonly everyS: number;
  /** The share of its turns that it takes. */
  eagerness(light: Light): number;
  call(synth: Synth, atS: number, roll: Dice): void;
}

const arch = (share: number) => Math.sin(Math.PI * share) ** 2;
const fairness = ({ rain, snowfall }: Light) => smooth(0.45, 0.05, rain + snowfall);

function cricket(everyS: number, hertz: number, pulses: number, pan: number, peak: number): Caller {
  const level = (share: number) => peak * arch(cycle(share * pulses)) * mix(0.6, 1, arch(share));
  return {
    everyS,
    eagerness: (light) =>
      0.92 *
      smooth(0.05, -0.08, light.sky.sun_elevation) *
      fairness(light) *
      (1 - light.seasons.winter),
    call: (synth, atS, roll) =>
      synth.tone({
        atS: atS + roll(0, 0.04),
        seconds: 0.036 * pulses,
        pan,
        hertz: (share) => hertz * (1.01 - 0.025 * cycle(share * pulses)),
        level,
      }),
  };
}

/** One note of a song: its length, the rest after it, and its pitch at each end. */
type Syllable = readonly [seconds: number, restS: number, fromHertz: number, toHertz: number];

function bird(everyS: number, vibrato: number, compose: (roll: Dice) => Syllable[]): Caller {
  return {
    everyS,
    eagerness(light) {
      const { hours, seasons, sky } = light;
      const chorus = 0.55 + 0.35 * (hours.dawn + hours.sunrise) + 0.1 * seasons.spring;
      const isUp = smooth(-0.03, 0.06, sky.sun_elevation + 0.1 * hours.dawn);
      return chorus * isUp * fairness(light) * (1 - 0.7 * seasons.winter);
    },
    call(synth, turnS, roll) {
      const [pan, peak] = [roll(-0.9, 0.9), roll(0.012, 0.035)];
      let atS = turnS + roll(0, everyS / 2);
      for (const [seconds, restS, from, to] of compose(roll)) {
        const hertz = (share: number) =>
          mix(from, to, smooth(0, 1, share)) + vibrato * Math.sin(TURN_RAD * 38 * seconds * share);
        synth.tone({ atS, seconds, pan, hertz, level: (share) => peak * arch(share ** 0.7) });
        atS += seconds + restS;
      }
    },
  };
}

function repeat(times: number, syllable: (at: number) => Syllable): Syllable[] {
  return Array.from({ length: Math.floor(times) }, (_, at) => syllable(at));
}

const CALLERS: readonly Caller[] = [
  cricket(0.47, 4300, 4, -0.6, 0.016),
  cricket(0.61, 4750, 3, 0.7, 0.009),
  cricket(1.31, 3850, 5, 0.1, 0.006),
  // A low, fluting warble; two notes over and over; and a trill that falls.
  bird(4.3, 60, (roll) =>
    repeat(roll(4, 8), () => {
      const hertz = roll(1600, 2700);
      return [roll(0.09, 0.24), roll(0.02, 0.08), hertz, hertz * roll(0.8, 1.3)];
    }),
  ),
  bird(5.9, 0, (roll) => {
    const hertz = roll(3700, 4300);
    return repeat(2 * Math.floor(roll(2, 5)), (at) =>
      at % 2 ? [0.15, 0.11, 0.76 * hertz, 0.73 * hertz] : [0.1, 0.04, 0.96 * hertz, hertz],
    );
  }),
  bird(7.7, 0, (roll) =>
    repeat(roll(8, 14), (at) => [0.05, 0.03, 5400 - 130 * at, 4000 - 110 * at]),
  ),
];

export class Wildlife {
  readonly #synth: Synth;
  /** Each caller's next turn, once that has been decided. */
  readonly #turns: number[] = [];

  constructor(synth: Synth) {
    this.#synth = synth;
  }

  /** `clock` is the room's at `atS`. A turn is decided shortly before it begins. */
  follow(clock: number, light: Light, atS: number): void {
    CALLERS.forEach(({ everyS, eagerness, call }, index) => {
      const turn = Math.ceil(clock / everyS);
      const waitS = turn * everyS - clock;
      if (turn === this.#turns[index] || waitS > 0.5) return;
      this.#turns[index] = turn;
      const roll = dice(hash(index, turn));
      if (roll() < eagerness(light)) call(this.#synth, atS + waitS, roll);
    });
  }
}
