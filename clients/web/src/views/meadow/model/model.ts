/** Turns a scene's placed parts into one mesh. It needs no browser. */

import type { Ground, Shape } from "../../../scene";
import type { Air } from "../air";
import type { Span } from "../lens";
import type { Placed } from "../scatter";
import { magnitude, origin, scaleOf } from "../transform";
import { Lamps } from "./lamps";
import { Lighting } from "./lighting";
import { Mesh } from "./mesh";
import { type Easel, Pen } from "./pen";
import { drawBlade, drawBush, drawFern, drawFlower, drawPine } from "./plants";
import type { Rig } from "./rig";
import { drawSolid, FORMS } from "./solids";
import { drawGround, drawPond, drawShadow } from "./terrain";

/** A scatter of at least this many blades is grass, which may be thinned. */
const GRASS_COUNT = 500;
/** When the sizes of the parts on the stage add up to more, each gets less detail. */
const FULL_DETAIL_UNITS = 400_000;
/** How far a gust or the parallax may bring something into view, in stage units. */
const SLACK = 50;

const PLANTS = {
  blade: drawBlade,
  pine: drawPine,
  bush: drawBush,
  fern: drawFern,
  flower: drawFlower,
};

/** One part's run of foliage triangles. */
interface Sprig extends Span {
  readonly from: number;
  readonly to: number;
  readonly depth: number;
  /** It is drawn when the share of grass is above this. */
  readonly rank: number;
}

function draw(pen: Pen, shape: Exclude<Shape, "group">): void {
  if (shape === "pond") {
    drawPond(pen);
  } else if (shape in FORMS) {
    drawSolid(pen, FORMS[shape as keyof typeof FORMS]);
    drawShadow(pen);
  } else {
    PLANTS[shape as keyof typeof PLANTS](pen);
  }
}

function isGrass({ part: { shape, scatter, children } }: Placed): boolean {
  return shape === "blade" && children.length === 0 && (scatter?.count ?? 0) >= GRASS_COUNT;
}

function detailFor(placed: readonly Placed[], { lens }: Air): number {
  let units = 0;
  for (const { part, rest } of placed) {
    const size = Math.max(...part.size) * scaleOf(rest) * lens.scaleAt(origin(rest));
    units += Math.min(size, 500) * (part.shape === "blade" ? 0.05 : 1);
  }
  return Math.min(1, FULL_DETAIL_UNITS / units);
}

export class Model {
  readonly mesh = new Mesh();
  readonly lamps: Lamps;
  /** Whether the foliage can do with the smaller vertex shader. */
  foliageOnlyLeans = true;
  /** From far to near, the order in which soft edges must be drawn. */
  private readonly sprigs: Sprig[] = [];

  constructor(
    readonly rig: Rig,
    readonly air: Air,
    ground: Ground,
  ) {
    this.lamps = new Lamps(rig, air.lens);
    const lighting = new Lighting(air, this.lamps);
    const easel = { mesh: this.mesh, lighting, lens: air.lens, detail: detailFor(rig.placed, air) };
    drawGround(easel, ground);
    for (let index = 0; index < rig.placed.length; index++) this.add(easel, index);
    this.sprigs.sort((a, b) => b.depth - a.depth);
  }

  /**
   * Writes the triangles of the foliage that can be seen in a span of the stage (all of it, with no
   * span), keeping only a share of the grass. Returns how many indices that makes.
   */
  selectFoliage(indices: Uint32Array, grassShare: number, span?: Span): number {
    const { foliage } = this.mesh.triangles;
    let count = 0;
    for (const { from, to, rank, left, right } of this.sprigs) {
      if (rank >= grassShare || (span && (right < span.left || left > span.right))) continue;
      for (let at = from; at < to; at++) indices[count++] = foliage[at];
    }
    return count;
  }

  private add(easel: Easel, index: number): void {
    const placed = this.rig.placed[index];
    const { shape, animation, scatter } = placed.part;
    if (shape === "group") return;
    const widens = isGrass(placed);
    const binding = { joint: this.rig.jointOf[index], glows: animation !== undefined, widens };
    const pen = new Pen(easel, placed, binding);
    const { foliage } = this.mesh.triangles;
    const from = foliage.length;
    draw(pen, shape);
    if (foliage.length === from) return;

    this.foliageOnlyLeans &&= this.rig.onlyLeans(index);
    const radius = magnitude(pen.size) / 2;
    const reach = radius + this.rig.travelOf(index, radius);
    const { x, depth } = easel.lens.project(pen.centre);
    const margin = depth > reach ? SLACK + (reach * easel.lens.focal) / (depth - reach) : Infinity;
    const rank = widens && scatter ? placed.copy / scatter.count : -1;
    this.sprigs.push({
      from,
      to: foliage.length,
      depth,
      rank,
      left: x - margin,
      right: x + margin,
    });
  }
}
