/** Defines `<meadow-scene>`. docs/reference/element.md describes it for those who use it. */

import { add } from "../ui/dom";
import { WIDGETS } from "../widgets/list";
import type { Diagnostics } from "./diagnostics";
import { Session, type Settings } from "./session";
import style from "./style.css";

const SHIPPED_SCENES = ["meadow", "404"];

/** This code is served from assets/, under whatever prefix the server has. */
export const DEFAULT_ROOT = new URL("..", import.meta.url);

export class MeadowScene extends HTMLElement {
  static readonly observedAttributes = ["scene", "room", "server", "home", "debug", "inspect"];
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #fallback = add(this.#root, "slot", "");
  /** What the scene switch goes round. */
  readonly #scenes = new Set(SHIPPED_SCENES);
  #session?: Session;

  constructor() {
    super();
    const sheet = new CSSStyleSheet(); // unlike a style element, any security policy allows it
    sheet.replaceSync([style, ...WIDGETS.map((kind) => kind.style)].join(""));
    this.#root.adoptedStyleSheets = [sheet];
    for (const name of ["scene", "room", "server", "home"]) this.#reflect(name);
  }

  get readout(): Diagnostics {
    return structuredClone(this.#session?.readout ?? { status: "idle" });
  }

  connectedCallback(): void {
    this.#start();
  }

  disconnectedCallback(): void {
    this.#stop();
  }

  /** Changes made together take effect together. */
  attributeChangedCallback(): void {
    queueMicrotask(() => this.#start());
  }

  #start(): void {
    const settings = this.isConnected && this.#settings();
    if (!settings) {
      this.#stop();
      return;
    }
    this.#session?.configure(settings);
    this.#session ??= new Session(this, this.#root, settings, {
      emit: (type, detail) => {
        const init = { detail, bubbles: true, composed: true, cancelable: type === "enter" };
        return this.dispatchEvent(new CustomEvent(type, init));
      },
      showFallback: (shown) => this.#fallback.toggleAttribute("hidden", !shown),
      switchScene: (view) => this.#switchScene(view),
    });
  }

  #stop(): void {
    this.#session?.end();
    this.#session = undefined;
    this.#fallback.hidden = false;
  }

  #settings(): Settings | undefined {
    const server = this.getAttribute("server");
    const root = server ? readServer(server) : DEFAULT_ROOT;
    if (!root) console.warn(`meadow-scene: server="${server}" is not an http(s) or ws(s) address`);
    return (
      root && {
        root,
        scene: this.getAttribute("scene"),
        room: this.getAttribute("room"),
        home: this.getAttribute("home"),
        debug: this.hasAttribute("debug"),
        inspect: this.hasAttribute("inspect"),
      }
    );
  }

  #switchScene(view: string): void {
    const current = this.getAttribute("scene") || view;
    const scenes = [...this.#scenes.add(current)];
    this.setAttribute("scene", scenes[(scenes.indexOf(current) + 1) % scenes.length]);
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

function readServer(server: string): URL | undefined {
  try {
    const root = new URL(server.replace(/^ws(s?):/i, "http$1:"), document.baseURI);
    if (!root.pathname.endsWith("/")) root.pathname += "/";
    return /^https?:$/.test(root.protocol) ? root : undefined;
  } catch {
    return undefined;
  }
}

// A page may load the script twice, or from two servers.
if (!customElements.get("meadow-scene")) customElements.define("meadow-scene", MeadowScene);
