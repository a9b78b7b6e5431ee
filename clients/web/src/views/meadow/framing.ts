/** Chooses a camera for a scene that has none: low, looking toward -z, with the horizon in view. */

import type { Camera, Vector } from "../../scene";
import { STAGE_HEIGHT, STAGE_WIDTH } from "../view";
import { clamp } from "./curves";
import type { Placed } from "./scatter";
import { applyToVector, origin } from "./transform";

const FOV_DEG = 40;
const TAN_HALF_FOV = Math.tan((FOV_DEG * Math.PI) / 360);
/** How much of the stage's height and width the parts may fill. */
const FILL = 0.78;
/** A scatter of at least this many is a field: the camera stands in it, and need not see it all. */
const FIELD_COUNT = 200;
const FIELD_SHARE_FRAMED = 0.3;

interface Bounds {
  readonly least: number[];
  readonly most: number[];
}

/** Half the extent of a part's box along each of the world's axes. */
export function halfExtent({ part: { size }, rest }: Placed): Vector {
  const edges = [
    applyToVector(rest, [size[0], 0, 0]),
    applyToVector(rest, [0, size[1], 0]),
    applyToVector(rest, [0, 0, size[2]]),
  ];
  const half = (axis: number) => edges.reduce((all, edge) => all + Math.abs(edge[axis]), 0) / 2;
  return [half(0), half(1), half(2)];
}

function boundsOf(placed: readonly Placed[]): Bounds {
  const least = [Infinity, Infinity, Infinity];
  const most = [-Infinity, -Infinity, -Infinity];
  const fieldOf: (Vector | undefined)[] = [];
  for (const each of placed) {
    const { scatter, position, shape } = each.part;
    const isField = scatter !== undefined && scatter.count >= FIELD_COUNT && each.parent < 0;
    const field = isField ? position : fieldOf[each.parent];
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

export function frameParts(placed: readonly Placed[]): Camera {
  const { least, most } = boundsOf(placed);
  const [x, , z] = least.map((at, axis) => (at + most[axis]) / 2);
  const [width, , length] = least.map((at, axis) => most[axis] - at);
  const top = Math.max(most[1], 0.01);
  const reach = FILL * TAN_HALF_FOV;
  const back = Math.max(width / 2 / (reach * (STAGE_WIDTH / STAGE_HEIGHT)), (0.75 * top) / reach);
  const distance = Math.max(back, 0.6 * length);
  // As high as keeps the nearest foot in view, with the horizon a little below the middle.
  const height = clamp(0.65 * reach * distance, top - reach * distance, Infinity);
  const rise = 0.04 * (distance + length / 2);
  return {
    position: [x, height, most[2] + distance],
    target: [x, height + rise, z],
    fov: FOV_DEG,
  };
}
