/** Tells a newcomer one thing at a time that can be done here, until they have done it. */

import type { Moment } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import { STAGE_WIDTH } from "../../math/coordinates";
import type { Showing } from "../../stage/view_loader";
import type { Widget, WidgetHost } from "../../stage/widget";
import { add, setText } from "../../ui/dom";
import type { StringKey } from "../../ui/strings";
import { markKindOf } from "../../world/garden";
import style from "./style.css";

/** In `localStorage`: the hints that this browser no longer needs. It is never sent anywhere. */
const STORAGE_KEY = "meadow-hints";
const PAUSE_MS = 1500;
/** One that goes unheeded for this long gives way to the next, until the next page load. */
const PATIENCE_MS = 15_000;
/** In stage units: how much must be out of view for looking around, and how far counts as a look. */
const LEAST_UNSEEN = 240;
const LOOK = 60;

type Hint = "throw" | "plant" | "look" | "greet";

/** A page may forbid storage, and then the hints come at each load. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function storedHints(): string[] {
  return withStorage((storage) => storage.getItem(STORAGE_KEY))?.split(" ") ?? [];
}

export class HintsWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  readonly #element: HTMLElement;
  readonly #done = new Set(storedHints());
  readonly #unheeded = new Set<Hint>();
  #showing?: Showing;
  #current?: Hint;
  #currentMs = 0;
  /** Where the view was when the hint to look around came up. */
  #lookedFromX = 0;

  constructor(host: WidgetHost) {
    this.#host = host;
    this.#element = add(host.frame, "div", "hint", { part: "hint", dir: "auto" });
    host.stage.addEventListener("keydown", ({ key, target }) => {
      if (key.startsWith("Arrow") && (target as Element).closest(".cloud")) this.#finish("throw");
    });
  }

  load(showing: Showing): void {
    this.#showing = showing;
  }

  receive({ state, frame, hello }: Epoch): void {
    if (state.cloud?.holder === hello.viewer) this.#finish("throw");
    for (const event of frame.events) {
      if (event.kind === "planted" && event.viewer === hello.viewer) this.#finish("plant");
      if (event.kind === "greeted" && event.viewer === hello.viewer) this.#finish("greet");
    }
  }

  draw(_moment: Moment, frameMs: number): void {
    const { centreX } = this.#host.mapping;
    this.#currentMs += frameMs;
    if (this.#current && this.#currentMs > PATIENCE_MS) this.#unheeded.add(this.#current);
    if (this.#current !== "look") this.#lookedFromX = centreX;
    if (Math.abs(centreX - this.#lookedFromX) > LOOK) this.#finish("look");
    const isOver = (hint: Hint) => this.#done.has(hint) || this.#unheeded.has(hint);
    const [hint, key] = this.#candidates().find(([it, key]) => key && !isOver(it)) ?? [];
    if (hint !== this.#current) this.#currentMs = 0;
    this.#current = hint;
    const isDue = key && (frameMs === 0 || this.#currentMs > PAUSE_MS);
    setText(this.#element, isDue ? this.#host.strings.get(key) : "");
  }

  /** In order, each with its words if it applies here. */
  #candidates(): [Hint, StringKey | false | undefined][] {
    const { isLive, settings, mapping } = this.#host;
    if (!this.#showing || !isLive() || settings().inspect) return [];
    const { scene, epoch } = this.#showing;
    const { cloud, garden, visits, viewers } = epoch.state;
    return [
      ["throw", cloud && "throwHint"],
      ["plant", garden && `${markKindOf(scene)}Hint`],
      ["look", mapping.pans && STAGE_WIDTH - mapping.span > LEAST_UNSEEN && "lookHint"],
      ["greet", visits && viewers > 1 && "greetHint"],
    ];
  }

  #finish(hint: Hint): void {
    if (this.#done.has(hint)) return;
    for (const each of [...storedHints(), hint]) this.#done.add(each);
    withStorage((storage) => storage.setItem(STORAGE_KEY, [...this.#done].join(" ")));
    if (hint === this.#current) setText(this.#element, "");
  }
}
