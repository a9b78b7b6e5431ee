/** Views that fill a box of any shape, by stretching a part of the stage over it. */

import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "./coordinates";

/** In stage units, and centred across the stage. Only places are stretched, and never a drawing. */
export interface Crop {
  readonly width: number;
  readonly top: number;
  readonly height: number;
}

/** As wide as the fireflies roam. The server's plots.c keeps the garden inside it. */
export const STRIP: Crop = { width: 1260, top: 0, height: STAGE_HEIGHT };
/** All that they roam. */
export const SWARM: Crop = { width: 1260, top: 335, height: 650 };

/** By view. Any other shows the stage's full height, unstretched. */
export const CROPS: Readonly<Record<string, Crop | undefined>> = { strip: STRIP, fireflies: SWARM };

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Where a point of the stage is in a box. */
export function inBox(crop: Crop, box: Size, { x, y }: Point): Point {
  return {
    x: (0.5 + (x - STAGE_WIDTH / 2) / crop.width) * box.width,
    y: ((y - crop.top) / crop.height) * box.height,
  };
}
