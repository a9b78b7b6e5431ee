/**
 * A widget lies over any view and may take input. It owns its elements, and so its accessible name
 * and its keys. widgets/list.ts has them all; the stage knows them only through this file.
 */

import type { Local, Moment, Report } from "../drawing/view";
import type { Epoch } from "../link/epoch";
import type { Point } from "../math/coordinates";
import type { Controls } from "../ui/controls";
import type { Strings } from "../ui/strings";
import type { Input, Sample } from "../wire/input";
import type { StageMapping } from "./mapping";
import type { Showing } from "./view_loader";

/** The element's attributes, as far as the stage and its widgets need them. */
export interface StageSettings {
  /** The server's root, ending in a slash. */
  readonly root: URL;
  readonly home: string | null;
  /** The view has the use of the pointer, except for what can be dragged. */
  readonly inspect: boolean;
  /** The page says that it stands for a missing one, whatever its HTTP status. */
  readonly missing: boolean;
  /** It lies over the page, and takes no press. */
  readonly overlay: boolean;
  /** Where the site lists its pages, as the page wrote it. Empty means the usual place. */
  readonly sitemap: string | null;
  /** A view may be drawn in a worker. */
  readonly worker: boolean;
}

/** What the session offers to the stage and its widgets. */
export interface SessionServices {
  /** Holds the stage. A press on anything else in it is no press on the stage. */
  readonly frame: HTMLElement;
  readonly controls: Controls;
  readonly strings: Strings;
  /** Aborts when the element leaves the page. */
  readonly signal: AbortSignal;
  settings(): StageSettings;
  /** Whether the picture is of a room that we are connected to. If not, `send` does nothing. */
  isLive(): boolean;
  send(...inputs: Input[]): void;
  /** Dispatches an event on the element. Returns false if the host page cancelled it. */
  emit(type: string, detail: object): boolean;
}

export interface WidgetHost extends SessionServices {
  /** Where a widget adds its elements, which `mapping.translation` then places. */
  readonly stage: HTMLElement;
  readonly mapping: StageMapping;
  /** Makes a narrow window pan after the widget's `subject` for a few seconds. */
  follow(widget: Widget): void;
  /** Makes a narrow window pan to the stage's `x` at once. */
  reveal(x: number): void;
  /** The same, smoothly where the picture moves. */
  glideTo(x: number): void;
  /** Has a still picture drawn again, because `tell` has news for the view. */
  repaint(): void;
}

/** A press that moves something. The server hears of it at once, and it never becomes a pan. */
export interface Drag {
  readonly kind: "drag";
  /** Where the press must land for the server, if the thing is not shown where it is. */
  aim?(point: Point): Point | undefined;
  start(sample: Sample): void;
  move(samples: readonly Sample[]): void;
  /** `completed` is false if the browser, or the end of the picture, cancelled it. */
  end(atMs: number, completed: boolean): void;
}

/** A press that the server hears of only as it ends in place: it may yet be a pan or a scroll. */
export interface Tap {
  readonly kind: "tap";
  tapped(): void;
}

export type Gesture = Drag | Tap;

/** What a viewer can move, where it was last drawn. */
export interface Subject {
  readonly x: number;
  readonly halfWidth: number;
  /** It is in this viewer's hand. */
  readonly held: boolean;
}

export interface Widget {
  readonly subject?: Subject;
  /** The step that it was last drawn at, if that can differ from the moment's. A press carries it. */
  readonly seenStep?: number;

  /** A new epoch, perhaps of another scene, is what will be drawn. */
  load?(showing: Showing): void;
  /** Follows `load`, and any change of the settings. */
  configure?(showing: Showing): void;
  /** A new connection is live. Its server knows nothing of what the last one was told. */
  connected?(): void;
  /** `epoch` has a new frame. It may be an epoch that is not showing yet. */
  receive?(epoch: Epoch): void;
  /** Nothing is drawn unless the stage is `visible`, and nothing moves while it is `still`. */
  run?(visible: boolean, still: boolean): void;
  /** In a still picture, catches up with the newest frame. Returns whether it now looks different. */
  settle?(): boolean;
  /** What the view must know to draw `moment`, such as where a thing in the hand is. */
  tell?(moment: Moment): Local | undefined;
  /** Follows the view's picture. `frameMs` is the time since the last one; 0 for a still one. */
  draw(moment: Moment, frameMs: number, report: Report): void;
  /** What a press at `point` would be, if it is on this widget. */
  hitTest?(point: Point): Gesture | undefined;
  /** Its entries in the element's `readout`. */
  describe?(): object;
  /** Nothing is showing any more. */
  clear?(): void;
}

export interface WidgetKind {
  /** CSS for the element's shadow root. */
  readonly style: string;
  new (host: WidgetHost): Widget;
}
