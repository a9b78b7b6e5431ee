/**
 * Where this viewer sees the cloud. That is where playback has it, except in this viewer's own hand
 * and just after. The server still decides: when it disagrees, the cloud glides to where it is.
 */

import type { Moment } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import type { Point } from "../../math/coordinates";
import { gapLeft } from "../../math/numbers";
import type { Sample } from "../../wire/input";
import { STEPS_PER_SECOND } from "../../wire/message";
import type { CloudState } from "../../world/generated";
import * as flight from "./flight";
import { OwnThrow } from "./own_throw";
import { AT_REST_S, RestingPlace } from "./resting_place";

/** The share of a disagreement that closes each 1/60 s. */
const GLIDE = 0.12;
const UNSEEN_GAP = 0.05;
/** How long, beyond the round trip, the server may take to agree that we hold it. */
const PATIENCE_S = 0.6;
const NOWHERE: Point = { x: 0, y: 0 };

interface Grip {
  /** From the pointer to the cloud's centre. */
  readonly offset: Point;
  /** From this time on the room's clock, we hold it only while the server says so. */
  readonly deadlineS: number;
  samples: Sample[];
}

export class CloudPrediction {
  /** As it was last drawn, and the wall that it touched in that picture. */
  cloud?: CloudState;
  hit?: flight.Wall;
  readonly #epoch: Epoch;
  readonly #homeY: number;
  readonly #restingPlace: RestingPlace;
  #grip?: Grip;
  /** A press on it in another's hand, from which the server may yet give it to us. */
  #reach?: Grip;
  #ownThrow?: OwnThrow;
  #source: unknown;
  #gap = NOWHERE;
  /** The time on the room's clock that `cloud` shows. */
  #seenS = 0;

  /** The cloud glides over from where `earlier` had it, as after a reload. */
  constructor(epoch: Epoch, homeY: number, earlier?: CloudPrediction) {
    this.#epoch = epoch;
    this.#homeY = homeY;
    this.#restingPlace = new RestingPlace(homeY);
    this.cloud = earlier?.cloud;
    const grip = earlier ? earlier.#grip : undefined;
    this.#grip = grip && { ...grip, deadlineS: 0 };
  }

  get holds(): boolean {
    return this.#grip !== undefined;
  }

