/** Draws the model with three.js, on a canvas that is clear wherever the backdrop shows. */

import { Camera, Scene, type WebGLRenderer } from "three";
import type { Moment } from "../../../drawing/view";
import { STAGE_HEIGHT, type Viewport } from "../../../math/coordinates";
import type { Dab } from "../../../sky/dabs";
import { changeBetween, type Light, seasonsIn } from "../../../sky/light";
import { type Backdrop, reachOf, SUDDEN_CHANGE } from "../backdrop/backdrop";
import type { Cutout } from "../model/cutout";
import { type Halo, PartHalos } from "../model/halos";
import { LAYERS, type Layer } from "../model/mesh";
import type { Model } from "../model/model";
import { CHOSEN_LAYERS, type Choice } from "../model/pieces";
import type { Sprite } from "../model/sprites";
import { cloudShadowsAt } from "../nature/cloud_shadows";
import { NO_PARALLAX, type Projection, type Span, spanOf } from "../space/projection";
import { type Context, closeContext } from "./context";
import { CutoutMesh } from "./cutout_mesh";
import { DabMesh } from "./dab_mesh";
import { HaloMesh } from "./halo_mesh";
import { chooseIn, createLayers, createMaterial, type Layers, twinOf } from "./layers";
import type { Quality } from "./quality";
import { Skins } from "./skins";
import { SpriteMesh } from "./sprite_mesh";
import { StillPicture } from "./still_picture";
import { Uniforms } from "./uniforms";
import { Water } from "./water";

/** Blades widen by the share of grass to this power. */
const WIDENING_POWER = -0.15;
/** In the live pass, this share of the blades is always there. The others rise out of the still
 * grass only while the wind has them, which is when they show, and cost no pixels meanwhile. */
const STEADY_SHARE = 0.3;
const MOST_PIXEL_RATIO = 2;
const NO_FLOOR = -1e30;
/** A pond's kept reflection and the grass shading follow a change of light of this size, but not
 * more often than every so many frames. To be cheap, such a reflection has little of the grass. */
const RELIGHT = { change: 3 / 255, frames: 90, mirroredGrass: 0.05 };
/** On a slow machine, what moves in a reflection rests this long, which the ripples hide. */
const MIRROR_REST_S = 0.06;

const SHOWN: Record<"whole" | "still" | "live" | "mirror", readonly Layer[]> = {
  whole: LAYERS,
  still: ["ground", "tufts", "shadows", ...CHOSEN_LAYERS],
  live: ["water", ...CHOSEN_LAYERS],
  mirror: CHOSEN_LAYERS,
};

type Kept = "choice" | "water" | "sky" | "mirror" | "still";

/** All that one picture depends on, apart from the model. */
export interface Shot {
  readonly moment: Moment;
  readonly viewport: Viewport;
  readonly projection: Projection;
  readonly quality: Quality;
  readonly light: Light;
  readonly actorHalos: readonly Halo[];
  readonly sprites: readonly Sprite[];
  readonly cutouts: readonly Cutout[];
  readonly dabs: readonly Dab[];
}

export class Renderer {
  private readonly three: WebGLRenderer;
  private readonly scene = new Scene();
  /** three.js wants one, though the shaders take their matrices from the projection. */
  private readonly camera = new Camera();
  private readonly uniforms: Uniforms;
  private readonly water = new Water();
  private readonly skins: Skins;
  private readonly layers: Layers;
  /** What a pond mirrors anew in each frame, when it keeps the rest. */
  private readonly restless = new Scene();
  private readonly twins: Layers[Layer][];
  private readonly partHalos: PartHalos;
  private readonly halos: HaloMesh;
  private readonly sprites = new SpriteMesh();
  private readonly cutouts = new CutoutMesh();
  private readonly dabs?: DabMesh;
  private readonly still: StillPicture;
  /** The light of the kept reflection and of the grass shading, and the frames since it was set. */
  private relit?: { readonly light: Light; frames: number };
  private mirroredAtS = 0;
  /** For each thing that is kept from frame to frame, what it was made for. */
  private readonly madeFor = new Map<Kept, string>();

