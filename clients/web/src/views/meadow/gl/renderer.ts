/** Draws the model with three.js, on a canvas that is clear wherever the backdrop shows. */

import {
  type BufferAttribute,
  Camera,
  CanvasTexture,
  Matrix4,
  Scene,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { type Gust, type Moment, STAGE_HEIGHT, type Viewport } from "../../view";
import { type Backdrop, reachOf } from "../backdrop/backdrop";
import { brushFor, createLayer } from "../backdrop/brush";
import { mix } from "../color";
import { fireflyHalos } from "../fireflies";
import { type Lens, type Span, spanOf } from "../lens";
import { Beacons } from "../model/beacons";
import type { Model } from "../model/model";
import type { Quality } from "../quality";
import { cross, scaled, sum } from "../transform";
import type { Context } from "./context";
import { Halos } from "./halos";
import { createLayers, type Layers } from "./layers";
import { MOST_GUSTS } from "./shaders";
import { Table } from "./table";

const NO_PARALLAX = { x: 0, y: 0 };
const RIPPLE_PERIOD_S = 9;
/** How far ripples displace a reflection, in stage units. */
const RIPPLE_SIZE = 2.2;
/** Pixels to a stage unit in the pictures that the water mirrors. */
const MIRROR_DENSITY = 0.6;
const SKY_DENSITY = 0.3;
const MOST_MIRROR_PIXELS = 4096;
const UPSIDE_DOWN = new Matrix4().makeScale(1, -1, 1);
/** From the clip space of UNIT_SPAN. */
const CLIP_TO_STAGE = new Matrix4()
  .makeScale(1, -STAGE_HEIGHT / 2, 1)
  .setPosition(0, STAGE_HEIGHT / 2, 0);
const UNIT_SPAN = { left: -1, right: 1 };

/** All that one picture depends on, apart from the model. */
export interface Shot {
  readonly moment: Moment;
  readonly viewport: Viewport;
  readonly lens: Lens;
  readonly quality: Quality;
}

function uniformsFor({ air, rig, lamps }: Model) {
  const tables = {
    joints: new Table(rig.joints.length / 4),
    clocks: new Table(rig.clockCount),
    lamps: new Table(2 * lamps.live.length),
  };
  tables.joints.update((rows) => rows.set(rig.joints));
  const mirror = new WebGLRenderTarget(1, 1);
  const sky = new CanvasTexture(createLayer());
  sky.generateMipmaps = false;
  sky.minFilter = sky.magFilter;
  const uniforms = {
    joints: { value: tables.joints.texture },
    clocks: { value: tables.clocks.texture },
    lamps: { value: tables.lamps.texture },
    worldToClip: { value: new Matrix4() },
    worldToStage: { value: new Matrix4() },
    pixel: { value: [1, 1] },
    focalPixels: { value: 1 },
    widening: { value: 1 },
    hazeColor: { value: air.haze },
    sheenColor: { value: scaled(mix([0.8, 1, 0.78], air.horizon, 0.35), 0.3) },
    gustCount: { value: 0 },
    gustPlaces: { value: new Float32Array(4 * MOST_GUSTS) },
    gustAxes: { value: new Float32Array(3 * MOST_GUSTS) },
    mirror: { value: mirror.texture },
    sky: { value: sky },
    worldToMirror: { value: new Matrix4() },
    worldToSky: { value: new Matrix4() },
    eye: { value: air.lens.eye },
    ripple: { value: 0 },
    rippleSize: { value: [0, 0] },
  };
  return { tables, mirror, uniforms };
}

export class Renderer {
  private readonly three: WebGLRenderer;
  private readonly scene = new Scene();
  /** three.js wants one, though the shaders take their matrices from the lens. */
  private readonly camera = new Camera();
  private readonly inputs: ReturnType<typeof uniformsFor>;
  private readonly layers: Layers;
  private readonly beacons: Beacons;
  private readonly halos: Halos;
  /** What the foliage was last selected for, and what the water's pictures were last made for. */
  private selectedFor = "";
  private mirroredFor = "";

  constructor(
    private readonly context: Context,
    private readonly model: Model,
    private readonly backdrop: Backdrop,
    private readonly options: { readonly fireflies: number; readonly orbits: boolean },
  ) {
    this.three = new WebGLRenderer({ canvas: context.canvas, context: context.gl });
    this.three.sortObjects = false;
    this.inputs = uniformsFor(model);
    this.layers = createLayers(model, this.inputs.uniforms, options.orbits);
    this.beacons = new Beacons(model.rig, model.air.lens);
    this.halos = new Halos(this.beacons.count + options.fireflies);
    this.scene.add(...Object.values(this.layers), this.halos.mesh);
  }

  get triangleCount(): number {
    return this.three.info.render.triangles;
  }

  /** After a lost context three.js uploads everything again, but not what was rendered. */
  forgetMirror(): void {
    this.mirroredFor = "";
  }

  draw(shot: Shot): void {
    const { moment, viewport, lens, quality } = shot;
    const { tables, uniforms } = this.inputs;
    const span = spanOf(viewport);
    const [width, height] = [viewport.width, viewport.height].map((extent) =>
      Math.max(1, Math.round(extent * Math.min(quality.resolution, viewport.pixelRatio))),
    );
    const { canvas } = this.context;
    if (canvas.width !== width || canvas.height !== height)
      this.three.setSize(width, height, false);

    tables.clocks.update((rows) => this.model.rig.writeClocks(moment, rows));
    tables.lamps.update((rows) => this.model.lamps.write(moment, rows));
    this.blow(moment.state.gusts, lens);
    this.selectFoliage(quality, viewport);
    if (this.layers.water.visible) this.fillWater(shot);
    const beacons = this.beacons.halos(moment, lens, moment.parallax);
    this.halos.show([...beacons, ...fireflyHalos(moment, lens)], span);
    uniforms.worldToClip.value.fromArray(lens.clipMatrix(span, moment.parallax));
    this.render(lens, width, height);
  }

  dispose(): void {
    const { tables, mirror, uniforms } = this.inputs;
    for (const { geometry, material } of Object.values(this.layers)) {
      geometry.dispose();
      material.dispose();
    }
    for (const { texture } of Object.values(tables)) texture.dispose();
    for (const owned of [mirror, uniforms.sky.value, this.halos, this.three]) owned.dispose();
    this.context.gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  private render(lens: Lens, width: number, height: number): void {
    const { uniforms } = this.inputs;
    uniforms.pixel.value = [2 / width, 2 / height];
    uniforms.focalPixels.value = (lens.focal * height) / STAGE_HEIGHT;
    this.three.render(this.scene, this.camera);
  }

  /** A gust is on the stage: a part feels it where its pivot is seen, and leans the way it goes. */
  private blow(gusts: readonly Gust[], lens: Lens): void {
    const { gustCount, gustPlaces, gustAxes, worldToStage } = this.inputs.uniforms;
    gustCount.value = Math.min(gusts.length, MOST_GUSTS);
    gusts.slice(0, MOST_GUSTS).forEach(({ x, y, radius, strength, heading }, at) => {
      const toViewer = cross(lens.right, [0, 1, 0]);
      const way = sum(scaled(lens.right, Math.cos(heading)), scaled(toViewer, Math.sin(heading)));
      gustPlaces.value.set([x, y, Math.max(radius, 1) ** -2, strength], 4 * at);
      gustAxes.value.set(cross([0, 1, 0], way), 3 * at);
    });
    worldToStage.value
      .fromArray(lens.clipMatrix(UNIT_SPAN, NO_PARALLAX))
      .premultiply(CLIP_TO_STAGE);
  }

  private selectFoliage({ grass }: Quality, viewport: Viewport): void {
    const span = this.options.orbits ? undefined : reachOf(viewport);
    const selectedFor = `${grass} ${span?.left}`;
    if (selectedFor === this.selectedFor) return;
    this.selectedFor = selectedFor;
    const { geometry } = this.layers.foliage;
    const indices = geometry.getIndex() as BufferAttribute;
    geometry.setDrawRange(0, this.model.selectFoliage(indices.array as Uint32Array, grass, span));
    indices.needsUpdate = true;
    this.inputs.uniforms.widening.value = grass ** -0.4;
  }

  /** The water mirrors a small copy of the backdrop, and a picture of the parts from below. */
  private fillWater({ moment, viewport, lens, quality }: Shot): void {
    const { uniforms } = this.inputs;
    const reach = reachOf(viewport);
    uniforms.ripple.value = (2 * Math.PI * (moment.clock % RIPPLE_PERIOD_S)) / RIPPLE_PERIOD_S;
    const mirroredFor = `${reach.left}`;
    const isStale = mirroredFor !== this.mirroredFor;
    this.mirroredFor = mirroredFor;
    if (isStale) {
      const sky = uniforms.sky.value;
      this.backdrop.copyTo(brushFor(sky.image, reach, SKY_DENSITY), reach);
      sky.dispose(); // its size has changed
      sky.needsUpdate = true;
      uniforms.worldToSky.value.fromArray(this.model.air.lens.clipMatrix(reach, NO_PARALLAX));
      uniforms.rippleSize.value = [
        RIPPLE_SIZE / (reach.right - reach.left),
        RIPPLE_SIZE / STAGE_HEIGHT,
      ];
    }
    if (isStale || quality.liveMirror || this.options.orbits) this.renderMirror(lens, reach);
  }

  private renderMirror(lens: Lens, reach: Span): void {
    const { mirror, uniforms } = this.inputs;
    const { ground, shadows, water } = this.layers;
    const hidden = [ground, shadows, water, this.halos.mesh].filter((mesh) => mesh.visible);
    const width = Math.min(
      MOST_MIRROR_PIXELS,
      Math.round((reach.right - reach.left) * MIRROR_DENSITY),
    );
    mirror.setSize(width, STAGE_HEIGHT * MIRROR_DENSITY);
    // Turning the picture over as well as the world keeps the faces of solids the right way round.
    const matrix = uniforms.worldToMirror.value.fromArray(lens.clipMatrix(reach, NO_PARALLAX));
    uniforms.worldToClip.value.copy(matrix.multiply(UPSIDE_DOWN).premultiply(UPSIDE_DOWN));
    uniforms.eye.value = lens.eye;
    for (const mesh of hidden) mesh.visible = false;
    this.three.setRenderTarget(mirror);
    this.render(lens, mirror.width, mirror.height);
    this.three.setRenderTarget(null);
    for (const mesh of hidden) mesh.visible = true;
  }
}
