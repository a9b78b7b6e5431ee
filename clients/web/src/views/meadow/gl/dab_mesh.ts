/** Draws rain, snow, leaves and butterflies over the picture, all in one call. */

import {
  BufferGeometry,
  CustomBlending,
  DoubleSide,
  DynamicDrawUsage,
  GLSL3,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  OneFactor,
  RawShaderMaterial,
} from "three";
import { STAGE_HEIGHT } from "../../../math/coordinates";
import type { Dab } from "../../../sky/dabs";
import type { Span } from "../space/projection";

const MOST_DABS = 4096;
const FLOATS_PER_VERTEX = 9;
// biome-ignore format: a square
const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const TRIANGLES = [0, 1, 2, 0, 2, 3];

const VERTEX = `
in vec3 position; // in clip space; z is the sharpness of its edge
in vec2 corner;
in vec4 color;
out vec4 tint;
out vec3 spot;

void main() {
  tint = color;
  spot = vec3(corner, position.z);
  gl_Position = vec4(position.xy, 0.0, 1.0);
}`;

const FRAGMENT = `
precision highp float;
in vec4 tint;
in vec3 spot;
out vec4 result;

void main() {
  result = vec4(tint.rgb, tint.a * clamp((1.0 - dot(spot.xy, spot.xy)) * spot.z, 0.0, 1.0));
}`;

export class DabMesh {
  readonly mesh: Mesh<BufferGeometry, RawShaderMaterial>;
  private readonly floats = new Float32Array(MOST_DABS * CORNERS.length * FLOATS_PER_VERTEX);
  private readonly buffer = new InterleavedBuffer(this.floats, FLOATS_PER_VERTEX);
  count = 0;

  constructor() {
    this.buffer.setUsage(DynamicDrawUsage);
    const geometry = new BufferGeometry()
      .setAttribute("position", new InterleavedBufferAttribute(this.buffer, 3, 0))
      .setAttribute("corner", new InterleavedBufferAttribute(this.buffer, 2, 3))
      .setAttribute("color", new InterleavedBufferAttribute(this.buffer, 4, 5));
    const square = (_: unknown, dab: number) => TRIANGLES.map((at) => dab * CORNERS.length + at);
    geometry.setIndex(Array.from({ length: MOST_DABS }, square).flat());
    const material = new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      side: DoubleSide,
      depthTest: false,
      blending: CustomBlending,
      blendSrcAlpha: OneFactor,
    });
    this.mesh = new Mesh(geometry, material);
    this.mesh.frustumCulled = false;
  }

  /** `density` is in pixels to a stage unit. A dab thinner than a pixel is fainter instead. */
  show(dabs: readonly Dab[], { left, right }: Span, density: number): void {
    const { floats } = this;
    const fringe = 0.6 / density;
    let at = 0;
    this.count = Math.min(dabs.length, MOST_DABS);
    for (const { x, y, length, width, angle, color, opacity } of dabs.slice(0, MOST_DABS)) {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      for (const corner of CORNERS) {
        const along = corner[0] * (length + fringe);
        const across = corner[1] * (width + fringe);
        floats[at++] = (2 * (x + along * cos - across * sin - left)) / (right - left) - 1;
        floats[at++] = 1 - (2 * (y + along * sin + across * cos)) / STAGE_HEIGHT;
        floats[at++] = 0.8 * width * density;
        floats.set(corner, at);
        floats.set(color, at + 2);
        floats[at + 5] = opacity;
        at += 6;
      }
    }
    if (at === 0) return;
    this.buffer.addUpdateRange(0, at);
    this.buffer.needsUpdate = true;
    this.mesh.geometry.setDrawRange(0, this.count * TRIANGLES.length);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}