  constructor(
    private readonly context: Context,
    private readonly model: Model,
    private readonly backdrop: Backdrop,
    mostActorHalos: number,
    dusk: Light,
  ) {
    this.three = context.three;
    this.uniforms = new Uniforms(model, dusk);
    const uniforms = { ...this.uniforms.values, ...this.uniforms.sky, ...this.water.uniforms };
    this.skins = new Skins(model.skins, (settings) =>
      createMaterial(uniforms, model.lives, settings),
    );
    this.layers = createLayers(model, uniforms, this.skins.materials);
    this.twins = CHOSEN_LAYERS.map((layer) =>
      twinOf(this.layers, layer, model.pieces, { pass: "restless", grass: 1 }),
    );
    this.restless.add(...this.twins);
    this.partHalos = new PartHalos(model.rig, model.air.projection);
    this.halos = new HaloMesh(this.partHalos.count + mostActorHalos);
    const { outlines, foliage, ...behind } = this.layers;
    this.scene.add(...Object.values(behind), ...this.cutouts.meshes, outlines, foliage);
    this.scene.add(this.sprites.mesh, this.halos.mesh);
    this.still = new StillPicture(this.three, model, this.layers, backdrop, (...given) =>
      this.prepareStill(...given),
    );
    if (!model.lives) return;
    this.dabs = new DabMesh();
    this.scene.add(this.dabs.mesh);
  }

  get triangleCount(): number {
    return this.three.info.render.triangles;
  }

  /** After a lost context three.js uploads everything again, but not what it had rendered. */
  forget(): void {
    this.madeFor.clear();
  }

  /** A lamp has been switched or moved, and its pool of light is in the pictures that are kept. */
  followLamps(): void {
    this.madeFor.delete("mirror");
    this.still.outdate();
  }

  draw(shot: Shot): void {
    const { moment, viewport, projection, quality, light } = shot;
    const { orbits } = this.model;
    const reach = reachOf(viewport);
    const span = spanOf(viewport);
    const isSplit = quality.grass < 1 && !orbits;
    this.showValues(moment);
    if (isSplit) this.keepStill(shot, reach);
    if (this.model.lives) this.relight(light);
    this.uniforms.setLight(light, cloudShadowsAt(light, moment.clock));
    this.uniforms.setTime(moment);
    this.water.setTime(moment.clock);
    this.backdrop.showStill(isSplit);
    if (isSplit) this.backdrop.showShading(this.model.shading.pictureAt(moment, light));
    this.uniforms.setGusts(moment.state.gusts, projection);
    if (this.model.mesh.triangles.water.length > 0) this.fillWater(shot, reach);

    const affordable = Math.sqrt((1e6 * quality.megapixels) / (viewport.width * viewport.height));
    const density = Math.min(affordable, viewport.pixelRatio, MOST_PIXEL_RATIO);
    this.resize(viewport.width * density, viewport.height * density);
    this.choose({ pass: isSplit ? "live" : "whole", grass: quality.grass, span: reach }, light);
    const partHalos = this.partHalos.halos(moment, projection, moment.parallax, light.lamps);
    this.sprites.show(shot.sprites, span);
    this.halos.show([...partHalos, ...shot.actorHalos], span);
    const pixelsPerUnit = this.context.canvas.height / STAGE_HEIGHT;
    this.cutouts.show(shot.cutouts, { projection, parallax: moment.parallax }, span, pixelsPerUnit);
    this.dabs?.show(shot.dabs, span, pixelsPerUnit);
    this.uniforms.setCamera(projection, span, moment.parallax, this.context.canvas);
    this.render(isSplit ? "live" : "whole");
  }

  dispose(): void {
    for (const { geometry, material } of [...Object.values(this.layers), ...this.twins]) {
      geometry.dispose();
      material[0].dispose();
    }
    this.skins.dispose();
    for (const owned of [
      this.uniforms,
      this.water,
      this.sprites,
      this.cutouts,
      this.halos,
      this.dabs,
      this.still,
      this.three,
    ])
      owned?.dispose();
    closeContext(this.context.gl);
  }

  private showValues({ state, local }: Moment): void {
    const changed = this.skins.update(local?.values ?? state.values ?? {});
    if (changed.some((skin) => this.model.pieces.isStill(skin))) this.forget();
  }

  private isStale(kept: Kept, purpose: string): boolean {
    const isStale = this.madeFor.get(kept) !== purpose;
    this.madeFor.set(kept, purpose);
    return isStale;
  }

  private resize(...size: [number, number]): void {
    const [width, height] = size.map((pixels) => Math.max(1, Math.round(pixels)));
    const { canvas } = this.context;
    if (canvas.width !== width || canvas.height !== height)
      this.three.setSize(width, height, false);
  }

  private choose(wanted: Choice, light: Light): void {
    const span = this.model.orbits ? undefined : wanted.span;
    const choice = { ...wanted, span, seasons: seasonsIn(light) };
    this.setGrass(choice.pass, choice.grass);
    if (!this.isStale("choice", JSON.stringify(choice))) return;
    for (const layer of CHOSEN_LAYERS) chooseIn(this.layers, layer, this.model.pieces, choice);
  }

