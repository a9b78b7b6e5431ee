/** Rotations, moves and uniform scales: three.js's matrices, made from and applied to triples. */

import { Euler, Matrix4, Vector3, Vector4 } from "three";
import type { Vector } from "../../../world/generated";
import { magnitude, unit } from "./vector";

/** Parts share them, so none is changed once it has been made. */
export type Transform = Matrix4;

export const IDENTITY: Transform = new Matrix4();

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

/** Rx Ry Rz. */
export function euler([x, y, z]: Vector): Transform {
  return x || y || z ? new Matrix4().makeRotationFromEuler(new Euler(x, y, z)) : IDENTITY;
}

/** Their product: the last one acts first. A scene has tens of thousands, mostly of the identity. */
export function compose(...transforms: Transform[]): Transform {
  const factors = transforms.filter((each) => each !== IDENTITY);
  if (factors.length < 2) return factors[0] ?? IDENTITY;
  return factors.reduce((product, each) => product.multiply(each), new Matrix4());
}

/** Where it puts the origin. */
export function origin({ elements }: Transform): Vector {
  return [elements[12], elements[13], elements[14]];
}

/** How many times larger it makes things. */
export function scaleOf(m: Transform): number {
  return m.getMaxScaleOnAxis();
}

export function applyToVector(m: Transform, v: Vector): Vector {
  const { x, y, z } = new Vector4(v[0], v[1], v[2], 0).applyMatrix4(m);
  return [x, y, z];
}

export function applyToPoint(m: Transform, point: Vector): Vector {
  const { x, y, z } = new Vector3(point[0], point[1], point[2]).applyMatrix4(m);
  return [x, y, z];
}

/** The unit vector that `m` turns toward `direction`. */
export function directionWithin(m: Transform, direction: Vector): Vector {
  return unit(applyToVector(m.clone().transpose(), direction));
}
