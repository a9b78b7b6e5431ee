/** The ways out of the 404 world: the gate, and a plain link beside the address that was missing. */

import type { Moment } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import type { Point } from "../../math/coordinates";
import type { Showing } from "../../stage/view_loader";
import type { Tap, Widget, WidgetHost } from "../../stage/widget";
import { add, addIcon, onKeyPress, setText } from "../../ui/dom";
import { chooseHome, readablePath, wasNotFound } from "./addresses";
import { Doorkeeper } from "./doorkeeper";
import style from "./style.css";

const GATE = { x: 800, y: 440, radius: 168 };
/** How long the gate takes to swallow a visitor. */
const DIVE_MS = 800;
const HOME_ICON = "M4 11.5L12 4l8 7.5M6.5 10v9.5h11V10";

export class GateWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  readonly #gate: HTMLButtonElement;
  readonly #corner: HTMLElement;
  readonly #link: HTMLAnchorElement;
  readonly #path: HTMLElement;
  #diveTimer?: number;
  #doorkeeper?: Doorkeeper;
  #awaitsEntry = false;
  #hadFocus = false;
  #isMissing = false;
  /** Of one sitemap, for one path. */
  #search?: { readonly subject: string; readonly ending: AbortController };

  constructor(host: WidgetHost) {
    const { stage, strings } = host;
    this.#host = host;
    this.#corner = add(stage, "div", "lost", { hidden: "", part: "lost" });
    stage.after(this.#corner); // a press on the link is no press on the stage
    this.#link = add(this.#corner, "a", "home pill yields");
    addIcon(this.#link, HOME_ICON);
    const words = add(this.#link, "span", "");
    strings.watch(() => setText(words, strings.get("goHome")));
    this.#path = add(this.#corner, "span", "path", { dir: "auto" });

    this.#gate = add(stage, "button", "gate actor", { type: "button", hidden: "" });
    strings.label(this.#gate, "gate");
    for (const side of ["--width", "--height"]) {
      this.#gate.style.setProperty(side, String(2 * GATE.radius));
    }
    host.signal.addEventListener("abort", () => this.#search?.ending.abort());
    this.#gate.addEventListener("focus", () => this.#reportFocus());
    this.#gate.addEventListener("blur", () => this.#reportFocus());
    onKeyPress(this.#gate, () => {
      host.send({ type: "activate", target: "gate" });
      this.#notePress();
    });
  }

  configure({ scene, epoch }: Showing): void {
    const { root, home: wanted, missing } = this.#host.settings();
    const home = chooseHome([wanted, epoch.hello.home], document.baseURI);
    this.#corner.hidden = scene.view !== "404";
    this.#gate.hidden = !("gate" in scene.cast);
    this.#link.href = home;
    const isRoot = location.origin + location.pathname === root.href; // the server's own page
    this.#isMissing = scene.view === "404" && (missing || (wasNotFound() && !isRoot));
    this.#showMissing();
    if (this.#search) this.#suggest();
    const [x, y] = scene.cast.cloud?.home ?? [0, 0];
    this.#doorkeeper = this.#gate.hidden ? undefined : new Doorkeeper(GATE, { x, y });
  }

  connected(): void {
    this.#awaitsEntry = false;
    this.#reportFocus();
  }

  /** An entry that was not pressed here is one that the host page sent. */
  receive({ frame, hello }: Epoch): void {
    const entries = frame.events.filter((event) => event.kind === "gate_entered");
    if (!entries.some((entry) => entry.viewer === hello.viewer)) return;
    if (!this.#awaitsEntry) this.#dive();
    this.#awaitsEntry = false;
  }

  draw({ state, time }: Moment, frameMs: number): void {
    if (!this.#search) this.#suggest(); // not before the first picture
    if (!this.#gate.hidden) this.#gate.style.transform = this.#host.mapping.translation(GATE);
    const push = frameMs > 0 && state.cloud && this.#doorkeeper?.watch(state.cloud, time);
    if (push) this.#host.send({ type: "nudge", ...push });
  }

  hitTest({ x, y }: Point): Tap | undefined {
    if (this.#gate.hidden || Math.hypot(x - GATE.x, y - GATE.y) > GATE.radius) return undefined;
    return { kind: "tap", tapped: () => this.#notePress() };
  }

  clear(): void {
    clearTimeout(this.#diveTimer);
    this.#diveTimer = undefined;
  }

  /** Tells the server whether the keyboard is on the gate. A click's focus does not keep it hot. */
  #reportFocus(): void {
    const on = this.#gate.matches(":focus-visible");
    if (!on && !this.#hadFocus) return;
    this.#hadFocus = on;
    if (on) this.#host.reveal(GATE.x);
    this.#host.send({ type: "focus", target: "gate", on });
  }

  /** The way home never waits for the server, which may be gone or silent. */
  #notePress(): void {
    this.#awaitsEntry = true;
    this.#dive();
  }

  /** The path has a box of its own, which loses its beginning if it is too long. */
  #showMissing(): void {
    this.#path.replaceChildren();
    if (!this.#isMissing) return;
    const [before, after = ""] = this.#host.strings.get("missing").split("{path}");
    add(this.#path, "span", "").append(before);
    const address = add(this.#path, "span", "address");
    add(address, "bdi", "", { dir: "ltr" }).append(readablePath(location.pathname));
    add(this.#path, "span", "").append(after);
    this.#host.emit("missing", { path: location.pathname, referrer: document.referrer });
  }

  #suggest(): void {
    const sitemap = this.#isMissing ? this.#host.settings().sitemap : null;
    const subject = JSON.stringify([sitemap, location.pathname]);
    if (subject === this.#search?.subject) return;
    const ending = new AbortController();
    this.#search?.ending.abort();
    this.#search = { subject, ending };
    if (sitemap === null) return;
    import("./suggestions")
      .then(({ suggest }) => suggest(this.#corner, this.#host.strings, sitemap, ending.signal))
      .catch((error) => console.warn(`meadow-scene: no suggestions: ${error}`));
  }

  #dive(): void {
    this.#diveTimer ??= setTimeout(() => {
      this.#diveTimer = undefined;
      const home = this.#link.href;
      if (this.#host.emit("enter", { home })) location.assign(home);
    }, DIVE_MS);
  }
}
