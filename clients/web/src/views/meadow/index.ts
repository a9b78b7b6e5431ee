/** The meadow view: a painted backdrop, and the scene's parts in WebGL in front of it. */

import { createTimeSlicer, type TimeSlicer } from "../../drawing/time_slicer";
import type { CreateView, Moment, Report, View, ViewSetup } from "../../drawing/view";
import { STAGE_HEIGHT, type Viewport } from "../../math/coordinates";
import { fallingAt } from "../../sky/falling";
import { duskOf, hasSky, type Light, lightningAt, lightOf } from "../../sky/light";
import { withNewestMarks } from "../../world/garden";
import type { Scene } from "../../world/generated";
import { Actors, loadRarePainters } from "./actors/actors";
import type { Painter } from "./actors/painter";
import { loadArtwork } from "./artwork/artwork";
import { Backdrop, reachOf } from "./backdrop/backdrop";
import { Lightning } from "./backdrop/lightning";
import { createFallback } from "./fallback";
import { type Context, closeContext, hasWebGl, openContext } from "./gl/context";
import { LEVELS, QualityController } from "./gl/quality";
import { Rehearsal } from "./gl/rehearsal";
import { Renderer } from "./gl/renderer";
import { Inspector } from "./inspector";
import { Model } from "./model/model";
import { Rig } from "./model/rig";
import { Air } from "./space/air";
import { defaultCamera } from "./space/default_camera";
import { clearPonds } from "./space/ponds";
import { NO_PARALLAX, Projection, type Span, spanOf } from "./space/projection";
import { placeParts } from "./space/scatter";

/** In depths of the foreground: a large scene that is framed from far off is not lost in haze. */
const FRAMED_VISIBILITY = 8;
/** A window may grow by this much at each side, in stage units, before the model must be rebuilt. */
const ROOM_TO_GROW = 60;

function spanToBuild(viewport?: Viewport): Span | undefined {
  const reach = viewport && reachOf(viewport);
  return reach && { left: reach.left - ROOM_TO_GROW, right: reach.right + ROOM_TO_GROW };
}

class Meadow implements View {
  private readonly projection: Projection;
  private readonly actors: Actors;
  private readonly backdrop: Backdrop;
  private readonly renderer: Renderer;
  private readonly controller: QualityController;
  private readonly inspector: Inspector | undefined;
  private readonly scene: Scene;
  private readonly dusk: Light;
  /** Only under a living sky. */
  private readonly lightning: Lightning | undefined;
  private level: number;
  private isOutgrown = false;
  /** What the last picture showed, if it was a still one. */
  private stillOf = "";

  constructor(
    { surface, scene, inspect, repaint }: ViewSetup,
    private readonly context: Context,
    private readonly model: Model,
    rarePainters: readonly Painter[],
    /** The stretch of the stage that the model covers. Absent: all there is. */
    private readonly built?: Span,
  ) {
    const { rig, air } = model;
    this.projection = air.projection;
    this.scene = scene;
    this.dusk = duskOf(scene);
    const startOver = () => {
      this.renderer.forget();
      this.stillOf = "";
      repaint();
    };
    this.backdrop = new Backdrop(
      surface,
      air,
      inspect ? STAGE_HEIGHT / 2 : 0,
      startOver,
      model.lives,
    );
    this.lightning = model.lives ? new Lightning(surface) : undefined;
    this.actors = new Actors(scene, rarePainters);
    this.renderer = new Renderer(context, model, this.backdrop, this.actors.mostHalos, this.dusk);
    this.controller = new QualityController(context.isSoftware);
    this.level = this.controller.level;
    this.inspector = inspect ? new Inspector(rig, this.projection) : undefined;
    context.canvas.addEventListener("webglcontextrestored", startOver);
  }

  /** The backdrop and the parts each take a spell of their own. */
  async prepare(
    moment: Moment,
    viewport: Viewport,
    frameMs: number,
    yieldIfDue: TimeSlicer,
  ): Promise<void> {
    const light = this.lightning && lightOf(moment, this.scene);
    this.backdrop.show(viewport, moment.parallax, {
      light,
      clock: moment.clock,
      isStill: frameMs === 0,
    });
    await yieldIfDue();
  }

