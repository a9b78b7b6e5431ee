/** Rotations, moves and uniform scales, as 4 x 4 matrices in column-major order. */

import type { Vector } from "../../../world/scene";

export type Transform = readonly number[];

export const IDENTITY: Transform = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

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

export function translation([x, y, z]: Vector): Transform {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
}

export function scaling(k: number): Transform {
  return [k, 0, 0, 0, 0, k, 0, 0, 0, 0, k, 0, 0, 0, 0, 1];
}

/** About `v`, by its length in radians. */
export function rotation(v: Vector): Transform {
  const angle = magnitude(v);
  if (angle === 0) return IDENTITY;
  const [x, y, z] = unit(v);
  const c = Math.cos(angle);
  const s = Math.sin(angle);
  const t = 1 - c;
  // biome-ignore format: a column to a line
  return [
    t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0,
    t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0,
    t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0,
    0, 0, 0, 1,
  ];
}

/** Rx Ry Rz. */
export function euler([x, y, z]: Vector): Transform {
  return compose(rotation([x, 0, 0]), rotation([0, y, 0]), rotation([0, 0, z]));
}

function multiply(a: Transform, b: Transform): Transform {
  if (a === IDENTITY || b === IDENTITY) {
    return a === IDENTITY ? b : a;
  }
  const product = a.slice(); // a scene has tens of thousands, and a list that grows is slow
  for (let at = 0; at < 16; at += 4) {
    for (let row = 0; row < 4; row++) {
      product[at + row] =
        a[row] * b[at] + a[row + 4] * b[at + 1] + a[row + 8] * b[at + 2] + a[row + 12] * b[at + 3];
    }
  }
  return product;
}

/** Their product: the last one acts first. */
export function compose(...transforms: Transform[]): Transform {
  return transforms.reduce(multiply);
}

/** Where it puts the origin. */
export function origin(m: Transform): Vector {
  return [m[12], m[13], m[14]];
}

/** How many times larger it makes things. */
export function scaleOf(m: Transform): number {
  return magnitude([m[0], m[1], m[2]]);
}

export function applyToVector(m: Transform, [x, y, z]: Vector): Vector {
  return [
    m[0] * x + m[4] * y + m[8] * z,
    m[1] * x + m[5] * y + m[9] * z,
    m[2] * x + m[6] * y + m[10] * z,
  ];
}

export function applyToPoint(m: Transform, point: Vector): Vector {
  return sum(applyToVector(m, point), origin(m));
}

/** The unit vector that `m` turns toward `direction`. */
export function directionWithin(m: Transform, direction: Vector): Vector {
  const along = (at: number) => dot([m[at], m[at + 1], m[at + 2]], direction);
  return unit([along(0), along(4), along(8)]);
}
