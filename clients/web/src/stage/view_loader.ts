/** Loads the view that an epoch's scene asks for, and goes on showing the old one until it is ready. */

import type { Shot } from "../drawing/runner";
import type { Moment, Report } from "../drawing/view";
import type { Epoch } from "../link/epoch";
import { fetchScene, guessScene, type SceneFile } from "../link/scene_file";
import type { Point, Viewport } from "../math/coordinates";
import { easeFrom, type Phases } from "../time/rhythms";
import { add } from "../ui/dom";
import type { Scene } from "../world/generated";
import { RunningView } from "./running_view";

const CROSSFADE_MS = 500;
/** A worker's first picture reaches the screen a little after the news of it does. */
const HANDOVER_MS = 100;
/** How long a `hello` waits for the scene that was asked for by name, before it asks for its own. */
const GUESS_PATIENCE_MS = 1000;

export interface Showing {
  /** Equal for two epochs that the same view can show. */
  readonly key: string;
  readonly scene: Scene;
  readonly view: RunningView;
  readonly epoch: Epoch;
}

export interface ViewLoaderListener {
  inspects(): boolean;
  mayUseWorker(): boolean;
  viewport(): Viewport;
  /** A scene's file has come, and its picture is yet to be made. */
  foresee(scene: Scene): void;
  /** Resolves once the widgets that `scene` needs are there. */
  equip(scene: Scene): Promise<void>;
  /** `showing` is what will be drawn from now on. */
  replaced(showing: Showing): void;
  repaint(): void;
}

export class ViewLoader {
  showing?: Showing;
  readonly #layer: HTMLElement;
  readonly #listener: ViewLoaderListener;
  #loading?: AbortController;
  #guess?: Promise<SceneFile | undefined>;
  /** Started for the scene that was guessed. */
  #spare?: RunningView;
  /** Stays on the screen until its successor has been drawn. */
  #outgoing?: RunningView;
  #ease = (phases: Phases, _nowMs: number) => phases;

  constructor(parent: HTMLElement, listener: ViewLoaderListener) {
    this.#layer = add(parent, "div", "views", { role: "img" });
    this.#listener = listener;
  }

  /** Gets the scene of this name and its view's code, so that a first `load` need wait for neither. */
  async expect(root: URL, name: string): Promise<void> {
    if (this.showing) return;
    const guess = guessScene(root, name);
    this.#guess = guess;
    const file = await guess;
    if (!file || guess !== this.#guess) return;
    this.#spare = this.#viewFor(file.scene);
    this.#listener.equip(file.scene).catch(() => {}); // `load` tries again, and reports it
  }

  /** Resolves once `epoch` is showing. Another `load` or a `clear` before then makes it reject. */
  async load(epoch: Epoch, root: URL): Promise<Showing> {
    this.#loading?.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    const address = new URL(epoch.hello.scene, root);
    const key = JSON.stringify([address, epoch.hello.geography, this.#listener.inspects()]);
    const old = this.showing;
    const same = old?.key === key ? old : undefined;
    const scene = same?.scene ?? (await this.#sceneAt(epoch.hello.scene, root, signal));
    const view = same?.view ?? (await this.#build(scene, root, epoch, signal));
    if (signal.aborted) view.end();
    signal.throwIfAborted();
    const nowMs = performance.now();
    const phases = epoch.phases(scene, nowMs);
    this.#ease = easeFrom(old ? this.#phases(old, nowMs) : phases, phases, nowMs);
    return this.#replace(old, { key, scene, view, epoch });
  }

  /** Makes what is showing anew, unless another view is on its way. A `load` overtakes it. */
  async rebuild(root: URL): Promise<void> {
    const old = this.showing;
    if (!old || this.#loading) return;
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    const view = await this.#build(old.scene, root, old.epoch, signal).catch(() => undefined);
    if (signal.aborted) view?.end();
    if (signal.aborted || !view) return; // a failure is not tried again at each picture
    this.#replace(old, { ...old, view });
    this.#listener.repaint();
  }

  /** Gives the picture its accessible name. */
  label(text: string): void {
    this.#layer.setAttribute("aria-label", text);
  }

  moment(showing: Showing, nowMs: number, parallax: Point): Moment {
    const phases = this.#phases(showing, nowMs);
    return { ...showing.epoch.play(nowMs), clock: showing.epoch.clock.at(nowMs), phases, parallax };
  }

  /** Gives nothing if no picture came of it. */
  async draw(
    { view }: Showing,
    compose: () => Shot,
    isStill: boolean,
  ): Promise<Report | undefined> {
    const report = await view.draw(compose);
    const outgoing = this.#outgoing;
    if (!report || !outgoing || outgoing === view) return report;
    this.#outgoing = undefined;
    const fades = outgoing.kind !== view.kind && !isStill;
    const timing = fades ? CROSSFADE_MS : { duration: HANDOVER_MS, easing: "step-end" };
    view.element.animate({ opacity: [0, 1] }, timing).onfinish = () => outgoing.end();
    return report;
  }

  clear(): void {
    for (const view of [this.showing?.view, this.#outgoing, this.#spare]) view?.end();
    this.showing = this.#outgoing = this.#spare = this.#guess = undefined;
    this.#loading?.abort();
  }

  #replace(old: Showing | undefined, showing: Showing): Showing {
    if (old && old.view !== showing.view) {
      if (this.#outgoing) old.view.end();
      else this.#outgoing = old.view;
    }
    this.showing = showing;
    this.#loading = undefined;
    this.#listener.replaced(showing);
    return showing;
  }

  #phases({ epoch, scene }: Showing, nowMs: number): Phases {
    return this.#ease(epoch.phases(scene, nowMs), nowMs);
  }

  #viewFor(scene: Scene): RunningView {
    const spare = this.#spare;
    this.#spare = undefined;
    this.#listener.foresee(scene);
    if (spare?.kind === scene.view) return spare;
    spare?.end();
    return new RunningView(this.#layer, scene.view, this.#listener.mayUseWorker());
  }

  async #sceneAt(path: string, root: URL, signal: AbortSignal): Promise<Scene> {
    const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, GUESS_PATIENCE_MS));
    const guessed = await Promise.race([this.#guess, tooLate]);
    this.#guess = undefined;
    if (guessed?.tag.includes(path)) return guessed.scene;
    return (await fetchScene(new URL(path, root), signal)).scene;
  }

  async #build(
    scene: Scene,
    root: URL,
    { hello }: Epoch,
    signal: AbortSignal,
  ): Promise<RunningView> {
    signal.throwIfAborted();
    const view = this.#viewFor(scene);
    const { inspects, viewport, repaint } = this.#listener;
    const commission = {
      scene,
      root: root.href,
      geography: hello.geography,
      inspect: inspects(),
      viewport: viewport(),
    };
    const abandon = () => view.end();
    signal.addEventListener("abort", abandon);
    try {
      await Promise.all([view.build(commission, repaint), this.#listener.equip(scene)]);
      return view;
    } catch (error) {
      view.end();
      throw error;
    } finally {
      signal.removeEventListener("abort", abandon);
    }
  }
}
