/** What the shaders are told, and the textures that carry some of it. */

import { type IUniform, Matrix4 } from "three";
import type { Moment } from "../../../drawing/view";
import { blend } from "../../../math/color";
import { type Point, STAGE_HEIGHT } from "../../../math/coordinates";
import { clamp } from "../../../math/numbers";
import type { Light } from "../../../sky/light";
import type { GustsRow } from "../../../world/generated";
import type { Model } from "../model/model";
import { type CloudShadows, NO_CLOUD_SHADOWS } from "../nature/cloud_shadows";
import { NO_PARALLAX, type Projection, type Span } from "../space/projection";
import { cross, scaled, sum } from "../space/vector";
import { MOST_GUSTS } from "./shaders";
import { skyUniformsOf } from "./sky_shading";
import { Table } from "./table";

/** With this span, x in clip space is x on the stage. */
const UNIT_SPAN = { left: -1, right: 1 };
const CLIP_TO_STAGE = new Matrix4()
  .makeScale(1, -STAGE_HEIGHT / 2, 1)
  .setPosition(0, STAGE_HEIGHT / 2, 0);

export class Uniforms {
  readonly values;
  /** Those of a living sky. */
  readonly sky: Record<string, IUniform> = {};
  private readonly tables;
  private lamplightShowing = 1;

  constructor(
    private readonly model: Model,
    light: Light,
  ) {
    const { air, rig, lamps } = model;
    this.tables = {
      joints: new Table(rig.joints.length / 4),
      clocks: new Table(rig.clockCount),
      lamps: new Table(2 * lamps.live.length),
    };
    this.tables.joints.update((rows) => rows.set(rig.joints));
    this.values = {
      joints: { value: this.tables.joints.texture },
      clocks: { value: this.tables.clocks.texture },
      lamps: { value: this.tables.lamps.texture },
      worldToClip: { value: new Matrix4() },
      worldToStage: { value: new Matrix4() },
      pixel: { value: [1, 1] },
      focalPixels: { value: 1 },
      widening: { value: 1 },
      steadyRank: { value: 1 },
      lowest: { value: 0 },
      hazeColor: { value: air.haze },
      warmHazeColor: { value: air.afterglow },
      lampsOn: { value: 1 },
      pools: { value: 1 },
      wind: { value: 1 },
      sheenColor: { value: air.sheen },
      sheen: { value: 1 },
      pallor: { value: 0 },
      gustCount: { value: 0 },
      gustPlaces: { value: new Float32Array(4 * MOST_GUSTS) },
      gustAxes: { value: new Float32Array(3 * MOST_GUSTS) },
    };
    this.setLight(light);
  }

  /** Call it before `setTime`. */
  setLight(light: Light, cloudShadows: CloudShadows = NO_CLOUD_SHADOWS): void {
    if (!this.model.lives) return;
    const { values, sky } = this;
    const air = this.model.air.under(light);
    values.hazeColor.value = air.haze;
    values.warmHazeColor.value = blend(air.haze, air.afterglow, clamp(light.glow));
    values.sheenColor.value = air.sheen;
    values.lampsOn.value = light.lamps;
    this.lamplightShowing = (1 - 0.7 * light.day) * (1 - 0.35 * light.snow);
    values.pools.value = light.lamps * this.lamplightShowing;
    values.wind.value = light.lean;
    for (const [name, value] of Object.entries(skyUniformsOf(air, light, cloudShadows))) {
      sky[name] = Object.assign(sky[name] ?? {}, { value });
    }
  }

  setTime(moment: Moment): void {
    this.tables.clocks.update((rows) => this.model.rig.writeClocks(moment, rows));
    this.tables.lamps.update((rows) =>
      this.model.lamps.write(moment, rows, this.values.lampsOn.value, this.lamplightShowing),
    );
  }

  /** A gust is on the stage: a part feels it where its pivot is seen, and leans the way it goes. */
  setGusts(gusts: readonly GustsRow[], projection: Projection): void {
    const { gustCount, gustPlaces, gustAxes, worldToStage } = this.values;
    const toViewer = cross(projection.right, [0, 1, 0]);
    gustCount.value = Math.min(gusts.length, MOST_GUSTS);
    gusts.slice(0, MOST_GUSTS).forEach(({ x, y, radius, strength, heading }, at) => {
      const way = sum(
        scaled(projection.right, Math.cos(heading)),
        scaled(toViewer, Math.sin(heading)),
      );
      gustPlaces.value.set([x, y, Math.max(radius, 1) ** -2, strength], 4 * at);
      gustAxes.value.set(cross([0, 1, 0], way), 3 * at);
    });
    worldToStage.value.fromArray(projection.clipMatrix(UNIT_SPAN, NO_PARALLAX));
    worldToStage.value.premultiply(CLIP_TO_STAGE);
  }

  /** `size` is that of what is drawn on, in pixels. */
  setCamera(
    projection: Projection,
    span: Span,
    parallax: Point,
    size: { width: number; height: number },
  ) {
    this.values.worldToClip.value.fromArray(projection.clipMatrix(span, parallax));
    this.values.pixel.value = [2 / size.width, 2 / size.height];
    this.values.focalPixels.value = (projection.focal * size.height) / STAGE_HEIGHT;
  }

  dispose(): void {
    for (const { texture } of Object.values(this.tables)) texture.dispose();
  }
}
