/** Turns a scene's placed parts into one mesh. It needs no browser. */

import type { TimeSlicer } from "../../../drawing/time_slicer";
import { STAGE_WIDTH } from "../../../math/coordinates";
import { clamp } from "../../../math/numbers";
import type { Ground, Part, Vector } from "../../../world/generated";
import type { Artwork } from "../artwork/artwork";
import type { Sculpture, Skin } from "../artwork/skin";
import { CastShadows } from "../nature/cast_shadows";
import { Wood } from "../nature/wood";
import type { Air } from "../space/air";
import { halfExtent } from "../space/default_camera";
import { GRASS_COUNT, Ponds, type Rows } from "../space/ponds";
import type { Projected, Projection, Span } from "../space/projection";
import type { Placed } from "../space/scatter";
import { applyToPoint, origin, scaleOf } from "../space/transform";
import { magnitude } from "../space/vector";
import { drawPanel, drawPatch, extentOf } from "./artwork_shapes";
import { drawBallShadow, drawPlainBall, isPlainBall } from "./ball";
import { drawBlossom, drawTwigs } from "./boughs";
import { GrassShading } from "./grass_shading";
import { Lamps, Lighting } from "./lighting";
import { Mesh } from "./mesh";
import { type BuildContext, PartBuilder } from "./part_builder";
import { type Footprint, Pieces } from "./pieces";
import { drawBlade, drawBush, drawFern, drawFlower, drawPine } from "./plants";
import { type BodyJoints, NO_JOINT, type Rig, type Sweep } from "./rig";
import { drawSolid, FORMS } from "./solids";
import { drawGround, drawPond, drawShadow, drawTufts } from "./terrain";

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
const MOST_BANK_BLADES = 300;
/** A part and its shadow stay within this share of its diagonal from its centre. */
const SHADOW_REACH = 0.8;
/** Leaves, fronds and boughs stray this far from a part's centre, in its radii. */
const MIRRORED_REACH = 1.4;
const PARTS_PER_YIELD = 32;

/** The footprint of a body, which is never still and never out of view. */
const ANYWHERE = { left: -Infinity, right: Infinity, depth: 0, isCalm: false, travel: Infinity };

const PLANTS = {
  blade: drawBlade,
  pine: drawPine,
  bush: drawBush,
  fern: drawFern,
  flower: drawFlower,
};

function draw(builder: PartBuilder, shape: Part["shape"]): void {
  if (shape === "pond") {
    drawPond(builder);
  } else if (shape in FORMS) {
    drawSolid(builder, FORMS[shape as keyof typeof FORMS]);
    drawShadow(builder);
  } else if (shape in PLANTS) {
    PLANTS[shape as keyof typeof PLANTS](builder);
  }
}

/** Blades that look small rank sooner: they cost little, and it takes many to show the wind. */
function rankOf({ part: { shape, scatter, children }, copy }: Placed, units: number): number {
  const count = shape === "blade" && children.length === 0 ? (scatter?.count ?? 0) : 0;
  return count >= GRASS_COUNT ? (copy / count) ** clamp(USUAL_BLADE / units, 0.9, 1.6) : -1;
}

function detailFor(placed: readonly Placed[], { projection }: Air): number {
  let units = 0;
  for (const { part, rest } of placed) {
    const size =
      Math.max(part.size[0], part.size[1], part.size[2]) *
      scaleOf(rest) *
      projection.scaleAt(origin(rest));
    units += Math.min(size, 500) * (part.shape === "blade" ? 0.05 : 1);
  }
  return Math.min(1, FULL_DETAIL_UNITS / units);
}

/** The stretch of the stage that a ball covers: all of it if it is at the eye, and none if behind. */
function spanAround({ x, depth }: Projected, radius: number, { focal }: Projection): Span {
  if (depth < -radius) return { left: Infinity, right: Infinity };
  if (depth <= radius) return { left: -Infinity, right: Infinity };
  // Perspective stretches what is off to the side.
  const stretch = Math.sqrt(focal ** 2 + (x - STAGE_WIDTH / 2) ** 2);
  const reach = SLACK + (radius * stretch) / Math.sqrt(depth ** 2 - radius ** 2);
  return { left: x - reach, right: x + reach };
}

/** A still picture would freeze these, or shade them along with its grass. */
function changesOrShows({ animation, shape, text, unlit }: Part): boolean {
  return Boolean(animation?.glow || shape === "pond" || text?.includes("{") || unlit);
}

