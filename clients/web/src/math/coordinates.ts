/** The stage: the 1600 x 1000 plane, y downward, on which the server places everything flat. */

export const STAGE_WIDTH = 1600;
export const STAGE_HEIGHT = 1000;
/** The most landscape that is painted. An element squashed to a sliver would ask for miles. */
export const WIDEST = 12 * STAGE_HEIGHT;

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The stage's full height is always in view; its width is whatever the element has room for. */
export interface Viewport {
  /** CSS pixels. */
  readonly width: number;
  readonly height: number;
  readonly pixelRatio: number;
  /** The stage x at the left edge: negative in a wide window, and moving as a narrow one pans. */
  readonly left: number;
}

export const ACTOR_DEPTH = 0.42;

/** How far a layer at `depth` (0 to 1) is shifted, in stage units. */
export function parallaxShift(parallax: Point, depth: number): Point {
  return { x: -64 * depth * parallax.x, y: -30 * depth * parallax.y };
}
