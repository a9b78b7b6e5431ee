/** Chooses a camera for a scene that has none: low, looking about toward -z, with the horizon in view. */

import { STAGE_HEIGHT, STAGE_WIDTH } from "../../../math/coordinates";
import type { Camera, Part, Vector } from "../../../world/generated";
import { bearing } from "./projection";
import type { Placed } from "./scatter";
import { origin } from "./transform";
import { scaled, sum } from "./vector";

const FOV_DEG = 40;
const TAN_HALF_FOV = Math.tan((FOV_DEG * Math.PI) / 360);
/** How much of the stage's height and width the parts may fill. */
const FILL = 0.72;
/** It looks a little from the side, to show that a box is one, and a little up, to show the sky. */
const AZIMUTH = -0.17;
const PITCH = 0.03;
/** The height of the eye, over the distance to the nearest part, whose foot is then low in view. */
const EYE_SLOPE = 0.25;
/** In heights of the grass: enough to see a wave roll through it. */
const EYE_OVER_GRASS = 3.4;
/** A scatter of at least this many is a field: the camera stands in it, and need not see it all. */
const FIELD_COUNT = 200;
const FIELD_SHARE_FRAMED = 0.3;

interface Bounds {
  readonly least: number[];
  readonly most: number[];
}

/** Half the extent of a part's box along each of the world's axes. */
export function halfExtent({ part: { size }, rest }: Placed): Vector {
  const m = rest.elements;
  const half = (axis: number) =>
    (Math.abs(m[axis] * size[0]) +
      Math.abs(m[4 + axis] * size[1]) +
      Math.abs(m[8 + axis] * size[2])) /
    2;
  return [half(0), half(1), half(2)];
}

function isField({ scatter }: Part): boolean {
  return (scatter?.count ?? 0) >= FIELD_COUNT;
}

function boundsOf(placed: readonly Placed[]): Bounds {
  const least = [Infinity, Infinity, Infinity];
  const most = [-Infinity, -Infinity, -Infinity];
  const fieldOf: (Vector | undefined)[] = [];
  for (const each of placed) {
    const { position, shape } = each.part;
    const field = each.parent < 0 && isField(each.part) ? position : fieldOf[each.parent];
    fieldOf.push(field);
    if (shape === "group") continue;
    const half = halfExtent(each);
    origin(each.rest).forEach((at, axis) => {
      const drawnIn = field && axis !== 1 ? (field[axis] - at) * (1 - FIELD_SHARE_FRAMED) : 0;
      least[axis] = Math.min(least[axis], at + drawnIn - half[axis]);
      most[axis] = Math.max(most[axis], at + drawnIn + half[axis]);
    });
  }
  return least[0] <= most[0] ? { least, most } : { least: [-2, 0, -2], most: [2, 2, 2] };
}

/** The height of the tallest field of grass. */
function grassHeight(placed: readonly Placed[]): number {
  return placed.reduce((tallest, { part }) => {
    return part.shape === "blade" && isField(part) ? Math.max(tallest, part.size[1]) : tallest;
  }, 0);
}

export function defaultCamera(placed: readonly Placed[]): Camera {
  const { least, most } = boundsOf(placed);
  const [x, , z] = least.map((at, axis) => (at + most[axis]) / 2);
  const [boxWidth, , boxLength] = least.map((at, axis) => most[axis] - at);
  const [cos, sin] = [Math.cos(AZIMUTH), Math.abs(Math.sin(AZIMUTH))];
  const [width, length] = [boxWidth * cos + boxLength * sin, boxLength * cos + boxWidth * sin];
  const top = Math.max(most[1], 0.01);
  const reach = FILL * TAN_HALF_FOV;
  const toNearest = Math.max(
    width / 2 / (reach * (STAGE_WIDTH / STAGE_HEIGHT)),
    top / (reach + EYE_SLOPE),
    0.6 * length,
    (EYE_OVER_GRASS * grassHeight(placed)) / EYE_SLOPE,
  );
  const distance = toNearest + length / 2;
  const target: Vector = [x, EYE_SLOPE * toNearest + PITCH * distance, z];
  const position = sum(target, scaled(bearing(AZIMUTH, PITCH), -distance));
  return { position, target, fov: FOV_DEG };
}
