/**
 * What a view is given, and what it must do. A view paints; it never decides or sends anything.
 * It may run in a worker, so it uses no DOM, and all that it is told or reports is plain data.
 */

import type { Point, Viewport } from "../math/coordinates";
import type { Scene, SkyState, State, WorldEvent } from "../world/generated";
import type { Surface } from "./surface";
import type { TimeSlicer } from "./time_slicer";

/** What an author has done with the pointer under `inspect`, in CSS pixels. */
export interface Inspection {
  readonly pointer?: Point;
  /** The sums of all drags, and of all turns of the wheel. */
  readonly dragged: Point;
  readonly wheeled: number;
}

/** What only this viewer's page knows. A widget's `tell` adds its entries for each picture. */
export interface Local {
  readonly inspection?: Inspection;
  /** Under `inspect`, the sky that the sliders give. It stands in for the room's. */
  readonly sky?: SkyState;
  /** In a still picture, the newest marks. They stand in for the moment's. */
  readonly garden?: State["garden"];
  /** These stand in for the state's: a body in this viewer's hand, or all in a still picture. */
  readonly objects?: State["objects"];
  readonly values?: State["values"];
}

/** What a view tells the widgets about the picture that it has just drawn. */
export interface Report {
  /** It was built for a narrower window than this one, and should be made anew. */
  readonly isOutgrown?: boolean;
  /** Its still picture is composed, and so must be drawn when the moving one stops. */
  readonly composesStills?: boolean;
  /** Under `inspect`, the name of the part that is pointed at. */
  readonly part?: string;
  /** The stage y of the horizon, in a view that has level ground. */
  readonly horizon?: number;
}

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
  readonly local?: Local;
}

/** For the `?debug` panel and for tests, such as the quality level. */
export type Facts = Readonly<Record<string, string | number>>;

export interface View {
  /** On the page's thread, it precedes the first `draw`, and does in short spells what would make that one long. */
  prepare?(
    moment: Moment,
    viewport: Viewport,
    frameMs: number,
    yieldIfDue: TimeSlicer,
  ): Promise<void>;
  /**
   * Paints the whole picture. `frameMs` is the time since the last one; 0 for a still picture.
   * If `isPaced`, pictures are being spaced out on purpose, and that time does not measure the machine.
   */
  draw(moment: Moment, viewport: Viewport, frameMs: number, isPaced?: boolean): void;
  /** Asked after each `draw`. */
  report?(): Report;
  describe(): Facts;
  /** Frees what the collector would be slow to, such as a WebGL context. */
  dispose(): void;
}

export interface ViewSetup {
  readonly surface: Surface;
  readonly scene: Scene;
  /** The element's as the view is made, which need not build what that cannot show. */
  readonly viewport?: Viewport;
  /** The daemon's root, absolute and ending in a slash, to `fetch` a scene's files from. */
  readonly root: string;
  /** As `hello` gave it. */
  readonly geography: unknown;
  /** `?inspect`: an author may orbit the camera and point at parts. */
  readonly inspect: boolean;
  /** Asks for one more `draw`, for when no frame loop runs, as after a lost context. */
  readonly repaint: () => void;
  /** Aborts when the view is no longer wanted, perhaps while it is being made. */
  readonly signal: AbortSignal;
}

/** Each view's `index.ts` exports one of these as `createView`, and bundler/scripts.js lists them. */
export interface CreateView {
  (setup: ViewSetup): View | Promise<View>;
  /** Asked in a worker. If it lacks what the view needs, the page's thread draws instead. */
  isSupported?(): boolean;
}
