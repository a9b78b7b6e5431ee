/** The whole picture at one size: its cached sheets, and the order in which all is painted. */

import type { Context2D } from "../../drawing/canvas";
import { ACTOR_DEPTH, type Point, parallaxShift, STAGE_WIDTH } from "../../math/coordinates";
import { clamp } from "../../math/numbers";
import type { Actor } from "../../world/cast";
import type { Inks } from "./light/inks";
import type { Layer, Painter, Painting } from "./paper/painter";
import { Pen } from "./paper/pen";
import type { Sheet } from "./paper/sheet";
import type { Workshop } from "./paper/workshop";
import { Clouds } from "./scenery/clouds";
import { Foreground } from "./scenery/foreground";
import { paintGrass } from "./scenery/grass";
import { paintMoon, paintSun } from "./scenery/heavens";
import { islandSheet } from "./scenery/island";
import { ridgeSheet } from "./scenery/ridges";
import { paintStarlight, skySheet } from "./scenery/sky";
import { Water } from "./scenery/water";
import { paintFalling, paintLightning, paintMist } from "./scenery/weather";
import type { Geography } from "./world/geography";
import { Turning } from "./world/turning";

const SKY_DEPTH = 0.1;
const RIDGE_DEPTH = 0.18;
const FOREGROUND_DEPTH = 1;
/** More than parallax can bring into view at the side of a sheet. */
const MARGIN = 16;

/** In a still, actors are shown at this time on their clocks, when none of them blinks. */
const POSED_S = 1.6;

export interface Now
  extends Pick<Painting, "state" | "events" | "time" | "wind" | "light" | "isStill"> {
  readonly inks: Inks;
  readonly breezeRad: number;
}

export class Picture {
  private readonly pen: Pen;
  private readonly sky: Sheet;
  private readonly clouds: Clouds;
  private readonly ridges: Sheet;
  private readonly island: Sheet;
  private readonly water: Water;
  private readonly foreground: Foreground;
  /** The window's width in stage units. */
  private readonly width: number;
  private readonly cache = new Map<unknown, unknown>();
  private readonly turnings: readonly (Turning | undefined)[];

  /** The sheets cover the whole stage even in a narrow window, so that panning only copies. */
  constructor(
    context: Context2D,
    private readonly geography: Geography,
    private readonly actors: readonly Actor<Painter>[],
    readonly workshop: Workshop,
  ) {
    const { scale } = workshop;
    this.turnings = actors.map(({ painter: { turnSeconds } }) =>
      turnSeconds ? new Turning(turnSeconds) : undefined,
    );
    this.width = context.canvas.width / scale;
    const beyond = Math.max(0, (this.width - STAGE_WIDTH) / 2);
    const stretch = { from: -beyond - MARGIN, to: STAGE_WIDTH + beyond + MARGIN };
    this.pen = new Pen(context, scale);
    this.sky = skySheet(stretch, workshop);
    this.clouds = new Clouds(workshop);
    this.ridges = ridgeSheet(stretch, workshop);
    this.island = islandSheet(geography, stretch, workshop);
    this.water = new Water(geography, stretch, workshop, context.canvas.width);
    this.foreground = new Foreground({ from: -beyond, to: STAGE_WIDTH + beyond }, workshop);
  }

  /** `centre` is the stage x in the middle of the window. */
  paint(now: Now, centre: number, parallax: Point): void {
    const { pen, geography } = this;
    pen.inks = now.inks;
    const half = Math.min(this.width, STAGE_WIDTH) / 2;
    const left = clamp(centre, half, STAGE_WIDTH - half) - this.width / 2;
    const visible = { from: left - MARGIN, to: left + this.width + MARGIN };
    const painting: Painting = { ...now, pen, geography, visible, turn: 1, cached: this.cached };
    const cast = this.castIn(painting);
    const paintActors = (layer: Layer) => {
      for (const { painter, own, state, settings } of cast) painter[layer]?.(own, state, settings);
    };
    const enterLayer = (depth: number) => {
      const { x, y } = parallaxShift(parallax, depth);
      const { scale } = pen;
      const [across, down] = [Math.round((x - left) * scale), Math.round(y * scale)];
      pen.context.setTransform(scale, 0, 0, scale, across, down);
    };

    enterLayer(SKY_DEPTH);
    this.sky.blit(pen);
    paintStarlight(painting);
    paintMoon(painting);
    paintSun(painting);
    this.clouds.paint(painting);
    paintActors("sky");
    paintLightning(painting);

    enterLayer(RIDGE_DEPTH);
    this.ridges.blit(pen);

    enterLayer(ACTOR_DEPTH);
    paintActors("behindIsland");
    this.island.blit(pen);
    paintMist(painting, 640, 725);
    paintActors("onIsland");
    paintGrass(painting);
    paintActors("ashore");
    this.water.paint(painting);
    paintMist(painting, 885, 940);
    paintActors("afloat");
    paintActors("air");
    paintFalling(painting, now.breezeRad);

    enterLayer(FOREGROUND_DEPTH);
    this.foreground.paint(painting);
  }

  /** Each actor as it is to be shown, with a painting of its own. */
  private castIn(painting: Painting) {
    return this.actors.flatMap(({ painter, settings, stateIn }, index) => {
      const state = stateIn(painting.state);
      if (!state) return [];
      if (painting.isStill && painter.atRest) {
        const resting = painter.atRest(state, this.geography, settings);
        return [{ painter, settings, state: resting, own: { ...painting, time: POSED_S } }];
      }
      const turn = this.turnings[index]?.at(painting.time, (state as { facing: number }).facing);
      return [{ painter, settings, state, own: { ...painting, turn: turn ?? 1 } }];
    });
  }

  private readonly cached: Painting["cached"] = (make) => {
    if (!this.cache.has(make)) this.cache.set(make, make(this.workshop, this.geography));
    return this.cache.get(make) as ReturnType<typeof make>;
  };
}
