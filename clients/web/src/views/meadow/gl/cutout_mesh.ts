/** Draws cutouts after the solids and the water, and before the plants. A second call then writes
 * their depth, so that plants behind them are hidden and those before them are not. */

import {
  BufferAttribute,
  BufferGeometry,
  CanvasTexture,
  CustomBlending,
  DoubleSide,
  GLSL3,
  LinearFilter,
  Mesh,
  OneFactor,
  RawShaderMaterial,
} from "three";
import { contextOf, createCanvas } from "../../../drawing/canvas";
import { type Point, STAGE_HEIGHT } from "../../../math/coordinates";
import { Pen } from "../../lake/paper/pen";
import type { Cutout } from "../model/cutout";
import type { Projection, Span } from "../space/projection";

const MOST_CUTOUTS = 128;
/** They are painted a little finer than they are shown, since they fall between pixels. */
const FINENESS = 1.3;
const MOST_CELL_PIXELS = 480;
const SHEET_WIDTH = 512;
const MOST_SHEET_HEIGHT = 4096;
const GROWS_BY = 32;
/** In metres: enough to clear the water, and to pass under a lily pad. */
const OVER_WATER = 0.004;
const ATTRIBUTES = { position: 3, spot: 4, tint: 3, veil: 3 };
// biome-ignore format: a table
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];

const VERTEX = `
in vec3 position, tint, veil;
in vec4 spot; // in the sheet's pixels, its opacity, and 1 if it hides what is behind it
out vec4 place;
flat out vec3 times, plus;

void main() {
  place = spot;
  times = tint;
  plus = veil;
  gl_Position = vec4(position, 1.0);
}`;

const FRAGMENT = `
precision highp float;
uniform sampler2D sheet;
in vec4 place;
flat in vec3 times, plus;
out vec4 result;

void main() {
  vec4 own = texture(sheet, place.xy / vec2(textureSize(sheet, 0))) * place.z;
#ifdef DEPTH
  if (own.a * place.w < 0.5) discard;
#endif
  result = vec4(min(own.rgb * times + plus * own.a, own.a), own.a);
}`;

/** A cutout's part of the sheet, in pixels, and how many of them one of its units takes. */
interface Cell extends Point {
  readonly width: number;
  readonly height: number;
  readonly density: number;
  readonly cutout: Cutout;
}

/** Sets them out in rows, a pixel apart. */
function layOut(cutouts: readonly Cutout[], pixelsPerUnit: number): Cell[] {
  let [x, y, bottom] = [1, 1, 0];
  const cells = cutouts.slice(0, MOST_CUTOUTS).map((cutout) => {
    const [left, top, right, foot] = cutout.bounds;
    const most = MOST_CELL_PIXELS / Math.max(right - left, foot - top);
    const density = Math.min(most, FINENESS * pixelsPerUnit * cutout.scale);
    const [width, height] = [(right - left) * density, (foot - top) * density];
    if (x + width >= SHEET_WIDTH) [x, y] = [1, bottom];
    const cell = { x, y, width, height, density, cutout };
    x += Math.ceil(width) + 1;
    bottom = Math.max(bottom, y + Math.ceil(height) + 1);
    return cell;
  });
  return cells.filter((cell) => cell.y + cell.height < MOST_SHEET_HEIGHT);
}

export class CutoutMesh {
  readonly meshes: Mesh<BufferGeometry, RawShaderMaterial>[];
  private readonly geometry = new BufferGeometry();
  private readonly canvas = createCanvas();
  private readonly pen = new Pen(contextOf(this.canvas, { willReadFrequently: true }), 1);
  private readonly sheet = Object.assign(new CanvasTexture(this.canvas), {
    flipY: false,
    premultiplyAlpha: true,
    generateMipmaps: false,
    minFilter: LinearFilter,
  });
  count = 0;

  constructor() {
    for (const [name, length] of Object.entries(ATTRIBUTES)) {
      const floats = new Float32Array(MOST_CUTOUTS * CORNERS.length * length);
      this.geometry.setAttribute(name, new BufferAttribute(floats, length));
    }
    this.meshes = [false, true].map((isDepth) => {
      const material = new RawShaderMaterial({
        glslVersion: GLSL3,
        uniforms: { sheet: { value: this.sheet } },
        defines: { DEPTH: isDepth },
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        side: DoubleSide,
        colorWrite: !isDepth,
        depthWrite: isDepth,
        blending: CustomBlending,
        blendSrc: OneFactor,
      });
      return Object.assign(new Mesh(this.geometry, material), { frustumCulled: false });
    });
  }

  show(
    cutouts: readonly Cutout[],
    { projection, parallax }: { projection: Projection; parallax: Point },
    span: Span,
    pixelsPerUnit: number,
  ): void {
    const farFirst = cutouts.filter(({ depth }) => depth > 0).sort((a, b) => b.depth - a.depth);
    const cells = layOut(farFirst, pixelsPerUnit);
    this.count = cells.length;
    if (cells.length === 0) return;
    this.paint(cells);
    const { position, spot, tint, veil } = this.geometry.attributes;
    let vertex = 0;
    for (const { cutout, ...cell } of cells) {
      const { bounds, scale, level, forward = 1, opacity = 1 } = cutout;
      for (const [across, down] of CORNERS) {
        const x = cutout.x + scale * bounds[2 * across];
        const y = cutout.y + scale * bounds[1 + 2 * down];
        const depth =
          level === undefined ? cutout.depth : projection.groundDepth({ x, y }, level + OVER_WATER);
        const shift = projection.shiftAt(depth, parallax);
        position.setXYZ(
          vertex,
          (2 * (x + shift.x - span.left)) / (span.right - span.left) - 1,
          1 - (2 * (y + shift.y)) / STAGE_HEIGHT,
          projection.clipDepth(depth * forward),
        );
        const [u, v] = [cell.x + across * cell.width, cell.y + down * cell.height];
        spot.setXYZW(vertex, u, v, opacity, Number(level === undefined));
        tint.setXYZ(vertex, ...cutout.tint);
        veil.setXYZ(vertex++, ...cutout.veil);
      }
    }
    for (const attribute of [position, spot, tint, veil]) attribute.needsUpdate = true;
    this.geometry.setDrawRange(0, vertex);
  }

  dispose(): void {
    for (const { material } of this.meshes) material.dispose();
    this.geometry.dispose();
    this.sheet.dispose();
  }

  private paint(cells: readonly Cell[]): void {
    const { canvas, pen } = this;
    const { context } = pen;
    const needed = Math.max(...cells.map(({ y, height }) => y + height + 1));
    if (needed > canvas.height || needed < canvas.height / 3) {
      const height = GROWS_BY * Math.ceil(needed / GROWS_BY);
      if (height !== canvas.height) this.sheet.dispose(); // or three.js would keep its old size
      Object.assign(canvas, { width: SHEET_WIDTH, height });
    }
    Object.assign(context, { lineCap: "round", lineJoin: "round" });
    context.clearRect(0, 0, canvas.width, canvas.height);
    for (const { x, y, density, cutout } of cells) {
      const [left, top] = cutout.bounds;
      pen.at({ x: x - left * density, y: y - top * density, scale: density }, () =>
        cutout.paint(pen),
      );
    }
    this.sheet.needsUpdate = true;
  }
}
