/** What stands in for the picture until it comes: the `poster`, or else the scene's own sky. */

import { add } from "../ui/dom";
import type { Scene } from "../world/generated";

/** The 404 view has a sky of its own, whatever the scene says. */
const LAKE = "#10163f, #4a3f80 36%, #d8948c 62%, #3a4a6c 76%, #0b1a28";

function skyOf({ view, sky, ground }: Scene): string {
  if (view === "fireflies") return "";
  const landscape = `${sky.zenith}, ${sky.middle} 32%, ${sky.horizon} 55%, ${sky.haze} 62%, ${ground.color} 78%`;
  return `linear-gradient(${view === "404" ? LAKE : landscape})`;
}

export class Placeholder {
  readonly #element: HTMLElement;
  #poster: string | null = null;
  #sky = "";
  #timer?: number;

  constructor(root: ShadowRoot) {
    this.#element = add(root, "div", "placeholder", { hidden: "" });
  }

  usePoster(address: string | null): void {
    this.#poster = address;
    this.#paint();
  }

  paintSky(scene: Scene): void {
    this.#sky = skyOf(scene);
    this.#paint();
  }

  /** Shows whatever it has, or comes to have. It covers the element's children, hence the limit. */
  show(forMs?: number): void {
    clearTimeout(this.#timer);
    this.#element.hidden = false;
    if (forMs) this.#timer = setTimeout(() => this.hide(), forMs);
  }

  /** Stays, if it is showing, while the picture fades in over it. */
  giveWay(fadeMs: number): void {
    if (!this.#element.hidden) this.show(fadeMs);
  }

  hide(): void {
    clearTimeout(this.#timer);
    this.#element.hidden = true;
  }

  remove(): void {
    this.hide();
    this.#element.remove();
  }

  #paint(): void {
    const poster = this.#poster && `url("${CSS.escape(this.#poster)}")`;
    this.#element.style.backgroundImage = [poster, this.#sky].filter(Boolean).join();
  }
}
