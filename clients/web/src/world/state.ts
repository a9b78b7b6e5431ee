/** The replicated state, as the page reads it. */

import type { Point } from "../math/coordinates";

/** A row of a replicated list. `row` is its place in the list, which it keeps while it lasts. */
export type Row<Fields> = Fields & { readonly row: number };

export interface Firefly extends Point {
  readonly phi: number;
  readonly omega: number;
}

/** Centred at (x, y) on the stage and travelling along `heading` (radians, clockwise from +x). */
export interface Gust extends Point {
  readonly heading: number;
  /** 0 to 1; it swells and dies. */
  readonly strength: number;
  /** How far it is felt, in stage units. */
  readonly radius: number;
}

export interface Cloud extends Point {
  /** How far it is compressed along `axis`, as a share of its size; negative on the rebound. */
  readonly squash: number;
  readonly axis: "x" | "y";
  readonly mood: "calm" | "happy" | "petted" | "dizzy" | "sulking";
  readonly holder: number | null;
}

/** The replicated state, between two frames. Actors that the scene lacks are left out. */
export interface State {
  readonly viewers: number;
  readonly cover: number;
  readonly gusts: readonly Row<Gust>[];
  readonly pointers: readonly Row<Point & { readonly viewer: number }>[];
  readonly fireflies?: readonly Row<Firefly>[];
  readonly cloud?: Cloud;
}
