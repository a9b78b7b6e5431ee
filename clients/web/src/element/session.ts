/** One element's time in a page: it joins the room while it can be seen, and shows what it receives. */

import type { Presence } from "../link/connection";
import type { Epoch } from "../link/epoch";
import { type Address, Link, routeTo } from "../link/link";
import { Stage } from "../stage/stage";
import type { StageSettings } from "../stage/widget";
import { Controls } from "../ui/controls";
import { add, dropFocus, keepPointersFromFocusing } from "../ui/dom";
import { type Catalogue, Strings } from "../ui/strings";
import { widgetsFor } from "../widgets/loader";
import type { Input } from "../wire/input";
import { eventAsJson, type JsonState, stateAsJson } from "../wire/json_form";
import type { State } from "../world/generated";
import { companyOf } from "./company";
import { type Diagnostics, diagnose } from "./diagnostics";
import type { Trouble } from "./interface";
import { type PageConditions, watchPage } from "./page_watcher";
import { Placeholder } from "./placeholder";
import { readTrouble, TroubleReporter } from "./trouble";
import { Visit } from "./visit";

const APPEAR_MS = 700;
/** How long the placeholder waits for the socket, and then for the picture. */
const JOIN_PATIENCE_MS = 3000;
const BUILD_PATIENCE_MS = 10_000;
/** A picture that has been off the screen for this long is given up, with all that it holds. */
const RELEASE_MS = 2000;
const LEFT: Trouble = {
  reason: "left",
  detail: "the element is off the screen, or has another room",
};

/** The element's attributes. */
export interface Settings extends Address, StageSettings {
  readonly debug: boolean;
  readonly poster: string | null;
  /** The names of the controls that may show. */
  readonly controls: readonly string[];
  readonly language: string;
  readonly strings: Catalogue;
  /** The viewer's own choice, which outranks `prefers-reduced-motion`. */
  readonly paused?: boolean;
}

export interface SessionListener {
  /** Returns false if the host page cancelled it. */
  emit(type: string, detail: object): boolean;
  addStyle(style: string): void;
  showFallback(shown: boolean): void;
  complain(trouble: Trouble): void;
  /** A new connection shows the scene that is at `address`. */
  shown(address: string): void;
  switchScene(): void;
  pause(paused: boolean): void;
  /** What the settings are worked out from may have changed. */
  navigated(): void;
}

export class Session {
  readonly #listener: SessionListener;
  readonly #frame: HTMLElement;
  readonly #placeholder: Placeholder;
  readonly #stage: Stage;
  readonly #controls: Controls;
  readonly #strings = new Strings();
  readonly #troubles: TroubleReporter;
  readonly #visit = new Visit();
  readonly #ending = new AbortController();
  #settings: Settings;
  #conditions?: PageConditions;
  #link?: Link;
  /** This connection's newest epoch, and the last of its epochs to have been shown. */
  #received?: Epoch;
  #shown?: Epoch;
  #shownRoom?: string;
  #viewers = 0;
  #releaseTimer?: number;
  #debugging?: AbortController;

  constructor(host: HTMLElement, root: ShadowRoot, settings: Settings, listener: SessionListener) {
    this.#listener = listener;
    this.#settings = settings;
    this.#placeholder = new Placeholder(root);
    this.#frame = add(root, "div", "frame", { hidden: "" });
    this.#troubles = new TroubleReporter(listener.complain);
    keepPointersFromFocusing(this.#frame);
    const { signal } = this.#ending;
    this.#controls = new Controls(this.#frame, this.#strings, {
      switchScene: listener.switchScene,
      togglePause: () => listener.pause(!this.#still),
      roomLink: () => pageLink(this.#settings.root),
    });
    this.#stage = new Stage(
      this.#frame,
      {
        frame: this.#frame,
        controls: this.#controls,
        strings: this.#strings,
        signal,
        settings: () => this.#settings,
        isLive: () => this.#shown !== undefined,
        send: (...inputs) => this.send(...inputs),
        emit: listener.emit,
      },
      {
        foresee: (scene) => this.#placeholder.paintSky(scene),
        widgetsFor: (scene) => widgetsFor(scene, this.#settings.inspect),
        addStyle: listener.addStyle,
        pictured: () => this.#appear(),
      },
    );
    this.#strings.watch(() => {
      this.#frame.lang = this.#strings.language;
      this.#frame.dir = this.#strings.isRightToLeft ? "rtl" : ""; // or as the page has it
      if (!signal.aborted) this.#stage.configure();
    });
    watchPage(host, signal, {
      changed: (conditions) => {
        if (this.#conditions?.onScreen && !conditions.onScreen) dropFocus(this.#frame);
        this.#conditions = conditions;
        this.#reconcile();
      },
      resized: (width, height) => this.#stage.resize(width, height),
      navigated: listener.navigated,
    });
    this.configure(settings);
  }

