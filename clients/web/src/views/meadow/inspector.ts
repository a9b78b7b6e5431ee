/** `?inspect`: a drag orbits the camera, the wheel zooms, and a label names the part pointed at. */

import { type Point, STAGE_HEIGHT, type Viewport } from "../../math/coordinates";
import { clamp } from "../../math/numbers";
import type { Vector } from "../../world/generated";
import type { Rig } from "./model/rig";
import { Picker } from "./picker";
import type { PoseTime } from "./space/pose";
import { bearing, Projection } from "./space/projection";
import { difference, magnitude, scaled, sum } from "./space/vector";

const RADIANS_PER_PIXEL = 0.005;
const ZOOM_PER_PIXEL = 0.0012;
const STEEPEST = 1.5;
const MOST_ZOOM = 50;
/** The camera stays this share of its distance above the ground. */
const CLEARANCE = 0.01;

const LABEL_STYLE = {
  position: "absolute",
  transform: "translate(14px, -130%)",
  padding: "3px 8px",
  borderRadius: "4px",
  font: "13px system-ui, sans-serif",
  whiteSpace: "pre",
  color: "#fff3d6",
  background: "#0b1024dd",
  pointerEvents: "none",
};

export class Inspector {
  projection: Projection;
  /** The name of the part under the pointer, after those of its ancestors. */
  pointedAt = "";
  private readonly label = document.createElement("div");
  private readonly listening = new AbortController();
  private readonly picker: Picker;
  private readonly homeDistance: number;
  private distance: number;
  /** Of the direction in which the camera looks. */
  private azimuth: number;
  private elevation: number;
  /** In CSS pixels within the host. */
  private pointer: Point | undefined;

  constructor(
    private readonly host: HTMLElement,
    rig: Rig,
    private readonly home: Projection,
    private readonly repaint: () => void,
  ) {
    this.projection = home;
    this.picker = new Picker(rig);
    this.homeDistance = magnitude(difference(home.camera.target, home.eye)) || 1;
    this.distance = this.homeDistance;
    this.azimuth = Math.atan2(home.right[2], home.right[0]);
    this.elevation = Math.asin(home.forward[1]);
    Object.assign(this.label.style, LABEL_STYLE);
    this.label.hidden = true;
    host.append(this.label);
    const options = { signal: this.listening.signal, passive: false };
    host.addEventListener("pointerdown", (event) => this.press(event), options);
    host.addEventListener("pointermove", (event) => this.move(event), options);
    host.addEventListener("pointerleave", () => this.pointAt(undefined), options);
    host.addEventListener("wheel", (event) => this.zoom(event), options);
  }

  /** Brings the label up to date with the picture. */
  update(time: PoseTime, viewport: Viewport): void {
    const { pointer, label } = this;
    const units = STAGE_HEIGHT / viewport.height;
    const place = pointer && { x: viewport.left + pointer.x * units, y: pointer.y * units };
    this.pointedAt = place
      ? this.picker.nameAt(this.projection.eye, this.projection.ray(place), time)
      : "";
    label.textContent = this.pointedAt;
    label.hidden = this.pointedAt === "";
    if (pointer) Object.assign(label.style, { left: `${pointer.x}px`, top: `${pointer.y}px` });
  }

  dispose(): void {
    this.listening.abort();
    this.label.remove();
  }

  private pointAt(event: PointerEvent | undefined): void {
    const { left, top } = this.host.getBoundingClientRect();
    this.pointer = event && { x: event.clientX - left, y: event.clientY - top };
    this.repaint();
  }

  private press(event: PointerEvent): void {
    this.host.setPointerCapture(event.pointerId);
    this.pointAt(event);
  }

  private move(event: PointerEvent): void {
    const before = this.pointer;
    this.pointAt(event);
    if (!before || !this.pointer || !this.host.hasPointerCapture(event.pointerId)) return;
    this.azimuth += RADIANS_PER_PIXEL * (this.pointer.x - before.x);
    this.elevation -= RADIANS_PER_PIXEL * (this.pointer.y - before.y);
    this.aim();
  }

  private zoom(event: WheelEvent): void {
    event.preventDefault();
    const distance = this.distance * Math.exp(ZOOM_PER_PIXEL * event.deltaY);
    this.distance = clamp(distance, this.homeDistance / MOST_ZOOM, this.homeDistance * MOST_ZOOM);
    this.aim();
    this.repaint();
  }

  private aim(): void {
    const { target, fov } = this.home.camera;
    const lowest = Math.asin(clamp(target[1] / this.distance - CLEARANCE, -1, 1));
    this.elevation = clamp(this.elevation, -STEEPEST, Math.min(STEEPEST, lowest));
    const back: Vector = scaled(bearing(this.azimuth, this.elevation), -this.distance);
    this.projection = new Projection({ position: sum(target, back), target, fov });
  }
}
