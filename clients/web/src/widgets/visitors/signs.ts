/** The signs that visitors make: how one rises from a wisp, and the buttons that make them. */

import type { WidgetHost } from "../../stage/widget";
import { Button } from "../../ui/button";
import { add, addIcon } from "../../ui/dom";
import { SIGNS, type Sign } from "../../wire/input";

const RISE_MS = 2200;
/** The tray of signs stays open for this long after its last use. */
const TRAY_MS = 5000;

const ICONS: Readonly<Record<Sign, string>> = {
  wave: "M8 13V6.5a1.3 1.3 0 012.6 0V11V4.8a1.3 1.3 0 012.6 0V11V5.8a1.3 1.3 0 012.6 0v5.7V8.5a1.3 1.3 0 012.6 0V15a5.5 5.5 0 01-9.9 3.3l-3.6-5a1.4 1.4 0 012.1-1.7z",
  heart: "M12 19.5C6.5 15.5 4 12.8 4 9.7a4.1 4.1 0 018-1.4 4.1 4.1 0 018 1.4c0 3.1-2.5 5.8-8 9.8z",
  note: "M9.5 17a2.3 2.3 0 11-.1-.7V6.5l9-2V15a2.3 2.3 0 11 0-.7V7.5l-9 2",
  star: "M12 4l2.5 5.1 5.5.8-4 3.9 1 5.6-5-2.7-5 2.7 1-5.6-4-3.9 5.5-.8z",
};

/** Shows `sign` rising from where `transform` puts it. In a still picture it only fades. */
export function raiseSign(
  layer: HTMLElement,
  sign: Sign,
  look: { readonly hue: string; readonly transform: string; readonly isStill: boolean },
): void {
  const element = add(layer, "div", `sign ${sign}`);
  element.style.setProperty("--hue", look.hue);
  element.style.transform = look.transform;
  const bubble = add(element, "b", "");
  addIcon(bubble, ICONS[sign]);
  const rise = [0, 90, 110, 130, 190].map(
    (percent, index) => `translateY(${-percent}%) scale(${[0.2, 1.15, 1, 1, 0.8][index]})`,
  );
  const keyframes = {
    opacity: [0, 1, 1, 1, 0],
    transform: look.isStill ? rise.map(() => rise[2]) : rise,
    offset: [0, 0.1, 0.2, 0.7],
  };
  bubble.animate(keyframes, RISE_MS).onfinish = () => element.remove();
}

/** The control waves at once, and opens a tray of all four signs. */
export function addGreeting(host: WidgetHost, greet: (sign: Sign) => void): Button {
  let timer: number | undefined;
  const close = () => {
    if (tray.matches(":hover, :focus-within")) timer = setTimeout(close, TRAY_MS);
    else tray.hidden = true;
  };
  const make = (sign: Sign) => () => {
    greet(sign);
    tray.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(close, TRAY_MS);
  };
  const name = "greet";
  const button = host.controls.addButton({
    name,
    label: name,
    icon: ICONS.wave,
    press: make("wave"),
  });
  const tray = add(host.frame, "div", "tray", { hidden: "" });
  button.element.after(tray);
  for (const sign of SIGNS) {
    new Button(tray, host.strings, { name, label: sign, icon: ICONS[sign], press: make(sign) });
  }
  return button;
}
