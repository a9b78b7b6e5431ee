/** The keyboard's route to the cloud. It hears keys only while the cloud has the focus. */

import type { Point } from "../../math/coordinates";
import { onKeyPress } from "../../ui/dom";
import type { Input } from "../../wire/input";

const ARROWS: Readonly<Record<string, Point | undefined>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** `reveal` brings the cloud into view. */
export function bindCloudKeys(
  cloud: HTMLElement,
  send: (input: Input) => void,
  reveal: () => void,
) {
  cloud.addEventListener("focus", () => {
    if (cloud.matches(":focus-visible")) reveal();
  });
  cloud.addEventListener("keydown", (event) => {
    const direction = ARROWS[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    send({ type: "nudge", ...direction });
    reveal();
  });
  onKeyPress(cloud, () => send({ type: "pet" }));
}