  get seenStep(): number {
    return Math.round(this.#seenS * STEPS_PER_SECOND);
  }

  covers(point: Point): boolean {
    return this.cloud !== undefined && flight.covers(this.cloud, point);
  }

  /** A still picture shows it at the end of its flight: a press there is meant for where it is. */
  aim(point: Point): Point | undefined {
    const [shown, { cloud }] = [this.cloud, this.#epoch.state];
    if (!shown || !cloud || (shown.x === cloud.x && shown.y === cloud.y)) return undefined;
    return { x: point.x + cloud.x - shown.x, y: point.y + cloud.y - shown.y };
  }

  /** Takes it at once, in the hope that the server will agree. */
  grab(sample: Sample): void {
    const { cloud } = this;
    if (!cloud) return;
    const offset = { x: cloud.x - sample.x, y: cloud.y - sample.y };
    const grip = { offset, deadlineS: this.#arrivalS + PATIENCE_S, samples: [sample] };
    if (this.#isAnother(cloud.holder)) this.#reach = grip;
    else this.#grip = grip;
    this.#ownThrow = undefined;
  }

  move(samples: readonly Sample[]): void {
    const grip = this.#grip ?? this.#reach;
    if (!grip) return;
    const sinceMs = samples[samples.length - 1].t - flight.THROW_WINDOW_MS;
    grip.samples = [...grip.samples, ...samples].filter(({ t }) => t >= sinceMs);
  }

  /** `throws` is false for a drag that was cancelled. */
  release(upMs: number, throws: boolean): void {
    this.#reach = undefined;
    if (!this.#grip) return;
    const velocity = throws ? flight.throwVelocity(this.#grip.samples, upMs) : NOWHERE;
    const path = new flight.Flight(heldAt(this.#grip), velocity, this.#homeY);
    this.#ownThrow = new OwnThrow(path, this.#arrivalS);
    this.#grip = undefined;
  }

  /** Takes note of the newest frame, which is the first to know who holds the cloud. */
  noteFrame(): void {
    const { frame, state, hello } = this.#epoch;
    const { cloud } = state;
    if (!cloud) return;
    this.#restingPlace.note(cloud, frame);
    if (this.#reach && cloud.holder === hello.viewer) {
      this.#grip = this.#reach;
      this.#reach = undefined;
    }
    if (this.#isAnother(cloud.holder)) {
      this.#reach ??= this.#grip;
      this.#grip = this.#ownThrow = undefined;
    }
    const isOverdue = frame.time > (this.#grip?.deadlineS ?? 0);
    if (isOverdue && cloud.holder !== hello.viewer) this.#grip = undefined;
  }

  /** Works out `cloud` and `hit` for the next picture. */
  advance(moment: Moment, elapsedMs: number): void {
    const played = moment.state.cloud;
    const thrown = played && this.#ownThrow?.advance(played, moment, elapsedMs / 1000);
    if (!thrown) this.#ownThrow = undefined;
    this.hit = this.#grip ? undefined : (thrown ?? wallHitSince(this.#seenS, moment)).hit;
    this.#seenS = this.#ownThrow?.timeS ?? moment.time;
    if (!played) {
      this.cloud = undefined;
      return;
    }
    const wanted = this.#grip ? inHand(played, this.#grip) : { ...played, ...thrown?.pose };
    const place = this.#glide(wanted, elapsedMs);
    this.cloud = { ...wanted, ...(this.hit ? flight.against(this.hit, place) : place) };
  }

  /** The same for a still picture, in which the cloud is never seen to fly. */
  advanceStill(): void {
    const { frame, state } = this.#epoch;
    this.hit = this.#source = undefined;
    if (!state.cloud) {
      this.cloud = undefined;
      return;
    }
    this.#seenS = frame.time;
    if (frame.time >= (this.#ownThrow?.timeS ?? 0) + 2 * AT_REST_S) this.#ownThrow = undefined;
    const { x, y } = this.#ownThrow?.start ?? this.#restingPlace.place ?? state.cloud;
    const cloud = { ...state.cloud, x, y, squash: 0 };
    this.cloud = this.#grip ? inHand(cloud, this.#grip) : cloud;
  }

  /** Hides the step when we go back to playback. Our own hand and throw start from where it is. */
  #glide(wanted: Point, elapsedMs: number): Point {
    const source = this.#grip ?? this.#ownThrow ?? this.#epoch;
    const last = this.cloud;
    if (source !== this.#source) {
      const glides = last && source === this.#epoch && !this.#isLevel;
      this.#gap = glides ? { x: last.x - wanted.x, y: last.y - wanted.y } : NOWHERE;
    }
    this.#source = source;
    const left = Math.hypot(this.#gap.x, this.#gap.y) < UNSEEN_GAP ? 0 : gapLeft(GLIDE, elapsedMs);
    this.#gap = { x: this.#gap.x * left, y: this.#gap.y * left };
    return flight.withinBounds({ x: wanted.x + this.#gap.x, y: wanted.y + this.#gap.y });
  }

  /** Whether the last picture was of a throw that has run its course. */
  get #isLevel(): boolean {
    return this.#source instanceof OwnThrow && this.#source.isLevel;
  }

  #isAnother(holder: number | null): boolean {
    return holder !== null && holder !== this.#epoch.hello.viewer;
  }

  /** When what we send now reaches the server, on the room's clock. */
  get #arrivalS(): number {
    const { clock } = this.#epoch;
    return clock.at(performance.now()) + clock.roundTripMs / 2000;
  }
}

function heldAt({ offset, samples }: Grip): Point {
  const { x, y } = samples[samples.length - 1];
  return flight.withinBounds({ x: x + offset.x, y: y + offset.y });
}

function inHand(cloud: CloudState, grip: Grip): CloudState {
  return { ...cloud, ...heldAt(grip), mood: cloud.mood === "calm" ? "happy" : cloud.mood };
}

/** A bounce falls between two frames, where a straight line would cut the corner. */
function wallHitSince(seenS: number, { events }: Moment): { hit?: flight.Wall } {
  const hits = events.filter((event) => event.kind === "wall_hit");
  return { hit: seenS ? hits.find(({ time }) => time > seenS)?.wall : undefined };
}