function footprintOf(
  { placed, part, binding, context: { projection } }: PartBuilder,
  sweep: Sweep,
  reflection: Footprint["reflection"],
  isMirrored: boolean,
): Footprint {
  const half = halfExtent(placed);
  const upright = Math.max(half[0], half[2]) + half[1] * Math.abs(projection.forward[1]);
  const spins = sweep.travel > sweep.slack;
  const across = (spins ? magnitude(half) : upright) + sweep.slack;
  const seen = projection.project(sweep.centre);
  const scale = projection.scaleAt(sweep.centre);
  const halfHeight = ((spins ? magnitude(half) : half[1]) + sweep.slack) * scale;
  const { left, right } = spanAround(seen, across, projection);
  return {
    left,
    right,
    top: seen.y - halfHeight,
    bottom: seen.y + halfHeight,
    depth: projection.project(origin(placed.rest)).depth,
    rank: binding.rank,
    isCalm: sweep.travel * scale < CALM_TRAVEL && !changesOrShows(part),
    travel: sweep.travel * scale,
    reflection,
    isMirrored,
    season: undefined,
  };
}

export class Model {
  readonly mesh = new Mesh();
  readonly pieces = new Pieces(this.mesh);
  readonly lamps: Lamps;
  readonly shading: GrassShading;
  /** Whether the foliage can do with the smaller vertex shader. */
  foliageOnlyLeans = true;
  /** Those that its pieces have. */
  readonly skins: Skin[] = [];
  /** All of the stage that a reflection is needed for. Absent: any of it may be. */
  readonly mirrored: (Span & Rows) | undefined;
  private readonly ponds: Ponds;
  private readonly wood: Wood | undefined;
  private bankBlades = 0;
  private readonly reflectionOf: ReturnType<Ponds["mirror"]>;

  /** It is empty until it has been built. */
  constructor(
    readonly rig: Rig,
    readonly air: Air,
    /** Whether it may be seen from anywhere, and not just through the projection of `air`. */
    readonly orbits: boolean,
    /** Whether it may be seen under any sky, and not just at dusk. */
    readonly lives = false,
  ) {
    this.lamps = new Lamps(rig, air.projection);
    this.wood = lives ? new Wood(rig.placed) : undefined;
    this.ponds = new Ponds(rig.placed);
    this.reflectionOf = this.ponds.mirror(air.projection);
    const pondsMove = rig.placed.some(
      ({ part }, at) => part.shape === "pond" && rig.jointOf[at] !== NO_JOINT,
    );
    this.mirrored = orbits || pondsMove ? undefined : this.ponds.extent(air.projection);
    this.shading = new GrassShading(rig, air, this.lamps);
  }

  /** What is scattered beyond `span` is left out: in the shipped meadow, a third of the vertices. */
  async build(
    ground: Ground,
    yieldIfDue: TimeSlicer,
    artwork?: Artwork,
    span?: Span,
  ): Promise<void> {
    const { mesh, rig, air } = this;
    const lighting = new Lighting(air, this.lamps);
    const standing = rig.placed.filter((_, index) => !rig.objects.ballOf.has(index));
    const context = {
      mesh,
      lighting,
      projection: air.projection,
      ponds: this.ponds,
      shadows: this.lives ? new CastShadows(standing, air.projection) : undefined,
      detail: detailFor(rig.placed, air),
    };
    await yieldIfDue();
    drawGround(context, ground);
    await yieldIfDue();
    drawTufts(context, ground);
    for (let index = 0; index < rig.placed.length; index++) {
      if (index % PARTS_PER_YIELD === 0) await yieldIfDue();
      const { part } = rig.placed[index];
      if (part.shape === "group" && !part.body) continue;
      if (span && this.liesBeyond(span, index)) continue;
      const { builder, footprint } = this.prepare(context, index);
      const body = rig.bodyJoints.get(index);
      if (body) drawBallShadow(builder, body);
      if (body) this.pieces.claim(footprint);
      const work = artwork?.get(part);
      if (work) await this.addArtwork(builder, footprint, work, yieldIfDue);
      else this.addShape(builder, footprint, body);
    }
    await yieldIfDue();
    this.shading.finish(this.lives);
    await yieldIfDue();
    this.pieces.arrange(air.projection.foreground);
  }

