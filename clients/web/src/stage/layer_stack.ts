/** The page's side of a view's `Surface`: the canvas elements, put where the view says. */

import { type Arrangement, MOST_LAYERS } from "../drawing/surface";
import { add } from "../ui/dom";

export class LayerStack {
  readonly canvases: readonly HTMLCanvasElement[];
  readonly #host: HTMLElement;

  constructor(host: HTMLElement) {
    this.#host = host;
    Object.assign(host.style, { overflow: "hidden", isolation: "isolate" });
    this.canvases = Array.from({ length: MOST_LAYERS }, () => {
      const canvas = add(host, "canvas", "", { hidden: "", width: "1", height: "1" });
      Object.assign(canvas.style, { position: "absolute", left: 0, top: 0 });
      return canvas;
    });
  }

  arrange({ background, placements }: Arrangement): void {
    this.#host.style.background = background;
    placements.forEach(({ box, hidden, opacity, zIndex }, index) => {
      const canvas = this.canvases[index];
      canvas.toggleAttribute("hidden", hidden);
      Object.assign(canvas.style, {
        opacity,
        zIndex,
        width: box ? `${box.width}px` : "100%",
        height: box ? `${box.height}px` : "100%",
        objectFit: box ? "fill" : "cover",
        transform: box ? `translate(${box.x}px, ${box.y}px)` : "",
      });
    });
  }
}
