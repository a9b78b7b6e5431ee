/**
 * Shows the breeze in grass that stands still.
 *
 * The still picture has all of its grass as pale as a crest makes it. In each frame a veil shades
 * it back to its own colour wherever there is no crest. Shading keeps every blade sharp, and costs
 * the same however many there are. The veil is a net over the stage, and each knot of the net
 * follows the blade that is seen nearest to it.
 */

import { clamp } from "../../../numbers";
import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../view";
import type { Lens } from "../lens";
import { scaled, sum } from "../transform";
import type { Mesh } from "./mesh";
import type { Pen } from "./pen";
import type { Pieces } from "./pieces";

/** Between knots, in stage units. The ground is seen at a slant, so its waves are flat. */
const SPACING: Point = { x: 64, y: 16 };
/** The net reaches this far to each side of the stage. */
const BEYOND = STAGE_WIDTH;
const COLUMNS = (STAGE_WIDTH + 2 * BEYOND) / SPACING.x + 1;
const ROWS = Math.ceil(STAGE_HEIGHT / SPACING.y) + 2;
/** In thick grass, what is seen of a blade is about this far up it. */
const SEEN_HEIGHT = 0.7;
/** Where blades cover this share of the picture, the veil is whole. Thinner grass gets less. */
const THICK_COVER = 0.6;

interface Knot {
  /** The share of the picture around it that blades cover, counting those that overlap. */
  cover: number;
  blade: Pen;
  depth: number;
  /** From the knot to where the blade is seen, in spacings, squared. */
  miss: number;
}

function placeOf(column: number, row: number): Point {
  return { x: column * SPACING.x - BEYOND, y: row * SPACING.y };
}

export class Veil {
  /** Column by column. There is none where there is no grass. */
  private readonly knots: (Knot | undefined)[] = new Array(COLUMNS * ROWS);
  private readonly vertices = new Map<number, number>();

  constructor(
    private readonly mesh: Mesh,
    private readonly lens: Lens,
  ) {}

  /** Takes note of one blade of grass. */
  spreadOver(blade: Pen): void {
    const [width, length] = blade.size;
    const { x, y, depth } = this.lens.project(blade.centre);
    const across = (x + BEYOND) / SPACING.x;
    const column = Math.round(across);
    if (depth <= 0 || column < 0 || column >= COLUMNS) return;
    const scale = this.lens.focal / depth;
    const rows = (length * scale) / SPACING.y;
    const tip = y / SPACING.y - rows / 2;
    const [first, last] = [Math.round(tip), Math.round(tip + rows)];
    const cover = (width * scale * rows) / SPACING.x / (last - first + 1);
    for (let row = Math.max(0, first); row <= Math.min(last, ROWS - 1); row++) {
      const miss = (across - column) ** 2 + (tip + rows * (1 - SEEN_HEIGHT) - row) ** 2;
      const knot = this.knots[column * ROWS + row] ?? { cover: 0, blade, depth, miss };
      if (miss < knot.miss) Object.assign(knot, { blade, depth, miss });
      knot.cover += cover;
      this.knots[column * ROWS + row] = knot;
    }
  }

  /** Adds its triangles. Each column is a piece, so that those out of view cost nothing. */
  draw(pieces: Pieces): void {
    for (let column = 0; column < COLUMNS - 1; column++) {
      for (let row = 0; row < ROWS - 1; row++) this.drawCell(column * ROWS + row);
      const [left, right] = [placeOf(column, 0).x, placeOf(column + 1, 0).x];
      pieces.claim({ left, right, top: 0, bottom: 0, depth: 0, rank: -1, isCalm: false });
    }
  }

  private drawCell(first: number): void {
    const corners = [first, first + 1, first + ROWS, first + ROWS + 1];
    const grassy = corners.map((corner) => this.knots[corner]).find(Boolean);
    if (!grassy) return;
    const [a, b, c, d] = corners.map((corner) => this.vertexAt(corner, grassy));
    this.mesh.triangles.veil.push(a, b, c, b, d, c);
  }

  /** A corner with no grass follows its neighbour's blade, and is clear. */
  private vertexAt(corner: number, neighbour: Knot): number {
    const { blade, depth, cover } = this.knots[corner] ?? { ...neighbour, cover: 0 };
    const ray = this.lens.ray(placeOf(Math.floor(corner / ROWS), corner % ROWS));
    const position = sum(this.lens.eye, scaled(ray, depth));
    const finish = { height: SEEN_HEIGHT, sheen: SEEN_HEIGHT, cover: clamp(cover / THICK_COVER) };
    const index =
      this.vertices.get(corner) ?? this.mesh.add(blade.binding, blade.vertex(position, finish));
    this.vertices.set(corner, index);
    return index;
  }
}
