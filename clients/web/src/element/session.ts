/** One element's time in a page: it joins the room while it can be seen, and shows what it hears. */

import type { Epoch } from "../link/epoch";
import { type Address, Link, routeTo } from "../link/link";
import { Stage } from "../stage/stage";
import { Controls } from "../ui/controls";
import { add } from "../ui/dom";
import { detectTilt, Tilt } from "../widgets/cloud/tilt";
import { chooseHome } from "../widgets/gate/widget";
import type { Input } from "../wire/input";
import { showDebugPanel } from "./debug_panel";
import { type Diagnostics, diagnose } from "./diagnostics";
import { type PageConditions, watchPage } from "./page_watcher";

const RECONNECTING = "Connection lost. Rejoining…";
const TILT_IS_OFF = "Tilt stays off while motion is paused.";

/** The element's attributes. */
export interface Settings extends Address {
  readonly home: string | null;
  readonly debug: boolean;
  readonly inspect: boolean;
}

export interface SessionListener {
  /** Returns false if the host page cancelled it. */
  emit(type: "connect" | "viewers" | "enter", detail: object): boolean;
  showFallback(shown: boolean): void;
  switchScene(view: string): void;
}

export class Session {
  readonly #listener: SessionListener;
  readonly #frame: HTMLElement;
  readonly #stage: Stage;
  readonly #controls: Controls;
  readonly #tilt: Tilt;
  readonly #ending = new AbortController();
  #settings: Settings;
  #conditions?: PageConditions;
  /** The viewer's own choice, which outranks `prefers-reduced-motion`. */
  #paused?: boolean;
  #link?: Link;
  /** This connection's newest epoch, and the last of its epochs to have been shown. */
  #heard?: Epoch;
  #shown?: Epoch;
  #shownRoom?: string;
  #viewers = 0;
  #hideDebugPanel?: () => void;

  constructor(host: HTMLElement, root: ShadowRoot, settings: Settings, listener: SessionListener) {
    // Until this room is showing, what a viewer does is meant for the last one.
    const send = (...inputs: Input[]) => this.#shown && this.#link?.send(...inputs);
    this.#listener = listener;
    this.#settings = settings;
    this.#frame = add(root, "div", "frame", { hidden: "" });
    this.#stage = new Stage(this.#frame, {
      send,
      isLive: () => this.#shown !== undefined,
      inspects: () => this.#settings.inspect,
      entering: (home) => listener.emit("enter", { home }),
    });
    this.#controls = new Controls(this.#frame, {
      switchScene: () => listener.switchScene(this.#stage.views.showing?.scene.view ?? ""),
      togglePause: () => this.#togglePause(),
      toggleTilt: () => this.#toggleTilt(),
      roomLink: () => routeTo(this.#settings, "").href,
    });
    this.#tilt = new Tilt({
      send: (input) => {
        send(input);
        this.#stage.followCloud();
      },
      switched: (on, reason) => {
        this.#controls.showTilt(on);
        this.#controls.say(reason ?? (on ? "Tip your device to slide the cloud." : ""));
      },
    });
    const { signal } = this.#ending;
    detectTilt(() => this.#controls.offerTilt(), signal);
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
    this.#showExit();
    this.#reconcile();
  }

  end(): void {
    this.#ending.abort();
    this.#hideDebugPanel?.();
    this.#tilt.stop();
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
    if (this.#still) this.#tilt.stop(TILT_IS_OFF);
    if (!onScreen || hidden) this.#tilt.stop();
    this.#stage.run(onScreen && !hidden, this.#still);
    this.#frame.classList.toggle("still", this.#still);
    this.#controls.showPaused(this.#still);
    if (!onScreen) {
      this.#leave();
      return;
    }
    this.#link?.announce(presence);
    this.#link ??= new Link(this.#settings, presence, {
      frame: (epoch) => this.#hear(epoch),
      ended: (reason) => this.#lose(reason),
    });
  }

  #hear(epoch: Epoch): void {
    if (epoch !== this.#heard) this.#show(epoch);
    this.#stage.listen();
    const entries = epoch.frame.events.filter((event) => event.kind === "gate_entered");
    if (entries.some((entry) => entry.viewer === epoch.hello.viewer)) this.#stage.exit.dive();
    if (this.#shown) this.#count(epoch.state.viewers);
  }

  async #show(epoch: Epoch): Promise<void> {
    this.#heard = epoch;
    try {
      await this.#stage.load(epoch, this.#settings.root);
      if (this.#heard !== epoch) return;
    } catch (error) {
      if (this.#heard === epoch) this.#link?.fail(String(error));
      return;
    }
    const isNewConnection = !this.#shown;
    this.#shown = epoch;
    this.#shownRoom = roomOf(this.#settings);
    if (this.#frame.hidden) this.#controls.wake();
    this.#frame.hidden = false;
    this.#listener.showFallback(false);
    this.#controls.showTrouble("");
    this.#showExit();
    if (!isNewConnection) return;
    this.#stage.exit.announce();
    const name = this.#stage.views.showing?.scene.name;
    this.#listener.emit("connect", { viewer: epoch.hello.viewer, name });
  }

  /** The last picture goes on breathing, unless it is of some other room. */
  #lose(reason: string): void {
    if (reason) console.warn(`meadow-scene: ${reason}`);
    this.#forget();
    this.#controls.showTrouble(RECONNECTING);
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
    this.#heard = this.#shown = undefined;
    this.#viewers = 0;
    this.#controls.showViewers(0);
  }

  #count(viewers: number): void {
    if (viewers === this.#viewers || viewers === 0) return;
    this.#viewers = viewers;
    this.#controls.showViewers(viewers);
    this.#listener.emit("viewers", { count: viewers });
  }

  #showExit(): void {
    const { showing } = this.#stage.views;
    if (!showing) return;
    const { view, cast } = showing.scene;
    const home = chooseHome([this.#settings.home, showing.epoch.hello.home], document.baseURI);
    this.#stage.exit.show(view === "404", "gate" in cast, home, this.#settings.root);
  }

  #togglePause(): void {
    this.#paused = !this.#still;
    this.#reconcile();
  }

  #toggleTilt(): void {
    if (this.#tilt.on) this.#tilt.stop();
    else if (this.#still) this.#controls.say(TILT_IS_OFF);
    else this.#tilt.start();
  }
}

function roomOf(address: Address): string {
  return routeTo(address, "").href;
}
