/** What a pond mirrors: a small copy of the backdrop, and a picture of the parts from below. */

import { CanvasTexture, LinearFilter, Matrix4, WebGLRenderTarget } from "three";
import { createCanvas } from "../../../drawing/canvas";
import { STAGE_HEIGHT } from "../../../math/coordinates";
import { clamp, cycleAngle } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import type { Backdrop } from "../backdrop/backdrop";
import { brushFor } from "../backdrop/brush";
import type { Rows } from "../space/ponds";
import { NO_PARALLAX, type Projection, type Span } from "../space/projection";

const RIPPLE_PERIOD_S = 9;
/** How far ripples displace a reflection, in stage units. */
const RIPPLE_SIZE = 1.7;
/** Pixels to a stage unit. */
const MIRROR_DENSITY = 0.6;
const SKY_DENSITY = 0.3;
const MOST_PIXELS_ACROSS = 2048;
const UPSIDE_DOWN = new Matrix4().makeScale(1, -1, 1);

export class Water {
  readonly mirror = new WebGLRenderTarget(1, 1);
  /** What moves, in front of `mirror` where that is drawn only once. */
  readonly restlessMirror = new WebGLRenderTarget(1, 1);
  private readonly sky = new CanvasTexture(createCanvas());
  readonly uniforms = {
    mirror: { value: this.mirror.texture },
    restlessMirror: { value: this.restlessMirror.texture },
    sky: { value: this.sky },
    worldToMirror: { value: new Matrix4() },
    worldToSky: { value: new Matrix4() },
    eye: { value: [0, 0, 0] as Vector },
    ripple: { value: 0 },
    rippleSize: { value: [0, 0] },
  };

  constructor() {
    this.sky.generateMipmaps = false;
    this.sky.minFilter = LinearFilter;
  }

  /** Makes its pictures cover a span of the stage, in the projection that the backdrop has. */
  cover(span: Span, backdrop: Backdrop, projection: Projection): void {
    const units = span.right - span.left;
    this.sky.dispose(); // or three.js would keep its old size
    this.copySky(span, backdrop);
    const width = Math.min(MOST_PIXELS_ACROSS, Math.round(units * MIRROR_DENSITY));
    this.mirror.setSize(width, STAGE_HEIGHT * MIRROR_DENSITY);
    this.uniforms.worldToSky.value.fromArray(projection.clipMatrix(span, NO_PARALLAX));
    this.uniforms.rippleSize.value = [RIPPLE_SIZE / units, RIPPLE_SIZE / STAGE_HEIGHT];
  }

  /** Only this much of each picture is cleared and drawn, until it is resized. */
  confine(span: Span, { left, right, top, bottom }: Span & Rows): void {
    const { width, height } = this.mirror;
    const column = (x: number) =>
      Math.round(width * clamp((x - span.left) / (span.right - span.left)));
    const row = (y: number) => Math.round(height * clamp(y / STAGE_HEIGHT));
    for (const target of [this.mirror, this.restlessMirror]) {
      target.scissor.set(
        column(left),
        row(top),
        column(right) - column(left),
        row(bottom) - row(top),
      );
      target.scissorTest = true;
    }
  }

  copySky(span: Span, backdrop: Backdrop): void {
    backdrop.copyTo(brushFor(this.sky.image, span, SKY_DENSITY), span);
    this.sky.needsUpdate = true;
  }

  setTime(clock: number): void {
    this.uniforms.ripple.value = cycleAngle(clock, RIPPLE_PERIOD_S);
  }

  /** Turns a camera's matrix into the mirror's. The picture is turned over as well as the world,
   * which keeps the faces of solids the right way round. */
  reflect(worldToClip: Matrix4, eye: Vector): void {
    this.uniforms.worldToMirror.value.copy(
      worldToClip.multiply(UPSIDE_DOWN).premultiply(UPSIDE_DOWN),
    );
    this.uniforms.eye.value = eye;
  }

  dispose(): void {
    this.mirror.dispose();
    this.restlessMirror.dispose();
    this.sky.dispose();
  }
}
