/** What lies flat: the ground, its tufts, the soft shadows on it, and ponds. */

import { dice, noise } from "../../../math/chance";
import { blend, type Rgb, rgb } from "../../../math/color";
import { smooth, TURN_RAD } from "../../../math/numbers";
import type { Ground, Vector } from "../../../world/generated";
import { colorByDay, type Material, snowCatchOf } from "../nature/materials";
import type { Nature } from "../nature/nature";
import { INK } from "../space/air";
import { halfExtent } from "../space/default_camera";
import { SHORE } from "../space/ponds";
import type { Projection } from "../space/projection";
import { scaled, sum } from "../space/vector";
import { NO_LAMP, type Surface } from "./lighting";
import type { Knot, Vertex } from "./mesh";
import { type BuildContext, type PartBuilder, UP } from "./part_builder";
import { NO_JOINT } from "./rig";

export const STILL = { joint: NO_JOINT, glows: false, rank: -1, showsBack: false, onlyLeans: true };
const SPOKES = 110;
/** Each ring of the ground is this many times as wide as the one before, in the foreground. */
const RING_GROWTH = 1.06;
/** In multiples of the depth of the foreground: far enough to meet the horizon. */
const GROUND_RADIUS = 400;
const MOST_TUFTS = 9000;
/** As a share of the depth of the foreground. */
const TUFT_HEIGHT = 0.034;
const SHADOW_OPACITY = 0.5;
const SHADE_BY_DAY: Rgb = [0.02, 0.08, 0.2];

function circle<T>(count: number, at: (angle: number) => T): T[] {
  return Array.from({ length: count }, (_, step) => at((TURN_RAD * step) / count));
}

/** The patches of lighter and darker green, which the ground and the grass on it share. */
export function mottle(x: number, z: number): number {
  return noise(x / 3.1, z / 4.3);
}

function albedoAt(ground: Ground, x: number, z: number): Rgb {
  return blend(rgb(ground.color), rgb(ground.patches), smooth(0.2, 0.8, mottle(x, z)));
}

/** Of the ground or a tuft, where there is a living sky. `height` is the share of the way up a tuft. */
function natureOf(
  { shadows }: BuildContext,
  { position, albedo, rim }: Surface,
  material: Material,
  height = 0,
): Nature | undefined {
  if (!shadows) return undefined;
  const tint = mottle(position[2], position[0]);
  return {
    albedo: colorByDay(scaled(albedo, material === "ground" ? 1.15 : 0.95), material),
    normal: UP,
    rim: 0.5 * rim,
    material,
    tint,
    snowCatch: snowCatchOf(material, height, 1),
    shade: shadows.at(position, true),
    frailty: 0,
  };
}

/** Goes round the camera from straight ahead, more slowly where the picture is. */
function aroundEye({ eye, right }: Projection, radius: number, angle: number): Vector {
  const azimuth = Math.atan2(right[2], right[0]) + angle - 0.62 * Math.sin(angle);
  return [eye[0] + radius * Math.sin(azimuth), 0, eye[2] - radius * Math.cos(azimuth)];
}

/** A web around the camera, finest in the foreground, so that pools of light look round. */
export function drawGround(context: BuildContext, ground: Ground): void {
  const { mesh, projection, lighting } = context;
  const vertexAt = (radius: number, angle: number): Vertex => {
    const position = aroundEye(projection, radius * projection.foreground, angle);
    const albedo = albedoAt(ground, position[0], position[2]);
    const rim = 0.35 * smooth(1, 6, radius);
    const surface = { position, normal: UP, albedo, emissive: 0, rim };
    const nature = natureOf(context, surface, "ground");
    return { position, shade: lighting.shade(surface), sheen: 0, cover: 1, nature };
  };
  const radii = [0.3];
  for (let last = 0.3; last < GROUND_RADIUS; radii.push(last)) {
    last = Math.min(GROUND_RADIUS, last * (last < 0.85 ? 1.3 : RING_GROWTH + 0.0025 * last ** 2));
  }
  const rings = radii.map((radius) => circle(SPOKES, (angle) => vertexAt(radius, angle)));
  mesh.addFan(STILL, vertexAt(0, 0), rings, "ground");
}

