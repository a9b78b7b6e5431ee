/** What part of the stage this viewer sees: the element's size, the pan and the parallax. */

import {
  ACTOR_DEPTH,
  type Point,
  parallaxShift,
  STAGE_HEIGHT,
  STAGE_WIDTH,
  type Viewport,
} from "../math/coordinates";
import type { Crop } from "../math/crop";
import { clamp, gapLeft } from "../math/numbers";

/** Shares of the gap that close each 1/60 s. */
const PARALLAX_EASE = 0.05;
const FOLLOW_EASE = 0.16;
const GLIDE_EASE = 0.07;
/** What is followed is kept this far inside the view, in stage units, where there is room. */
const FOLLOW_MARGIN = 150;

const CENTRE: Point = { x: 0, y: 0 };

/** A place in the view, each axis from -0.5 to 0.5. */
export type Place = Point;

export class StageMapping {
  parallax = CENTRE;
  /** Where the parallax is heading. */
  gaze: Place = CENTRE;
  #width = STAGE_WIDTH;
  #height = STAGE_HEIGHT;
  #centreX = STAGE_WIDTH / 2;
  #glidePerMs = 0;
  #crop?: Crop;

  /** CSS pixels for each stage unit down. */
  get scale(): number {
    return this.#height / this.#rows;
  }

  /** The same across. It differs only under a crop. */
  get scaleX(): number {
    return this.#width / this.span;
  }

  /** How much of the stage's width is in view. */
  get span(): number {
    return this.#crop?.width ?? this.#width / this.scale;
  }

  get centreX(): number {
    return this.#centreX;
  }

  get pans(): boolean {
    return !this.#crop && this.span < STAGE_WIDTH - 1;
  }

  get #left(): number {
    return this.#centreX - this.span / 2;
  }

  get #rows(): number {
    return this.#crop?.height ?? STAGE_HEIGHT;
  }

  get #top(): number {
    return this.#crop?.top ?? 0;
  }

  /** With a crop, that part of the stage is stretched over the element, with no pan or parallax. */
  useCrop(crop: Crop | undefined): void {
    this.#crop = crop;
    if (crop) this.parallax = CENTRE;
    this.pan(0);
  }

  viewport(pixelRatio: number): Viewport {
    return { width: this.#width, height: this.#height, pixelRatio, left: this.#left };
  }

  resize(width: number, height: number): void {
    this.#width = Math.max(1, width);
    this.#height = Math.max(1, height);
    this.pan(0);
  }

  /** Moves the view by `distance` stage units, after which it glides on at `glidePerMs`. */
  pan(distance: number, glidePerMs = 0): void {
    const half = (this.#crop ? STAGE_WIDTH : Math.min(this.span, STAGE_WIDTH)) / 2;
    this.#centreX = clamp(this.#centreX + distance, half, STAGE_WIDTH - half);
    this.#glidePerMs = glidePerMs;
  }

  /** Sets the view gliding so that it stops with the stage's `x` in its middle. */
  glideTo(x: number): void {
    this.pan(0, (x - this.#centreX) * -Math.log(gapLeft(GLIDE_EASE, 1)));
  }

  /** Pans toward having the stage's `x` well in view: all the way, if `elapsedMs` is infinite. */
  follow(x: number, elapsedMs: number, margin = FOLLOW_MARGIN): void {
    const slack = Math.max(0, this.span / 2 - margin);
    const away = x - this.#centreX;
    this.pan((away - clamp(away, -slack, slack)) * (1 - gapLeft(FOLLOW_EASE, elapsedMs)));
  }

  ease(elapsedMs: number): void {
    if (this.#crop) return;
    const left = gapLeft(PARALLAX_EASE, elapsedMs);
    const { gaze, parallax } = this;
    this.parallax = {
      x: gaze.x + (parallax.x - gaze.x) * left,
      y: gaze.y + (parallax.y - gaze.y) * left,
    };
    this.pan(this.#glidePerMs * elapsedMs, this.#glidePerMs * gapLeft(GLIDE_EASE, elapsedMs));
  }

  /** The point of the actors' layer that is drawn at `place`. */
  toStage(place: Place): Point {
    const shift = parallaxShift(this.parallax, ACTOR_DEPTH);
    return {
      x: this.#centreX + place.x * this.span - shift.x,
      y: this.#top + (place.y + 0.5) * this.#rows - shift.y,
    };
  }

  /** A CSS transform that moves an element to a point of the actors' layer. */
  translation(point: Point): string {
    const shift = parallaxShift(this.parallax, ACTOR_DEPTH);
    const x = (point.x + shift.x - this.#left) * this.scaleX;
    const y = (point.y + shift.y - this.#top) * this.scale;
    return `translate(${x.toFixed(1)}px, ${y.toFixed(1)}px)`;
  }
}
