/** The shapes that grow. Each is made of strokes, as many as its size on the stage deserves. */

import { chance, noise } from "../../../math/chance";
import { clamp, TURN_RAD } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import { cross, difference, magnitude, scaled, sum, unit } from "../space/vector";
import { type Axes, axesOf, halvesOf } from "./boughs";
import { type Finish, type PartBuilder, UP } from "./part_builder";
import { mottle } from "./terrain";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function along(from: Vector, direction: Vector, distance: number): Vector {
  return [
    from[0] + direction[0] * distance,
    from[1] + direction[1] * distance,
    from[2] + direction[2] * distance,
  ];
}

/** A leaf, a petal or a needle: pointed at both ends. */
function leaf(builder: PartBuilder, from: Vector, to: Vector, width: number, finish: Finish): void {
  const vertex = builder.vertex(along(from, difference(to, from), 0.45), finish);
  builder.stroke([
    { vertex: { ...vertex, position: from }, width: 0 },
    { vertex, width },
    { vertex: { ...vertex, position: to }, width: 0 },
  ]);
}

/** As a share of its width at the root, `height` of the way up. */
export function bladeWidthAt(height: number): number {
  return 1 - height ** 2.2;
}

/** From the bottom of its box to the top, bowed as a leaning blade is, and dark at the root. */
export function drawBlade(builder: PartBuilder): void {
  const width = builder.size[0];
  const length = builder.size[1];
  const foot = builder.place(0, -0.5, 0);
  const stem = difference(builder.place(0, 0.5, 0), foot);
  const heading = unit(stem);
  const upward = along(UP, heading, -heading[1]);
  const bow = scaled(
    along(upward, builder.context.projection.right, builder.roll(-0.5, 0.15)),
    0.4 * length,
  );
  const segments = Math.ceil(clamp((length * builder.scale) / 58, 1, 4));
  const patch = noise(foot[0] / (7 * length), foot[2] / (7 * length) + 9);
  const drift = mottle(foot[0], foot[2]);
  const tone = 0.72 + 0.14 * patch + 0.42 * drift;
  const rim = 1.3 * builder.roll() ** 2.5;
  const knots = [];
  for (let step = 0; step <= segments; step++) {
    const u = 1 - (1 - step / segments) ** 1.15;
    const position = along(along(foot, stem, u), bow, u * u * (1 - u) * 1.7);
    const finish = {
      height: u,
      tone: tone * (builder.part.tip ? 1 : 0.55 + 0.75 * u),
      rim: rim * u * u,
      sheen: 0.2 + 0.8 * u,
    };
    const isRoot = step === 0 && segments > 1 && builder.binding.rank >= 0;
    knots.push({
      vertex: builder.vertex(position, finish),
      width: width * bladeWidthAt(u),
      isRoot,
    });
  }
  builder.stroke(knots);
}

/** One bough of a pine, which droops from the trunk and turns up at its end. */
function drawBough(
  builder: PartBuilder,
  root: Vector,
  reach: Vector,
  thickness: number,
  height: number,
): void {
  const length = magnitude(reach);
  const droop = length * builder.roll(0.45, 0.7) * (1 - 0.55 * height ** 2);
  const normal = unit(along(unit(reach), UP, 0.5));
  const tone = builder.roll(0.85, 1.1);
  const end = along(sum(root, reach), UP, -droop);
  const inner = builder.knot(root, thickness, { height: 0.3 * height, tone: 0.85 });
  const outer = { height: 0.45 + 0.55 * height, normal, tone, sheen: 0.15 };
  if (length * builder.scale < 22) {
    builder.stroke([inner, builder.knot(end, 0, outer)]);
    return;
  }
  const elbow = along(along(root, reach, 0.6), UP, -0.8 * droop);
  const middle = { ...outer, height: 0.25 + 0.4 * height };
  builder.stroke([
    inner,
    builder.knot(elbow, 0.62 * thickness, middle),
    builder.knot(end, 0, outer),
  ]);
  const tassels = Math.floor(clamp((length * builder.scale) / 13, 0, 7));
  for (let tassel = 0; tassel < tassels; tassel++) {
    const from = along(
      elbow,
      difference(end, elbow),
      0.8 - (1.1 * (tassel + builder.roll())) / tassels,
    );
    const hang = unit(along(unit(reach), UP, -builder.roll(0.7, 1.8)));
    const top = builder.knot(from, 0.36 * thickness, middle);
    const position = along(from, hang, thickness * builder.roll(0.6, 1.05));
    builder.stroke([top, { vertex: { ...top.vertex, position }, width: 0 }]);
  }
}

