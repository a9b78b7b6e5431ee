/** A slim band of meadow for a footer, on three 2D canvases: the sky, the land, and what moves. */

import { type Canvas, clearedContext, densityOf } from "../../drawing/canvas";
import type { CreateView, Moment, View, ViewSetup } from "../../drawing/view";
import { STAGE_HEIGHT, type Viewport } from "../../math/coordinates";
import { changeBetween, type Light, lightOf } from "../../sky/light";
import { withNewestMarks } from "../../world/garden";
import { Air } from "./air";
import { type Band, HORIZON, unitOf } from "./band";
import { plantsOf } from "./flowers";
import { paintRow, paintSheen, type Row, STILL_ROWS, sow, windsOf } from "./grass";
import { paintLand, paintSails } from "./land";
import { paintSky } from "./sky";

const MOST_PIXELS = 1.5e6;
/** Clouds drift and stars twinkle too slowly to need every picture. */
const SKY_EVERY_S = 0.15;
/** The land is painted again when the light has moved by this much. */
const VISIBLE_CHANGE = 2 / 255;

class StripView implements View {
  readonly #setup: ViewSetup;
  readonly #sky: Canvas;
  readonly #land: Canvas;
  readonly #front: Canvas;
  readonly #air = new Air();
  #rows: Row[] = [];
  #size = "";
  #skyAt?: number;
  #landLight?: Light;

  constructor(setup: ViewSetup) {
    this.#setup = setup;
    [this.#sky, this.#land, this.#front] = [0, 1, 2].map(() => setup.surface.addLayer().canvas);
    // A browser that is short of memory may blank every canvas.
    this.#land.addEventListener("contextrestored", () => {
      this.#size = "";
      setup.repaint();
    });
  }

  draw(given: Moment, viewport: Viewport, frameMs: number): void {
    const { scene } = this.#setup;
    const moment = withNewestMarks(given);
    const unit = unitOf(viewport);
    const light = lightOf(moment, scene);
    const band: Band = {
      width: viewport.width / unit,
      height: viewport.height / unit,
      scene,
      light,
      moment,
    };
    const density = unit * densityOf(viewport, MOST_PIXELS);
    const size = String([band.width, band.height, density]);
    if (size !== this.#size) {
      this.#size = size;
      this.#rows = sow(band);
      this.#skyAt = this.#landLight = undefined;
    }
    if (!frameMs || !this.#skyAt || Math.abs(moment.clock - this.#skyAt) > SKY_EVERY_S) {
      this.#skyAt = moment.clock;
      paintSky(clearedContext(this.#sky, band, density), band, !frameMs);
    }
    if (!this.#landLight || changeBetween(this.#landLight, light) > VISIBLE_CHANGE) {
      this.#landLight = light;
      const context = clearedContext(this.#land, band, density);
      paintLand(context, band);
      for (const row of this.#rows.slice(0, STILL_ROWS)) paintRow(context, band, row, [0.4]);
    }
    this.#paintFront(band, density);
  }

  report() {
    return { horizon: HORIZON * STAGE_HEIGHT };
  }

  describe() {
    return { canvas: `${this.#front.width} x ${this.#front.height}` };
  }

  dispose(): void {}

  #paintFront(band: Band, density: number): void {
    const context = clearedContext(this.#front, band, density);
    const winds = windsOf(band);
    const plants = plantsOf(band, winds);
    const rows = this.#rows.slice(STILL_ROWS);
    const [nearest] = rows.splice(-1);
    for (const row of rows) paintRow(context, band, row, winds);
    paintSheen(context, band, winds);
    paintSails(context, band);
    // Only the nearest row stands before the flowers: they must be seen.
    for (const plant of plants) plant.paint(context);
    paintRow(context, band, nearest, winds);
    this.#air.paint(context, band);
  }
}

export const createView: CreateView = (setup) => new StripView(setup);
