/** Marks the edge of a narrow view beyond which the cloud is. A press on it pans there. */

import type { WidgetHost } from "../../stage/widget";
import { add, addIcon } from "../../ui/dom";
import { HALF_SIZE } from "./flight";

const CLOUD_ICON = "M7 18a4 4 0 01-.7-7.9 5.6 5.6 0 0110.9-1.2A4.6 4.6 0 0117 18z";
/** A sliver of it at the edge is easily missed. */
const SEEN_WIDTH = 30;

export class CloudMarker {
  readonly #host: WidgetHost;
  readonly #button: HTMLButtonElement;

  constructor(host: WidgetHost, press: () => void) {
    this.#host = host;
    // The keyboard has no need of it: the view follows the cloud as that takes the focus.
    const attributes = { type: "button", hidden: "", tabindex: "-1", part: "pan" };
    this.#button = add(host.frame, "button", "edge marker", attributes);
    addIcon(this.#button, CLOUD_ICON);
    host.strings.label(this.#button, "findCloud");
    this.#button.addEventListener("click", press);
  }

  /** `x` is the cloud's, if there is one. */
  draw(x: number | undefined): void {
    const { centreX, span } = this.#host.mapping;
    const away = (x ?? centreX) - centreX;
    this.#button.toggleAttribute("hidden", Math.abs(away) < span / 2 + HALF_SIZE.x - SEEN_WIDTH);
    this.#button.classList.toggle("left", away < 0);
  }
}
