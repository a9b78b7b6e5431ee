/** The camera, which takes the world, in metres, to the stage. */

import {
  type Point,
  parallaxShift,
  STAGE_HEIGHT,
  STAGE_WIDTH,
  type Viewport,
} from "../../../math/coordinates";
import type { Camera, Vector } from "../../../world/generated";
import { cross, difference, dot, magnitude, scaled, sum, unit } from "./vector";

/** The parallax of what is infinitely far. */
export const SKY_DEPTH = 0.1;
/** The near plane, as a share of the distance to the foreground. */
const NEAR_SHARE = 0.03;

export const NO_PARALLAX: Point = { x: 0, y: 0 };

const CENTRE: Point = { x: STAGE_WIDTH / 2, y: STAGE_HEIGHT / 2 };

/** A place on the stage, and how many metres ahead of the eye it is: negative behind it. */
export interface Projected extends Point {
  readonly depth: number;
}

/** A stretch of the stage's x axis. */
export interface Span {
  readonly left: number;
  readonly right: number;
}

export function spanOf({ left, width, height }: Viewport): Span {
  return { left, right: left + (STAGE_HEIGHT * width) / height };
}

/** The direction at an azimuth (0 is toward -z, and positive toward +x) and an elevation. */
export function bearing(azimuth: number, elevation: number): Vector {
  const level = Math.cos(elevation);
  return [level * Math.sin(azimuth), Math.sin(elevation), -level * Math.cos(azimuth)];
}

export class Projection {
  readonly eye: Vector;
  readonly forward: Vector;
  readonly right: Vector;
  readonly up: Vector;
  /** The stage units that one metre covers, one metre away. */
  readonly focal: number;
  /** The stage y of the horizon. */
  readonly horizon: number;
  /** The depth that has a parallax of 1: that of the lowest ground in view, or of the target. */
  readonly foreground: number;

  constructor(readonly camera: Camera) {
    const toTarget = difference(camera.target, camera.position);
    const level = Math.hypot(toTarget[0], toTarget[2]);
    this.eye = camera.position;
    this.forward = level > 0 || toTarget[1] !== 0 ? unit(toTarget) : [0, 0, -1];
    this.right = level > 0 ? unit(cross(this.forward, [0, 1, 0])) : [1, 0, 0];
    this.up = cross(this.right, this.forward);
    this.focal = CENTRE.y / Math.tan((camera.fov * Math.PI) / 360);
    this.horizon = CENTRE.y + (this.focal * this.forward[1]) / Math.max(this.up[1], 0.01);
    const toGround = this.groundDepth({ x: CENTRE.x, y: STAGE_HEIGHT });
    this.foreground = Math.min(toGround, Math.hypot(...toTarget) || 1);
  }

  project(point: Vector): Projected {
    return this.projectDirection(difference(point, this.eye));
  }

  projectDirection(direction: Vector): Projected {
    const depth = dot(direction, this.forward);
    const scale = this.focal / Math.max(depth, 1e-6);
    return {
      x: CENTRE.x + scale * dot(direction, this.right),
      y: CENTRE.y - scale * dot(direction, this.up),
      depth,
    };
  }

  /** From the eye through a place on the stage, to a depth of one metre. */
  ray({ x, y }: Point): Vector {
    const across = scaled(this.right, (x - CENTRE.x) / this.focal);
    return sum(sum(this.forward, across), scaled(this.up, (CENTRE.y - y) / this.focal));
  }

  /** The depth of the ground, or of another level, at a place on the stage; infinite in the sky. */
  groundDepth(place: Point, level = 0): number {
    const depth = (level - this.eye[1]) / this.ray(place)[1];
    return depth > 0 ? depth : Number.POSITIVE_INFINITY;
  }

  /** The stage units that one metre covers at a point, were the camera turned toward it. */
  scaleAt(point: Vector): number {
    const away = difference(point, this.eye);
    const depth = Math.max(dot(away, this.forward), 0.6 * magnitude(away));
    return this.focal / Math.max(depth, NEAR_SHARE * this.foreground);
  }

  /** How far the parallax shifts what is at a depth, in stage units. */
  shiftAt(depth: number, parallax: Point): Point {
    return parallaxShift(parallax, SKY_DEPTH + ((1 - SKY_DEPTH) * this.foreground) / depth);
  }

  /** The z that `clipMatrix` gives to what is at a depth, divided by its w. */
  clipDepth(depth: number): number {
    return 1 - (2 * NEAR_SHARE * this.foreground) / depth;
  }

  /**
   * World to clip space, column-major. Parallax is a step of the camera to the side, which shifts
   * things in inverse proportion to their depth, and a slight turn, which shifts the sky too.
   */
  clipMatrix(span: Span, parallax: Point): number[] {
    const turn = parallaxShift(parallax, SKY_DEPTH);
    const step = parallaxShift(parallax, (1 - SKY_DEPTH) * this.foreground);
    const row = (axis: Vector, offCentre: number, offset: number, half: number) => {
      const along = scaled(
        sum(scaled(axis, this.focal), scaled(this.forward, offCentre)),
        1 / half,
      );
      return [...along, offset / half - dot(along, this.eye)];
    };
    const half = (span.right - span.left) / 2;
    const behind = dot(this.forward, this.eye);
    const rows = [
      row(this.right, CENTRE.x - span.left - half + turn.x, step.x, half),
      row(this.up, -turn.y, -step.y, CENTRE.y),
      [...this.forward, -behind - 2 * NEAR_SHARE * this.foreground],
      [...this.forward, -behind],
    ];
    return [0, 1, 2, 3].flatMap((column) => rows.map((each) => each[column]));
  }
}
