/** Lays out a scene's parts, scattered copies and children included. It matches the server's
 * scatter.c: an integer hash places each copy, so that every viewer sees the same ones. */

import { hash } from "../../../math/chance";
import { cycle, mix } from "../../../math/numbers";
import type { Pair, Part, Scatter, Vector } from "../../../world/generated";
import { compose, euler, IDENTITY, standing, type Transform, translation } from "./transform";

/** 2^32 over the plastic number and over its square. Stepping by these, modulo 2^32, fills a square
 * evenly wherever one stops. */
const STEP_U = 0xc13fa9a9;
const STEP_V = 0x91e10da5;
/** How far a place is shaken, as a share of the spacing so far, to hide the lattice. */
const JITTER = 0.8;
const BIAS_POWER = 3;
/** Bounds the search when `clear` leaves little room. */
const TRIES_PER_COPY = 32;
const WHOLE_ARC: Pair = [-Math.PI, Math.PI];

const DRAW = { u: 0, v: 1, size: 2, turn: 3, lean: 4, leanHeading: 5, tint: 6 } as const;

/** One part where it stands at rest. */
export interface Placed {
  readonly part: Part;
  /** Its parent's index in the same list, always lower than its own; -1 at the top. */
  readonly parent: number;
  /** Which copy of a scattered part it is; 0 if not scattered. The first n are evenly spread. */
  readonly copy: number;
  /** Moves, turns and scales the copy within its parent's frame; the identity if not scattered. */
  readonly placement: Transform;
  /** At rest, to the world from the frame that the part's own vectors are in. */
  readonly frame: Transform;
  /** At rest, from the part to the world, without its `size`. */
  readonly rest: Transform;
  /** Multiplies its colours: about 1, and shared with its children. */
  readonly tint: number;
  /** 32 bits that differ from copy to copy, shared with its children. */
  readonly key: number;
}

type Copy = Pick<Placed, "placement" | "tint" | "key">;

/** From -1 to 1. */
function spread(key: number, draw: number): number {
  return hash(key, draw) / 2 ** 31 - 1;
}

function coordinate(start: number, step: number, attempt: number, shake: number): number {
  const even = ((start + Math.imul(attempt, step)) >>> 0) / 2 ** 32;
  const shaken = even + (0.5 * JITTER * shake) / Math.sqrt(attempt + 1);
  return cycle(shaken);
}

/** Takes a point of the unit square to the ground. */
function offsetAt({ bias, area, ring, arc = WHOLE_ARC }: Scatter, u: number, v: number) {
  const depth = v ** (1 + BIAS_POWER * bias);
  if (!ring) return { x: (u - 0.5) * (area?.[0] ?? 0), z: (0.5 - depth) * (area?.[1] ?? 0) };
  const radius = Math.sqrt(mix(ring[0] * ring[0], ring[1] * ring[1], depth));
  const angle = mix(arc[0], arc[1], u);
  return { x: radius * Math.sin(angle), z: -radius * Math.cos(angle) };
}

/** A copy varies about the point under it at y = 0, so that what stood on the ground still does. */
function vary({ variation }: Scatter, position: Vector, x: number, z: number, key: number): Copy {
  const lean = variation.lean * spread(key, DRAW.lean);
  const heading = Math.PI * spread(key, DRAW.leanHeading);
  const placement = standing(
    [x, 0, z],
    [position[0], 0, position[2]],
    [lean * Math.cos(heading), 0, lean * Math.sin(heading)],
    variation.turn * spread(key, DRAW.turn),
    1 + variation.size * spread(key, DRAW.size),
  );
  return { placement, tint: 1 + variation.tint * spread(key, DRAW.tint), key };
}

function copiesOf({ scatter, position }: Part, parentKey: number): Copy[] {
  if (!scatter) {
    return [{ placement: IDENTITY, tint: 1, key: parentKey }];
  }
  const startU = hash(parentKey, scatter.seed);
  const startV = hash(startU, -1);
  const copies: Copy[] = [];
  const tries = scatter.count * TRIES_PER_COPY;
  for (let attempt = 0; attempt < tries && copies.length < scatter.count; attempt++) {
    const key = hash(startU, attempt);
    const u = coordinate(startU, STEP_U, attempt, spread(key, DRAW.u));
    const v = coordinate(startV, STEP_V, attempt, spread(key, DRAW.v));
    const offset = offsetAt(scatter, u, v);
    const x = position[0] + offset.x;
    const z = position[2] + offset.z;
    if (!scatter.clear.some((disc) => (x - disc[0]) ** 2 + (z - disc[1]) ** 2 < disc[2] ** 2)) {
      copies.push(vary(scatter, position, x, z, key));
    }
  }
  return copies;
}

/** Every part, each followed by its children: the order in which `meadowd pose` prints them. */
export function placeParts(parts: readonly Part[]): Placed[] {
  const placed: Placed[] = [];
  const place = (part: Part, parent: number): void => {
    const above = parent < 0 ? { rest: IDENTITY, tint: 1, key: 0 } : placed[parent];
    const local = compose(translation(part.position), euler(part.rotation));
    copiesOf(part, above.key).forEach(({ placement, tint, key }, copy) => {
      const frame = compose(above.rest, placement);
      const rest = compose(frame, local);
      const index = placed.length;
      placed.push({ part, parent, copy, placement, frame, rest, tint: above.tint * tint, key });
      for (const child of part.children) {
        place(child, index);
      }
    });
  };
  for (const part of parts) {
    place(part, -1);
  }
  return placed;
}
