/** A bush's axes, and what it has in two of the seasons: bare twigs in winter, and blossom in spring. */

import { dice, hash } from "../../../math/chance";
import type { Rgb } from "../../../math/color";
import { clamp, TURN_RAD } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import type { Wood } from "../nature/wood";
import { cross, difference, dot, magnitude, scaled, sum, unit } from "../space/vector";
import { type Finish, type PartBuilder, UP } from "./part_builder";

const TWIG: Rgb = [0.13, 0.12, 0.19];
const BLOSSOMS: readonly Rgb[] = [
  [1, 0.7, 0.82],
  [1, 0.86, 0.92],
];

/** Across and up as the camera sees it, and toward the camera: each as long as the bush's radius. */
export type Axes = readonly [Vector, Vector, Vector];

/** Half of its width, and of its height. */
export function halvesOf({ size }: PartBuilder): [number, number] {
  return [(size[0] + size[2]) / 4, size[1] / 2];
}

export function axesOf(builder: PartBuilder): Axes {
  const [halfWidth, halfHeight] = halvesOf(builder);
  const facing = unit(difference(builder.context.projection.eye, builder.centre));
  const across = unit(cross(UP, facing));
  return [
    scaled(across, halfWidth),
    scaled(cross(facing, across), halfHeight),
    scaled(facing, halfWidth),
  ];
}

function placeIn(
  { centre }: PartBuilder,
  [across, upward, toEye]: Axes,
  x: number,
  y: number,
  z = 0,
) {
  return sum(sum(centre, scaled(across, x)), sum(scaled(upward, y), scaled(toEye, z)));
}

/** Limbs that wind and fork toward its rim: from the nearest wood, or else from its underside. */
export function drawTwigs(builder: PartBuilder, wood: Wood): void {
  const axes = axesOf(builder);
  const roll = dice(hash(builder.placed.key, Math.round(97 * builder.centre[0])));
  const radius = Math.sqrt(magnitude(axes[0]) * magnitude(axes[1]));
  const forks = Math.floor(clamp(Math.log2((radius * builder.scale) / 11), 0, 3));
  const [right, up] = [unit(axes[0]), unit(axes[1])];
  const finish: Finish = { height: 0.6, material: "twig", albedo: TWIG, frailty: 0.5 };
  const grow = (from: Vector, to: Vector, width: number, left: number) => {
    const way = difference(to, from);
    const length = magnitude(way);
    const aside = sum(scaled(right, -dot(way, up)), scaled(up, dot(way, right)));
    const bow = roll(-0.14, 0.14);
    const at = (u: number) =>
      sum(
        sum(from, scaled(way, u)),
        sum(
          scaled(aside, bow * Math.sin(TURN_RAD * 0.8 * u)),
          scaled(up, 0.5 * length * u * (u - 0.8) * 0.6),
        ),
      );
    const shares = left > 1 ? [0, 0.25, 0.5, 0.75, 1] : [0, 0.5, 1];
    builder.stroke(shares.map((u) => builder.knot(at(u), width * (1 - u), finish)));
    for (let shoot = 0; shoot < (left && 3 - Number(left < forks)); shoot++) {
      const u = 0.3 + 0.2 * (shoot + roll());
      const turned = sum(
        way,
        scaled(aside, (shoot % 2 ? 1 : -1) * Math.sign(bow) * roll(0.6, 1.1)),
      );
      grow(at(u), sum(at(u), scaled(turned, roll(0.3, 0.42))), 0.75 * width * (1 - u), left - 1);
    }
  };
  const underside = placeIn(builder, axes, 0, -0.9);
  const root = wood.nearest(underside, 2.2 * magnitude(axes[0]));
  const angles = root ? [-1, 0, 1] : [-1.1, -0.55, 0, 0.55, 1.1];
  for (const angle of angles.map((each) => each + roll(-0.25, 0.25))) {
    const tip = placeIn(builder, axes, 0.9 * Math.sin(angle), 0.9 * Math.cos(angle));
    grow(root ?? underside, tip, (root ? 0.085 : 0.05) * radius, forks);
  }
}

/** Clusters of round petals, over its front. */
export function drawBlossom(builder: PartBuilder): void {
  const axes = axesOf(builder);
  const roll = dice(hash(builder.placed.key, 2));
  const radius = Math.sqrt(magnitude(axes[0]) * magnitude(axes[1]));
  const seen = radius * builder.scale;
  const size = radius * clamp(0.7 / Math.sqrt(seen), 0.03, 0.2);
  for (let cluster = 0; cluster < 0.42 * seen - 2; cluster++) {
    const [angle, out] = [roll(0, TURN_RAD), 0.95 * Math.sqrt(roll())];
    const middle = placeIn(builder, axes, out * Math.cos(angle), out * Math.sin(angle), 0.3);
    const albedo = BLOSSOMS[cluster % 2];
    const vertex = builder.vertex(middle, {
      height: 1,
      material: "blossom",
      albedo,
      frailty: roll(),
    });
    for (let petal = 0; petal < 3; petal++) {
      const at = sum(middle, [roll(-1.4, 1.4) * size, roll(-1.1, 1.1) * size, 0]);
      const half: Vector = [roll(0.6, 0.9) * size, roll(-0.6, 0.6) * size, 0];
      builder.stroke([
        { vertex: { ...vertex, position: difference(at, half) }, width: 0 },
        { vertex: { ...vertex, position: at }, width: 1.5 * size },
        { vertex: { ...vertex, position: sum(at, half) }, width: 0 },
      ]);
    }
  }
}
