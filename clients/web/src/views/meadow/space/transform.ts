/** Rotations, moves and uniform scales: three.js's matrices, made from and applied to triples. */

import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import type { Vector } from "../../../world/generated";
import { difference, magnitude, unit } from "./vector";

/** Parts share them, so none is changed once it has been made. */
export type Transform = Matrix4;

export const IDENTITY: Transform = new Matrix4();
const NOWHERE = new Vector3();

export function translation([x, y, z]: Vector): Transform {
  return new Matrix4().makeTranslation(x, y, z);
}

export function scaling(factor: number): Transform {
  return new Matrix4().makeScale(factor, factor, factor);
}

/** About `v`, by its length in radians. */
export function rotation(v: Vector): Transform {
  const angle = magnitude(v);
  if (angle === 0) return IDENTITY;
  return new Matrix4().makeRotationAxis(new Vector3(...v).divideScalar(angle), angle);
}

/** Scales, turns about the vertical, leans by a level rotation vector, and takes `from` to `to`.
 * It is one matrix in place of a product of five, since each blade of grass has its own. */
export function standing(
  to: Vector,
  from: Vector,
  lean: Vector,
  turnRad: number,
  scale: number,
): Transform {
  const leanRad = magnitude(lean);
  const tilt = leanRad && Math.sin(leanRad / 2) / leanRad;
  const upright = Math.cos(leanRad / 2);
  const sin = Math.sin(turnRad / 2);
  const cos = Math.cos(turnRad / 2);
  const attitude = new Quaternion(
    tilt * (lean[0] * cos - lean[2] * sin),
    upright * sin,
    tilt * (lean[2] * cos + lean[0] * sin),
    upright * cos,
  );
  const m = new Matrix4().compose(NOWHERE, attitude, new Vector3(scale, scale, scale));
  const place = difference(to, applyToVector(m, from));
  return m.setPosition(place[0], place[1], place[2]);
}

/** Rx Ry Rz. */
export function euler([x, y, z]: Vector): Transform {
  return x || y || z ? new Matrix4().makeRotationFromEuler(new Euler(x, y, z)) : IDENTITY;
}

/** Their product: the last one acts first. A scene has tens of thousands, mostly of the identity. */
export function compose(...transforms: Transform[]): Transform {
  let product = IDENTITY;
  let isOwn = false;
  for (const factor of transforms) {
    if (factor === IDENTITY) continue;
    if (product === IDENTITY) {
      product = factor;
    } else {
      product = (isOwn ? product : new Matrix4()).multiplyMatrices(product, factor);
      isOwn = true;
    }
  }
  return product;
}

/** Where it puts the origin. */
export function origin({ elements }: Transform): Vector {
  return [elements[12], elements[13], elements[14]];
}

/** How many times larger it makes things. */
export function scaleOf(m: Transform): number {
  return m.getMaxScaleOnAxis();
}

/** Written out, because it runs for each vertex of a scene, before the engine has warmed to it. */
function apply({ elements: m }: Transform, v: Vector, w: number): Vector {
  return [
    m[0] * v[0] + m[4] * v[1] + m[8] * v[2] + m[12] * w,
    m[1] * v[0] + m[5] * v[1] + m[9] * v[2] + m[13] * w,
    m[2] * v[0] + m[6] * v[1] + m[10] * v[2] + m[14] * w,
  ];
}

export function applyToVector(m: Transform, v: Vector): Vector {
  return apply(m, v, 0);
}

export function applyToPoint(m: Transform, point: Vector): Vector {
  return apply(m, point, 1);
}

/** The unit vector that `m` turns toward `direction`. */
export function directionWithin(m: Transform, direction: Vector): Vector {
  return unit(applyToVector(m.clone().transpose(), direction));
}
