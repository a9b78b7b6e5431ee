/** What a body has beyond its shape: a shadow that follows it, and patches that show it roll. */

import { TURN_RAD } from "../../../math/numbers";
import type { Vector } from "../../../world/generated";
import { cross, scaled, sum, unit } from "../space/vector";
import type { Vertex } from "./mesh";
import { PartBuilder } from "./part_builder";
import type { BodyJoints } from "./rig";
import { drawSolid, FORMS } from "./solids";
import { shadowAt } from "./terrain";

const GOLDEN = (1 + Math.sqrt(5)) / 2;
/** The corners of an icosahedron, where a football has its pentagons. */
const PATCHES = [-1, 1].flatMap((one) =>
  [-GOLDEN, GOLDEN].flatMap((far): Vector[] => [
    [0, one, far],
    [one, far, 0],
    [far, 0, one],
  ]),
);
/** From a patch's middle to its corners, in radii of the ball, and how far it stands proud. */
const PATCH_REACH = 0.37;
const PATCH_LIFT = 1.012;
const PATCH_TONE = 0.22;
const HAIRLINE = 1e-5;
const SHADOW_OPACITY = 0.62;

function drawPatch(builder: PartBuilder, middle: Vector, neighbour: Vector): void {
  const { mesh } = builder.context;
  const out = unit(middle);
  const across = unit(cross(out, neighbour));
  const along = cross(across, out);
  const tone = builder.part.tip ? 1 : PATCH_TONE;
  const vertexAt = (reach: number, angle: number): Vertex => {
    const aside = sum(scaled(along, Math.cos(angle)), scaled(across, Math.sin(angle)));
    const way = unit(sum(out, scaled(aside, reach)));
    return builder.vertex(builder.place(...scaled(way, PATCH_LIFT / 2)), { height: 1, tone });
  };
  // Corners, and the middles of the sides between them.
  const ring = (share: number) =>
    Array.from({ length: 10 }, (_, at) => {
      const reach = share * PATCH_REACH * (at % 2 ? Math.cos(TURN_RAD / 10) : 1);
      return vertexAt(reach, (TURN_RAD * at) / 10);
    });
  const edge = ring(1);
  mesh.addFan(builder.binding, vertexAt(0, 0), [ring(0.5), edge], "solids");
  edge.forEach((vertex, at) => {
    const ends = [vertex, edge[(at + 1) % edge.length]];
    builder.stroke(
      ends.map((end) => ({ vertex: end, width: HAIRLINE })),
      "outlines",
    );
  });
}

/** Whether a part is a plain round ball, which would not be seen to turn. */
export function isPlainBall({ part: { body, shape, size, children } }: PartBuilder): boolean {
  const isRound = shape === "sphere" && size.every((extent) => extent === size[0]);
  return body !== undefined && isRound && children.length === 0;
}

/** Its light is baked, so the sphere only slides, and its patches turn upon it. */
export function drawPlainBall(builder: PartBuilder, { slide }: BodyJoints): void {
  const { context, placed, binding, part } = builder;
  const plain = { ...placed, part: { ...part, tip: undefined } };
  const joint = part.animation ? binding.joint : slide;
  const rolls = Boolean(part.animation);
  drawSolid(new PartBuilder(context, plain, { ...binding, joint, rolls }), FORMS.sphere);
  for (const middle of PATCHES) {
    const isNext = (other: Vector) =>
      Math.abs(Math.hypot(...sum(other, scaled(middle, -1))) - 2) < 0.01;
    drawPatch(builder, middle, PATCHES.find(isNext) as Vector);
  }
}

/** It lies a little above the ground, among the outlines, which are drawn in every picture. */
export function drawBallShadow(builder: PartBuilder, { shadow }: BodyJoints): void {
  const [x, , z] = builder.centre;
  const radius = builder.part.size[0] / 2;
  const y = 0.04 * radius;
  const colors = shadowAt(builder, [x, 0, z]);
  const ring = (reach: number, cover: number) =>
    Array.from({ length: 20 }, (_, at): Vertex => {
      const [cos, sin] = [Math.cos, Math.sin].map(
        (of) => reach * radius * of((TURN_RAD * at) / 20),
      );
      return { position: [x + cos, y, z + sin], ...colors, sheen: 0, cover };
    });
  builder.context.mesh.addFan(
    { ...builder.binding, joint: shadow, glows: false },
    { position: [x, y, z], ...colors, sheen: 0, cover: SHADOW_OPACITY },
    [ring(0.8, 0.9 * SHADOW_OPACITY), ring(1.25, 0.4 * SHADOW_OPACITY), ring(1.8, 0)],
    "outlines",
  );
}
