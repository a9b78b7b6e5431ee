/**
 * Arithmetic on triples, which is how a scene gives places and how colours are mixed. Unlike
 * three.js's Vector3 they never change in place, so parts and vertices can share them.
 */

import type { Vector } from "../../../world/generated";

export function scaled(v: Vector, factor: number): Vector {
  return [v[0] * factor, v[1] * factor, v[2] * factor];
}

export function sum(a: Vector, b: Vector): Vector {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function difference(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function magnitude(v: Vector): number {
  return Math.sqrt(dot(v, v));
}

/** Of length 1, or zero if `v` is. */
export function unit(v: Vector): Vector {
  const length = magnitude(v);
  return length > 0 ? [v[0] / length, v[1] / length, v[2] / length] : v;
}
