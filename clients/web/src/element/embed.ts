/** Defines `<meadow-scene>`. docs/reference/element.md describes it for those who use it. */

import { rootOf } from "../link/server_root";
import { add } from "../ui/dom";
import type { Catalogue } from "../ui/strings";
import { inputFromJson, type JsonInput, type JsonState } from "../wire/json_form";
import type { Diagnostics } from "./diagnostics";
import type { SceneMembers, Trouble } from "./interface";
import { languageOf } from "./page_language";
import { roomName } from "./room_name";
import { SceneSwitch } from "./scene_switch";
import { Session, type Settings } from "./session";
import style from "./style.css";

/** The attributes that are also properties. */
const REFLECTED = ["scene", "room", "server", "home", "controls", "poster"];

/** This code is served from assets/, under whatever prefix the server has. */
export const DEFAULT_ROOT = new URL("..", import.meta.url);

export class MeadowScene extends HTMLElement implements SceneMembers {
  static readonly observedAttributes = [
    ...REFLECTED,
    "debug",
    "inspect",
    "missing",
    "overlay",
    "sitemap",
    "lang",
    "worker",
  ];
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #fallback: HTMLSlotElement;
  readonly #switch = new SceneSwitch(this);
  readonly #styles = new Set<string>();
  #session?: Session;
  #strings: Catalogue = {};
  #paused?: boolean;
  /** The last that the page was told of. */
  #missingPath?: string;
  #isUpdateDue = false;

  constructor() {
    super();
    this.#addStyle(style);
    add(this.#root, "slot", "", { name: "above" });
    this.#fallback = add(this.#root, "slot", "");
    for (const name of REFLECTED) this.#reflect(name);
    // What was set before this class was loaded would hide the accessors.
    const { strings } = this;
    Reflect.deleteProperty(this, "strings");
    this.strings = strings;
  }

  get readout(): Diagnostics {
    return structuredClone(this.#session?.readout ?? { status: "idle" });
  }

  get state(): JsonState | null {
    return this.#session?.state ?? null;
  }

  get strings(): Catalogue {
    return this.#strings;
  }

  set strings(strings: Catalogue | null) {
    this.#strings = strings ?? {};
    this.#updateSoon();
  }

  send(input: JsonInput): boolean {
    const checked = inputFromJson(input, performance.now());
    return this.#session?.send(checked) ?? false;
  }

  connectedCallback(): void {
    this.#updateSoon();
  }

  disconnectedCallback(): void {
    this.#updateSoon();
  }

  attributeChangedCallback(): void {
    this.#updateSoon();
  }

  /** Changes made together take effect together, and a move within the page is no change. */
  #updateSoon(): void {
    if (this.#isUpdateDue) return;
    this.#isUpdateDue = true;
    queueMicrotask(() => {
      this.#isUpdateDue = false;
      this.#update();
    });
  }

  #update(): void {
    const settings = this.isConnected && this.#settings();
    if (!settings) {
      this.#stop();
      return;
    }
    this.#session?.configure(settings);
    this.#session ??= new Session(this, this.#root, settings, {
      emit: (type, detail) => this.#emit(type, detail),
      complain: (trouble) => this.#complain(trouble),
      addStyle: (css) => this.#addStyle(css),
      showFallback: (shown) => this.#fallback.toggleAttribute("hidden", !shown),
      shown: (address) => this.#switch.noteShown(address),
      switchScene: () => this.#switch.press(),
      pause: (paused) => {
        this.#paused = paused;
        this.#update();
      },
      navigated: () => this.#updateSoon(),
    });
  }

  #addStyle(css: string): void {
    if (this.#styles.has(css)) return;
    this.#styles.add(css);
    const sheet = new CSSStyleSheet(); // unlike a style element, any security policy allows it
    sheet.replaceSync(css);
    this.#root.adoptedStyleSheets.push(sheet);
  }

  #stop(): void {
    this.#session?.end();
    this.#session = undefined;
    this.#fallback.hidden = false;
  }

  #settings(): Settings | undefined {
    const server = this.getAttribute("server");
    const root = server ? rootOf(server, document.baseURI) : DEFAULT_ROOT;
    const detail = `server="${server}" is not an http(s) or ws(s) address`;
    if (!root) this.#complain({ reason: "bad_server", detail });
    const overlay = this.hasAttribute("overlay");
    return (
      root && {
        root,
        scene: this.getAttribute("scene") ?? (overlay ? "fireflies" : null),
        overlay,
        room: roomName(this.getAttribute("room"), location.pathname),
        home: this.getAttribute("home"),
        debug: this.hasAttribute("debug"),
        inspect: this.hasAttribute("inspect"),
        missing: this.hasAttribute("missing"),
        sitemap: this.getAttribute("sitemap"),
        worker: this.getAttribute("worker") !== "off",
        poster: this.getAttribute("poster"),
        controls: (this.getAttribute("controls") ?? (overlay ? "" : "default"))
          .toLowerCase()
          .split(/[\s,]+/),
        language: languageOf(this),
        strings: this.#strings,
        paused: this.#paused,
      }
    );
  }

  /** Returns false if the page cancelled it. */
  #emit(type: string, detail: object): boolean {
    if (type === "missing") {
      if (this.#missingPath === location.pathname) return true;
      this.#missingPath = location.pathname;
    }
    const init = { detail, bubbles: true, composed: true, cancelable: type === "enter" };
    return this.dispatchEvent(new CustomEvent(type, init));
  }

  /** The event stops short of the window, whose `onerror` would take it for a script's crash. */
  #complain(trouble: Trouble): void {
    console.warn(`meadow-scene: ${trouble.reason}: ${trouble.detail}`);
    const stop = (event: Event) => event.stopPropagation();
    document.addEventListener("error", stop);
    this.#emit("error", trouble);
    document.removeEventListener("error", stop);
  }

  /** Makes a property of an attribute, keeping a value that was set before this class was loaded. */
  #reflect(name: string): void {
    const early: unknown = Reflect.get(this, name);
    const set = (value: unknown) =>
      value == null ? this.removeAttribute(name) : this.setAttribute(name, String(value));
    Object.defineProperty(this, name, { get: () => this.getAttribute(name), set });
    if (early !== undefined) set(early);
  }
}

// A page may load the script twice, or from two servers.
if (!customElements.get("meadow-scene")) customElements.define("meadow-scene", MeadowScene);