  private setGrass(pass: Choice["pass"], grass: number): void {
    this.uniforms.values.widening.value = grass ** WIDENING_POWER;
    this.uniforms.values.steadyRank.value = pass === "live" ? STEADY_SHARE * grass : 2;
  }

  private render(pass: keyof typeof SHOWN, scene = this.scene): void {
    for (const layer of LAYERS) {
      const isEmpty = this.model.mesh.triangles[layer].length === 0;
      this.layers[layer].visible = SHOWN[pass].includes(layer) && !isEmpty;
    }
    this.halos.mesh.visible = pass === "whole" || pass === "live";
    this.sprites.mesh.visible = this.halos.mesh.visible && !this.sprites.isEmpty;
    for (const mesh of this.cutouts.meshes) {
      mesh.visible = this.halos.mesh.visible && this.cutouts.count > 0;
    }
    if (this.dabs) this.dabs.mesh.visible = this.halos.mesh.visible && this.dabs.count > 0;
    this.setPass(pass);
    this.three.render(scene, this.camera);
  }

  private setPass(pass: keyof typeof SHOWN): void {
    // Without the ground to hide it, what is sunk into the ground is pressed up against it.
    this.uniforms.values.lowest.value = SHOWN[pass].includes("ground") ? NO_FLOOR : 0;
    this.uniforms.values.sheen.value = Number(pass === "whole" || pass === "live");
    this.uniforms.values.pallor.value = Number(pass === "still");
  }

  private relight(light: Light): void {
    const { relit } = this;
    const change = relit ? changeBetween(light, relit.light) : 1;
    const hasRested = !relit || ++relit.frames >= RELIGHT.frames;
    if (change < (hasRested ? RELIGHT.change : SUDDEN_CHANGE)) return;
    this.relit = { light, frames: 0 };
    this.madeFor.delete("mirror");
    this.model.shading.relight(this.model.air.under(light));
  }

  private prepareStill(moment: Moment, light: Light, reach: Span): void {
    const { projection } = this.model.air;
    this.uniforms.setLight(light);
    this.uniforms.setTime(moment);
    this.uniforms.setGusts([], projection);
    this.uniforms.setCamera(projection, reach, NO_PARALLAX, this.backdrop.stillSize);
    this.setGrass("still", 1);
    this.setPass("still");
  }

  private keepStill({ moment, light }: Shot, reach: Span): void {
    const hasJumped = this.still.hasJumped(light);
    if (!this.isStale("still", this.backdrop.paintedFor) && !hasJumped) {
      this.still.follow(moment, light, reach);
      return;
    }
    const { width, height } = this.backdrop.stillSize;
    this.resize(width, height);
    this.choose({ pass: "still", grass: 1, span: reach }, light);
    this.prepareStill(moment, light, reach);
    this.render("still");
    this.backdrop.keepStill(this.context.canvas);
    this.still.notePainted(moment, light);
  }

  private fillWater({ moment, projection, quality, light }: Shot, reach: Span): void {
    const { orbits, pieces, air } = this.model;
    const { mirror, restlessMirror } = this.water;
    const isWhole = quality.liveMirror || orbits;
    const isSplit = !isWhole && pieces.hasRestless;
    const isStale = this.isStale("mirror", `${reach.left} ${isWhole}`);
    const hasNewSky = this.isStale("sky", `${this.backdrop.paintings}`);
    if (this.isStale("water", `${reach.left} ${isWhole}`)) {
      this.water.cover(reach, this.backdrop, air.projection);
      restlessMirror.setSize(isSplit ? mirror.width : 1, isSplit ? mirror.height : 1);
      if (this.model.mirrored) this.water.confine(reach, this.model.mirrored);
    } else if (hasNewSky) this.water.copySky(reach, this.backdrop);
    const sinceS = moment.clock - this.mirroredAtS;
    const rests = quality.grass < 1 && sinceS > 0 && sinceS < MIRROR_REST_S;
    if (!isStale && !isWhole && (!isSplit || rests)) return;
    this.mirroredAtS = moment.clock;
    this.uniforms.setCamera(projection, reach, NO_PARALLAX, mirror);
    this.water.reflect(this.uniforms.values.worldToClip.value, projection.eye);
    if (isStale || isWhole) {
      const grass = orbits
        ? quality.grass
        : isWhole || !this.model.lives
          ? 1
          : RELIGHT.mirroredGrass;
      this.choose({ pass: isSplit ? "calm" : "whole", grass, span: reach, inMirror: true }, light);
      this.three.setRenderTarget(mirror);
      this.render("mirror");
    }
    if (isSplit) {
      this.three.setRenderTarget(restlessMirror);
      this.render("mirror", this.restless);
    }
    this.three.setRenderTarget(null);
  }
}
