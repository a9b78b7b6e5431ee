/** The ways out of the 404 world: the gate, and a plain link beside the address that was missing. */

import type { Point } from "../../math/coordinates";
import type { StageMapping } from "../../stage/mapping";
import { add, addIcon, onKeyPress, setText } from "../../ui/dom";
import type { Input } from "../../wire/input";

const GATE = { x: 800, y: 440, radius: 168 };
/** How long the gate takes to swallow a visitor. */
const DIVE_MS = 800;
const HOME_ICON = "M4 11.5L12 4l8 7.5M6.5 10v9.5h11V10";

export interface ExitListener {
  isLive(): boolean;
  send(input: Input): void;
  /** Brings the stage's `x` into view. */
  reveal(x: number): void;
  /** Returns false to stay on this page. */
  entering(home: string): boolean;
}

/** The first of `wishes` that is a web address, made absolute. Any other kind could run a script. */
export function chooseHome(wishes: readonly (string | null | undefined)[], base: string): string {
  for (const wish of [...wishes, "/"]) {
    try {
      const { href, protocol } = new URL(wish || "none:", base);
      if (protocol === "http:" || protocol === "https:") return href;
    } catch {
      // It is no address at all: try the next.
    }
  }
  return "/";
}

/** Readable in any script, but with blanks left encoded, so that a link cannot make it a message. */
export function readablePath(path: string): string {
  try {
    return decodeURI(path).replace(/[\s\p{C}]/gu, encodeURIComponent);
  } catch {
    return path;
  }
}

export class Exit {
  readonly #listener: ExitListener;
  readonly #gate: HTMLButtonElement;
  readonly #corner: HTMLElement;
  readonly #link: HTMLAnchorElement;
  readonly #path: HTMLElement;
  #diveTimer?: number;
  #hadFocus = false;

  constructor(stage: HTMLElement, frame: HTMLElement, listener: ExitListener) {
    this.#listener = listener;
    this.#corner = add(frame, "div", "lost", { hidden: "", part: "lost" });
    this.#link = add(this.#corner, "a", "home");
    addIcon(this.#link, HOME_ICON);
    this.#link.append("Go home");
    this.#path = add(this.#corner, "span", "path");

    const label = "The gate. Enter it to go home.";
    const attributes = { type: "button", hidden: "", "aria-label": label };
    this.#gate = add(stage, "button", "gate actor", attributes);
    for (const side of ["--width", "--height"]) {
      this.#gate.style.setProperty(side, String(2 * GATE.radius));
    }
    this.#gate.addEventListener("focus", () => this.announce());
    this.#gate.addEventListener("blur", () => this.announce());
    onKeyPress(this.#gate, () => {
      listener.send({ type: "activate", target: "gate" });
      this.notePress();
    });
  }

  /** `root` is the server's own page, which is not a missing one. */
  show(isLost: boolean, hasGate: boolean, home: string, root: URL): void {
    this.#corner.hidden = !isLost;
    this.#gate.hidden = !hasGate;
    this.#link.href = home;
    const here = location.origin + location.pathname;
    const isMissing = here !== home && here !== root.href;
    setText(this.#path, isMissing ? `Nothing at ${readablePath(location.pathname)}` : "");
  }

  draw(mapping: StageMapping): void {
    if (!this.#gate.hidden) this.#gate.style.transform = mapping.translation(GATE);
  }

  /** Tells the server whether the keyboard is on the gate. A click's focus does not keep it hot. */
  announce(): void {
    const on = this.#gate.matches(":focus-visible");
    if (!on && !this.#hadFocus) return;
    this.#hadFocus = on;
    if (on) this.#listener.reveal(GATE.x);
    this.#listener.send({ type: "focus", target: "gate", on });
  }

  covers(point: Point): boolean {
    return !this.#gate.hidden && Math.hypot(point.x - GATE.x, point.y - GATE.y) <= GATE.radius;
  }

  /** It is for the server to say that this viewer has entered, if there is a server. */
  notePress(): void {
    if (!this.#listener.isLive()) this.dive();
  }

  dive(): void {
    this.#diveTimer ??= setTimeout(() => {
      this.#diveTimer = undefined;
      if (this.#listener.entering(this.#link.href)) location.assign(this.#link.href);
    }, DIVE_MS);
  }

  cancelDive(): void {
    clearTimeout(this.#diveTimer);
    this.#diveTimer = undefined;
  }
}
