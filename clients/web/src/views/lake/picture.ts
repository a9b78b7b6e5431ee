/** The whole picture at one size: its cached sheets, and the order in which all is painted. */

import type { Context2D } from "../../drawing/canvas";
import {
  ACTOR_DEPTH,
  type Point,
  parallaxShift,
  STAGE_HEIGHT,
  STAGE_WIDTH,
} from "../../math/coordinates";
import { clamp } from "../../math/numbers";
import type { Actor } from "../../world/cast";
import type { Layer, Painter, Painting } from "./paper/painter";
import { Pen } from "./paper/pen";
import type { Sheet } from "./paper/sheet";
import { Clouds } from "./scenery/clouds";
import { Foreground } from "./scenery/foreground";
import { paintGrass } from "./scenery/grass";
import { islandSheet } from "./scenery/island";
import { ridgeSheet } from "./scenery/ridges";
import { paintStarlight, skySheet } from "./scenery/sky";
import { Water } from "./scenery/water";
import type { Geography } from "./world/geography";

const SKY_DEPTH = 0.1;
const RIDGE_DEPTH = 0.18;
const FOREGROUND_DEPTH = 1;
/** More than parallax can bring into view at the side of a sheet. */
const MARGIN = 16;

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

  /** The sheets cover the whole stage even in a narrow window, so that panning only copies. */
  constructor(
    context: Context2D,
    private readonly geography: Geography,
    private readonly actors: readonly Actor<Painter>[],
  ) {
    const scale = context.canvas.height / STAGE_HEIGHT;
    this.width = context.canvas.width / scale;
    const beyond = Math.max(0, (this.width - STAGE_WIDTH) / 2);
    const stretch = { from: -beyond - MARGIN, to: STAGE_WIDTH + beyond + MARGIN };
    this.pen = new Pen(context, scale);
    this.sky = skySheet(stretch, scale);
    this.clouds = new Clouds(scale);
    this.ridges = ridgeSheet(stretch, scale);
    this.island = islandSheet(geography, stretch, scale);
    this.water = new Water(geography, stretch, scale, context.canvas.width);
    this.foreground = new Foreground({ from: -beyond, to: STAGE_WIDTH + beyond }, scale);
  }

  /** `centre` is the stage x in the middle of the window. */
  paint(
    now: Pick<Painting, "state" | "events" | "time" | "wind">,
    centre: number,
    parallax: Point,
  ): void {
    const { pen, geography } = this;
    const half = Math.min(this.width, STAGE_WIDTH) / 2;
    const left = clamp(centre, half, STAGE_WIDTH - half) - this.width / 2;
    const visible = { from: left - MARGIN, to: left + this.width + MARGIN };
    const painting: Painting = { ...now, pen, geography, visible, cached: this.cached };
    const paintActors = (layer: Layer) => {
      for (const { painter, settings, stateIn } of this.actors) {
        const state = stateIn(now.state);
        if (state) painter[layer]?.(painting, state, settings);
      }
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
    this.clouds.paint(painting);
    paintActors("sky");

    enterLayer(RIDGE_DEPTH);
    this.ridges.blit(pen);

    enterLayer(ACTOR_DEPTH);
    paintActors("behindIsland");
    this.island.blit(pen);
    paintActors("onIsland");
    paintGrass(painting);
    paintActors("ashore");
    this.water.paint(painting);
    paintActors("afloat");
    paintActors("air");

    enterLayer(FOREGROUND_DEPTH);
    this.foreground.paint(painting);
  }

  private readonly cached: Painting["cached"] = (make) => {
    if (!this.cache.has(make)) this.cache.set(make, make(this.pen.scale, this.geography));
    return this.cache.get(make) as ReturnType<typeof make>;
  };
}
