/** The one buffer that holds every vertex of the scene, and the lists of triangles that use it. */

import type { Pair, Vector } from "../../../world/generated";
import { NATURE_BYTES, type Nature, writeNature } from "../nature/nature";
import { difference, unit } from "../space/vector";
import type { Shade } from "./lighting";

/** Each attribute's name in the shader and its length, in the order that `add` writes them. */
export const FLOAT_ATTRIBUTES = { position: 3, spine: 4, links: 4 } as const;
export const BYTE_ATTRIBUTES = { color: 4, reflectance: 4, traits: 4, glow: 4 } as const;
export const FLOATS_PER_VERTEX = 11;
export const BYTES_PER_VERTEX = 16;

/** In the order of drawing. Each is one draw call. */
export const LAYERS = [
  "solids",
  "ground",
  "tufts",
  "shadows",
  "water",
  "outlines",
  "foliage",
] as const;
export type Layer = (typeof LAYERS)[number];

/** What is the same for all the vertices of a part. */
export interface Binding {
  readonly joint: number;
  /** Whether the joint is the part's own, since `glow` is not inherited. */
  readonly glows: boolean;
  /** From 0 to 1 for a blade of grass, in the order in which they are needed; otherwise -1. */
  readonly rank: number;
  /** Whether the side that is away from the camera can ever be seen. */
  readonly showsBack: boolean;
  /** Whether the smaller vertex shader can move it. */
  readonly onlyLeans: boolean;
  /** Whether it turns with a body, so that no side of it stays toward the light. */
  readonly rolls?: boolean;
}

export interface Vertex {
  readonly position: Vector;
  readonly shade: Shade;
  /** How much paler a crest of the breeze makes it, from 0 to 1. */
  readonly sheen: number;
  /** Its opacity, unless it is the edge of a stroke. */
  readonly cover: number;
  /** Its place in a skin. It travels where a stroke's tangent would. */
  readonly uv?: Pair;
  /** Only under a living sky. */
  readonly nature?: Nature;
}

/** A point on the middle line of a stroke. With no width it is a sharp end. */
export interface Knot {
  readonly vertex: Vertex;
  readonly width: number;
  /** Where it is drawn in front of the still grass, it narrows to nothing here, and so sinks in. */
  readonly isRoot?: boolean;
}

const NO_TANGENT: Vector = [0, 0, 0];
/** The shader turns a stroke to face the camera, by moving each vertex to its side of it. */
const SIDE_BYTE = 8;
const SIDES = { left: 0, none: 127, right: 254 };

/** In vertices. Memory that is never written costs nothing, and growing copies all of it. */
const FIRST_ROOM = 200_000;

/** Makes a record of an array the same as the one before it. */
function repeat(array: Float32Array | Uint8ClampedArray, record: number, length: number): void {
  array.copyWithin(record * length, (record - 1) * length, record * length);
}

export class Mesh {
  floats: Float32Array;
  bytes: Uint8ClampedArray;
  /** For the vertices that have a nature, which is all of them or none. */
  natures: Uint8ClampedArray;
  count = 0;
  readonly triangles: Record<Layer, number[]> = {
    solids: [],
    ground: [],
    tufts: [],
    shadows: [],
    water: [],
    outlines: [],
    foliage: [],
  };

  constructor(room = FIRST_ROOM) {
    this.floats = new Float32Array(FLOATS_PER_VERTEX * room);
    this.bytes = new Uint8ClampedArray(BYTES_PER_VERTEX * room);
    this.natures = new Uint8ClampedArray(NATURE_BYTES * room);
  }

