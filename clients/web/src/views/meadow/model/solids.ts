/** The solid shapes. Each is a profile turned on a lathe, with as many sides as its size needs. */

import { noise } from "../../../math/chance";
import { clamp, TURN_RAD } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import { applyToVector } from "../space/transform";
import { cross, difference, dot, scaled, sum, unit } from "../space/vector";
import type { Vertex } from "./mesh";
import type { PartBuilder } from "./part_builder";

/** Below this size, in stage units, a solid has no facets of its own and no outline. */
const SMALL = 11;
/** A facet that is turned further away is not seen even with parallax, or in the water. */
const HIDDEN = -0.35;
/** Any width will do for an outline: the shader makes every stroke at least two pixels wide. */
const HAIRLINE = 1e-5;

/** Radius and height within the box of the part, from the bottom to the top. */
type Profile = (readonly [number, number])[];

export interface Form {
  readonly profile: (steps: number) => Profile;
  /** How far the light ignores its facets, from 0 to 1. */
  readonly softness: number;
  readonly sides?: number;
  /** How far its corners are knocked in, as a share of its size. */
  readonly roughness?: number;
  /** How far it winds and how deeply it is furrowed, as a share of its width. */
  readonly gnarl?: number;
}

function series<T>(steps: number, at: (share: number) => T): T[] {
  return Array.from({ length: steps + 1 }, (_, step) => at(step / steps));
}

const ball = (steps: number): Profile =>
  series(Math.max(2, steps), (u) => [Math.sin(Math.PI * u) / 2, -Math.cos(Math.PI * u) / 2]);

/** Its wall has rows, though it is straight, so that lamplight can vary along it. */
const prism =
  (bottom: number, top: number) =>
  (steps: number): Profile => [
    [0, -0.5],
    ...series(Math.ceil(steps / 3), (u) => [bottom + (top - bottom) * u, u - 0.5] as const),
    ...(top > 0 ? [[0, 0.5] as const] : []),
  ];

const cap = (steps: number): Profile => [
  [0, -0.5],
  ...series(Math.ceil(steps * 0.5), (u) => {
    return [Math.cos((TURN_RAD / 4) * u) / 2, Math.sin((TURN_RAD / 4) * u) - 0.5] as const;
  }),
];

/** It flares at the foot, where it meets the ground or a larger limb. */
const limb = (steps: number): Profile => [
  [0, -0.5],
  ...series(steps, (even) => {
    const u = even ** 1.6;
    return [0.08 + 0.24 * (1 - u) + 0.18 * Math.exp(-13 * u), u - 0.5] as const;
  }),
  [0, 0.5],
];

export const FORMS = {
  box: { profile: prism(Math.SQRT1_2, Math.SQRT1_2), softness: 0.12, sides: 4 },
  sphere: { profile: ball, softness: 0.8 },
  cylinder: { profile: prism(0.5, 0.5), softness: 0.45 },
  cone: { profile: prism(0.5, 0), softness: 0.2 },
  disc: { profile: () => prism(0.5, 0.5)(1), softness: 0 },
  dome: { profile: cap, softness: 0.8 },
  trunk: { profile: limb, softness: 0.5, gnarl: 0.13 },
  rock: { profile: () => ball(5), softness: 0.25, sides: 7, roughness: 0.3 },
} satisfies Record<string, Form>;

interface Corner {
  readonly position: Vector;
  /** Where its normal would point if the shape were an ellipsoid. */
  readonly outward: Vector;
  readonly height: number;
  /** Darker in a furrow. */
  readonly tone: number;
}

/** The corners, a row for each point of the profile. All of a row on the axis are one corner. */
function turnOnLathe(builder: PartBuilder, form: Form, sides: number, steps: number): Corner[][] {
  const [width, height, depth] = builder.part.size.map((extent) => Math.max(extent, 1e-6));
  const { roughness: rough = 0, gnarl = 0 } = form;
  const twist = builder.roll(0, TURN_RAD);
  const corner = (radius: number, level: number, side: number): Corner => {
    const angle = (TURN_RAD * (side + 0.5 + rough * builder.roll(-1.5, 1.5))) / sides;
    const furrow = 1 - 2 * gnarl * noise(1.7 * side, 5 * level + twist);
    const wind = gnarl * Math.sin(8 * level + twist) * Math.cos(Math.PI * level);
    const reach = radius * furrow;
    const local: Vector = [wind + reach * Math.sin(angle), level, reach * Math.cos(angle)];
    const [x, y, z] = scaled(local, 1 - rough * builder.roll());
    const outward = unit(applyToVector(builder.placed.rest, [x / width, y / height, z / depth]));
    return {
      position: builder.place(x, y, z),
      outward,
      height: level + 0.5,
      tone: 1 + 3 * (furrow - 1 + gnarl),
    };
  };
  return form.profile(steps).map(([radius, level]) => {
    if (radius < 1e-6) return new Array(sides).fill(corner(0, level, 0));
    return Array.from({ length: sides }, (_, side) => corner(radius, level, side));
  });
}

