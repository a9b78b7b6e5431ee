/** `?inspect`: a drag orbits the camera, the wheel zooms, and the part pointed at is named. */

import type { Inspection, Moment } from "../../drawing/view";
import { STAGE_HEIGHT, type Viewport } from "../../math/coordinates";
import { clamp } from "../../math/numbers";
import type { Vector } from "../../world/generated";
import type { Rig } from "./model/rig";
import { Picker } from "./picker";
import { bearing, Projection } from "./space/projection";
import { difference, magnitude, scaled, sum } from "./space/vector";

const RADIANS_PER_PIXEL = 0.005;
const ZOOM_PER_PIXEL = 0.0012;
const STEEPEST = 1.5;
const MOST_ZOOM = 50;
/** The camera stays this share of its distance above the ground. */
const CLEARANCE = 0.01;

export class Inspector {
  projection: Projection;
  /** The name of the part under the pointer, after those of its ancestors. */
  pointedAt = "";
  private readonly picker: Picker;
  private readonly homeDistance: number;
  private distance: number;
  /** Of the direction in which the camera looks. */
  private azimuth: number;
  private elevation: number;
  /** How much dragging and zooming it has followed. */
  private followed: Inspection = { dragged: { x: 0, y: 0 }, wheeled: 0 };

  constructor(
    rig: Rig,
    private readonly home: Projection,
  ) {
    this.projection = home;
    this.picker = new Picker(rig);
    this.homeDistance = magnitude(difference(home.camera.target, home.eye)) || 1;
    this.distance = this.homeDistance;
    this.azimuth = Math.atan2(home.right[2], home.right[0]);
    this.elevation = Math.asin(home.forward[1]);
  }

  /** Follows the pointer: moves the camera, and finds the part that is pointed at. */
  update(moment: Moment, viewport: Viewport): void {
    const inspection = moment.local?.inspection ?? this.followed;
    this.follow(inspection);
    const { pointer } = inspection;
    const units = STAGE_HEIGHT / viewport.height;
    const place = pointer && { x: viewport.left + pointer.x * units, y: pointer.y * units };
    this.pointedAt = place
      ? this.picker.nameAt(this.projection.eye, this.projection.ray(place), moment)
      : "";
  }

  private follow(inspection: Inspection): void {
    const { dragged, wheeled } = this.followed;
    const [across, down] = [inspection.dragged.x - dragged.x, inspection.dragged.y - dragged.y];
    const zoom = inspection.wheeled - wheeled;
    this.followed = inspection;
    if (!across && !down && !zoom) return;
    this.azimuth += RADIANS_PER_PIXEL * across;
    this.elevation -= RADIANS_PER_PIXEL * down;
    const distance = this.distance * Math.exp(ZOOM_PER_PIXEL * zoom);
    this.distance = clamp(distance, this.homeDistance / MOST_ZOOM, this.homeDistance * MOST_ZOOM);
    this.aim();
  }

  private aim(): void {
    const { target, fov } = this.home.camera;
    const lowest = Math.asin(clamp(target[1] / this.distance - CLEARANCE, -1, 1));
    this.elevation = clamp(this.elevation, -STEEPEST, Math.min(STEEPEST, lowest));
    const back: Vector = scaled(bearing(this.azimuth, this.elevation), -this.distance);
    this.projection = new Projection({ position: sum(target, back), target, fov });
  }
}
