/** Turns a scene's placed parts into one mesh. It needs no browser. */

import { clamp } from "../../../numbers";
import type { Ground, Shape } from "../../../scene";
import { STAGE_WIDTH } from "../../view";
import type { Air } from "../air";
import type { Breather } from "../breather";
import { halfExtent } from "../framing";
import type { Lens, Projected, Span } from "../lens";
import type { Placed } from "../scatter";
import { magnitude, origin, scaleOf } from "../transform";
import { Lamps } from "./lamps";
import { Lighting } from "./lighting";
import { Mesh } from "./mesh";
import { type Easel, Pen } from "./pen";
import { type Footprint, Pieces } from "./pieces";
import { drawBlade, drawBush, drawFern, drawFlower, drawPine } from "./plants";
import { NO_JOINT, type Rig, type Sweep } from "./rig";
import { drawSolid, FORMS } from "./solids";
import { drawGround, drawPond, drawShadow, drawTufts } from "./terrain";
import { Veil } from "./veil";

/** A scatter of at least this many blades is grass, which may be thinned. */
const GRASS_COUNT = 500;
/** The length of a blade that is neither near nor far, in stage units. */
const USUAL_BLADE = 56;
/** When the sizes of the parts on the stage add up to more, each gets less detail. */
const FULL_DETAIL_UNITS = 400_000;
/** How far a gust or the parallax may bring something into view, in stage units. */
const SLACK = 30;
/** A part that moves less than this, in stage units, is hardly missed if it stands still. */
const CALM_TRAVEL = 20;
/** A part that moves less than this share of its radius never shows its back. */
const STEADY_SHARE = 0.2;
const PARTS_PER_BREATH = 32;

const PLANTS = {
  blade: drawBlade,
  pine: drawPine,
  bush: drawBush,
  fern: drawFern,
  flower: drawFlower,
};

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

/** Blades that look small rank sooner: they cost little, and it takes many to show the wind. */
function rankOf({ part: { shape, scatter, children }, copy }: Placed, units: number): number {
  const count = shape === "blade" && children.length === 0 ? (scatter?.count ?? 0) : 0;
  return count >= GRASS_COUNT ? (copy / count) ** clamp(USUAL_BLADE / units, 0.9, 1.6) : -1;
}

function detailFor(placed: readonly Placed[], { lens }: Air): number {
  let units = 0;
  for (const { part, rest } of placed) {
    const size = Math.max(...part.size) * scaleOf(rest) * lens.scaleAt(origin(rest));
    units += Math.min(size, 500) * (part.shape === "blade" ? 0.05 : 1);
  }
  return Math.min(1, FULL_DETAIL_UNITS / units);
}

/** The stretch of the stage that a ball covers: all of it if it is at the eye, and none if behind. */
function spanAround({ x, depth }: Projected, radius: number, { focal }: Lens): Span {
  if (depth < -radius) return { left: Infinity, right: Infinity };
  if (depth <= radius) return { left: -Infinity, right: Infinity };
  // Perspective stretches what is off to the side.
  const stretch = Math.hypot(focal, x - STAGE_WIDTH / 2);
  const reach = SLACK + (radius * stretch) / Math.sqrt(depth ** 2 - radius ** 2);
  return { left: x - reach, right: x + reach };
}

function footprintOf({ placed, part, binding, easel: { lens } }: Pen, sweep: Sweep): Footprint {
  const half = halfExtent(placed);
  const upright = Math.max(half[0], half[2]) + half[1] * Math.abs(lens.forward[1]);
  const spins = sweep.travel > sweep.slack;
  const across = (spins ? magnitude(half) : upright) + sweep.slack;
  const seen = lens.project(sweep.centre);
  const scale = lens.scaleAt(sweep.centre);
  const halfHeight = ((spins ? magnitude(half) : half[1]) + sweep.slack) * scale;
  const { left, right } = spanAround(seen, across, lens);
  return {
    left,
    right,
    top: seen.y - halfHeight,
    bottom: seen.y + halfHeight,
    depth: lens.project(origin(placed.rest)).depth,
    rank: binding.rank,
    isCalm: sweep.travel * scale < CALM_TRAVEL && !part.animation?.glow && part.shape !== "pond",
  };
}

export class Model {
  readonly mesh = new Mesh();
  readonly pieces = new Pieces(this.mesh);
  readonly lamps: Lamps;
  readonly veil: Veil;
  /** Whether the foliage can do with the smaller vertex shader. */
  foliageOnlyLeans = true;

  /** It is empty until it has been built. */
  constructor(
    readonly rig: Rig,
    readonly air: Air,
    /** Whether it may be seen from anywhere, and not just through the lens of `air`. */
    readonly orbits: boolean,
  ) {
    this.lamps = new Lamps(rig, air.lens);
    this.veil = new Veil(rig, air, this.lamps);
  }

  async build(ground: Ground, breathe: Breather): Promise<void> {
    const { mesh, rig, air } = this;
    const lighting = new Lighting(air, this.lamps);
    const easel = { mesh, lighting, lens: air.lens, detail: detailFor(rig.placed, air) };
    await breathe();
    drawGround(easel, ground);
    await breathe();
    drawTufts(easel, ground);
    for (let index = 0; index < rig.placed.length; index++) {
      if (index % PARTS_PER_BREATH === 0) await breathe();
      this.add(easel, index);
    }
    this.veil.dye();
    this.pieces.arrange(air.lens.foreground);
  }

  private add(easel: Easel, index: number): void {
    const { rig, mesh } = this;
    const placed = rig.placed[index];
    const { shape, animation, size } = placed.part;
    if (shape === "group") return;
    const radius = (magnitude(size) * scaleOf(placed.rest)) / 2;
    const rank = rankOf(placed, 2 * radius * easel.lens.scaleAt(origin(placed.rest)));
    const sweep = rig.sweepOf(index, radius);
    const onlyLeans = rig.onlyLeans(index);
    const pen = new Pen(easel, placed, {
      joint: rig.jointOf[index],
      glows: Boolean(animation),
      onlyLeans,
      rank,
      showsBack: this.orbits || sweep.travel > STEADY_SHARE * radius,
    });
    const before = mesh.triangles.foliage.length;
    draw(pen, shape);
    if (mesh.triangles.foliage.length > before) this.foliageOnlyLeans &&= onlyLeans;
    if (rank >= 0 && pen.binding.joint !== NO_JOINT) this.veil.spreadOver(pen);
    this.pieces.claim(footprintOf(pen, sweep));
  }
}
