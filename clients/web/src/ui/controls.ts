/** The few controls, which fade when the pointer rests; the count of viewers; and notices. */

import { add, addIcon, setText } from "./dom";

const REST_MS = 3000;
const NOTICE_MS = 4000;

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
  readonly #count: HTMLElement;
  readonly #notice: HTMLElement;
  readonly #pause: Button;
  readonly #row: HTMLElement;
  #standingNotice = "";
  #passingNotice = "";
  #restTimer?: number;
  #noticeTimer?: number;

  constructor(frame: HTMLElement, commands: Commands) {
    this.#frame = frame;
    this.#notice = add(frame, "div", "notice", { role: "status", part: "notice" });
    const bar = add(frame, "div", "bar");
    this.#count = add(bar, "span", "count", { part: "count" });
    const row = add(bar, "div", "controls", { part: "controls" });
    this.#row = row;
    new Button(row, commands.switchScene).show("Switch scene", ICONS.scene);
    this.#pause = new Button(row, commands.togglePause);
    new Button(row, () => this.#copy(commands.roomLink())).show("Copy the room's link", ICONS.link);
    frame.addEventListener("pointermove", () => this.wake());
    frame.addEventListener("pointerdown", () => this.wake());
  }

  /** Adds a widget's own button, before the last of the standard ones. */
  addButton(press: () => void): Button {
    const last = this.#row.lastChild;
    const button = new Button(this.#row, press);
    last?.before(button.element);
    return button;
  }

  wake(): void {
    this.#frame.classList.toggle("resting", false);
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => this.#frame.classList.add("resting"), REST_MS);
  }

  /** 0 when it is not known. */
  showViewers(count: number): void {
    const text = count === 1 ? "Just you here" : `${count.toLocaleString("en")} here`;
    setText(this.#count, count ? text : "");
  }

  showPaused(paused: boolean): void {
    this.#pause.show(paused ? "Play" : "Pause", paused ? ICONS.play : ICONS.pause);
  }

  /** Stays until it is replaced; "" is none. */
  showTrouble(text: string): void {
    this.#standingNotice = text;
    setText(this.#notice, this.#passingNotice || text);
  }

  /** Goes away by itself. */
  say(text: string): void {
    this.#passingNotice = text;
    this.showTrouble(this.#standingNotice);
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = setTimeout(() => this.say(""), NOTICE_MS);
  }

  async #copy(link: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(link);
      this.say("Link copied. Whoever opens it joins you here.");
    } catch {
      prompt("Copy this link", link); // a page that is not secure has no clipboard
    }
  }
}

export class Button {
  readonly element: HTMLButtonElement;
  readonly #icon: SVGPathElement;

  constructor(row: HTMLElement, press: () => void) {
    this.element = add(row, "button", "", { type: "button" });
    this.element.addEventListener("click", () => press());
    this.#icon = addIcon(this.element, "");
  }

  show(label: string, outline: string): void {
    this.element.title = label;
    this.element.setAttribute("aria-label", label);
    this.#icon.setAttribute("d", outline);
  }
}