/** A conifer, or at a smaller size a spike of flowers. */
export function drawPine(builder: PartBuilder): void {
  const [width, length] = builder.size;
  const foot = builder.place(0, -0.5, 0);
  const trunk = difference(builder.place(0, 0.5, 0), foot);
  const facing = unit(difference(builder.context.projection.eye, builder.centre));
  const sideways = unit(cross(trunk, facing));
  const tiers = Math.floor(clamp(1.05 * Math.sqrt(length * builder.scale) - 2, 0, 22));
  const bare = { height: 0, tone: 0.85 };
  builder.stroke([
    builder.knot(foot, 0.07 * width, bare),
    builder.knot(builder.centre, 0.04 * width, bare),
  ]);
  builder.stroke([
    builder.knot(along(foot, trunk, 0.13), (tiers > 1 ? 0.42 : 0.9) * width, bare),
    builder.knot(sum(foot, trunk), 0, { height: 0.6 }),
  ]);
  for (let bough = 0; bough < 2 * tiers; bough++) {
    const height = 0.2 + 0.76 * ((bough + builder.roll()) / (2 * tiers)) ** 0.85;
    const radius = 0.6 * width * (1.02 - height) ** 0.9 * builder.roll(0.72, 1.12);
    const outward = along(scaled(sideways, bough % 2 ? 1 : -1), facing, builder.roll(-0.3, 0.5));
    const thickness = Math.min((1.45 * length) / tiers, 0.9 * radius);
    drawBough(builder, along(foot, trunk, height), scaled(outward, radius), thickness, height);
  }
}

/** Leaves over half of a bush. `bulge` is 1 for the front half and -1 for the back, or less than 1
 * for a front that is never seen from the side, and can be flat and sparse in the middle. */
function drawLeaves(builder: PartBuilder, [across, upward, toEye]: Axes, bulge: number): void {
  const { roll } = builder;
  const isRound = Math.abs(bulge) === 1;
  const radius = Math.sqrt(magnitude(across) * magnitude(upward));
  const leafLength = radius * clamp(2.5 / Math.sqrt(radius * builder.scale), 0.1, 0.9);
  const count = Math.round((isRound ? 20 : 8) * (radius / leafLength) ** 2);
  const seed = roll(0, 50);
  for (let index = 0; index < count; index++) {
    const [x, y] = [Math.cos(index * GOLDEN_ANGLE), Math.sin(index * GOLDEN_ANGLE)];
    const fromMiddle = ((index + 0.5) / count) ** 0.3;
    const out = fromMiddle * (0.74 + 0.24 * noise(2.4 * x + seed, 2.4 * y));
    const clump = noise(2.6 * x * out + seed, 3.4 * y * out + 9);
    const height = clamp(0.55 * y * out + 1.1 * clump - 0.4) * roll(0.6, 1.2);
    // Against the heart, a leaf shows only if it is lighter.
    if (!isRound && out < 0.62 && height < 0.2) continue;
    const onPlane = along(along(builder.centre, across, x * out), upward, y * out);
    const from = along(onPlane, toEye, 0.85 * bulge * Math.sqrt(1 - fromMiddle ** 2));
    const sideways = scaled(unit(across), x + roll(-0.7, 0.7));
    const heading = unit(along(sideways, unit(upward), y + roll(-1, 0.3)));
    const length = leafLength * roll(0.75, 1.25);
    const normal = unit(along(UP, unit(across), x * height));
    const [tail, point] = [-0.3, 0.7].map((share) => along(from, heading, share * length));
    leaf(builder, tail, point, 0.52 * length, {
      height,
      normal,
      sheen: 0.5 * height,
      frailty: chance(index, 0),
    });
  }
}

