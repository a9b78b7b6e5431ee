/** Other viewers, as small coloured lights with short trails. Each is a small canvas of its own. */

import { centredContext } from "../../drawing/canvas";
import type { Moment } from "../../drawing/view";
import type { Showing } from "../../stage/view_loader";
import type { Widget, WidgetHost } from "../../stage/widget";
import { add } from "../../ui/dom";
import type { PointersRow } from "../../world/generated";
import { CANVAS_SIZE, extended, type Mark, paintLight } from "./light";
import style from "./style.css";

const FADE_MS = 300;
/** Soft light gains nothing from more pixels than this to a stage unit. */
const MOST_DENSITY = 1.5;
/** Neighbouring ids get hues far apart. */
const GOLDEN_ANGLE_DEG = 137.508;

type Viewer = PointersRow["viewer"];

interface Light {
  readonly canvas: HTMLCanvasElement;
  readonly hue: number;
  /** Newest first. */
  trail: Mark[];
  /** As last painted: its pixels for each stage unit, and whether it had no trail. */
  density?: number;
  rested?: boolean;
}

export class PointersWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  readonly #layer: HTMLElement;
  readonly #lights = new Map<Viewer, Light>();
  #ownViewer?: number;

  constructor(host: WidgetHost) {
    this.#host = host;
    this.#layer = add(host.stage, "div", "lights");
  }

  load({ epoch }: Showing): void {
    this.#ownViewer = epoch.hello.viewer;
  }

  /** They show only in a moving picture of a live room. */
  draw({ state, time }: Moment, frameMs: number): void {
    const { mapping, isLive } = this.#host;
    const shown = frameMs > 0 && isLive();
    const pointers = shown ? state.pointers.filter((it) => it.viewer !== this.#ownViewer) : [];
    for (const [viewer, { canvas }] of this.#lights) {
      if (pointers.some((pointer) => pointer.viewer === viewer)) continue;
      this.#lights.delete(viewer);
      canvas.animate({ opacity: 0 }, FADE_MS).onfinish = () => canvas.remove();
    }
    const density = Math.min(MOST_DENSITY, mapping.scale * devicePixelRatio);
    for (const { viewer, x, y } of pointers) {
      const light = this.#lights.get(viewer) ?? this.#addLight(viewer);
      light.trail = extended(light.trail, { x, y, time });
      const tail = light.trail[light.trail.length - 1];
      const middle = { x: (x + tail.x) / 2, y: (y + tail.y) / 2 };
      const rests = light.trail.every((mark) => mark.x === x && mark.y === y);
      const isResized = light.density !== density;
      if (isResized) centredContext(light.canvas, CANVAS_SIZE, CANVAS_SIZE, density);
      if (isResized || !rests || !light.rested)
        paintLight(light.canvas, light.hue, light.trail, middle);
      light.density = density;
      light.rested = rests;
      light.canvas.style.transform = mapping.translation(middle);
    }
  }

  #addLight(viewer: Viewer): Light {
    const canvas = add(this.#layer, "canvas", "light actor");
    const light = { canvas, hue: (Number(viewer) * GOLDEN_ANGLE_DEG) % 360, trail: [] };
    this.#lights.set(viewer, light);
    return light;
  }
}
