/** What "Switch scene" goes round: the shipped scenes, the site's default, and any that was shown. */

/** Null is the server's default. */
type Name = string | null;

export class SceneSwitch {
  readonly #names = new Set<Name>(["meadow", "404", null]);
  readonly #element: Element;
  /** The addresses of the scene that is showing, and of the one that a press asked to leave. */
  #showing?: string;
  #left?: string;

  constructor(element: Element) {
    this.#element = element;
  }

  press(): void {
    this.#left = this.#showing;
    this.#advance();
  }

  /** The default has a name of its own too, so the next name may turn out to be the same scene. */
  noteShown(address: string): void {
    if (address === this.#left) this.#advance();
    this.#showing = address;
    this.#left = undefined;
  }

  #advance(): void {
    const current = this.#element.getAttribute("scene") || null;
    const names = [...this.#names.add(current)];
    const next = names[(names.indexOf(current) + 1) % names.length];
    if (next === null) this.#element.removeAttribute("scene");
    else this.#element.setAttribute("scene", next);
  }
}
