/** Chooses the canvas's size from the window and from how long frames take. It has no clock. */

import { STAGE_HEIGHT, STAGE_WIDTH, type Viewport, WIDEST } from "../../math/coordinates";

/** Each step down halves the number of pixels. */
const STEP = Math.SQRT1_2;
/** Below this, scaling the canvas up costs a browser without a GPU all that a step saves. */
const LEAST_ROWS = 800;
const MOST_ROWS = 2600;
/** A phone gives a page little memory, and all sheets take about 23 bytes for each pixel of one. */
const PHONE_SHEET_PIXELS = 2.5e6;
/** A phone's shorter side is less than this, in CSS pixels. */
const PHONE_SIDE = 500;
/** A screen that is held to 30 frames a second, to save power, is not slow. */
const SLOW_MS = 40;
const FAST_MS = 18;
/** A change of size cuts every sheet again, so it takes this many frames to decide on one. */
const BATCH_FRAMES = 45;
/** Fast batches before a step up. Each step down doubles it, so that the size cannot see-saw. */
const FIRST_PATIENCE = 10;

export interface Size {
  readonly width: number;
  readonly height: number;
}

export class Resolution {
  private steps = 0;
  private batch: number[] = [];
  private fastBatches = 0;
  private patience = FIRST_PATIENCE;

  /** Canvas pixels for each CSS pixel. */
  private ratio({ width, height, pixelRatio }: Viewport): number {
    // A sheet covers the whole stage, however little of it a narrow window shows.
    const sheetArea = height * Math.max(width, (height * STAGE_WIDTH) / STAGE_HEIGHT);
    const isPhone = Math.min(width, height) < PHONE_SIDE;
    const affordable = isPhone ? Math.sqrt(PHONE_SHEET_PIXELS / sheetArea) : pixelRatio;
    const best = Math.min(pixelRatio, affordable, MOST_ROWS / height);
    return Math.max(best * STEP ** this.steps, Math.min(best, LEAST_ROWS / height));
  }

  size(viewport: Viewport): Size {
    const pixels = (length: number) => Math.max(1, Math.round(length * this.ratio(viewport)));
    const height = pixels(viewport.height);
    return { width: Math.min(pixels(viewport.width), (WIDEST / STAGE_HEIGHT) * height), height };
  }

  /** Takes the time since the last frame. The median ignores a hiccup, or a return from sleep. */
  record(frameMs: number, viewport: Viewport): void {
    if (this.batch.push(frameMs) < BATCH_FRAMES) return;
    const median = this.batch.sort((a, b) => a - b)[BATCH_FRAMES >> 1];
    this.batch = [];
    this.fastBatches = median < FAST_MS ? this.fastBatches + 1 : 0;
    if (median > SLOW_MS && this.size(viewport).height * STEP >= LEAST_ROWS) {
      this.steps++;
      this.patience *= 2;
    } else if (this.steps > 0 && this.fastBatches >= this.patience) {
      this.steps--;
      this.fastBatches = 0;
    }
  }
}
