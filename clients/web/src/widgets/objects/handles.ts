/** A button over each object that can be touched: its name, its keys, and the ring that invites. */

import { ACTOR_DEPTH, type Point, parallaxShift } from "../../math/coordinates";
import { clamp } from "../../math/numbers";
import type { WidgetHost } from "../../stage/widget";
import { add, arrowOf, onKeyPress, setText } from "../../ui/dom";
import { missOf, type ObjectStates, type Target, type Targets, takesPresses } from "./targets";

/** In stage units: how near a pointer must be for the ring to begin, and how wide the ring is. */
const NOTICE = 150;
const RING = { least: 56, most: 150, margin: 26 };
const PADDING = 20;
/** A finger cannot hover, so this many objects show their rings once, as the scene appears. */
const MOST_INTRODUCED = 8;

/** Where it is drawn, as a point of the actors' layer: parallax shifts each depth differently. */
export function drawnPlace(target: Target, { projection }: Targets, parallax: Point): Point {
  const own = projection?.shiftAt(target.depth, parallax) ?? { x: 0, y: 0 };
  const layer = parallaxShift(parallax, ACTOR_DEPTH);
  return { x: target.x + own.x - layer.x, y: target.y + own.y - layer.y };
}

export class Handles {
  readonly #host: WidgetHost;
  readonly #layer: HTMLElement;
  readonly #turnTo: (id: string) => void;
  readonly #buttons = new Map<string, HTMLButtonElement>();
  /** What each button's style was last made from. */
  readonly #written = new WeakMap<HTMLElement, string>();
  #pointer?: Point;

  /** `turnTo` is told of the object that the keyboard is at. */
  constructor(host: WidgetHost, layer: HTMLElement, turnTo: (id: string) => void) {
    this.#host = host;
    this.#layer = layer;
    this.#turnTo = turnTo;
  }

  /** A button outlives an edit of the scene if its id does, and so keeps the focus. */
  load(targets: Targets | undefined): void {
    const wanted = [...(targets?.all.values() ?? [])].filter(takesPresses);
    for (const [id, button] of this.#buttons) {
      if (wanted.some((each) => each.id === id)) continue;
      button.remove();
      this.#buttons.delete(id);
    }
    for (const { id, part } of wanted) {
      const button = this.#buttons.get(id) ?? this.#addButton(id);
      const label = part.label ?? id.replace(/[_-]/g, " ");
      const name = part.body ? this.#host.strings.get("body", { label }) : label;
      button.setAttribute("aria-label", name);
      button.setAttribute("role", part.toggle ? "switch" : "button");
      if (!part.toggle) button.removeAttribute("aria-checked");
      button.classList.toggle("object-body", Boolean(part.body));
      setText(button.firstElementChild as HTMLElement, part.label ?? "");
    }
  }

  /** Takes note of where the pointer is on the stage, if it is there. */
  point(at: Point | undefined): void {
    this.#pointer = at;
  }

  draw(targets: Targets, states: ObjectStates, heldId?: string): void {
    const { mapping } = this.#host;
    const pointer = heldId ? undefined : this.#pointer;
    const nearest = pointer && targets.pressedAt(pointer, NOTICE);
    for (const [id, button] of this.#buttons) {
      const target = targets.all.get(id) as Target;
      const near = pointer && target === nearest ? 1 - missOf(target, pointer) / NOTICE : 0;
      const [width, height] = [target.half.x, target.half.y].map((half) => 2 * half + PADDING);
      const ring = clamp(Math.min(width, height) - PADDING + RING.margin, RING.least, RING.most);
      const numbers = { width, height, ring, near };
      const transform = mapping.translation(drawnPlace(target, targets, mapping.parallax));
      const { on } = states[id] ?? {};
      const key = JSON.stringify([numbers, transform, on]);
      if (this.#written.get(button) === key) continue;
      this.#written.set(button, key);
      button.hidden = target.depth <= 0;
      button.style.transform = transform;
      for (const [name, value] of Object.entries(numbers)) {
        button.style.setProperty(`--${name}`, value.toFixed(2));
      }
      if (on !== undefined) button.setAttribute("aria-checked", String(on));
    }
  }

  /** Answers a tap at once, before the server can. */
  ripple(id: string): void {
    const ring = this.#buttons.get(id)?.lastElementChild;
    ring?.animate({ scale: [0.8, 1.5], opacity: [1, 0] }, { duration: 450, easing: "ease-out" });
  }

  #addButton(id: string): HTMLButtonElement {
    const { send } = this.#host;
    const button = add(this.#layer, "button", "object actor", { type: "button", "data-id": id });
    add(button, "span", "object-tag", { dir: "auto" });
    add(
      button,
      "span",
      this.#buttons.size < MOST_INTRODUCED ? "object-ring object-introduced" : "object-ring",
    );
    this.#buttons.set(id, button);
    button.addEventListener("focus", () => {
      if (button.matches(":focus-visible")) this.#turnTo(id);
    });
    button.addEventListener("keydown", (event) => {
      const direction = button.classList.contains("object-body") && arrowOf(event);
      if (!direction) return;
      event.preventDefault();
      send({ type: "nudge", target: id, ...direction });
      this.#turnTo(id);
    });
    onKeyPress(button, () => {
      send({ type: "activate", target: id });
      this.#turnTo(id);
    });
    return button;
  }
}
