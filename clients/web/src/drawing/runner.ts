/**
 * Runs a view on plain data, in a worker or on the page's thread. Each view's file is this, with the
 * view. A page outlives an upgrade of the daemon, so these messages may gain keys but never lose any.
 */

import type { Viewport } from "../math/coordinates";
import type { Canvas } from "./canvas";
import { type Arrangement, Surface } from "./surface";
import { createTimeSlicer } from "./time_slicer";
import type { CreateView, Facts, Moment, Report, ViewSetup } from "./view";

/** What to make a view of. */
export type Commission = Omit<ViewSetup, "surface" | "repaint" | "signal">;

/** The arguments of `View.draw`. */
export interface Shot {
  readonly moment: Moment;
  readonly viewport: Viewport;
  readonly frameMs: number;
  readonly isPaced: boolean;
}

export interface Drawn {
  readonly arrangement: Arrangement;
  readonly report: Report;
  readonly facts: Facts;
}

/** Draws what `compose` gives, for the thread's next animation frame. */
export type Draw = (compose: () => Shot) => Promise<Drawn>;

/** The view lasts until `signal` aborts. */
export type RunView = (
  commission: Commission,
  canvases: readonly Canvas[],
  repaint: () => void,
  signal: AbortSignal,
) => Promise<Draw>;

export type ToWorker =
  | { readonly commission: Commission; readonly canvases: readonly OffscreenCanvas[] }
  | { readonly shot: Shot };

/** A worker answers once when it has loaded, and then once for each message. */
export type FromWorker = { readonly answer: unknown } | { readonly error: unknown } | "repaint";

export function runnerOf(createView: CreateView): RunView {
  return async (commission, canvases, repaint, signal) => {
    const surface = new Surface(canvases);
    const view = await createView({ ...commission, surface, repaint, signal });
    if (signal.aborted) view.dispose();
    signal.addEventListener("abort", () => view.dispose());
    let isFirst = true;
    return async (compose) => {
      // A worker waits afterwards, and the page's first picture not at all: nothing is showing yet.
      if (self.document && !isFirst) await new Promise(requestAnimationFrame);
      signal.throwIfAborted();
      const { moment, viewport, frameMs, isPaced } = compose();
      if (isFirst && self.document) {
        await view.prepare?.(moment, viewport, frameMs, createTimeSlicer(signal));
      }
      isFirst = false;
      view.draw(moment, viewport, frameMs, isPaced);
      const report = view.report?.() ?? {};
      return { arrangement: surface.arrangement, report, facts: view.describe() };
    };
  };
}

/** Makes this worker answer the page's messages. Its first answer is whether it can draw at all. */
export function serve(runView: RunView, isSupported = () => true): void {
  const post = (message: FromWorker) => postMessage(message);
  let draw: Draw;
  /** It draws at once, so that a picture has the whole of a frame's time, and answers as it shows. */
  const show = async (shot: Shot) => {
    const drawn = await draw(() => shot);
    await new Promise(requestAnimationFrame);
    requestAnimationFrame(() => {}); // or frames stop coming, and take one or two to start again
    return drawn;
  };
  const answer = async (message: ToWorker) => {
    if ("shot" in message) return show(message.shot);
    const { signal } = new AbortController(); // a worker is simply ended
    draw = await runView(message.commission, message.canvases, () => post("repaint"), signal);
    return undefined;
  };
  addEventListener("message", ({ data }) =>
    answer(data).then(
      (answer) => post({ answer }),
      (error) => post({ error }),
    ),
  );
  post({ answer: "requestAnimationFrame" in self && isSupported() });
}