  /** Returns its index. With a `tangent` it is the left edge of a stroke, or with no width its end. */
  add(
    binding: Binding,
    { position, shade, sheen, cover, uv, nature }: Vertex,
    tangent?: Vector,
    halfWidth = 0,
  ): number {
    if (this.count * FLOATS_PER_VERTEX === this.floats.length) this.grow();
    const { floats, bytes } = this;
    const float = this.count * FLOATS_PER_VERTEX;
    const byte = this.count * BYTES_PER_VERTEX;
    const { plain, glow } = shade;
    // A colour brighter than white keeps its excess, so that it dims to its own hue, not to grey.
    const gain = Math.max(1, plain[0], plain[1], plain[2], glow[0], glow[1], glow[2]);
    for (let axis = 0; axis < 3; axis++) {
      floats[float + axis] = position[axis];
      if (tangent) floats[float + 3 + axis] = tangent[axis];
      bytes[byte + axis] = (255 * plain[axis]) / gain;
      bytes[byte + 12 + axis] = (255 * glow[axis]) / gain;
      bytes[byte + 4 + axis] = 255 * shade.reflectance[axis];
    }
    if (uv) floats.set(uv, float + 3);
    floats[float + 6] = halfWidth;
    floats[float + 7] = binding.joint;
    floats[float + 8] = shade.lamp;
    floats[float + 9] = gain;
    floats[float + 10] = shade.warmth;
    bytes[byte + 15] = 255 * shade.emissive;
    bytes[byte + 3] = 255 * shade.haze;
    bytes[byte + 7] = 255 * sheen * (1 - shade.haze);
    bytes[byte + SIDE_BYTE] = halfWidth === 0 ? SIDES.none : SIDES.left;
    bytes[byte + 9] = tangent ? 0 : 255 * cover;
    bytes[byte + 10] = binding.glows ? 255 : 0;
    bytes[byte + 11] = binding.rank < 0 ? 0 : 1 + 254 * binding.rank;
    if (nature) writeNature(this.natures, this.count * NATURE_BYTES, nature);
    return this.count++;
  }

  /** A ribbon with soft edges that always faces the camera: the stuff of every plant. */
  addStroke(binding: Binding, knots: readonly Knot[], layer: Layer): void {
    const first = this.count;
    for (let at = 0; at < knots.length; at++) {
      const { vertex, width, isRoot } = knots[at];
      if (width === 0) {
        this.add(binding, vertex, NO_TANGENT);
        continue;
      }
      const before = knots[Math.max(0, at - 1)].vertex.position;
      const after = knots[Math.min(knots.length - 1, at + 1)].vertex.position;
      this.add(binding, vertex, unit(difference(after, before)), isRoot ? -width / 2 : width / 2);
      this.addRightEdge();
    }
    for (let at = first + 2; at < this.count; at++) this.triangles[layer].push(at - 2, at - 1, at);
  }

  /** Rings of equal length around a middle vertex, each joined to the next. */
  addFan(binding: Binding, middle: Vertex, rings: readonly Vertex[][], layer: Layer): void {
    const hub = this.add(binding, middle);
    const indices = rings.map((ring) => ring.map((vertex) => this.add(binding, vertex)));
    indices.forEach((ring, row) => {
      const inner = indices[row - 1];
      ring.forEach((vertex, at) => {
        const next = (at + 1) % ring.length;
        this.triangles[layer].push(inner ? inner[at] : hub, vertex, ring[next]);
        if (inner) this.triangles[layer].push(inner[at], ring[next], inner[next]);
      });
    });
  }

  /** The twin of the last vertex. */
  private addRightEdge(): void {
    if (this.count * FLOATS_PER_VERTEX === this.floats.length) this.grow();
    repeat(this.floats, this.count, FLOATS_PER_VERTEX);
    repeat(this.bytes, this.count, BYTES_PER_VERTEX);
    repeat(this.natures, this.count, NATURE_BYTES);
    this.bytes[this.count++ * BYTES_PER_VERTEX + SIDE_BYTE] = SIDES.right;
  }

  private grow(): void {
    const { floats, bytes, natures } = this;
    this.natures = new Uint8ClampedArray(2 * natures.length);
    this.natures.set(natures);
    this.floats = new Float32Array(2 * floats.length);
    this.floats.set(floats);
    this.bytes = new Uint8ClampedArray(2 * bytes.length);
    this.bytes.set(bytes);
  }
}