/** Short grass that keeps bare ground from looking bare, sized to the picture, from far to near. */
export function drawTufts(context: BuildContext, ground: Ground): void {
  const { mesh, projection, lighting, ponds } = context;
  const roll = dice(3);
  const count = Math.round(MOST_TUFTS * ground.tufts);
  for (let tuft = 1; tuft <= count; tuft++) {
    const radius = projection.foreground / (0.12 + (0.95 * tuft) / count);
    const foot = aroundEye(projection, radius, roll(-1.7, 1.7));
    const isDrowned = ponds.covers(foot);
    const albedo = albedoAt(ground, foot[0], foot[2]);
    const height =
      TUFT_HEIGHT * projection.foreground * roll(0.5, 1) * (0.5 + mottle(foot[2], foot[0]));
    const knot = (position: Vector, width: number, tone: number, rim: number): Knot => {
      const surface = { position, normal: UP, albedo: scaled(albedo, tone), emissive: 0, rim };
      const nature = natureOf(context, surface, "grass", width ? 0 : 0.8);
      return {
        vertex: { position, shade: lighting.shade(surface), sheen: 0, cover: 1, nature },
        width,
      };
    };
    const root = knot(foot, 0.15 * height, 0.9, 0);
    const { vertex: tip } = knot(sum(foot, [0, height, 0]), 0, roll(1.4, 2.3), 0.6 * roll() ** 2);
    for (const splay of [-0.5, 0.1, 0.6]) {
      const offset = sum(scaled(projection.right, splay + roll(-0.2, 0.2)), [
        0,
        roll(-0.4, 0.1),
        0,
      ]);
      const position = sum(tip.position, scaled(offset, height));
      if (!isDrowned)
        mesh.addStroke(STILL, [root, { vertex: { ...tip, position }, width: 0 }], "tufts");
    }
  }
}

/** The colour of a shadow on the ground there. */
export function shadowAt(builder: PartBuilder, at: Vector) {
  const finish = { height: 0, unlit: false, material: "bare", albedo: SHADE_BY_DAY } as const;
  const { nature } = builder.vertex(at, finish);
  const black = builder.vertex(at, { ...finish, tone: 0 }).shade;
  const share = (1 + black.haze) / (2 + black.haze);
  const shade = {
    ...black,
    plain: blend(INK, black.plain, share),
    glow: scaled(black.glow, share),
    haze: (black.haze * (1 + black.haze)) / 2,
    lamp: NO_LAMP,
  };
  return { shade, nature };
}

/** Seats a part on the ground, if it is near enough to it and large enough to need it. */
export function drawShadow(builder: PartBuilder, half = halfExtent(builder.placed)): void {
  const [halfX, halfY, halfZ] = half;
  const [x, y, z] = builder.centre;
  const spread = halfX + halfZ;
  const cover = SHADOW_OPACITY * smooth(1.5 * spread, 0, y - halfY);
  if (builder.binding.rolls) return;
  if (cover < 0.05 || y < 0 || spread * builder.scale < 14 || builder.part.emissive > 0) return;
  const { shade, nature } = shadowAt(builder, [x, 0, z]);
  const ring = (reach: number, opacity: number) =>
    circle(12, (angle): Vertex => {
      const position: Vector = [
        x + reach * halfX * Math.cos(angle),
        0,
        z + reach * halfZ * Math.sin(angle),
      ];
      return { position, shade, sheen: 0, cover: opacity, nature };
    });
  const middle: Vertex = { position: [x, 0, z], shade, sheen: 0, cover, nature };
  builder.context.mesh.addFan(STILL, middle, [ring(1, 0.8 * cover), ring(1.8, 0)], "shadows");
}

/** The top of its box, with a wandering shore that fades into the bank. */
export function drawPond(builder: PartBuilder): void {
  const [first, second] = [builder.roll(0, TURN_RAD), builder.roll(0, TURN_RAD)];
  const shore = (reach: number, cover: number) =>
    circle(builder.size[0] * builder.scale > 60 ? 48 : 8, (angle) => {
      const wander =
        SHORE + 0.025 * Math.sin(3 * angle + first) + 0.015 * Math.sin(5 * angle + second);
      const radius = reach * wander;
      const position = builder.place(radius * Math.cos(angle), 0.5, radius * Math.sin(angle));
      return builder.vertex(position, { height: 0, cover });
    });
  const middle = builder.vertex(builder.place(0, 0.5, 0), { height: 1 });
  builder.context.mesh.addFan(builder.binding, middle, [shore(0.93, 1), shore(1, 0)], "water");
}
