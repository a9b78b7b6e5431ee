/** What lies flat: the ground, the soft shadows on it, and ponds. */

import type { Ground, Vector } from "../../../scene";
import { INK, mix, rgb } from "../color";
import { noise, smooth } from "../curves";
import { halfExtent } from "../framing";
import { NO_LAMP } from "./lamps";
import type { Vertex } from "./mesh";
import { type Easel, type Pen, UP } from "./pen";
import { NO_JOINT } from "./rig";

const TURN = 2 * Math.PI;
const STILL = { joint: NO_JOINT, glows: false, widens: false, showsBack: false };
const SPOKES = 110;
/** Each ring of the ground is this many times as wide as the one before, in the foreground. */
const RING_GROWTH = 1.06;
/** In multiples of the depth of the foreground: far enough to meet the horizon. */
const GROUND_RADIUS = 400;
const SHADOW_OPACITY = 0.5;

function circle<T>(count: number, at: (angle: number) => T): T[] {
  return Array.from({ length: count }, (_, step) => at((TURN * step) / count));
}

/** A web around the camera, finest where the picture is, so that pools of light look round. */
export function drawGround({ mesh, lens, lighting }: Easel, ground: Ground): void {
  const { eye, foreground, right } = lens;
  const heading = Math.atan2(right[2], right[0]);
  const vertexAt = (radius: number, azimuth: number): Vertex => {
    const x = eye[0] + radius * Math.sin(azimuth);
    const z = eye[2] - radius * Math.cos(azimuth);
    const position: Vector = [x, 0, z];
    const albedo = mix(
      rgb(ground.color),
      rgb(ground.patches),
      smooth(0.2, 0.8, noise(x / 3.1, z / 4.3)),
    );
    const rim = 0.5 * smooth(1, 6, radius / foreground);
    const shade = lighting.shade({ position, normal: UP, albedo, emissive: 0, rim });
    return { position, shade, sheen: 0, cover: 1 };
  };
  const radii = [0.3];
  for (let last = 0.3; last < GROUND_RADIUS; radii.push(last)) {
    last = Math.min(GROUND_RADIUS, last * (last < 0.85 ? 1.3 : RING_GROWTH + 0.0025 * last ** 2));
  }
  const rings = radii.map((radius) =>
    circle(SPOKES, (even) => vertexAt(radius * foreground, heading + even - 0.62 * Math.sin(even))),
  );
  mesh.addFan(STILL, vertexAt(0, 0), rings, "ground");
}

/** Seats a part on the ground, if it is near enough to it and large enough to need it. */
export function drawShadow(pen: Pen): void {
  const [halfX, halfY, halfZ] = halfExtent(pen.placed);
  const [x, y, z] = pen.centre;
  const spread = halfX + halfZ;
  const cover = SHADOW_OPACITY * smooth(1.5 * spread, 0, y - halfY);
  if (cover < 0.05 || y < 0 || spread * pen.scale < 14 || pen.part.emissive > 0) return;
  const { color, haze } = pen.vertex([x, 0, z], { height: 0, tone: 0 }).shade;
  const shade = { color: mix(INK, color, 0.5 + haze / 2), haze, lamp: NO_LAMP, reflectance: INK };
  const ring = (reach: number, opacity: number) =>
    circle(12, (angle): Vertex => {
      const position: Vector = [
        x + reach * halfX * Math.cos(angle),
        0,
        z + reach * halfZ * Math.sin(angle),
      ];
      return { position, shade, sheen: 0, cover: opacity };
    });
  const middle: Vertex = { position: [x, 0, z], shade, sheen: 0, cover };
  pen.easel.mesh.addFan(STILL, middle, [ring(1, 0.8 * cover), ring(1.8, 0)], "shadows");
}

/** The top of its box, with a wandering shore that fades into the bank. */
export function drawPond(pen: Pen): void {
  const [first, second] = [pen.roll(0, TURN), pen.roll(0, TURN)];
  const shore = (reach: number, cover: number) =>
    circle(pen.size[0] * pen.scale > 60 ? 48 : 8, (angle) => {
      const wander =
        0.46 + 0.025 * Math.sin(3 * angle + first) + 0.015 * Math.sin(5 * angle + second);
      const radius = reach * wander;
      const position = pen.place(radius * Math.cos(angle), 0.5, radius * Math.sin(angle));
      return pen.vertex(position, { height: 0, cover });
    });
  const middle = pen.vertex(pen.place(0, 0.5, 0), { height: 1 });
  pen.easel.mesh.addFan(pen.binding, middle, [shore(0.93, 1), shore(1, 0)], "water");
}
