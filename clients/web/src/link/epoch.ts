/** One run of a room's stream, from a `hello` until the next. It can be read after it has ended. */

import { Clock } from "../time/clock";
import type { Pace } from "../time/pace";
import { Playback } from "../time/playback";
import { type Phases, phasesAhead } from "../time/rhythms";
import { Decoder, type Frame } from "../wire/decoder";
import { type Blend, readState } from "../wire/layout";
import type { Hello } from "../wire/message";
import type { Scene, State } from "../world/generated";

export class Epoch {
  readonly hello: Hello;
  readonly clock: Clock;
  readonly playback: Playback;
  /** The newest frame, and its state. An epoch is not handed out until it has one. */
  frame!: Frame;
  state!: State;
  readonly #decoder: Decoder;

  constructor(hello: Hello, pace: Pace, earlier?: Epoch) {
    this.hello = hello;
    this.clock = new Clock(earlier?.clock);
    this.playback = new Playback(hello.rate, pace);
    this.#decoder = new Decoder(hello.layout, hello.rate);
  }

  /** Takes a keyframe or a delta, or throws a `Fault`. */
  read(message: Uint8Array, nowMs: number): void {
    const frame = this.#decoder.read(message);
    this.frame = frame;
    this.state = this.#stateAt({ from: frame.slots, to: frame.slots, share: 0 });
    this.clock.noteFrame(frame.time, nowMs);
    this.playback.add(frame, nowMs);
  }

  /** Moves playback on, and returns what it has come to. */
  play(nowMs: number) {
    const { time, from, to, share, events } = this.playback.play(nowMs);
    return { time, events, state: this.#stateAt({ from: from.slots, to: to.slots, share }) };
  }

  phases(scene: Scene, nowMs: number): Phases {
    const replicated = Object.entries(this.state.rhythms ?? {});
    const phases = Object.fromEntries(replicated.map(([name, { phase }]) => [name, phase]));
    return phasesAhead(scene, phases, this.clock.at(nowMs) - this.frame.time);
  }

  #stateAt(blend: Blend): State {
    return { gusts: [], pointers: [], ...readState(this.hello.layout, blend) } as never;
  }
}
