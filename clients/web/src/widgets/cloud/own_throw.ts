/**
 * This viewer's own throw, until playback has caught up with it.
 *
 * Playback shows the release a round trip and its own delay after the hand made it. So we draw our
 * own reckoning of the flight, and run it a little slow until playback draws level, giving ever
 * more weight to whatever the server says that we did not foresee. It never has to go back.
 */

import type { Moment } from "../../drawing/view";
import { clamp } from "../../math/numbers";
import type { CloudState } from "../../world/generated";
import { type Flight, type Pose, STEP_S, type Wall, withinBounds } from "./flight";

/** It runs slow by this share at most, easing in and out at `EASE_PER_S`. */
const MOST_SLOWING = 0.4;
const EASE_PER_S = 3;
const LEVEL_S = 0.001;
/** With no connection, playback never catches up. */
const LONGEST_S = 10;
/** How much sooner than we expect the server may make the throw. */
const EARLY_S = 0.1;

export class OwnThrow {
  /** Whether playback has caught up. */
  isLevel = false;
  /** When the flight began for the server, on the room's clock: a guess, until playback shows it. */
  #startS: number;
  #startIsKnown = false;
  #ageS = 0;
  readonly #flight: Flight;

  constructor(flight: Flight, expectedStartS: number) {
    this.#flight = flight;
    this.#startS = expectedStartS;
  }

  get start(): Pose {
    return this.#flight.at(0);
  }

  /** The time on the room's clock that the picture of the cloud shows. */
  get timeS(): number {
    return this.#startS + this.#ageS;
  }

  /** `played` is the cloud in `moment`. Returns nothing once playback can be shown as it is. */
  advance(
    played: CloudState,
    moment: Moment,
    elapsedS: number,
  ): { pose: Pose; hit?: Wall } | undefined {
    this.#findStart(played, moment);
    const playedAgeS = moment.time - this.#startS;
    const leadS = this.#ageS - (playedAgeS - elapsedS);
    this.isLevel = playedAgeS > 0 && leadS < LEVEL_S;
    if (this.isLevel || this.#ageS > LONGEST_S) return undefined;

    const beforeS = this.#ageS;
    this.#ageS += elapsedS * (1 - clamp(EASE_PER_S * Math.min(leadS, beforeS), 0, MOST_SLOWING));
    const ours = this.#flight.at(this.#ageS);
    const foreseen = this.#flight.at(playedAgeS);
    const trust = playedAgeS > 0 ? Math.min(1, playedAgeS / this.#ageS) ** 2 : 0;
    const corrected = (key: "x" | "y") => ours[key] + (played[key] - foreseen[key]) * trust;
    const hit = this.#flight.hits.find(({ ageS }) => ageS > beforeS && ageS <= this.#ageS);
    const place = withinBounds({ x: corrected("x"), y: corrected("y") });
    return { pose: { ...ours, ...place }, hit: hit?.wall };
  }

  #findStart(played: CloudState, { time, events }: Moment): void {
    if (this.#startIsKnown) return;
    const earliestS = this.#startS - EARLY_S;
    const thrown = events.find((event) => event.kind === "throw" && event.time >= earliestS);
    this.#startIsKnown = thrown !== undefined;
    if (thrown)
      this.#startS = thrown.time - STEP_S; // it flies in the step of the throw
    else if (played.holder !== null) this.#startS = Math.max(this.#startS, time);
  }
}