/** A mass of leaves around a dark heart: a shrub, or part of a tree's crown. */
export function drawBush(builder: PartBuilder): void {
  const { centre } = builder;
  const axes = axesOf(builder);
  const [halfWidth, halfHeight] = halvesOf(builder);
  const heart = [-0.8, -0.62, -0.25, 0.25, 0.62, 0.8].map((x) => {
    const width = 2 * halfHeight * Math.sqrt(Math.max(0, 0.8 * 0.8 - x * x));
    return builder.knot(along(centre, axes[0], x), width, { height: 0, frailty: 0.6 });
  });
  const isLeafy = Math.sqrt(halfWidth * halfHeight) * builder.scale >= 4;
  if (isLeafy && builder.binding.showsBack) drawLeaves(builder, axes, -1);
  builder.stroke(heart);
  if (isLeafy) drawLeaves(builder, axes, builder.binding.showsBack ? 1 : 0.35);
}

function drawFrond(builder: PartBuilder, angle: number, spread: number): void {
  const rise = builder.roll(0.85, 1) * (1.15 - 0.6 * spread);
  const at = (u: number) => {
    const out = 0.5 * spread * u ** 1.4;
    const y = rise * Math.sin(u * (1.45 + 0.85 * spread));
    return builder.place(out * Math.cos(angle), y - 0.5, out * Math.sin(angle));
  };
  const length = Math.hypot(builder.size[1] * rise, (builder.size[0] * spread) / 2);
  const pairs = Math.round(clamp((length * builder.scale) / 12, 3, 18));
  const facing = unit(difference(builder.context.projection.eye, builder.centre));
  const tone = builder.roll(0.75, 1.15);
  const rib = [0, 0.25, 0.5, 0.7, 0.85, 1];
  builder.stroke(
    rib.map((u) => builder.knot(at(u), 0.014 * length * (1 - u), { height: u / 2, tone })),
  );
  for (let pair = 0; pair < pairs; pair++) {
    const u = 0.22 + (0.78 * pair) / pairs;
    const heading = unit(difference(at(u + 0.02), at(u)));
    const across = unit(cross(heading, facing));
    const reach = 0.13 * length * Math.sin(Math.PI * (0.22 + (0.75 * pair) / pairs));
    const root = builder.knot(at(u), (0.72 * length) / pairs, {
      height: 0.7 * u,
      tone,
      sheen: 0.2,
    });
    for (const side of [-1, 1]) {
      const end = along(along(at(u), across, side * reach), heading, 0.45 * reach);
      builder.stroke([root, builder.knot(end, 0, { height: u, tone, rim: 0.3 * u, sheen: 0.4 })]);
    }
  }
}

/** Fronds that arch out from the middle of the bottom of its box. */
export function drawFern(builder: PartBuilder): void {
  const fronds = Math.round(clamp((builder.size[1] * builder.scale) / 9, 1, 7));
  for (let frond = 0; frond < fronds; frond++) {
    drawFrond(builder, frond * GOLDEN_ANGLE, 0.4 + (0.6 * (frond + 1)) / fronds);
  }
}

/** A ring of petals in `tip`, around an eye in `color`. It looks half up and half at the camera. */
export function drawFlower(builder: PartBuilder): void {
  const { centre, roll } = builder;
  const radius = builder.size[0] / 2;
  const toEye = unit(difference(builder.context.projection.eye, centre));
  const face = unit(sum(toEye, [roll(-0.6, 0.6), roll(0.2, 1.1), 0]));
  const across = unit(cross(face, UP));
  const upward = cross(across, face);
  const petals = Math.floor(clamp(1.0 * radius * builder.scale, 0, 6));
  const dab = (size: number, height: number) => {
    const [from, to] = [-size, size].map((offset) => along(centre, across, offset));
    leaf(builder, from, to, 1.6 * size, { height, sheen: 0.5 });
  };
  if (petals < 5) {
    dab(radius, 1);
    return;
  }
  for (let petal = 0; petal < petals; petal++) {
    const angle = (TURN_RAD * (petal + roll(0, 0.3))) / petals;
    const heading = along(scaled(across, Math.cos(angle)), upward, Math.sin(angle));
    const finish = { height: 1, tone: roll(0.9, 1.1), rim: 0.3, sheen: 0.5 };
    leaf(builder, centre, along(centre, heading, 1.15 * radius), (4.2 * radius) / petals, finish);
  }
  dab(0.38 * radius, 0);
}
