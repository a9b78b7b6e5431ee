/** Finds the part that a ray meets first. */

import { Vector3 } from "three";
import type { Part, Vector } from "../../world/generated";
import type { Rig } from "./model/rig";
import type { PoseTime } from "./space/pose";
import { applyToPoint, applyToVector, origin, scaleOf } from "./space/transform";
import { dot, magnitude, unit } from "./space/vector";

const SAMPLES = 12;
/** In metres. A flat part counts as this thick. */
const THINNEST = 1e-4;

/** Whether a point of a shape's box (-0.5 to 0.5 along each axis) is within the shape, roughly. */
function contains(shape: Part["shape"], x: number, y: number, z: number): boolean {
  const radius = Math.hypot(x, z);
  switch (shape) {
    case "sphere":
    case "rock":
    case "bush":
      return Math.hypot(radius, y) <= 0.5;
    case "cone":
    case "pine":
      return radius <= (0.5 - y) / 2;
    case "trunk":
      return radius <= 0.25 - 0.2 * y;
    case "cylinder":
    case "disc":
    case "dome":
    case "pond":
      return radius <= 0.5;
    default:
      return true;
  }
}

export class Picker {
  /** For each part, its centre at rest and the radius that it never leaves. */
  private readonly spheres: Float32Array;

  constructor(private readonly rig: Rig) {
    this.spheres = new Float32Array(4 * rig.placed.length);
    rig.placed.forEach(({ part, rest }, index) => {
      const radius = (magnitude(part.size) * scaleOf(rest)) / 2;
      const reach = part.shape === "group" ? 0 : radius + rig.sweepOf(index, radius).travel;
      this.spheres.set([...origin(rest), reach], 4 * index);
    });
  }

  /** Its name after those of its ancestors, or "" if the ray meets only the ground or the sky. */
  nameAt(eye: Vector, ray: Vector, time: PoseTime): string {
    const way = unit(ray);
    const { spheres } = this;
    let nearest = way[1] < 0 ? -eye[1] / way[1] : Infinity;
    let found = -1;
    for (let at = 0; at < spheres.length; at += 4) {
      const away: Vector = [
        spheres[at] - eye[0],
        spheres[at + 1] - eye[1],
        spheres[at + 2] - eye[2],
      ];
      if (dot(away, away) - dot(away, way) ** 2 >= spheres[at + 3] ** 2) continue;
      const distance = this.distanceTo(at / 4, eye, way, time);
      if (distance < nearest) [nearest, found] = [distance, at / 4];
    }
    const names: string[] = [];
    for (let at = found; at >= 0; at = this.rig.placed[at].parent) {
      names.unshift(this.rig.placed[at].part.name);
    }
    return names.join(" / ");
  }

  private distanceTo(index: number, eye: Vector, way: Vector, time: PoseTime): number {
    const { shape, size } = this.rig.placed[index].part;
    const { matrix } = this.rig.poseOf(index, time);
    const extent = new Vector3(...size).clampScalar(THINNEST, Infinity);
    const toBox = matrix.clone().scale(extent).invert();
    const start = applyToPoint(toBox, eye);
    const step = applyToVector(toBox, way);
    const walls = start.map((from, axis) => [-0.5, 0.5].map((wall) => (wall - from) / step[axis]));
    const enters = Math.max(0, ...walls.map((pair) => Math.min(...pair)));
    const leaves = Math.min(...walls.map((pair) => Math.max(...pair)));
    for (let sample = 0; sample < SAMPLES && enters <= leaves; sample++) {
      const distance = enters + ((leaves - enters) * sample) / SAMPLES;
      const [x, y, z] = start.map((from, axis) => from + distance * step[axis]);
      if (contains(shape, x, y, z)) return distance;
    }
    return Infinity;
  }
}
