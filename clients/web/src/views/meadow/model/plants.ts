/** The shapes that grow. Each is made of strokes, as many as its size on the stage deserves. */

import { clamp, TURN_RAD } from "../../../numbers";
import type { Vector } from "../../../scene";
import { noise } from "../../chance";
import { cross, difference, magnitude, scaled, sum, unit } from "../transform";
import { type Finish, type Pen, UP } from "./pen";
import { mottle } from "./terrain";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function along(from: Vector, direction: Vector, distance: number): Vector {
  return sum(from, scaled(direction, distance));
}

/** A leaf, a petal or a needle: pointed at both ends. */
function leaf(pen: Pen, from: Vector, to: Vector, width: number, finish: Finish): void {
  const vertex = pen.vertex(along(from, difference(to, from), 0.45), finish);
  pen.stroke([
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
export function drawBlade(pen: Pen): void {
  const [width, length] = pen.size;
  const foot = pen.place(0, -0.5, 0);
  const stem = difference(pen.place(0, 0.5, 0), foot);
  const heading = unit(stem);
  const upward = along(UP, heading, -heading[1]);
  const bow = scaled(along(upward, pen.easel.lens.right, pen.roll(-0.5, 0.15)), 0.4 * length);
  const segments = Math.ceil(clamp((length * pen.scale) / 58, 1, 4));
  const patch = noise(foot[0] / (7 * length), foot[2] / (7 * length) + 9);
  const drift = mottle(foot[0], foot[2]);
  const tone = 0.72 + 0.14 * patch + 0.42 * drift;
  const rim = 1.3 * pen.roll() ** 2.5;
  const knots = [];
  for (let step = 0; step <= segments; step++) {
    const u = 1 - (1 - step / segments) ** 1.15;
    const position = along(along(foot, stem, u), bow, u * u * (1 - u) * 1.7);
    const finish = {
      height: u,
      tone: tone * (pen.part.tip ? 1 : 0.55 + 0.75 * u),
      rim: rim * u * u,
      sheen: 0.2 + 0.8 * u,
    };
    const isRoot = step === 0 && segments > 1 && pen.binding.rank >= 0;
    knots.push({ vertex: pen.vertex(position, finish), width: width * bladeWidthAt(u), isRoot });
  }
  pen.stroke(knots);
}

/** One bough of a pine, which droops from the trunk and turns up at its end. */
function drawBough(pen: Pen, root: Vector, reach: Vector, thickness: number, height: number): void {
  const length = magnitude(reach);
  const droop = length * pen.roll(0.45, 0.7) * (1 - 0.55 * height ** 2);
  const normal = unit(along(unit(reach), UP, 0.5));
  const tone = pen.roll(0.85, 1.1);
  const end = along(sum(root, reach), UP, -droop);
  const inner = pen.knot(root, thickness, { height: 0.3 * height, tone: 0.85 });
  const outer = { height: 0.45 + 0.55 * height, normal, tone, sheen: 0.15 };
  if (length * pen.scale < 22) {
    pen.stroke([inner, pen.knot(end, 0, outer)]);
    return;
  }
  const elbow = along(along(root, reach, 0.6), UP, -0.8 * droop);
  const middle = { ...outer, height: 0.25 + 0.4 * height };
  pen.stroke([inner, pen.knot(elbow, 0.62 * thickness, middle), pen.knot(end, 0, outer)]);
  const tassels = Math.floor(clamp((length * pen.scale) / 13, 0, 7));
  for (let tassel = 0; tassel < tassels; tassel++) {
    const from = along(
      elbow,
      difference(end, elbow),
      0.8 - (1.1 * (tassel + pen.roll())) / tassels,
    );
    const hang = unit(along(unit(reach), UP, -pen.roll(0.7, 1.8)));
    const top = pen.knot(from, 0.36 * thickness, middle);
    const position = along(from, hang, thickness * pen.roll(0.6, 1.05));
    pen.stroke([top, { vertex: { ...top.vertex, position }, width: 0 }]);
  }
}

/** A conifer, or at a smaller size a spike of flowers. */
export function drawPine(pen: Pen): void {
  const [width, length] = pen.size;
  const foot = pen.place(0, -0.5, 0);
  const trunk = difference(pen.place(0, 0.5, 0), foot);
  const facing = unit(difference(pen.easel.lens.eye, pen.centre));
  const sideways = unit(cross(trunk, facing));
  const tiers = Math.floor(clamp(1.05 * Math.sqrt(length * pen.scale) - 2, 0, 22));
  const bare = { height: 0, tone: 0.85 };
  pen.stroke([pen.knot(foot, 0.07 * width, bare), pen.knot(pen.centre, 0.04 * width, bare)]);
  pen.stroke([
    pen.knot(along(foot, trunk, 0.13), (tiers > 1 ? 0.42 : 0.9) * width, bare),
    pen.knot(sum(foot, trunk), 0, { height: 0.6 }),
  ]);
  for (let bough = 0; bough < 2 * tiers; bough++) {
    const height = 0.2 + 0.76 * ((bough + pen.roll()) / (2 * tiers)) ** 0.85;
    const radius = 0.6 * width * (1.02 - height) ** 0.9 * pen.roll(0.72, 1.12);
    const outward = along(scaled(sideways, bough % 2 ? 1 : -1), facing, pen.roll(-0.3, 0.5));
    const thickness = Math.min((1.45 * length) / tiers, 0.9 * radius);
    drawBough(pen, along(foot, trunk, height), scaled(outward, radius), thickness, height);
  }
}

/** A bush's own axes: across and up as the camera sees it, and toward the camera. Each is as long
 * as the bush's radius that way. */
type Axes = readonly [Vector, Vector, Vector];

/** Leaves over half of a bush. `bulge` is 1 for the front half and -1 for the back, or less than 1
 * for a front that is never seen from the side, and can be flat and sparse in the middle. */
function drawLeaves(pen: Pen, [across, upward, toEye]: Axes, bulge: number): void {
  const { roll } = pen;
  const isRound = Math.abs(bulge) === 1;
  const radius = Math.sqrt(magnitude(across) * magnitude(upward));
  const leafLength = radius * clamp(2.5 / Math.sqrt(radius * pen.scale), 0.1, 0.9);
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
    const onPlane = along(along(pen.centre, across, x * out), upward, y * out);
    const from = along(onPlane, toEye, 0.85 * bulge * Math.sqrt(1 - fromMiddle ** 2));
    const sideways = scaled(unit(across), x + roll(-0.7, 0.7));
    const heading = unit(along(sideways, unit(upward), y + roll(-1, 0.3)));
    const length = leafLength * roll(0.75, 1.25);
    const normal = unit(along(UP, unit(across), x * height));
    const [tail, point] = [-0.3, 0.7].map((share) => along(from, heading, share * length));
    leaf(pen, tail, point, 0.52 * length, { height, normal, sheen: 0.5 * height });
  }
}

/** A mass of leaves around a dark heart: a shrub, or part of a tree's crown. */
export function drawBush(pen: Pen): void {
  const { centre, size } = pen;
  const [halfWidth, halfHeight] = [(size[0] + size[2]) / 4, size[1] / 2];
  const facing = unit(difference(pen.easel.lens.eye, centre));
  const across = unit(cross(UP, facing));
  const axes: Axes = [
    scaled(across, halfWidth),
    scaled(cross(facing, across), halfHeight),
    scaled(facing, halfWidth),
  ];
  const heart = [-0.8, -0.62, -0.25, 0.25, 0.62, 0.8].map((x) => {
    const width = 2 * halfHeight * Math.sqrt(Math.max(0, 0.8 * 0.8 - x * x));
    return pen.knot(along(centre, axes[0], x), width, { height: 0 });
  });
  const isLeafy = Math.sqrt(halfWidth * halfHeight) * pen.scale >= 4;
  if (isLeafy && pen.binding.showsBack) drawLeaves(pen, axes, -1);
  pen.stroke(heart);
  if (isLeafy) drawLeaves(pen, axes, pen.binding.showsBack ? 1 : 0.35);
}

function drawFrond(pen: Pen, angle: number, spread: number): void {
  const rise = pen.roll(0.85, 1) * (1.15 - 0.6 * spread);
  const at = (u: number) => {
    const out = 0.5 * spread * u ** 1.4;
    const y = rise * Math.sin(u * (1.45 + 0.85 * spread));
    return pen.place(out * Math.cos(angle), y - 0.5, out * Math.sin(angle));
  };
  const length = Math.hypot(pen.size[1] * rise, (pen.size[0] * spread) / 2);
  const pairs = Math.round(clamp((length * pen.scale) / 12, 3, 18));
  const facing = unit(difference(pen.easel.lens.eye, pen.centre));
  const tone = pen.roll(0.75, 1.15);
  const rib = [0, 0.25, 0.5, 0.7, 0.85, 1];
  pen.stroke(rib.map((u) => pen.knot(at(u), 0.014 * length * (1 - u), { height: u / 2, tone })));
  for (let pair = 0; pair < pairs; pair++) {
    const u = 0.22 + (0.78 * pair) / pairs;
    const heading = unit(difference(at(u + 0.02), at(u)));
    const across = unit(cross(heading, facing));
    const reach = 0.13 * length * Math.sin(Math.PI * (0.22 + (0.75 * pair) / pairs));
    const root = pen.knot(at(u), (0.72 * length) / pairs, { height: 0.7 * u, tone, sheen: 0.2 });
    for (const side of [-1, 1]) {
      const end = along(along(at(u), across, side * reach), heading, 0.45 * reach);
      pen.stroke([root, pen.knot(end, 0, { height: u, tone, rim: 0.3 * u, sheen: 0.4 })]);
    }
  }
}

/** Fronds that arch out from the middle of the bottom of its box. */
export function drawFern(pen: Pen): void {
  const fronds = Math.round(clamp((pen.size[1] * pen.scale) / 9, 1, 7));
  for (let frond = 0; frond < fronds; frond++) {
    drawFrond(pen, frond * GOLDEN_ANGLE, 0.4 + (0.6 * (frond + 1)) / fronds);
  }
}

/** A ring of petals in `tip`, around an eye in `color`. It looks half up and half at the camera. */
export function drawFlower(pen: Pen): void {
  const { centre, roll } = pen;
  const radius = pen.size[0] / 2;
  const toEye = unit(difference(pen.easel.lens.eye, centre));
  const face = unit(sum(toEye, [roll(-0.6, 0.6), roll(0.2, 1.1), 0]));
  const across = unit(cross(face, UP));
  const upward = cross(across, face);
  const petals = Math.floor(clamp(1.0 * radius * pen.scale, 0, 6));
  const dab = (size: number, height: number) => {
    const [from, to] = [-size, size].map((offset) => along(centre, across, offset));
    leaf(pen, from, to, 1.6 * size, { height, sheen: 0.5 });
  };
  if (petals < 5) {
    dab(radius, 1);
    return;
  }
  for (let petal = 0; petal < petals; petal++) {
    const angle = (TURN_RAD * (petal + roll(0, 0.3))) / petals;
    const heading = along(scaled(across, Math.cos(angle)), upward, Math.sin(angle));
    const finish = { height: 1, tone: roll(0.9, 1.1), rim: 0.3, sheen: 0.5 };
    leaf(pen, centre, along(centre, heading, 1.15 * radius), (4.2 * radius) / petals, finish);
  }
  dab(0.38 * radius, 0);
}
