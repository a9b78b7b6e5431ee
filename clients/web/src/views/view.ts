/** What a view is given, and what it must do. A view paints; it never decides or sends anything. */

import type { Scene } from "../scene";

export const STAGE_WIDTH = 1600;
export const STAGE_HEIGHT = 1000;
/** The most landscape that is painted. An element squashed to a sliver would ask for miles. */
export const WIDEST = 12 * STAGE_HEIGHT;

export interface Point {
  readonly x: number;
  readonly y: number;
}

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

export interface WorldEvent {
  readonly kind: string;
  /** The room's clock when it happened, in seconds. */
  readonly time: number;
  readonly [field: string]: unknown;
}

/** All that one picture shows. */
export interface Moment<ViewState extends State = State> {
  /** The room's clock at `state`, in seconds. It may be years: reduce it before a shader sees it. */
  readonly time: number;
  /** The shared clock itself, a little ahead of `time`. Parts with their own motion follow it. */
  readonly clock: number;
  /** Each rhythm's phase at `clock`, in radians, the scene's `phase` included. */
  readonly phases: Readonly<Record<string, number>>;
  readonly state: ViewState;
  /** Those of the last four seconds before `time`, oldest first. */
  readonly events: readonly WorldEvent[];
  /** This viewer's eased pointer, each axis from -0.5 to 0.5. */
  readonly parallax: Point;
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

export interface View {
  /** Paints the whole picture. `frameMs` is the time since the last one; 0 for a still picture. */
  draw(moment: Moment, viewport: Viewport, frameMs: number): void;
  /** Facts for the `?debug` panel and for tests, such as the quality level. */
  describe(): Readonly<Record<string, string | number>>;
  /** Removes what it added to the host, and frees the rest. */
  dispose(): void;
}

export interface ViewSetup {
  /** An empty element, `position: absolute; inset: 0`, for the view's canvases. */
  readonly host: HTMLElement;
  readonly scene: Scene;
  /** As `hello` gave it. */
  readonly geography: unknown;
  /** `?inspect`: an author may orbit the camera and point at parts. */
  readonly inspect: boolean;
  /** Asks for one more `draw`, for when no frame loop runs, as after a lost context. */
  readonly repaint: () => void;
  /** Aborts if the view is no longer wanted while it is being made. */
  readonly signal: AbortSignal;
}

/** Each view's `index.ts` exports one of these as `createView`, and is loaded on demand. */
export type CreateView = (setup: ViewSetup) => View | Promise<View>;

export const ACTOR_DEPTH = 0.42;

/** How far a layer at `depth` (0 to 1) is shifted, in stage units. */
export function parallaxShift(parallax: Point, depth: number): Point {
  return { x: -64 * depth * parallax.x, y: -30 * depth * parallax.y };
}

/** A firefly's brightness, from 0.15 to 1. */
export function fireflyGlow(firefly: Firefly, time: number): number {
  return 0.15 + 0.85 * Math.max(0, Math.sin(firefly.phi + firefly.omega * time)) ** 3;
}

/** How much of a gust is felt at a place on the stage, from 0 to 1. */
export function gustAt(gust: Gust, x: number, y: number): number {
  const nearness = 1 - ((x - gust.x) ** 2 + (y - gust.y) ** 2) / gust.radius ** 2;
  return nearness > 0 ? gust.strength * nearness * nearness : 0;
}
