/** The ways out of the 404 world: the gate, and a plain link beside the address that was missing. */

import type { Epoch } from "../../link/epoch";
import type { Point } from "../../math/coordinates";
import type { Showing } from "../../stage/view_loader";
import type { Tap, Widget, WidgetHost } from "../../stage/widget";
import { add, addIcon, onKeyPress, setText } from "../../ui/dom";
import { chooseHome, readablePath } from "./addresses";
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
  #hadFocus = false;

  constructor(host: WidgetHost) {
    const { stage, strings } = host;
    this.#host = host;
    this.#corner = add(stage, "div", "lost", { hidden: "", part: "lost" });
    stage.after(this.#corner); // a press on the link is no press on the stage
    this.#link = add(this.#corner, "a", "home pill");
    addIcon(this.#link, HOME_ICON);
    const words = add(this.#link, "span", "");
    strings.watch(() => setText(words, strings.get("goHome")));
    this.#path = add(this.#corner, "span", "path");

    this.#gate = add(stage, "button", "gate actor", { type: "button", hidden: "" });
    strings.label(this.#gate, "gate");
    for (const side of ["--width", "--height"]) {
      this.#gate.style.setProperty(side, String(2 * GATE.radius));
    }
    this.#gate.addEventListener("focus", () => this.#reportFocus());
    this.#gate.addEventListener("blur", () => this.#reportFocus());
    onKeyPress(this.#gate, () => {
      host.send({ type: "activate", target: "gate" });
      this.#notePress();
    });
  }

  configure({ scene, epoch }: Showing): void {
    const { root, home: wanted } = this.#host.settings();
    const home = chooseHome([wanted, epoch.hello.home], document.baseURI);
    this.#corner.hidden = scene.view !== "404";
    this.#gate.hidden = !("gate" in scene.cast);
    this.#link.href = home;
    const here = location.origin + location.pathname;
    const isMissing = here !== home && here !== root.href; // the server's own page is not missing
    const path = readablePath(location.pathname);
    setText(this.#path, isMissing ? this.#host.strings.get("missing", { path }) : "");
  }

  connected(): void {
    this.#reportFocus();
  }

  receive({ frame, hello }: Epoch): void {
    const entries = frame.events.filter((event) => event.kind === "gate_entered");
    if (entries.some((entry) => entry.viewer === hello.viewer)) this.#dive();
  }

  draw(): void {
    if (!this.#gate.hidden) this.#gate.style.transform = this.#host.mapping.translation(GATE);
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

  /** The server says when this viewer has entered. With no connection, the press is enough. */
  #notePress(): void {
    if (!this.#host.isLive()) this.#dive();
  }

  #dive(): void {
    this.#diveTimer ??= setTimeout(() => {
      this.#diveTimer = undefined;
      const home = this.#link.href;
      if (this.#host.emit("enter", { home })) location.assign(home);
    }, DIVE_MS);
  }
}