  get readout(): Diagnostics {
    const drawn = this.#stage.picture?.showing.epoch;
    return diagnose(this.#link, drawn === this.#shown, this.#stage);
  }

  get state(): JsonState | null {
    const epoch = this.#shown && this.#received;
    return epoch ? stateAsJson(epoch.hello.layout, epoch.frame) : null;
  }

  /** Returns false until this room is showing: what a viewer does till then is meant for the last. */
  send(...inputs: Input[]): boolean {
    if (this.#shown) this.#link?.send(...inputs);
    return this.#shown !== undefined;
  }

  configure(settings: Settings): void {
    const old = this.#settings;
    this.#settings = settings;
    if (roomOf(old) !== roomOf(settings) || old.inspect !== settings.inspect) this.#leave();
    this.#debugging?.abort();
    if (settings.debug) this.#debug();
    this.#placeholder.usePoster(settings.poster);
    this.#controls.list(settings.controls);
    this.#strings.use(settings.language, settings.strings); // which configures the stage too
    this.#reconcile();
  }

  end(): void {
    this.#ending.abort();
    this.#debugging?.abort();
    this.#stage.clear();
    this.#leave();
    clearTimeout(this.#releaseTimer);
    this.#placeholder.remove();
    this.#frame.remove();
  }

  get #still(): boolean {
    return this.#settings.paused ?? this.#conditions?.prefersStillness ?? false;
  }

  async #debug(): Promise<void> {
    this.#debugging = new AbortController();
    const { signal } = this.#debugging;
    const { showDebugPanel } = await import("./debug_panel");
    showDebugPanel(this.#frame, () => this.readout, signal);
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
      this.#releaseTimer ??= setTimeout(() => this.#release(), RELEASE_MS);
      return;
    }
    clearTimeout(this.#releaseTimer);
    this.#releaseTimer = undefined;
    this.#link?.announce(presence);
    this.#link ??= this.#join(presence);
  }

  #join(presence: Presence): Link {
    const { root, scene } = this.#settings;
    if (this.#frame.hidden) this.#placeholder.show(JOIN_PATIENCE_MS);
    if (scene) this.#stage.views.expect(root, scene);
    return new Link(this.#settings, presence, {
      frame: (epoch) => this.#receive(epoch),
      ended: (reason) => this.#lose(reason),
    });
  }

  #release(): void {
    this.#empty();
    this.#placeholder.show();
  }

  #empty(): void {
    this.#shownRoom = undefined;
    this.#stage.clear();
    this.#frame.hidden = true;
    this.#listener.showFallback(true);
  }

  #receive(epoch: Epoch): void {
    if (epoch !== this.#received) this.#show(epoch);
    this.#stage.receive(epoch);
    if (!this.#shown) return;
    this.#count(epoch.state);
    for (const event of epoch.frame.events) this.#listener.emit("world", eventAsJson(event));
  }

  async #show(epoch: Epoch): Promise<void> {
    this.#received = epoch;
    if (this.#frame.hidden) this.#placeholder.show(BUILD_PATIENCE_MS);
    if (this.#visit.begin(roomOf(this.#settings), epoch)) this.#link?.send({ type: "resume" });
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
    this.#controls.showTrouble(undefined);
    if (!isNewConnection) return;
    this.#troubles.forget();
    this.#stage.connected();
    this.#listener.shown(epoch.hello.scene);
    const name = this.#stage.views.showing?.scene.name;
    const room = this.#settings.room ?? "main";
    this.#listener.emit("connect", { viewer: epoch.hello.viewer, name, room });
  }

  #appear(): void {
    this.#frame.hidden = false;
    this.#listener.showFallback(false);
    this.#placeholder.giveWay(APPEAR_MS);
    this.#controls.wake();
    if (!this.#still) this.#frame.animate({ opacity: [0, 1] }, APPEAR_MS);
  }

  /** The last picture keeps moving, unless it is of some other room. */
  #lose(reason: string): void {
    if (!this.#shown) this.#troubles.note(reason, this.#settings);
    else if (reason) console.warn(`meadow-scene: ${reason}`);
    this.#forget(readTrouble(reason || "the connection was lost", "lost"));
    this.#controls.showTrouble("rejoining");
    if (this.#shownRoom === roomOf(this.#settings)) return;
    this.#empty();
    this.#placeholder.hide();
  }

  #leave(): void {
    this.#link?.close();
    this.#link = undefined;
    this.#troubles.forget();
    this.#forget({ ...LEFT });
  }

  #forget(why: Trouble): void {
    const wasLive = this.#shown !== undefined;
    this.#received = this.#shown = undefined;
    this.#viewers = 0;
    this.#controls.showCompany();
    this.#visit.end();
    if (wasLive) this.#listener.emit("disconnect", why);
  }

  #count(state: State): void {
    const { viewers } = state;
    const scene = this.#stage.views.showing?.scene;
    if (viewers > 0 && scene) this.#controls.showCompany(companyOf(state, scene));
    if (viewers === this.#viewers || viewers === 0) return;
    this.#viewers = viewers;
    this.#listener.emit("viewers", { count: viewers });
  }
}

function roomOf(address: Address): string {
  return routeTo(address, "").href;
}

/** The page that the element is in. On the daemon's own, an author's tools are not passed on. */
function pageLink(root: URL): string {
  const link = new URL(location.href);
  if (link.origin + link.pathname !== root.href) return link.href;
  for (const tool of ["debug", "inspect"]) link.searchParams.delete(tool);
  return link.href;
}
