/** One element's time in a page: it joins the room while it can be seen, and shows what it receives. */

import type { Epoch } from "../link/epoch";
import { type Address, Link, routeTo } from "../link/link";
import { Stage } from "../stage/stage";
import type { StageSettings } from "../stage/widget";
import { Controls } from "../ui/controls";
import { add } from "../ui/dom";
import { Strings } from "../ui/strings";
import { WIDGETS } from "../widgets/list";
import { showDebugPanel } from "./debug_panel";
import { type Diagnostics, diagnose } from "./diagnostics";
import { type PageConditions, watchPage } from "./page_watcher";

/** The element's attributes. */
export interface Settings extends Address, StageSettings {
  readonly debug: boolean;
}

export interface SessionListener {
  /** Returns false if the host page cancelled it. */
  emit(type: string, detail: object): boolean;
  showFallback(shown: boolean): void;
  switchScene(view: string): void;
}

export class Session {
  readonly #listener: SessionListener;
  readonly #frame: HTMLElement;
  readonly #stage: Stage;
  readonly #controls: Controls;
  readonly #strings = new Strings();
  readonly #ending = new AbortController();
  #settings: Settings;
  #conditions?: PageConditions;
  /** The viewer's own choice, which outranks `prefers-reduced-motion`. */
  #paused?: boolean;
  #link?: Link;
  /** This connection's newest epoch, and the last of its epochs to have been shown. */
  #received?: Epoch;
  #shown?: Epoch;
  #shownRoom?: string;
  #viewers = 0;
  #hideDebugPanel?: () => void;

  constructor(host: HTMLElement, root: ShadowRoot, settings: Settings, listener: SessionListener) {
    this.#listener = listener;
    this.#settings = settings;
    this.#frame = add(root, "div", "frame", { hidden: "" });
    const { signal } = this.#ending;
    this.#controls = new Controls(this.#frame, this.#strings, {
      switchScene: () => listener.switchScene(this.#stage.views.showing?.scene.view ?? ""),
      togglePause: () => this.#togglePause(),
      roomLink: () => routeTo(this.#settings, "").href,
    });
    this.#stage = new Stage(this.#frame, WIDGETS, {
      controls: this.#controls,
      strings: this.#strings,
      signal,
      settings: () => this.#settings,
      isLive: () => this.#shown !== undefined,
      // Until this room is showing, what a viewer does is meant for the last one.
      send: (...inputs) => this.#shown && this.#link?.send(...inputs),
      emit: listener.emit,
    });
    watchPage(host, signal, {
      changed: (conditions) => {
        this.#conditions = conditions;
        this.#reconcile();
      },
      resized: (width, height) => this.#stage.resize(width, height),
    });
    this.configure(settings);
  }

  get readout(): Diagnostics {
    const drawn = this.#stage.picture?.showing.epoch;
    return diagnose(this.#link, drawn === this.#shown, this.#stage);
  }

  configure(settings: Settings): void {
    const old = this.#settings;
    this.#settings = settings;
    if (roomOf(old) !== roomOf(settings) || old.inspect !== settings.inspect) this.#leave();
    this.#hideDebugPanel?.();
    if (settings.debug) this.#hideDebugPanel = showDebugPanel(this.#frame, () => this.readout);
    this.#stage.configure();
    this.#reconcile();
  }

  end(): void {
    this.#ending.abort();
    this.#hideDebugPanel?.();
    this.#stage.clear();
    this.#leave();
    this.#frame.remove();
  }

  get #still(): boolean {
    return this.#paused ?? this.#conditions?.prefersStillness ?? false;
  }

  /** Brings the link, the loop and the controls into line with what is now wanted. */
  #reconcile(): void {
    if (!this.#conditions) return;
    const { onScreen, hidden } = this.#conditions;
    const presence = { hidden, reduced_motion: this.#still };
    this.#stage.run(onScreen && !hidden, this.#still);
    this.#frame.classList.toggle("still", this.#still);
    this.#controls.showPaused(this.#still);
    if (!onScreen) {
      this.#leave();
      return;
    }
    this.#link?.announce(presence);
    this.#link ??= new Link(this.#settings, presence, {
      frame: (epoch) => this.#receive(epoch),
      ended: (reason) => this.#lose(reason),
    });
  }

  #receive(epoch: Epoch): void {
    if (epoch !== this.#received) this.#show(epoch);
    this.#stage.receive(epoch);
    if (this.#shown) this.#count(epoch.state.viewers);
  }

  async #show(epoch: Epoch): Promise<void> {
    this.#received = epoch;
    try {
      await this.#stage.load(epoch);
      if (this.#received !== epoch) return;
    } catch (error) {
      if (this.#received === epoch) this.#link?.fail(String(error));
      return;
    }
    const isNewConnection = !this.#shown;
    this.#shown = epoch;
    this.#shownRoom = roomOf(this.#settings);
    if (this.#frame.hidden) this.#controls.wake();
    this.#frame.hidden = false;
    this.#listener.showFallback(false);
    this.#controls.showTrouble(undefined);
    if (!isNewConnection) return;
    this.#stage.connected();
    const name = this.#stage.views.showing?.scene.name;
    this.#listener.emit("connect", { viewer: epoch.hello.viewer, name });
  }

  /** The last picture keeps moving, unless it is of some other room. */
  #lose(reason: string): void {
    if (reason) console.warn(`meadow-scene: ${reason}`);
    this.#forget();
    this.#controls.showTrouble("rejoining");
    if (this.#shownRoom === roomOf(this.#settings)) return;
    this.#shownRoom = undefined;
    this.#stage.clear();
    this.#frame.hidden = true;
    this.#listener.showFallback(true);
  }

  #leave(): void {
    this.#link?.close();
    this.#link = undefined;
    this.#forget();
  }

  #forget(): void {
    this.#received = this.#shown = undefined;
    this.#viewers = 0;
    this.#controls.showViewers(0);
  }

  #count(viewers: number): void {
    if (viewers === this.#viewers || viewers === 0) return;
    this.#viewers = viewers;
    this.#controls.showViewers(viewers);
    this.#listener.emit("viewers", { count: viewers });
  }

  #togglePause(): void {
    this.#paused = !this.#still;
    this.#reconcile();
  }
}

function roomOf(address: Address): string {
  return routeTo(address, "").href;
}
