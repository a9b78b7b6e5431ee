/**
 * A body in this viewer's own hand, which follows the pointer at once. The server still decides:
 * where it refuses, or something solid is in the way, the body glides to where the server has it.
 */

import type { Moment } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../math/coordinates";
import { clamp, gapLeft } from "../../math/numbers";
import type { Projection } from "../../views/meadow/space/projection";
import { difference, dot, magnitude, scaled, sum } from "../../views/meadow/space/vector";
import type { Sample } from "../../wire/input";
import type { Vector } from "../../world/generated";
import { centreOf, type Target } from "./targets";

/** The share of a disagreement that closes each 1/60 s. */
const GLIDE = 0.14;
/** How long, beyond the round trip, the server may take to follow the hand. */
const PATIENCE_MS = 400;
const THROW_WINDOW_MS = 80;
/** Until playback reaches a throw, the body coasts on, slowing over about this long. */
const COAST_MS = 70;
const ZERO: Vector = [0, 0, 0];

interface Waypoint {
  readonly at: Vector;
  readonly t: number;
}

interface Release {
  readonly atMs: number;
  /** When the server hears of it, on the room's clock. */
  readonly arrivalS: number;
  /** In metres a millisecond. */
  readonly velocity: Vector;
}

function distanceToLine(point: Vector, from: Vector, to: Vector): number {
  const [line, away] = [difference(to, from), difference(point, from)];
  const share = clamp(dot(away, line) / (dot(line, line) || 1));
  return magnitude(difference(away, scaled(line, share)));
}

export class Hand {
  /** False once the body is drawn just where the server has it again. */
  matters = true;
  readonly id: string;
  readonly #target: Target;
  readonly #offset: Point;
  readonly #takenMs: number;
  readonly #projection: Projection;
  readonly #epoch: Epoch;
  /** Where the hand has lately had it; the last is where it has it now. */
  #path: Waypoint[] = [];
  #release?: Release;
  #wasOurs = false;
  #leads = true;
  #gap = ZERO;
  #drawn?: { readonly at: Vector; readonly atMs: number };

  constructor(target: Target, down: Sample, projection: Projection, epoch: Epoch) {
    this.id = target.id;
    this.#target = target;
    this.#offset = { x: target.x - down.x, y: target.y - down.y };
    this.#takenMs = down.t;
    this.#projection = projection;
    this.#epoch = epoch;
    this.move([down]);
  }

  /** Whether it is ours, or we may still hope so. */
  get holds(): boolean {
    return !this.#release && this.#isOurs;
  }

  move(samples: readonly Sample[]): void {
    const path = [...this.#path, ...samples.map((at) => ({ at: this.#placeFor(at), t: at.t }))];
    const sinceMs = performance.now() - this.#lagMs;
    this.#path = path.filter((_, at) => (path[at + 1]?.t ?? sinceMs) >= sinceMs);
  }

  release(upMs: number, throws: boolean): void {
    const fresh = this.#path.filter(({ t }) => throws && upMs - t <= THROW_WINDOW_MS);
    const [first, last] = [fresh[0], fresh[fresh.length - 1]];
    const swing = first ? difference(last.at, first.at) : ZERO;
    const { clock } = this.#epoch;
    this.#release = {
      atMs: upMs,
      arrivalS: clock.at(performance.now()) + clock.roundTripMs / 2000,
      velocity: scaled(swing, first ? 1 / Math.max(16, last.t - first.t) : 0),
    };
  }

  /** Where to draw it, given where it would be drawn if it were not ours. */
  placeAt(moment: Moment, played: Vector, still: boolean): Vector {
    const nowMs = performance.now();
    const own = this.#ownPlace(moment, nowMs, still);
    const wanted = own ?? played;
    const { at: last = wanted, atMs = nowMs } = this.#drawn ?? {};
    if (this.#leads !== Boolean(own)) this.#gap = difference(last, wanted);
    this.#leads = Boolean(own);
    const isUnseen = still || magnitude(this.#gap) < this.#radius / 50;
    this.#gap = isUnseen ? ZERO : scaled(this.#gap, gapLeft(GLIDE, nowMs - atMs));
    this.matters = !this.#release || this.#leads || !isUnseen;
    const [x, y, z] = sum(wanted, this.#gap);
    this.#drawn = { at: [x, Math.max(y, this.#radius), z], atMs: nowMs };
    return this.#drawn.at;
  }

  get #radius(): number {
    return this.#target.part.size[0] / 2;
  }

  get #lagMs(): number {
    return this.#epoch.clock.roundTripMs + PATIENCE_MS;
  }

  get #isOurs(): boolean {
    const holder = this.#epoch.state.objects?.[this.id]?.holder;
    const isOurs = holder === this.#epoch.hello.viewer;
    this.#wasOurs ||= isOurs;
    return isOurs || (!holder && !this.#wasOurs && performance.now() < this.#takenMs + this.#lagMs);
  }

  #ownPlace(moment: Moment, nowMs: number, still: boolean): Vector | undefined {
    const { at } = this.#path[this.#path.length - 1];
    const release = this.#release;
    if (!release) return this.#isOurs && !this.#isBlocked(nowMs) ? at : undefined;
    const isPlayed = moment.time > release.arrivalS || nowMs > release.atMs + this.#lagMs;
    if (still || isPlayed || !this.#leads) return undefined;
    const coasted = COAST_MS * (1 - Math.exp((release.atMs - nowMs) / COAST_MS));
    return sum(at, scaled(release.velocity, coasted));
  }

  /** Whether the server has it somewhere that the hand has not lately been. */
  #isBlocked(nowMs: number): boolean {
    this.move([]);
    const known = centreOf(this.#epoch.state.objects?.[this.id]);
    const isNear = ({ at }: Waypoint, index: number) =>
      distanceToLine(known, at, this.#path[index + 1]?.at ?? at) < this.#radius / 2;
    return nowMs > this.#takenMs + this.#lagMs && !this.#path.some(isNear);
  }

  /** As far off as when it was taken, or nearer if that would be under the ground. */
  #placeFor(pointer: Point): Vector {
    const { half, depth } = this.#target;
    const { eye } = this.#projection;
    const ray = this.#projection.ray({
      x: clamp(pointer.x + this.#offset.x, half.x, STAGE_WIDTH - half.x),
      y: clamp(pointer.y + this.#offset.y, half.y, STAGE_HEIGHT - half.y),
    });
    const toGround = (this.#radius - eye[1]) / ray[1];
    return sum(eye, scaled(ray, ray[1] < 0 && toGround > 0 ? Math.min(depth, toGround) : depth));
  }
}
