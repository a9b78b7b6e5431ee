/** The 404 world: a lake, in cut paper, on one 2D canvas. */

import { type Canvas, type Context2D, contextOf } from "../../drawing/canvas";
import type { TimeSlicer } from "../../drawing/time_slicer";
import type { CreateView, Moment, View, ViewSetup } from "../../drawing/view";
import { STAGE_HEIGHT, type Viewport } from "../../math/coordinates";
import { changeBetween, type Light, lightOf } from "../../sky/light";
import { actorsOf } from "../../world/cast";
import { withNewestMarks } from "../../world/garden";
import * as painters from "./actors/list";
import { materialsOf } from "./light/dye";
import { duskInks, type Inks, inksOf } from "./light/inks";
import type { Materials } from "./light/materials";
import type { Painter } from "./paper/painter";
import { Workshop } from "./paper/workshop";
import { Picture } from "./picture";
import { Resolution, type Size } from "./resolution";
import type { Geography } from "./world/geography";
import { windOf } from "./world/wind";

/** While a window is being dragged to size, the old picture serves until it has rested this long. */
const SETTLE_MS = 200;
/** Inks are mixed again when the light has changed by this much: under one level of a colour. */
const REMIX = 0.003;

function isSame(one: Size, other: Size): boolean {
  return one.width === other.width && one.height === other.height;
}

class LakeView implements View {
  private readonly canvas: Canvas;
  private readonly context: Context2D;
  private readonly resolution = new Resolution();
  private readonly materials: Materials;
  private mixed?: { readonly light: Light; readonly inks: Inks };
  private picture?: Picture;
  private wanted: Size;
  private wantedForMs = 0;
  private cuts = 0;

  constructor(private readonly setup: ViewSetup) {
    this.canvas = setup.surface.addLayer().canvas;
    this.context = contextOf(this.canvas, { alpha: false });
    this.wanted = this.canvas;
    this.materials = materialsOf(setup.scene.palette);
    // A browser that is short of memory may blank every canvas, the cached sheets included.
    this.canvas.addEventListener("contextrestored", () => {
      this.picture = undefined;
      setup.repaint();
    });
  }

  prepare(moment: Moment, viewport: Viewport, frameMs: number, yieldIfDue: TimeSlicer) {
    const inks = this.inksFor(lightOf(moment, this.setup.scene));
    const { workshop } = this.pictureFor(this.resolution.size(viewport), frameMs, inks);
    return workshop.prepare(this.context, yieldIfDue);
  }

  draw(moment: Moment, viewport: Viewport, frameMs: number, isPaced = false): void {
    const { state, events, time, phases, parallax } = withNewestMarks(moment);
    if (frameMs > 0 && !isPaced) this.resolution.record(frameMs, viewport);
    const { scene } = this.setup;
    const light = lightOf(moment, scene);
    const inks = this.inksFor(light);
    const picture = this.pictureFor(this.resolution.size(viewport), frameMs, inks);
    picture.workshop.follow(inks, frameMs, this.context);
    const isStill = frameMs === 0;
    const breezeRad = phases.breeze ?? 0;
    const wind = windOf(scene.rhythms.breeze, breezeRad, isStill ? [] : state.gusts, light.lean);
    const centre = viewport.left + (STAGE_HEIGHT * viewport.width) / viewport.height / 2;
    const now = { state, events: isStill ? [] : events, time, wind, light, isStill };
    picture.paint({ ...now, inks, breezeRad }, centre, parallax);
  }

  report() {
    return { composesStills: true };
  }

  describe() {
    return { canvas: `${this.canvas.width} x ${this.canvas.height}`, cuts: this.cuts };
  }

  dispose(): void {
    this.picture = undefined;
  }

  private inksFor(light: Light): Inks {
    if (!this.mixed || changeBetween(light, this.mixed.light) > REMIX) {
      this.mixed = { light, inks: inksOf(this.materials, light) };
    }
    return this.mixed.inks;
  }

  private pictureFor(size: Size, frameMs: number, inks: Inks): Picture {
    this.wantedForMs = isSame(size, this.wanted) ? this.wantedForMs + frameMs : 0;
    this.wanted = size;
    const settling = frameMs > 0 && this.wantedForMs < SETTLE_MS;
    if (this.picture && (settling || isSame(size, this.canvas))) return this.picture;
    Object.assign(this.canvas, size);
    this.cuts++;
    const actors = actorsOf<Painter>(this.setup.scene, Object.values(painters));
    const workshop = new Workshop(size.height / STAGE_HEIGHT, inks, duskInks(this.materials));
    this.picture = new Picture(this.context, this.setup.geography as Geography, actors, workshop);
    return this.picture;
  }
}

export const createView: CreateView = (setup) => new LakeView(setup);
