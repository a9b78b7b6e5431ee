/** An arrow at each side of a narrow view: it shows that there is more, and pans when pressed. */

import { STAGE_WIDTH } from "../../math/coordinates";
import type { Widget, WidgetHost } from "../../stage/widget";
import { add, addIcon } from "../../ui/dom";
import style from "./style.css";

const SIDES = [
  { name: "left", sign: -1, key: "ArrowLeft", label: "lookLeft", icon: "M14.5 6l-6 6 6 6" },
  { name: "right", sign: 1, key: "ArrowRight", label: "lookRight", icon: "M9.5 6l6 6-6 6" },
] as const;

/** A view that lacks less of the stage than this is not worth the arrows. */
const LEAST_UNSEEN = 240;
/** One press pans by this share of the view. */
const STRIDE = 0.6;

export class PanWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  readonly #buttons: readonly HTMLButtonElement[];

  constructor(host: WidgetHost) {
    this.#host = host;
    this.#buttons = SIDES.map(({ name, sign, label, icon }) => {
      const attributes = { type: "button", hidden: "", part: "pan" };
      const button = add(host.frame, "button", `edge arrow ${name}`, attributes);
      addIcon(button, icon);
      host.strings.label(button, label);
      button.addEventListener("click", () => this.#pan(sign));
      button.addEventListener("keydown", (event) => this.#pressKey(event));
      return button;
    });
  }

  /** At the stage's end an arrow is disabled, not removed, so that it keeps the focus. */
  draw(): void {
    const { centreX, span, pans } = this.#host.mapping;
    const unseen = pans ? STAGE_WIDTH - span : 0;
    this.#buttons.forEach((button, index) => {
      const beyond = unseen / 2 - SIDES[index].sign * (centreX - STAGE_WIDTH / 2);
      const isAtEnd = String(beyond < 1);
      button.toggleAttribute("hidden", unseen < LEAST_UNSEEN);
      if (button.getAttribute("aria-disabled") !== isAtEnd) {
        button.setAttribute("aria-disabled", isAtEnd);
      }
    });
  }

  #pressKey(event: KeyboardEvent): void {
    const side = SIDES.find(({ key }) => key === event.key);
    if (!side || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#pan(side.sign);
  }

  #pan(sign: number): void {
    const { mapping } = this.#host;
    this.#host.glideTo(mapping.centreX + sign * STRIDE * mapping.span);
  }
}
