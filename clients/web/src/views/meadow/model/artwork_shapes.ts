/** The shapes that an author brings: the flat panel of a text or an image, and a model. */

import type { Vector } from "../../../world/generated";
import type { Patch, Sculpture, Skin } from "../artwork/skin";
import { halfExtent } from "../space/default_camera";
import { applyToPoint, applyToVector } from "../space/transform";
import { cross, difference, dot, scaled, unit } from "../space/vector";
import type { PartBuilder } from "./part_builder";

/** A panel has this many cells each way, so that lamplight can vary across it. */
const CELLS = 4;
/** A triangle that is turned further away is not seen even with parallax, or in the water. */
const HIDDEN = -0.35;
const VERTICES_PER_YIELD = 2000;

/** What blends is sorted among the foliage. */
function trianglesFor({ context }: PartBuilder, skin?: Skin): number[] {
  return context.mesh.triangles[skin?.blends ? "foliage" : "solids"];
}

/** In the middle of its box, with the picture's own proportions. */
export function drawPanel(builder: PartBuilder, skin: Skin): void {
  const { mesh, projection } = builder.context;
  const [boxWidth, boxHeight] = builder.part.size;
  const { width, height } = skin.picture;
  const metres = Math.min(boxWidth / width, boxHeight / height);
  const front = unit(applyToVector(builder.placed.rest, [0, 0, 1]));
  const isSeenFromFront = dot(front, difference(projection.eye, builder.centre)) >= 0;
  const normal = isSeenFromFront ? front : scaled(front, -1);
  const triangles = trianglesFor(builder, skin);
  for (let row = 0; row <= CELLS; row++) {
    for (let column = 0; column <= CELLS; column++) {
      const [u, v] = [column / CELLS, row / CELLS];
      const local: Vector = [(u - 0.5) * width * metres, (0.5 - v) * height * metres, 0];
      const vertex = builder.vertex(applyToPoint(builder.placed.rest, local), {
        height: 1 - v,
        normal,
      });
      const at = mesh.add(builder.binding, { ...vertex, uv: [u, v] });
      const above = at - CELLS - 1;
      if (row > 0 && column > 0) triangles.push(above - 1, at - 1, at, above - 1, at, above);
    }
  }
}

function scaleToFit(size: Vector, { least, most }: Sculpture): number {
  const fits = difference(most, least).flatMap((side, axis) => (side > 0 ? size[axis] / side : []));
  return fits.length > 0 ? Math.min(...fits) : 0;
}

/** Half the extent, along the world's axes, of its box without the room to spare at its sides. */
export function extentOf({ part, placed }: PartBuilder, sculpture: Sculpture): Vector {
  const own = difference(sculpture.most, sculpture.least);
  const [width, , depth] = scaled(own, scaleToFit(part.size, sculpture));
  return halfExtent({ ...placed, part: { ...part, size: [width, part.size[1], depth] } });
}

/** From the model's own space to the world: as large as fits, standing on the bottom of its box. */
function fitting({ part: { size }, placed }: PartBuilder, sculpture: Sculpture) {
  const { least, most } = sculpture;
  const extent = difference(most, least);
  const scale = scaleToFit(size, sculpture);
  const foot: Vector = [(least[0] + most[0]) / 2, least[1], (least[2] + most[2]) / 2];
  const place = (point: Vector) => {
    const [x, y, z] = scaled(difference(point, foot), scale);
    return applyToPoint(placed.rest, [x, y - size[1] / 2, z]);
  };
  return { place, heightOf: (point: Vector) => (point[1] - least[1]) / (extent[1] || 1) };
}

function triple(numbers: Float32Array, first: number): Vector {
  return [numbers[first], numbers[first + 1], numbers[first + 2]];
}

/** Solids show only their fronts, so a two-sided triangle whose back may be seen is added twice. */
function addTriangles(builder: PartBuilder, patch: Patch, first: number, places: Vector[]): void {
  const { indices, skin, isTwoSided } = patch;
  const triangles = trianglesFor(builder, skin);
  const { showsBack } = builder.binding;
  const sides: { depth: number; corners: number[] }[] = [];
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = indices.subarray(at, at + 3);
    const toEye = difference(builder.context.projection.eye, places[a]);
    const normal = cross(difference(places[b], places[a]), difference(places[c], places[a]));
    const facing = dot(unit(normal), unit(toEye));
    const depth = dot(toEye, toEye);
    const showsFront = showsBack || facing > (skin?.blends ? 0 : HIDDEN);
    if (showsFront) sides.push({ depth, corners: [a, b, c] });
    const needsBack = skin?.blends ? !showsFront : showsBack || facing < -HIDDEN;
    if (isTwoSided && needsBack) sides.push({ depth, corners: [a, c, b] });
  }
  if (skin?.blends) sides.sort((one, other) => other.depth - one.depth);
  for (const { corners } of sides) for (const corner of corners) triangles.push(first + corner);
}

export async function drawPatch(
  builder: PartBuilder,
  sculpture: Sculpture,
  patch: Patch,
  yieldIfDue: () => Promise<void>,
): Promise<void> {
  const { mesh } = builder.context;
  const { place, heightOf } = fitting(builder, sculpture);
  const { positions, normals, colors, uvs } = patch;
  const first = mesh.count;
  const places: Vector[] = [];
  for (let at = 0; 3 * at < positions.length; at++) {
    if (at % VERTICES_PER_YIELD === 0) await yieldIfDue();
    const own = triple(positions, 3 * at);
    places.push(place(own));
    const vertex = builder.vertex(places[at], {
      height: heightOf(own),
      normal: unit(applyToVector(builder.placed.rest, triple(normals, 3 * at))),
      color: triple(colors, 4 * at),
      cover: patch.skin?.blends ? colors[4 * at + 3] : 1,
      emissive: Math.max(patch.emissive, builder.part.emissive),
      unlit: patch.isUnlit || builder.part.unlit,
    });
    mesh.add(builder.binding, { ...vertex, uv: [uvs[2 * at], uvs[2 * at + 1]] });
  }
  addTriangles(builder, patch, first, places);
}
