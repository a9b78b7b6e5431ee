/** Draws one placed part into the mesh. */

import { chance, type Dice, dice, hash } from "../../../math/chance";
import { blend, product, type Rgb, rgb } from "../../../math/color";
import { clamp, smooth } from "../../../math/numbers";
import type { Part, Vector } from "../../../world/generated";
import type { CastShadows } from "../nature/cast_shadows";
import { colorByDay, type Material, materialOf, snowCatchOf } from "../nature/materials";
import type { Nature } from "../nature/nature";
import type { Ponds } from "../space/ponds";
import type { Projection } from "../space/projection";
import type { Placed } from "../space/scatter";
import { applyToPoint, origin, scaleOf } from "../space/transform";
import { scaled, sum, unit } from "../space/vector";
import type { Lighting } from "./lighting";
import type { Binding, Knot, Layer, Mesh, Vertex } from "./mesh";

export const UP: Vector = [0, 1, 0];

/** The most that a crest of the breeze adds to a colour. */
const SHEEN = 0.62;

/** What is nearly black stays a silhouette, and what is bright has little room. */
function roomForSheen(green: number): number {
  return Math.min(SHEEN * smooth(0.06, 0.3, green), 1 - 0.8 * green);
}

/** What all the builders of one model share. */
export interface BuildContext {
  readonly mesh: Mesh;
  readonly lighting: Lighting;
  readonly projection: Projection;
  readonly ponds: Ponds;
  /** Only under a living sky, which is when vertices have a nature. */
  readonly shadows?: CastShadows;
  /** Below 1 in a scene of so many parts that each must make do with fewer triangles. */
  readonly detail: number;
}

/** How a vertex is coloured. */
export interface Finish {
  /** From the part's `color` at 0 to its `tip` at 1. */
  readonly height: number;
  readonly normal?: Vector;
  /** Multiplies the colour. */
  readonly tone?: number;
  readonly rim?: number;
  readonly sheen?: number;
  readonly cover?: number;
  /** A model's own, which multiplies the part's. */
  readonly color?: Rgb;
  /** In place of the part's. */
  readonly emissive?: number;
  readonly unlit?: boolean;
  readonly albedo?: Rgb;
  readonly material?: Material;
  readonly frailty?: number;
}

export class PartBuilder {
  readonly part: Part;
  readonly centre: Vector;
  /** In metres, with the copy's own scale. */
  readonly size: Vector;
  /** The stage units that a metre covers here, less in a crowded scene. It decides the detail. */
  readonly scale: number;
  readonly roll: Dice;
  private readonly foot: Rgb;
  private readonly tip: Rgb;
  private readonly material: Material;
  private readonly footByDay: Rgb;
  private readonly tipByDay: Rgb;
  private readonly frailty: number;
  /** Its own share of where it lies between its season's two tints. */
  private readonly hue: number;

  constructor(
    readonly context: BuildContext,
    readonly placed: Placed,
    readonly binding: Binding,
  ) {
    const { part, rest, key } = placed;
    const tint = part.unlit ? 1 : placed.tint;
    this.part = part;
    this.centre = origin(rest);
    this.size = scaled(part.size, scaleOf(rest));
    this.scale = context.projection.scaleAt(this.centre) * context.detail;
    this.roll = dice(hash(key, Math.round(997 * (part.position[0] + 3 * part.position[2]))));
    this.foot = scaled(rgb(part.color), tint);
    this.tip = part.tip ? scaled(rgb(part.tip), tint) : this.foot;
    this.material = materialOf(part, this.tip);
    const isWood = part.shape === "trunk";
    this.footByDay = context.shadows ? colorByDay(this.foot, this.material, isWood) : this.foot;
    this.tipByDay = context.shadows ? colorByDay(this.tip, this.material, isWood) : this.tip;
    this.frailty = chance(key, 40);
    this.hue = chance(hash(key, Math.round(7 * this.centre[0])), 41);
  }

  /** To the world from the part's box, which runs from -0.5 to 0.5 along each axis. */
  place(x: number, y: number, z: number): Vector {
    const { size } = this.part;
    return applyToPoint(this.placed.rest, [x * size[0], y * size[1], z * size[2]]);
  }

  vertex(position: Vector, finish: Finish): Vertex {
    const { height, tone = 1, rim = 0, sheen = 0, cover = 1 } = finish;
    const { color, emissive = this.part.emissive, unlit = this.part.unlit } = finish;
    const normal = this.normalFor(finish.normal ?? UP);
    const own = finish.albedo ?? blend(this.foot, this.tip, height);
    const albedo = scaled(color ? product(own, color) : own, unlit ? 1 : tone);
    const shade = this.context.lighting.shade({ position, normal, albedo, emissive, rim, unlit });
    return {
      position,
      shade,
      sheen: unlit ? 0 : sheen * roomForSheen(shade.color[1]),
      cover,
      nature: this.context.shadows && this.natureAt(position, finish, this.context.shadows),
    };
  }

  /** Light is baked, so what rolls is lit almost evenly, as if each side faced up and toward the eye. */
  private normalFor(own: Vector): Vector {
    if (!this.binding.rolls) return own;
    return unit(sum(sum(UP, scaled(this.context.projection.forward, -1)), scaled(own, 0.5)));
  }

  knot(position: Vector, width: number, finish: Finish): Knot {
    return { vertex: this.vertex(position, finish), width };
  }

  stroke(knots: readonly Knot[], layer: Layer = "foliage"): void {
    this.context.mesh.addStroke(this.binding, knots, layer);
  }

  private natureAt(position: Vector, finish: Finish, shadows: CastShadows): Nature {
    const { height, normal = UP, tone = 1, rim = 0, color, material = this.material } = finish;
    const { emissive } = this.part;
    const own = finish.albedo
      ? colorByDay(finish.albedo, material)
      : blend(this.footByDay, this.tipByDay, height);
    const frailty = finish.frailty ?? this.frailty;
    return {
      // What glows a little is fresh and bright by day. A lamp is plainly out.
      albedo: scaled(
        color ? product(own, color) : own,
        tone * (1 + 0.25 * clamp(emissive) - 0.55 * smooth(1.15, 1.5, emissive)),
      ),
      normal,
      rim,
      material,
      tint: 0.6 * this.hue + 0.4 * frailty,
      snowCatch: snowCatchOf(material, height, normal[1]),
      shade: emissive > 0 ? 0 : shadows.at(position, material === "grass" || material === "ground"),
      frailty,
    };
  }
}
