/** Loads a view's code on the thread that will run it: a worker if there can be one, else the page's. */

import type { Commission, Draw, Drawn, RunView } from "../drawing/runner";
import { loadFile } from "../link/download";
import { ownOrigin } from "../link/own_files";
import type { Scene } from "../world/generated";
import { ViewWorker } from "./view_worker";

export interface ViewThread {
  readonly name: "worker" | "page";
  /** May be called once. */
  run(
    commission: Commission,
    canvases: readonly HTMLCanvasElement[],
    repaint: () => void,
  ): Promise<Draw>;
}

function inWorker(worker: ViewWorker): ViewThread {
  return {
    name: "worker",
    async run(commission, elements, repaint) {
      const canvases = elements.map((element) => element.transferControlToOffscreen());
      worker.onRepaint = repaint;
      await worker.ask({ commission, canvases }, canvases);
      return (compose) => worker.ask({ shot: compose() }) as Promise<Drawn>;
    },
  };
}

function inPage(runView: RunView, signal: AbortSignal): ViewThread {
  return {
    name: "page",
    run(commission, canvases, repaint) {
      signal.addEventListener("abort", () => {
        for (const canvas of canvases) canvas.width = canvas.height = 0; // frees the pixels at once
      });
      return runView(commission, canvases, repaint, signal);
    },
  };
}

/** The thread, and whatever it has run, lasts until `signal` aborts. */
export function openThread(
  view: Scene["view"],
  mayUseWorker: boolean,
  signal: AbortSignal,
): Promise<ViewThread> {
  return loadFile(ownOrigin(), `view-${view}`, async (address) => {
    signal.throwIfAborted();
    const worker = mayUseWorker ? await ViewWorker.start(address) : undefined;
    if (!worker) return inPage((await import(address)).runView, signal);
    if (signal.aborted) worker.end();
    signal.addEventListener("abort", () => worker.end());
    return inWorker(worker);
  });
}
