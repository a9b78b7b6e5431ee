/** Draws sprites over the parts, all in one call. Its one texture has every sprite in red, green
 * and blue, which stand for the sprite's own three colours. */

import {
  BufferGeometry,
  CanvasTexture,
  CustomBlending,
  DoubleSide,
  DynamicDrawUsage,
  GLSL3,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  LinearMipmapNearestFilter,
  Mesh,
  OneFactor,
  RawShaderMaterial,
} from "three";
import { contextOf, createCanvas } from "../../../drawing/canvas";
import { STAGE_HEIGHT } from "../../../math/coordinates";
import { paintSprite, SPRITE_NAMES, type Sprite } from "../model/sprites";
import type { Span } from "../space/projection";

/** Two for each mark of the largest garden. */
const MOST_SPRITES = 800;
const CELL_PIXELS = 128;
const ATTRIBUTES = { position: 3, spot: 2, petals: 3, leaves: 3, highlights: 3 };
const FLOATS_PER_VERTEX = 14;
// biome-ignore format: a table
const CORNERS = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
// biome-ignore format: a table
const PRIMARIES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]] as const;

const VERTEX = `
in vec3 position; // in clip space; z is the opacity
in vec2 spot;
in vec3 petals, leaves, highlights;
out vec3 place;
flat out mat3 colors;

void main() {
  place = vec3(spot, position.z);
  colors = mat3(petals, leaves, highlights);
  gl_Position = vec4(position.xy, 0.0, 1.0);
}`;

const FRAGMENT = `
precision highp float;
uniform sampler2D sheet;
in vec3 place;
flat in mat3 colors;
out vec4 result;

void main() {
  vec4 shares = texture(sheet, place.xy, -0.7) * place.z;
  result = vec4(min(colors * shares.rgb, shares.a), shares.a);
}`;

function paintSheet(): CanvasTexture<OffscreenCanvas> {
  const canvas = createCanvas(CELL_PIXELS * SPRITE_NAMES.length, CELL_PIXELS);
  const context = contextOf(canvas, { willReadFrequently: true });
  const look = { width: CELL_PIXELS, height: CELL_PIXELS, angle: 0, colors: PRIMARIES, opacity: 1 };
  for (const [cell, name] of SPRITE_NAMES.entries()) {
    paintSprite(context, { ...look, name, x: (cell + 0.5) * CELL_PIXELS, y: CELL_PIXELS / 2 });
  }
  const settings = { flipY: false, premultiplyAlpha: true, minFilter: LinearMipmapNearestFilter };
  return Object.assign(new CanvasTexture(canvas), settings);
}

export class SpriteMesh {
  readonly mesh: Mesh<BufferGeometry, RawShaderMaterial>;
  private readonly buffer: InterleavedBuffer;
  /** Painted when the first sprite shows. */
  private readonly sheet: { value: CanvasTexture<OffscreenCanvas> | null } = { value: null };

  constructor() {
    const floats = new Float32Array(MOST_SPRITES * CORNERS.length * FLOATS_PER_VERTEX);
    this.buffer = new InterleavedBuffer(floats, FLOATS_PER_VERTEX).setUsage(DynamicDrawUsage);
    const geometry = new BufferGeometry();
    let offset = 0;
    for (const [name, length] of Object.entries(ATTRIBUTES)) {
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, length, offset));
      offset += length;
    }
    const quad = (_: unknown, sprite: number) => [0, 1, 2, 0, 2, 3].map((at) => 4 * sprite + at);
    geometry.setIndex(Array.from({ length: MOST_SPRITES }, quad).flat());
    const material = new RawShaderMaterial({
      glslVersion: GLSL3,
      uniforms: { sheet: this.sheet },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      side: DoubleSide,
      depthTest: false,
      blending: CustomBlending,
      blendSrc: OneFactor,
    });
    this.mesh = new Mesh(geometry, material);
    this.mesh.frustumCulled = false;
  }

  get isEmpty(): boolean {
    return this.mesh.geometry.drawRange.count === 0;
  }

  show(sprites: readonly Sprite[], { left, right }: Span): void {
    const shown = sprites.slice(0, MOST_SPRITES);
    const floats = this.buffer.array;
    let at = 0;
    for (const { name, x, y, width, height, angle, colors, opacity } of shown) {
      const [sin, cos, cell] = [Math.sin(angle), Math.cos(angle), SPRITE_NAMES.indexOf(name)];
      for (const [across, down] of CORNERS) {
        const stageX = x + across * width * cos - down * height * sin;
        const stageY = y + across * width * sin + down * height * cos;
        floats[at++] = (2 * (stageX - left)) / (right - left) - 1;
        floats[at++] = 1 - (2 * stageY) / STAGE_HEIGHT;
        floats[at++] = opacity;
        floats[at++] = (cell + 0.5 + across) / SPRITE_NAMES.length;
        floats[at++] = 0.5 + down;
        for (const color of colors) for (const channel of color) floats[at++] = channel;
      }
    }
    if (at) this.sheet.value ??= paintSheet();
    this.buffer.needsUpdate = true;
    this.mesh.geometry.setDrawRange(0, 6 * shown.length);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
    this.sheet.value?.dispose();
  }
}
