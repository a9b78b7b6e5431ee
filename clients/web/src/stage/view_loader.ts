/** Loads the view that an epoch's scene asks for, and goes on showing the old one until it is ready. */

import { Surface } from "../drawing/surface";
import type { Moment, Report, View } from "../drawing/view";
import type { Epoch } from "../link/epoch";
import type { Point, Viewport } from "../math/coordinates";
import { easeFrom, type Phases } from "../time/rhythms";
import { add } from "../ui/dom";
import { VIEWS } from "../views/list";
import type { Scene } from "../world/generated";
import { InspectionPad } from "./inspection";
import { LayerStack } from "./layer_stack";

const CROSSFADE_MS = 500;

interface LoadedView {
  /** Equal for two epochs that the same view can show. */
  readonly key: string;
  readonly scene: Scene;
  readonly host: HTMLElement;
  readonly view: View;
  readonly surface: Surface;
  readonly stack: LayerStack;
  readonly pad?: InspectionPad;
}

export interface Showing extends LoadedView {
  readonly epoch: Epoch;
}

export interface ViewLoaderListener {
  inspects(): boolean;
  repaint(): void;
}

export class ViewLoader {
  showing?: Showing;
  readonly #layer: HTMLElement;
  readonly #listener: ViewLoaderListener;
  #loading?: AbortController;
  /** Stays on the screen until its successor has been drawn. */
  #outgoing?: LoadedView;
  #ease = (phases: Phases, _nowMs: number) => phases;

  constructor(parent: HTMLElement, listener: ViewLoaderListener) {
    this.#layer = add(parent, "div", "views", { role: "img" });
    this.#listener = listener;
  }

  /** Resolves once `epoch` is showing. Another `load` or a `clear` before then makes it reject. */
  async load(epoch: Epoch, root: URL): Promise<Showing> {
    this.#loading?.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    const address = new URL(epoch.hello.scene, root);
    const key = JSON.stringify([address, epoch.hello.geography, this.#listener.inspects()]);
    const old = this.showing;
    const loaded = old?.key === key ? old : await this.#create(key, root, epoch, signal);
    if (signal.aborted) discard(loaded);
    signal.throwIfAborted();
    const nowMs = performance.now();
    const phases = epoch.phases(loaded.scene, nowMs);
    this.#ease = easeFrom(old ? this.#phases(old, nowMs) : phases, phases, nowMs);
    if (old && old !== loaded) {
      if (this.#outgoing) discard(old);
      else this.#outgoing = old;
    }
    this.showing = { ...loaded, epoch };
    return this.showing;
  }

  /** Gives the picture its accessible name. */
  label(text: string): void {
    this.#layer.setAttribute("aria-label", text);
  }

  moment(showing: Showing, nowMs: number, parallax: Point): Moment {
    const phases = this.#phases(showing, nowMs);
    return { ...showing.epoch.play(nowMs), clock: showing.epoch.clock.at(nowMs), phases, parallax };
  }

  draw(showing: Showing, moment: Moment, viewport: Viewport, frameMs: number): Report {
    const { host, view, surface, stack, pad } = showing;
    host.toggleAttribute("hidden", false);
    const local = { ...moment.local, inspection: pad?.inspection };
    view.draw({ ...moment, local }, viewport, frameMs);
    stack.arrange(surface.arrangement);
    const report = view.report?.() ?? {};
    pad?.showName(report.part ?? "");
    this.#replaceOutgoing(showing, frameMs);
    return report;
  }

  #replaceOutgoing({ host, scene }: Showing, frameMs: number): void {
    const outgoing = this.#outgoing;
    if (!outgoing) return;
    this.#outgoing = undefined;
    if (outgoing.scene.view === scene.view || frameMs === 0) discard(outgoing);
    else host.animate({ opacity: [0, 1] }, CROSSFADE_MS).onfinish = () => discard(outgoing);
  }

  clear(): void {
    for (const loaded of [this.showing, this.#outgoing]) if (loaded) discard(loaded);
    this.showing = this.#outgoing = undefined;
    this.#loading?.abort();
  }

  #phases({ epoch, scene }: Showing, nowMs: number): Phases {
    return this.#ease(epoch.phases(scene, nowMs), nowMs);
  }

  async #create(
    key: string,
    root: URL,
    { hello }: Epoch,
    signal: AbortSignal,
  ): Promise<LoadedView> {
    const address = new URL(hello.scene, root);
    const response = await fetch(address, { signal });
    if (!response.ok) throw new Error(`${address} answered ${response.status}`);
    const scene: Scene = await response.json();
    const { createView } = await VIEWS[scene.view]();
    signal.throwIfAborted();
    const host = add(this.#layer, "div", "view", { hidden: "" });
    const { inspects, repaint } = this.#listener;
    const stack = new LayerStack(host);
    const surface = new Surface(stack.canvases);
    const pad = inspects() ? new InspectionPad(host, repaint) : undefined;
    try {
      const setup = {
        surface,
        root: root.href,
        scene,
        geography: hello.geography,
        inspect: inspects(),
        repaint,
        signal,
      };
      return { key, scene, host, surface, stack, pad, view: await createView(setup) };
    } catch (error) {
      host.remove();
      throw error;
    }
  }
}

function discard({ view, host }: LoadedView): void {
  view.dispose();
  host.remove();
}
