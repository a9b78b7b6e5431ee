/** What a view is given, and what it must do. A view paints; it never decides or sends anything. */

import type { Point, Viewport } from "../math/coordinates";
import type { Scene, State, WorldEvent } from "../world/generated";

/** All that one picture shows. */
export interface Moment {
  /** The room's clock at `state`, in seconds. It may be years: reduce it before a shader sees it. */
  readonly time: number;
  /** The shared clock itself, a little ahead of `time`. Parts with their own motion follow it. */
  readonly clock: number;
  /** Each rhythm's phase at `clock`, in radians, the scene's `phase` included. */
  readonly phases: Readonly<Record<string, number>>;
  /** Between two frames. Actors that the scene lacks are left out. */
  readonly state: State;
  /** Those of the last four seconds before `time`, oldest first. */
  readonly events: readonly WorldEvent[];
  /** This viewer's eased pointer, each axis from -0.5 to 0.5. */
  readonly parallax: Point;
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
