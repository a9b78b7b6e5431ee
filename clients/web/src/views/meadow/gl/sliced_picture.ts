/** Draws a large picture off the screen, a little in each frame, so that no frame is long. */

import { Camera, Mesh, type WebGLRenderer, WebGLRenderTarget } from "three";
import { type Canvas, contextOf, createCanvas } from "../../../drawing/canvas";

const INDICES_IN_A_SLICE = 3 * 2600;
const PIXELS_IN_A_BAND = 160_000;

/** WebGL's rows run upward and are multiplied by their opacity. An image's are neither. */
function imageOf(pixels: Uint8Array, width: number, height: number): ImageData {
  const image = new ImageData(width, height);
  const { data } = image;
  for (let row = 0; row < height; row++) {
    data.set(
      pixels.subarray(4 * width * row, 4 * width * (row + 1)),
      4 * width * (height - 1 - row),
    );
  }
  for (let at = 0; at < data.length; at += 4) {
    const opacity = data[at + 3];
    if (opacity === 0 || opacity === 255) continue;
    for (let channel = at; channel < at + 3; channel++) data[channel] *= 255 / opacity;
  }
  return image;
}

export class SlicedPicture {
  private readonly target;
  private readonly canvas = createCanvas();
  private readonly camera = new Camera();

  constructor(private readonly three: WebGLRenderer) {
    const isMultisampled = three.getContext().getContextAttributes()?.antialias;
    this.target = new WebGLRenderTarget(1, 1, { samples: isMultisampled ? 4 : 0 });
  }

  /** It yields after each slice. `prepare` sets the uniforms, which others change meanwhile. */
  *draw(
    meshes: readonly Mesh[],
    { width, height }: { readonly width: number; readonly height: number },
    prepare: () => void,
  ): Generator<void, Canvas> {
    const { three, target, canvas } = this;
    target.setSize(width, height);
    three.setRenderTarget(target);
    three.clear();
    three.setRenderTarget(null);
    for (const { geometry, material } of meshes) {
      const count = geometry.index?.count ?? 0;
      const mesh = Object.assign(new Mesh(geometry, material), { frustumCulled: false });
      for (let first = 0; first < count; first += INDICES_IN_A_SLICE) {
        prepare();
        geometry.setDrawRange(first, Math.min(INDICES_IN_A_SLICE, count - first));
        three.autoClear = false;
        three.setRenderTarget(target);
        three.render(mesh, this.camera);
        three.setRenderTarget(null);
        three.autoClear = true;
        geometry.setDrawRange(0, Infinity);
        yield;
      }
    }
    Object.assign(canvas, { width, height });
    const band = Math.ceil(PIXELS_IN_A_BAND / width);
    const pixels = new Uint8Array(4 * width * band);
    for (let bottom = 0; bottom < height; bottom += band) {
      const rows = Math.min(band, height - bottom);
      three.readRenderTargetPixels(target, 0, bottom, width, rows, pixels);
      contextOf(canvas).putImageData(imageOf(pixels, width, rows), 0, height - bottom - rows);
      yield;
    }
    return canvas;
  }

  dispose(): void {
    this.target.dispose();
  }
}
