/** What a bush has in two of the seasons: bare twigs in winter, and blossom in spring. */

import { dice, hash } from "../../../math/chance";
import type { Rgb } from "../../../math/color";
import { clamp, TURN_RAD } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import { difference, magnitude, scaled, sum } from "../space/vector";
import type { Finish, PartBuilder } from "./part_builder";

const TWIG: Rgb = [0.13, 0.12, 0.19];
const BLOSSOMS: readonly Rgb[] = [
  [1, 0.74, 0.84],
  [1, 0.92, 0.94],
];

/** Across and up as the camera sees it, and toward the camera: each as long as the bush's radius. */
export type Axes = readonly [Vector, Vector, Vector];

function placeIn(
  { centre }: PartBuilder,
  [across, upward, toEye]: Axes,
  x: number,
  y: number,
  z = 0,
) {
  return sum(sum(centre, scaled(across, x)), sum(scaled(upward, y), scaled(toEye, z)));
}

/** A fan of forking twigs, from the middle of its underside. */
export function drawTwigs(builder: PartBuilder, axes: Axes): void {
  const roll = dice(hash(builder.placed.key, 1));
  const radius = Math.sqrt(magnitude(axes[0]) * magnitude(axes[1]));
  const forks = Math.floor(clamp(Math.log2((radius * builder.scale) / 7), 0, 3));
  const finish: Finish = { height: 0.6, material: "twig", albedo: TWIG, frailty: 0.5 };
  const grow = (
    x: number,
    y: number,
    angle: number,
    length: number,
    width: number,
    left: number,
  ) => {
    const [endX, endY] = [x + length * Math.sin(angle), y + length * Math.cos(angle)];
    builder.stroke([
      builder.knot(placeIn(builder, axes, x, y), width, finish),
      builder.knot(placeIn(builder, axes, endX, endY), left ? 0.6 * width : 0, finish),
    ]);
    for (const side of left ? [-1, 1] : []) {
      grow(
        endX,
        endY,
        0.85 * angle + side * roll(0.15, 0.6),
        length * roll(0.6, 0.85),
        0.6 * width,
        left - 1,
      );
    }
  };
  for (const angle of [-1.05, -0.5, 0, 0.5, 1.05]) {
    const length = roll(0.85, 1.1) * (1.5 - 0.5 * Math.abs(angle)) * [1, 0.62, 0.48, 0.42][forks];
    grow(0, -0.75, angle + roll(-0.2, 0.2), length, 0.045 * radius, forks);
  }
}

/** Clusters of round petals, over its front. */
export function drawBlossom(builder: PartBuilder, axes: Axes): void {
  const roll = dice(hash(builder.placed.key, 2));
  const radius = Math.sqrt(magnitude(axes[0]) * magnitude(axes[1]));
  const seen = radius * builder.scale;
  const size = radius * clamp(0.62 / Math.sqrt(seen), 0.03, 0.2);
  for (let cluster = 0; cluster < 0.3 * seen - 2; cluster++) {
    const [angle, out] = [roll(0, TURN_RAD), 0.95 * Math.sqrt(roll())];
    const middle = placeIn(builder, axes, out * Math.cos(angle), out * Math.sin(angle), 0.4);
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