  draw(given: Moment, viewport: Viewport, frameMs: number, isPaced = false): void {
    const moment = this.inspector ? { ...given, parallax: NO_PARALLAX } : given;
    this.inspector?.update(moment, viewport);
    this.isOutgrown = reachOf(viewport).left < (this.built?.left ?? -Infinity);
    const projection = this.inspector?.projection ?? this.projection;
    const light = this.lightning ? lightOf(moment, this.scene) : this.dusk;
    const { scene } = this;
    const painting = {
      scene,
      moment: withNewestMarks(moment),
      projection,
      light,
      isStill: frameMs === 0,
    };
    const actorHalos = this.actors.halos(painting);
    const sprites = this.actors.sprites(painting);
    // A still picture is costly, and an inspector asks for it again whenever the pointer moves.
    const { clock, time, parallax } = moment;
    const stillOf =
      frameMs > 0
        ? ""
        : JSON.stringify([
            clock,
            time,
            moment.local?.values ?? moment.state.values,
            moment.local?.objects,
            light.sky,
            parallax,
            actorHalos,
            sprites,
            viewport,
            projection,
          ]);
    if (stillOf && stillOf === this.stillOf) return;
    this.stillOf = stillOf;

    if (frameMs > 0 && !isPaced) this.controller.record(frameMs);
    this.level = frameMs > 0 ? this.controller.level : 0;
    this.followObjects(moment, frameMs);
    this.backdrop.show(
      viewport,
      parallax,
      { light: this.lightning && light, clock, isStill: frameMs === 0 },
      projection.horizon,
    );
    this.actors.paintSky(painting, () => this.backdrop.brushForFlights(viewport, parallax));
    this.lightning?.show(frameMs > 0 ? lightningAt(light, clock) : 0);
    const falling = fallingAt(light, clock, moment.phases.breeze ?? 0, spanOf(viewport));
    const dabs = [...this.actors.dabs(painting), ...falling];
    this.renderer.draw({
      moment,
      viewport,
      projection,
      quality: LEVELS[this.level],
      light,
      actorHalos,
      dabs,
      // They are flat, and placed for the scene's own camera.
      cutouts: projection === this.projection ? this.actors.cutouts(painting) : [],
      sprites,
    });
  }

  /** The pool of a lamp's light on the ground is in the still picture, which is then painted again. */
  private followObjects(moment: Moment, frameMs: number): void {
    const { objects } = this.model.rig;
    const before = objects.lightKey;
    objects.advance(moment, frameMs);
    if (objects.lightKey !== before) this.renderer.followLamps();
  }

  report(): Report {
    return {
      isOutgrown: this.isOutgrown,
      part: this.inspector?.pointedAt,
      horizon: this.projection.horizon,
    };
  }

  describe() {
    const { canvas, isSoftware } = this.context;
    return {
      renderer: isSoftware ? "software" : "gpu",
      quality: this.level,
      pixels: `${canvas.width} x ${canvas.height}`,
      triangles: this.renderer.triangleCount,
      ...(this.inspector && { part: this.inspector.pointedAt }),
    };
  }

  dispose(): void {
    this.renderer.dispose();
  }
}

async function modelOf(setup: ViewSetup, { three }: Context, span?: Span): Promise<Model> {
  const { root, inspect, signal } = setup;
  // Arrays that came in a message hold boxed numbers, and V8 then boxes those of every triple.
  const scene: Scene = JSON.parse(JSON.stringify(setup.scene));
  const yieldIfDue = createTimeSlicer(signal);
  const lives = inspect || hasSky(scene);
  const rehearsal = new Rehearsal(three, { lives, orbits: inspect });
  const placed = placeParts(scene.parts);
  await yieldIfDue();
  const projection = new Projection(scene.camera ?? defaultCamera(placed));
  const least = scene.camera ? 0 : FRAMED_VISIBILITY * projection.foreground;
  const air = new Air(
    { ...scene.sky, visibility: Math.max(scene.sky.visibility, least) },
    projection,
  );
  const model = new Model(new Rig(clearPonds(placed), scene.rhythms), air, inspect, lives);
  await yieldIfDue();
  rehearsal.draw(placed.some(({ part }) => part.shape === "pond"));
  const artwork = await loadArtwork(placed, projection, { root, signal });
  await model.build(scene.ground, yieldIfDue, artwork, span);
  return model;
}

export const createView: CreateView = async (setup) => {
  const context = openContext(setup.surface);
  if (!context) return createFallback(setup);
  const built = setup.inspect ? undefined : spanToBuild(setup.viewport);
  try {
    const [model, rare] = await Promise.all([
      modelOf(setup, context, built),
      loadRarePainters(setup.scene),
    ]);
    return new Meadow(setup, context, model, rare, built);
  } catch (error) {
    closeContext(context.gl);
    throw error;
  }
};
createView.isSupported = hasWebGl;
