/** Turns a scene's placed parts into one mesh. It needs no browser. */

import { clamp } from "../../../numbers";
import type { Ground, Shape } from "../../../scene";
import { STAGE_WIDTH } from "../../view";
import type { Air } from "../air";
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
import { Survey, Veil } from "./veil";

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

export class Model {
  readonly mesh = new Mesh();
  readonly pieces = new Pieces(this.mesh);
  readonly lamps: Lamps;
  readonly veil: Veil;
  private readonly survey: Survey;
  /** Whether the foliage can do with the smaller vertex shader. */
  foliageOnlyLeans = true;

  constructor(
    readonly rig: Rig,
    readonly air: Air,
    ground: Ground,
    /** Whether it may be seen from anywhere, and not just through the lens of `air`. */
    readonly orbits: boolean,
  ) {
    const { lens } = air;
    this.lamps = new Lamps(rig, lens);
    this.survey = new Survey(lens);
    const lighting = new Lighting(air, this.lamps);
    const easel = { mesh: this.mesh, lighting, lens, detail: detailFor(rig.placed, air) };
    drawGround(easel, ground);
    drawTufts(easel, ground);
    for (let index = 0; index < rig.placed.length; index++) this.add(easel, index);
    this.veil = new Veil(this.survey, rig, air, this.lamps);
    this.pieces.arrange(lens.foreground);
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
    if (rank >= 0 && pen.binding.joint !== NO_JOINT) this.survey.add(pen);
    this.pieces.claim(this.footprintOf(pen, sweep));
  }

  private footprintOf({ placed, part, binding }: Pen, sweep: Sweep): Footprint {
    const { lens } = this.air;
    const half = halfExtent(placed);
    const upright = Math.max(half[0], half[2]) + half[1] * Math.abs(lens.forward[1]);
    const spins = sweep.travel > sweep.slack;
    const across = (spins ? magnitude(half) : upright) + sweep.slack;
    const seen = lens.project(sweep.centre);
    const scale = lens.scaleAt(sweep.centre);
    const halfHeight = ((spins ? magnitude(half) : half[1]) + sweep.slack) * scale;
    return {
      ...spanAround(seen, across, lens),
      top: seen.y - halfHeight,
      bottom: seen.y + halfHeight,
      depth: lens.project(origin(placed.rest)).depth,
      rank: binding.rank,
      isCalm: sweep.travel * scale < CALM_TRAVEL && !part.animation?.glow && part.shape !== "pond",
    };
  }
}
