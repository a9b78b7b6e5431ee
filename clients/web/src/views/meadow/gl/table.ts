/** Rows of four numbers that a vertex shader can look up, however many there are. */

import { DataTexture, FloatType, RGBAFormat } from "three";
import { clamp } from "../../../math/numbers";

/** 2,048 rows to a line of the texture, which is the least that WebGL 2 promises. */
export const TABLE_WIDTH_BITS = 11;

export class Table {
  readonly rows: Float32Array;
  readonly texture: DataTexture;

  constructor(count: number) {
    const width = clamp(count, 1, 2 ** TABLE_WIDTH_BITS);
    const height = Math.max(1, Math.ceil(count / width));
    this.rows = new Float32Array(4 * width * height);
    this.texture = new DataTexture(this.rows, width, height, RGBAFormat, FloatType);
  }

  update(write: (rows: Float32Array) => void): void {
    write(this.rows);
    this.texture.needsUpdate = true;
  }
}