interface Facet {
  /** Anticlockwise from outside, starting along its lower edge. Two of them may be the same. */
  readonly corners: Corner[];
  readonly normal: Vector;
  /** The cosine of the angle between its normal and the way to the eye. */
  readonly facing: number;
}

function facetsOf(rows: Corner[][], eye: Vector): Facet[][] {
  return rows.slice(1).map((upper, row) =>
    upper.map((_, side) => {
      const next = (side + 1) % upper.length;
      const corners = [rows[row][side], rows[row][next], upper[next], upper[side]];
      const [a, b, c, d] = corners.map((corner) => corner.position);
      const normal = unit(cross(difference(c, a), difference(d, b)));
      return { corners, normal, facing: dot(normal, unit(difference(eye, a))) };
    }),
  );
}

function addFacet(builder: PartBuilder, [a, b, c, d]: number[]): void {
  const { solids } = builder.context.mesh.triangles;
  if (a !== b) solids.push(a, b, c);
  if (c !== d) solids.push(a, c, d);
}

/** Gives each corner's vertex, making it only once. */
function once<T>(make: (corner: Corner) => T): (corner: Corner) => T {
  const made = new Map<Corner, T>();
  return (corner) => {
    const value = made.get(corner) ?? make(corner);
    made.set(corner, value);
    return value;
  };
}

/** A hairline along the silhouette smooths it, at far less cost than multisampling. */
function outline(
  builder: PartBuilder,
  facets: Facet[][],
  row: number,
  side: number,
  vertices: Vertex[],
): void {
  const ring = facets[row];
  const neighbours = [
    facets[row - 1]?.[side],
    ring[(side + 1) % ring.length],
    facets[row + 1]?.[side],
    ring.at(side - 1),
  ];
  neighbours.forEach((neighbour, edge) => {
    if (!neighbour || neighbour.facing > 0) return;
    const ends = [vertices[edge], vertices[(edge + 1) % 4]];
    builder.stroke(
      ends.map((vertex) => ({ vertex, width: HAIRLINE })),
      // It joins the sorted foliage, unless that would need the larger shader for its sake.
      builder.binding.onlyLeans ? "foliage" : "outlines",
    );
  });
}

export function drawSolid(builder: PartBuilder, form: Form): void {
  const { mesh, projection } = builder.context;
  const across = Math.max(builder.size[0], builder.size[2]) * builder.scale;
  const largest = Math.max(across, builder.size[1] * builder.scale);
  const sides = form.sides ?? 4 * Math.round(clamp(Math.sqrt(across) / 2.9, 1, 7));
  const steps = Math.round(clamp(0.85 * Math.sqrt((largest + across) / 2), 1, 14));
  const facets = facetsOf(turnOnLathe(builder, form, sides, steps), projection.eye);
  if (largest < SMALL) {
    const indexOf = once(({ position, outward, height, tone }) =>
      mesh.add(builder.binding, builder.vertex(position, { height, normal: outward, tone })),
    );
    for (const { corners } of facets.flat()) addFacet(builder, corners.map(indexOf));
    return;
  }
  facets.forEach((ring, row) => {
    ring.forEach(({ corners, normal: flat, facing }, side) => {
      if (facing < HIDDEN && !builder.binding.showsBack) return;
      const vertexOf = once(({ position, outward, height, tone }) => {
        const normal = unit(sum(scaled(flat, 1 - form.softness), scaled(outward, form.softness)));
        return builder.vertex(position, { height, normal, tone });
      });
      addFacet(builder, corners.map(once((corner) => mesh.add(builder.binding, vertexOf(corner)))));
      if (facing > 0) outline(builder, facets, row, side, corners.map(vertexOf));
    });
  });
}
