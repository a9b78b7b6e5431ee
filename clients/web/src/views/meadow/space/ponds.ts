/** Where a scene's ponds are: what may not grow there, and what they can mirror. */

import type { Part, Vector } from "../../../world/generated";
import type { Projection, Span } from "./projection";
import type { Placed } from "./scatter";
import { applyToPoint, origin, scaleOf, type Transform } from "./transform";
import { difference, scaled, sum } from "./vector";

/** The mean radius of the shore, as a share of the pond's size. */
export const SHORE = 0.46;
/** A scatter of at least this many blades is grass. */
export const GRASS_COUNT = 500;
/** What starts higher than this above the water, in metres, is not rooted in it. */
const ROOTED_BELOW = 0.5;
const GROWING: readonly Part["shape"][] = ["blade", "pine", "bush", "fern", "flower", "trunk"];
/** Only the largest count, which bounds the work for each blade. */
const MOST_PONDS = 32;
/** More than ripples displace a reflection, in stage units. */
const RIPPLE_ROOM = 12;

interface Pond {
  readonly placed: Placed;
  readonly fromWorld: Transform;
  readonly level: number;
  readonly width: number;
}

/** From the top to the bottom of the stage. */
export interface Rows {
  readonly top: number;
  readonly bottom: number;
}

export class Ponds {
  private readonly ponds: readonly Pond[];

  constructor(placed: readonly Placed[]) {
    const ponds = placed.flatMap((each): Pond | [] => {
      const { shape, size } = each.part;
      if (shape !== "pond") return [];
      return {
        placed: each,
        fromWorld: each.rest.clone().invert(),
        level: applyToPoint(each.rest, [0, size[1] / 2, 0])[1],
        width: Math.max(size[0], size[2]) * scaleOf(each.rest),
      };
    });
    this.ponds = ponds.sort((a, b) => b.width - a.width).slice(0, MOST_PONDS);
  }

  /** Whether something rooted at `foot` would stand in a pond that is narrower than `spread`. */
  covers(foot: Vector, spread = Infinity): boolean {
    return this.ponds.some(({ placed, fromWorld, level, width }) => {
      if (width >= spread || foot[1] > level + ROOTED_BELOW) return false;
      const within = applyToPoint(fromWorld, [foot[0], level, foot[2]]);
      const { size } = placed.part;
      return (within[0] / size[0]) ** 2 + (within[2] / size[2]) ** 2 < SHORE ** 2;
    });
  }

  /** Whether, from `eye`, there is water behind a point. */
  liesBehind(point: Vector, eye: Vector): boolean {
    if (this.ponds.length === 0 || point[1] >= eye[1]) return false;
    return this.covers(sum(eye, scaled(difference(point, eye), eye[1] / (eye[1] - point[1]))));
  }

  /** A box on the stage around all that they show of the world turned upside down, if they stay put. */
  extent(projection: Projection): (Span & Rows) | undefined {
    const corners = this.ponds.flatMap(({ placed: { part, rest } }) =>
      [-0.5, 0.5].flatMap((across) =>
        [-0.5, 0.5].map((along) => {
          const [x, y, z] = applyToPoint(rest, [
            across * part.size[0],
            part.size[1] / 2,
            along * part.size[2],
          ]);
          return projection.project([x, -y, z]);
        }),
      ),
    );
    const isKnown = this.ponds.length < MOST_PONDS && corners.every(({ depth }) => depth > 0);
    if (!isKnown) return undefined;
    const [columns, rows] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    return {
      left: Math.min(...columns) - RIPPLE_ROOM,
      right: Math.max(...columns) + RIPPLE_ROOM,
      top: Math.min(...rows) - RIPPLE_ROOM,
      bottom: Math.max(...rows) + RIPPLE_ROOM,
    };
  }

  /** Gives where a ball's reflection is on the stage, if a pond can show any of it. */
  mirror(projection: Projection): (centre: Vector, radius: number) => Rows | undefined {
    const boxes = this.ponds.map(({ placed: { part, rest } }) => {
      const corners = [-0.5, 0.5].flatMap((x) =>
        [-0.5, 0.5].map((z) =>
          projection.project(applyToPoint(rest, [x * part.size[0], 0, z * part.size[2]])),
        ),
      );
      const isAroundEye = corners.some(({ depth }) => depth <= 0);
      const range = (axis: "x" | "y") => {
        const all = isAroundEye ? [-Infinity, Infinity] : corners.map((corner) => corner[axis]);
        return [Math.min(...all), Math.max(...all)];
      };
      return [...range("x"), ...range("y")];
    });
    return ([across, up, along], radius) => {
      if (boxes.length === 0) return undefined;
      const below: Vector = [across, -up, along];
      const { x, y, depth } = projection.project(below);
      const reach = depth > radius ? radius * projection.scaleAt(below) : Infinity;
      const shows = ([left, right, top, bottom]: number[]) =>
        x + reach > left && x - reach < right && y + reach > top && y - reach < bottom;
      return depth > -radius && boxes.some(shows)
        ? { top: y - reach, bottom: y + reach }
        : undefined;
    };
  }
}

/** How wide a scatter of plants is sown. Reeds and lilies, in a patch smaller than their pond, are
 * meant to be there. Grass never is. */
function spreadOf(
  { part: { shape, scatter, children, solid }, parent }: Placed,
  all: readonly Placed[],
) {
  if (!scatter || solid || !(GROWING.includes(shape) || children.length > 0)) return 0;
  if (shape === "blade" && scatter.count >= GRASS_COUNT) return Infinity;
  const width = scatter.ring ? 2 * scatter.ring[1] : Math.max(...(scatter.area ?? [0]));
  return width * (parent < 0 ? 1 : scaleOf(all[parent].rest));
}

/** Leaves out the scattered plants that would stand in a pond, with their children. */
export function clearPonds(placed: readonly Placed[]): readonly Placed[] {
  if (!placed.some(({ part }) => part.shape === "pond")) return placed;
  const ponds = new Ponds(placed);
  const kept: Placed[] = [];
  const newIndex = new Int32Array(placed.length).fill(-1);
  placed.forEach((each, index) => {
    const parent = each.parent < 0 ? -1 : newIndex[each.parent];
    if (parent < 0 && each.parent >= 0) return;
    const spread = spreadOf(each, placed);
    const foot = sum(origin(each.rest), [0, (-each.part.size[1] * scaleOf(each.rest)) / 2, 0]);
    if (spread > 0 && ponds.covers(foot, spread)) return;
    newIndex[index] = kept.push(parent === each.parent ? each : { ...each, parent }) - 1;
  });
  return kept;
}
