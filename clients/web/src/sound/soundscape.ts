/** All that a scene sounds like. It has no clock, so it renders offline just as it plays. */

import type { Moment } from "../drawing/view";
import { lightOf } from "../sky/light";
import type { Scene, State, WorldEvent } from "../world/generated";
import { Effects } from "./effects";
import { Synth } from "./synth";
import { Weather } from "./weather";
import { Wildlife } from "./wildlife";

/** How often `follow` should be called. */
export const FOLLOW_S = 0.1;

export class Soundscape {
  readonly output: AudioNode;
  readonly #weather: Weather;
  readonly #wildlife: Wildlife;
  readonly #effects: Effects;

  constructor(context: BaseAudioContext) {
    const synth = new Synth(context);
    this.output = synth.output;
    this.#weather = new Weather(synth);
    this.#wildlife = new Wildlife(synth);
    this.#effects = new Effects(synth);
  }

  /** `atS` is when `moment` is to be heard, on the context's clock. */
  follow(moment: Moment, scene: Scene, atS: number): void {
    const light = lightOf(moment, scene);
    this.#weather.follow(moment, scene, light, atS);
    this.#wildlife.follow(moment.clock, light, atS);
  }

  play(events: readonly WorldEvent[], state: State, atS: number): void {
    for (const event of events) this.#effects.play(event, state, atS);
  }
}
