/** Plays a room's frames a little behind the newest, so that there is always one to move toward. */

import { clamp } from "../math/numbers";
import type { Frame } from "../wire/decoder";
import type { WorldEvent } from "../world/generated";
import type { Pace } from "./pace";

const FRAMES_BEHIND = 2;
const SLOWEST = 0.9;
const FASTEST = 1.25;
/** How much faster it runs for each second that it is behind where it wants to be. */
const EAGERNESS_PER_S = 2;
/** How late a batch may be without finding playback at a standstill. */
const SPARE_FRAMES = 0.5;
const JUMP_S = 1;
/** How long a late arrival is remembered, and the most that playback hangs back for one. */
const JITTER_MEMORY_S = 3;
const MOST_JITTER_S = 0.5;
/** A frame that comes this long after the last picture was kept waiting by us, not by the network. */
const BLOCKED_S = 0.15;
const EVENTS_KEPT_S = 4;

/** A place between two frames. */
export interface Position {
  /** On the room's clock, in seconds. */
  readonly time: number;
  readonly from: Frame;
  readonly to: Frame;
  /** 0 at `from` and 1 at `to`. */
  readonly share: number;
  readonly events: readonly WorldEvent[];
}

export class Playback {
  readonly #frameS: number;
  readonly #pace: Pace;
  #frames: Frame[] = [];
  #events: WorldEvent[] = [];
  /** `lagS` is our clock less the room's when a frame arrived: only its changes mean anything. */
  #arrivals: { atS: number; lagS: number; whilePlaying: boolean }[] = [];
  #timeS = Number.NEGATIVE_INFINITY;
  #playedAtS = 0;

  constructor(rate: number, pace: Pace) {
    this.#pace = pace;
    this.#frameS = 1 / rate;
  }

  get newest(): Frame | undefined {
    return this.#frames.at(-1);
  }

  add(frame: Frame, nowMs: number): void {
    const atS = nowMs / 1000;
    const sinceS = frame.time - (this.newest?.time ?? frame.time);
    if (sinceS < 0 || sinceS > JUMP_S) this.#forget();
    // Nothing plays while the picture is still, so the lists are bounded here.
    this.#frames = this.#frames.filter((old) => old.time > frame.time - 2 * JUMP_S);
    this.#events = this.#events.filter((old) => old.time > frame.time - 2 * EVENTS_KEPT_S);
    this.#arrivals = this.#arrivals.filter((old) => old.atS > atS - JITTER_MEMORY_S);
    this.#frames.push(frame);
    this.#events.push(...frame.events);
    const whilePlaying = atS - this.#playedAtS < BLOCKED_S;
    this.#arrivals.push({ atS, lagS: atS - frame.time, whilePlaying });
  }

  /** Moves on to `nowMs`. There must have been a frame. */
  play(nowMs: number): Position {
    const nowS = nowMs / 1000;
    const elapsedS = Math.max(0, nowS - this.#playedAtS);
    const wantedS = nowS - this.#wantedLagS(this.#pace.expected(nowMs));
    const behindS = wantedS - (this.#timeS + elapsedS);
    const keenness = clamp(1 + behindS * EAGERNESS_PER_S, SLOWEST, FASTEST);
    const speed = Math.min(keenness, this.#affordableSpeed());
    const jumps = behindS > JUMP_S || elapsedS > JUMP_S;
    const timeS = jumps ? wantedS : this.#timeS + elapsedS * speed;
    const [oldest, newest] = [this.#frames[0], this.#frames[this.#frames.length - 1]];
    this.#timeS = clamp(timeS, oldest.time, newest.time);
    this.#playedAtS = nowS;
    return this.#position(this.#timeS);
  }

  /**
   * Batches can grow with no warning, and `SLOWEST` would then run out of frames and stop dead.
   * So what is in hand is made to last until the next batch is due.
   */
  #affordableSpeed(): number {
    const { frames } = this.#pace;
    const arrivedAtS = this.#arrivals[this.#arrivals.length - 1].atS;
    const dueInS = Math.max(0, arrivedAtS + frames * this.#frameS - this.#playedAtS);
    const inHandS = this.#frames[this.#frames.length - 1].time - this.#timeS;
    const share = inHandS / (dueInS + SPARE_FRAMES * this.#frameS);
    return frames > 1 && share < SLOWEST ? share : FASTEST;
  }

  #wantedLagS(pace: number): number {
    const leastS = Math.min(...this.#arrivals.map(({ lagS }) => lagS));
    const lateness = this.#arrivals.map(({ lagS, whilePlaying }) =>
      whilePlaying ? lagS - leastS : 0,
    );
    const jitterS = Math.min(Math.max(...lateness), MOST_JITTER_S);
    const framesBehind = FRAMES_BEHIND + pace - 1;
    return leastS + Math.max(framesBehind * this.#frameS, jitterS + this.#frameS);
  }

  #position(time: number): Position {
    while (this.#frames.length > 1 && this.#frames[1].time <= time) this.#frames.shift();
    const [from, to = from] = this.#frames;
    const share = to === from ? 0 : (time - from.time) / (to.time - from.time);
    const events = this.#events.filter(
      (event) => event.time <= time && event.time > time - EVENTS_KEPT_S,
    );
    return { time, from, to, share, events };
  }

  #forget(): void {
    this.#frames = [];
    this.#events = [];
    this.#arrivals = [];
    this.#timeS = Number.NEGATIVE_INFINITY;
  }
}
