/** The few controls, which fade when the pointer rests; the count of viewers; and notices. */

import { Button, type ButtonDefinition } from "./button";
import { add, CLICK_DELAY_MS, setText } from "./dom";
import type { StringKey, Strings, Values } from "./strings";

const REST_MS = 3000;
const NOTICE_MS = 4000;
/** The least opacity at which the controls count as seen. */
const FAINTEST = 0.3;

const ICONS = {
  scene: "M2.5 19l6-10 4.5 7.5 2.5-4L21.5 19zM17 4.5a2 2 0 100 4 2 2 0 000-4",
  pause: "M9 6v12m6-12v12",
  play: "M8.5 5.5v13l10-6.5z",
  link: "M10 14a4 4 0 005.7 0l3.5-3.5a4 4 0 00-5.7-5.7l-1.2 1.2M14 10a4 4 0 00-5.7 0l-3.5 3.5a4 4 0 005.7 5.7l1.2-1.2",
};

export interface Commands {
  switchScene(): void;
  togglePause(): void;
  /** The address at which others can join this room. */
  roomLink(): string;
}

export class Controls {
  readonly #frame: HTMLElement;
  readonly #strings: Strings;
  readonly #count: HTMLElement;
  readonly #notice: HTMLElement;
  readonly #pause: Button;
  readonly #row: HTMLElement;
  readonly #buttons: Button[] = [];
  #listed: readonly string[] = [];
  #company?: readonly [StringKey, number];
  #standingNotice?: StringKey;
  #passingNotice = "";
  #restTimer?: number;
  #noticeTimer?: number;

  constructor(frame: HTMLElement, strings: Strings, commands: Commands) {
    this.#frame = frame;
    this.#strings = strings;
    this.#notice = add(frame, "div", "notice", { role: "status", part: "notice", dir: "auto" });
    const bar = add(frame, "div", "bar");
    this.#count = add(bar, "span", "count", { part: "count", dir: "auto" });
    this.#row = add(bar, "div", "controls yields", { part: "controls" });
    const { switchScene, togglePause } = commands;
    const copy = () => this.#copy(commands.roomLink());
    this.addButton({ name: "link", label: "copyLink", icon: ICONS.link, press: copy });
    this.addButton({ name: "switch", label: "switchScene", icon: ICONS.scene, press: switchScene });
    this.#pause = this.addButton({ name: "pause", label: "pause", icon: "", press: togglePause });
    this.#ignoreBlindTaps();
    frame.addEventListener("pointermove", () => this.wake());
    frame.addEventListener("pointerdown", () => this.wake());
    strings.watch(() => {
      this.#writeCompany();
      this.showTrouble(this.#standingNotice);
    });
  }

  /** Buttons stand in the order of their adding, but that the first, the link, stays last. */
  addButton(definition: ButtonDefinition): Button {
    const button = new Button(this.#row, this.#strings, definition);
    this.#buttons[0]?.element.before(button.element);
    this.#buttons.push(button);
    this.list(this.#listed);
    return button;
  }

  /** Only the buttons with these names show. `default` stands for all but `switch`. */
  list(names: readonly string[]): void {
    this.#listed = names;
    for (const { name, element } of this.#buttons) {
      const isListed = names.includes(name) || (name !== "switch" && names.includes("default"));
      element.classList.toggle("unlisted", !isListed);
    }
  }

  wake(): void {
    this.#frame.classList.toggle("resting", false);
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => this.#frame.classList.add("resting"), REST_MS);
  }

  /** The count's words and its number; nothing when it is not known. */
  showCompany(company?: readonly [StringKey, number]): void {
    if (String(company) === String(this.#company)) return;
    this.#company = company;
    this.#writeCompany();
  }

  showPaused(paused: boolean): void {
    this.#pause.show(paused ? "play" : "pause", paused ? ICONS.play : ICONS.pause);
  }

  /** Stays until it is replaced. */
  showTrouble(key: StringKey | undefined): void {
    this.#standingNotice = key;
    setText(this.#notice, this.#passingNotice || (key ? this.#strings.get(key) : ""));
  }

  /** Goes away by itself, or at a call with no key. */
  say(key?: StringKey, values?: Values): void {
    this.#passingNotice = key ? this.#strings.get(key, values) : "";
    this.showTrouble(this.#standingNotice);
    clearTimeout(this.#noticeTimer);
    if (key) this.#noticeTimer = setTimeout(() => this.say(), NOTICE_MS);
  }

  #writeCompany(): void {
    const [key, count = 0] = this.#company ?? [];
    setText(this.#count, key ? this.#strings.get(key, { count }) : "");
  }

  /** A finger cannot hover. Its tap brings faded controls back, and must not also press one. */
  #ignoreBlindTaps(): void {
    const frame = this.#frame;
    let isBlind = false;
    let liftedAtMs = 0;
    frame.addEventListener("pointerdown", ({ pointerType }) => {
      const isFaded = () => Number(getComputedStyle(this.#row).opacity) < FAINTEST;
      isBlind = pointerType !== "mouse" && frame.classList.contains("resting") && isFaded();
    });
    frame.addEventListener("pointerup", ({ timeStamp }) => {
      liftedAtMs = timeStamp;
    });
    const guard = (event: MouseEvent) => {
      const isTap = event.detail > 0 && event.timeStamp - liftedAtMs < CLICK_DELAY_MS;
      if (isBlind && isTap) event.stopPropagation();
    };
    this.#row.addEventListener("click", guard, { capture: true });
  }

  async #copy(link: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(link);
      this.say("linkCopied");
    } catch {
      prompt(this.#strings.get("copyByHand"), link); // a page that is not secure has no clipboard
    }
  }
}