  /** Only of what is scattered, which is most things, and not on something that can be carried into view. */
  private liesBeyond(span: Span, index: number): boolean {
    const { rig, air } = this;
    const { part, rest, parent } = rig.placed[index];
    if (!part.scatter && !rig.placed[parent]?.part.scatter) return false;
    const { x } = air.projection.project(origin(rest));
    if ((x > span.left && x < span.right) || rig.isDriven(index)) return false;
    const radius = SHADOW_REACH * magnitude(part.size) * scaleOf(rest);
    const { centre, slack } = rig.sweepOf(index, radius);
    const { left, right } = spanAround(
      air.projection.project(centre),
      radius + slack,
      air.projection,
    );
    return right < span.left || left > span.right;
  }

  private prepare(context: BuildContext, index: number) {
    const { rig } = this;
    const placed = rig.placed[index];
    const { animation, size } = placed.part;
    const radius = (magnitude(size) * scaleOf(placed.rest)) / 2;
    const sown = rankOf(placed, 2 * radius * context.projection.scaleAt(origin(placed.rest)));
    const rank = sown >= 0 && this.joinsBank(placed) ? -1 : sown;
    const sweep = rig.sweepOf(index, radius);
    const onlyLeans = rig.onlyLeans(index);
    const rolls = rig.objects.ballOf.has(index);
    const builder = new PartBuilder(context, placed, {
      joint: rig.jointOf[index],
      glows: Boolean(animation),
      onlyLeans,
      rank,
      rolls,
      showsBack: this.orbits || rolls || sweep.travel > STEADY_SHARE * radius,
    });
    const reflection = sown < 0 ? this.reflectionOf(sweep.centre, radius + sweep.slack) : undefined;
    const isMirrored =
      rolls || this.mayBeMirrored(sweep.centre, MIRRORED_REACH * radius + sweep.slack);
    const driven = rolls ? ANYWHERE : rig.isDriven(index) && { isCalm: false };
    // A spread would give each footprint a hidden class of its own, and make sorting them slow.
    return {
      builder,
      footprint: Object.assign(footprintOf(builder, sweep, reflection, isMirrored), driven),
    };
  }

  private mayBeMirrored(centre: Vector, radius: number): boolean {
    const { mirrored, air } = this;
    if (!mirrored) return true;
    const seen = air.projection.project([centre[0], -centre[1], centre[2]]);
    const { left, right } = spanAround(seen, radius, air.projection);
    if (right < mirrored.left || left > mirrored.right) return false;
    const reach = (right - left) / 2;
    return seen.y + reach > mirrored.top && seen.y - reach < mirrored.bottom;
  }

  /** Water hides the still grass, so the few live blades before it would be flecks on the pond.
   * Those of its bank are therefore never thinned. */
  private joinsBank({ part, rest }: Placed): boolean {
    if (this.bankBlades >= MOST_BANK_BLADES) return false;
    const tip = applyToPoint(rest, [0, part.size[1] / 2, 0]);
    const joins = this.ponds.liesBehind(tip, this.air.projection.eye);
    if (joins) this.bankBlades++;
    return joins;
  }

  private addShape(builder: PartBuilder, footprint: Footprint, body?: BodyJoints): void {
    const { foliage } = this.mesh.triangles;
    const { rank, joint, onlyLeans } = builder.binding;
    const before = foliage.length;
    const wood = builder.part.shape === "bush" ? this.wood : undefined;
    if (wood) {
      drawTwigs(builder, wood);
      this.pieces.claim({ ...footprint, season: "winter" });
    }
    if (body && isPlainBall(builder)) drawPlainBall(builder, body);
    else draw(builder, builder.part.shape);
    if (foliage.length > before) this.foliageOnlyLeans &&= onlyLeans;
    if (rank >= 0 && joint !== NO_JOINT) this.shading.addBlade(builder);
    this.pieces.claim(footprint);
    if (wood) {
      drawBlossom(builder);
      this.pieces.claim({ ...footprint, season: "spring" });
    }
  }

  private async addArtwork(
    builder: PartBuilder,
    footprint: Footprint,
    work: Skin | Sculpture,
    yieldIfDue: TimeSlicer,
  ): Promise<void> {
    const claim = (skin?: Skin) => {
      if (skin && !this.skins.includes(skin)) this.skins.push(skin);
      this.pieces.claim(footprint, skin ? 1 + this.skins.indexOf(skin) : 0);
    };
    if ("picture" in work) {
      drawPanel(builder, work);
      return claim(work);
    }
    drawShadow(builder, extentOf(builder, work));
    for (const patch of work.patches) {
      await drawPatch(builder, work, patch, yieldIfDue);
      claim(patch.skin);
    }
  }
}
