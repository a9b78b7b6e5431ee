/** Loads the view that an epoch's scene asks for, and goes on showing the old one until it is ready. */

import { add } from "../dom";
import type { Epoch } from "../link/epoch";
import type { Scene } from "../scene";
import { easeFrom, type Phases } from "../time/rhythms";
import type { CreateView, Moment, Point, View, Viewport } from "./view";

const CROSSFADE_MS = 500;

/** Each is a chunk of its own, so that only the meadow pays for three.js. */
const VIEWS: Readonly<Record<Scene["view"], () => Promise<{ createView: CreateView }>>> = {
  meadow: () => import("./meadow/index"),
  404: () => import("./lake/index"),
};

/** Starts fetching a shipped scene's view, so that it arrives while the socket is being opened. */
export function preloadView(scene: string): void {
  if (scene === "meadow" || scene === "404") VIEWS[scene]().catch(() => {}); // `load` reports it
}

interface Reel {
  /** Equal for two epochs that the same view can show. */
  readonly key: string;
  readonly scene: Scene;
  readonly host: HTMLElement;
  readonly view: View;
}

export interface Showing extends Reel {
  readonly epoch: Epoch;
}

export interface ProjectorListener {
  inspects(): boolean;
  repaint(): void;
}

export class Projector {
  showing?: Showing;
  readonly #layer: HTMLElement;
  readonly #listener: ProjectorListener;
  #loading?: AbortController;
  /** Stays on the screen until its successor has been drawn. */
  #outgoing?: Reel;
  #ease = (phases: Phases, _nowMs: number) => phases;

  constructor(parent: HTMLElement, listener: ProjectorListener) {
    this.#layer = add(parent, "div", "views", { role: "img" });
    this.#listener = listener;
  }

  /** Resolves once `epoch` is showing. Another `load` or a `clear` before then makes it reject. */
  async load(epoch: Epoch, root: URL): Promise<void> {
    this.#loading?.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    const address = new URL(epoch.hello.scene, root);
    const key = JSON.stringify([address, epoch.hello.geography, this.#listener.inspects()]);
    const old = this.showing;
    const reel = old?.key === key ? old : await this.#makeReel(key, address, epoch, signal);
    if (signal.aborted) discard(reel);
    signal.throwIfAborted();
    const nowMs = performance.now();
    const phases = epoch.phases(reel.scene, nowMs);
    this.#ease = easeFrom(old ? this.#phases(old, nowMs) : phases, phases, nowMs);
    if (old && old !== reel) {
      if (this.#outgoing) discard(old);
      else this.#outgoing = old;
    }
    this.showing = { ...reel, epoch };
    this.#layer.setAttribute("aria-label", describe(reel.scene));
  }

  moment(showing: Showing, nowMs: number, parallax: Point): Moment {
    const phases = this.#phases(showing, nowMs);
    return { ...showing.epoch.play(nowMs), clock: showing.epoch.clock.at(nowMs), phases, parallax };
  }

  draw({ host, view, scene }: Showing, moment: Moment, viewport: Viewport, frameMs: number): void {
    host.toggleAttribute("hidden", false);
    view.draw(moment, viewport, frameMs);
    const outgoing = this.#outgoing;
    if (!outgoing) return;
    this.#outgoing = undefined;
    if (outgoing.scene.view === scene.view || frameMs === 0) discard(outgoing);
    else host.animate({ opacity: [0, 1] }, CROSSFADE_MS).onfinish = () => discard(outgoing);
  }

  clear(): void {
    for (const reel of [this.showing, this.#outgoing]) if (reel) discard(reel);
    this.showing = this.#outgoing = undefined;
    this.#loading?.abort();
  }

  #phases({ epoch, scene }: Showing, nowMs: number): Phases {
    return this.#ease(epoch.phases(scene, nowMs), nowMs);
  }

  async #makeReel(key: string, address: URL, { hello }: Epoch, signal: AbortSignal): Promise<Reel> {
    const response = await fetch(address, { signal });
    if (!response.ok) throw new Error(`${address} answered ${response.status}`);
    const scene: Scene = await response.json();
    const { createView } = await VIEWS[scene.view]();
    signal.throwIfAborted();
    const host = add(this.#layer, "div", "view", { hidden: "" });
    const { inspects, repaint } = this.#listener;
    try {
      const setup = {
        host,
        scene,
        geography: hello.geography,
        inspect: inspects(),
        repaint,
        signal,
      };
      return { key, scene, host, view: await createView(setup) };
    } catch (error) {
      host.remove();
      throw error;
    }
  }
}

function discard({ view, host }: Reel): void {
  view.dispose();
  host.remove();
}

function describe({ name, view, cast }: Scene): string {
  const picture = view === "404" ? "a lake at dusk, and a ring of stones" : "a landscape at dusk";
  const fireflies = cast.fireflies ? " Fireflies gather at each visitor's pointer." : "";
  const tablet = cast.tablet ? ` A stone tablet reads: ${cast.tablet.text}.` : "";
  return `${name}: ${picture}, shared by everyone here.${tablet}${fireflies}`;
}
