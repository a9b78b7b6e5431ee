/** Where a still picture shows the cloud: where it lies, or where its flight will leave it. */

import type { Point } from "../../math/coordinates";
import type { Frame } from "../../wire/decoder";
import type { CloudState } from "../../world/generated";
import { Flight } from "./flight";

/** It lies where it has not moved for this long. */
export const AT_REST_S = 0.1;
/** By then any flight is all but over. */
const FLIGHT_S = 8;
/** A flight is reckoned again this often, and the picture changes only if it was this far out. */
const RECKON_S = 0.5;
const NOTICEABLE = 60;

interface Sighting extends Point {
  readonly timeS: number;
}

export class RestingPlace {
  place?: Point;
  readonly #homeY: number;
  #last?: Sighting;
  #movedAtS = 0;
  /** Frames in a row in which it flew freely. One alone may be a nudge that put it down again. */
  #flown = 0;
  #reckonedAtS = Number.NEGATIVE_INFINITY;

  constructor(homeY: number) {
    this.#homeY = homeY;
  }

  note({ x, y, holder }: CloudState, { time, events }: Frame): void {
    const last = this.#last;
    if (last?.timeS === time) return;
    const now = { x, y, timeS: time };
    const hasMoved = last?.x !== x || last.y !== y;
    const hasTurned = events.some(({ kind }) => kind === "wall_hit" || kind === "throw");
    this.#last = now;
    this.#flown = last && hasMoved && holder === null && !hasTurned ? this.#flown + 1 : 0;
    if (hasMoved) this.#movedAtS = time;
    if (!this.place || time - this.#movedAtS >= AT_REST_S) this.place = { x, y };
    else if (last && this.#flown > 1) this.#reckon(last, now, this.place);
  }

  #reckon(from: Sighting, to: Sighting, shown: Point): void {
    if (to.timeS - this.#reckonedAtS < RECKON_S) return;
    this.#reckonedAtS = to.timeS;
    const apartS = to.timeS - from.timeS;
    const velocity = { x: (to.x - from.x) / apartS, y: (to.y - from.y) / apartS };
    const between = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    const end = { x: new Flight(between, velocity, this.#homeY).at(FLIGHT_S).x, y: this.#homeY };
    if (Math.hypot(end.x - shown.x, end.y - shown.y) > NOTICEABLE) this.place = end;
  }
}
