/** One of the round buttons among the controls. */

import { add, addIcon } from "./dom";
import type { StringKey, Strings } from "./strings";

export interface ButtonDefinition {
  /** What the element's `controls` attribute calls it. Several buttons may share a name. */
  readonly name: string;
  readonly label: StringKey;
  /** The outline of a 24 x 24 line drawing. */
  readonly icon: string;
  press(): void;
}

export class Button {
  readonly name: string;
  readonly element: HTMLButtonElement;
  readonly #strings: Strings;
  readonly #icon: SVGPathElement;
  #label: StringKey;

  constructor(row: HTMLElement, strings: Strings, definition: ButtonDefinition) {
    this.name = definition.name;
    this.element = add(row, "button", "", { type: "button" });
    this.element.addEventListener("click", () => definition.press());
    this.#strings = strings;
    this.#icon = addIcon(this.element, definition.icon);
    this.#label = definition.label;
    strings.watch(() => this.#writeLabel());
  }

  show(label: StringKey, icon: string): void {
    this.#label = label;
    this.#writeLabel();
    this.#icon.setAttribute("d", icon);
  }

  /** Whether this scene and device have a use for it. The page may still leave it out. */
  offer(isUseful: boolean): void {
    this.element.hidden = !isUseful;
  }

  /** Makes it a switch, which is on or off. */
  check(on: boolean): void {
    this.element.setAttribute("role", "switch");
    this.element.setAttribute("aria-checked", String(on));
  }

  #writeLabel(): void {
    this.element.title = this.#strings.get(this.#label);
    this.element.setAttribute("aria-label", this.element.title);
  }
}
