/** Draws soft lights over the picture, all in one call. They take the place of a bloom pass. */

import {
  BufferGeometry,
  CustomBlending,
  DynamicDrawUsage,
  GLSL3,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  OneFactor,
  OneMinusSrcAlphaFactor,
  OneMinusSrcColorFactor,
  RawShaderMaterial,
} from "three";
import { STAGE_HEIGHT } from "../../../math/coordinates";
import type { Halo } from "../model/halos";
import type { Span } from "../space/projection";
import { HALOS_FRAGMENT, HALOS_VERTEX } from "./shaders";

const FLOATS_PER_VERTEX = 8;
/** A hexagon around the unit circle, which wastes fewer pixels than a square. */
const CORNERS = [0, 1, 2, 3, 4, 5].map((at) => {
  return [Math.cos, Math.sin].map((of) => 1.08 * of((at * Math.PI) / 3));
});
const TRIANGLES = [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5];

export class HaloMesh {
  readonly mesh: Mesh<BufferGeometry, RawShaderMaterial>;
  private readonly buffer: InterleavedBuffer;

  constructor(private readonly capacity: number) {
    const floats = new Float32Array(Math.max(1, capacity) * CORNERS.length * FLOATS_PER_VERTEX);
    this.buffer = new InterleavedBuffer(floats, FLOATS_PER_VERTEX).setUsage(DynamicDrawUsage);
    const geometry = new BufferGeometry()
      .setAttribute("position", new InterleavedBufferAttribute(this.buffer, 3, 0))
      .setAttribute("corner", new InterleavedBufferAttribute(this.buffer, 2, 3))
      .setAttribute("color", new InterleavedBufferAttribute(this.buffer, 3, 5));
    const hexagon = (_: unknown, halo: number) => TRIANGLES.map((at) => halo * CORNERS.length + at);
    geometry.setIndex(Array.from({ length: capacity }, hexagon).flat());
    // "Screen" blending: like adding light, but it leaves a valid colour over the clear sky.
    const material = new RawShaderMaterial({
      glslVersion: GLSL3,
      vertexShader: HALOS_VERTEX,
      fragmentShader: HALOS_FRAGMENT,
      depthTest: false,
      blending: CustomBlending,
      blendSrc: OneFactor,
      blendDst: OneMinusSrcColorFactor,
      blendDstAlpha: OneMinusSrcAlphaFactor,
    });
    this.mesh = new Mesh(geometry, material);
    this.mesh.frustumCulled = false;
  }

  show(halos: readonly Halo[], { left, right }: Span): void {
    const shown = halos.slice(0, this.capacity);
    let at = 0;
    for (const { x, y, radius, color, strength, core } of shown) {
      const [red, green, blue] = color.map((channel) => channel * strength);
      for (const [across, up] of CORNERS) {
        const clipX = (2 * (x + across * radius - left)) / (right - left) - 1;
        const clipY = 1 - (2 * (y - up * radius)) / STAGE_HEIGHT;
        this.buffer.set([clipX, clipY, core, across, up, red, green, blue], at);
        at += FLOATS_PER_VERTEX;
      }
    }
    this.buffer.needsUpdate = true;
    this.mesh.geometry.setDrawRange(0, shown.length * TRIANGLES.length);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}
