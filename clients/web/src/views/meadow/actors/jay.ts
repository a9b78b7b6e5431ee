/** The jay, as the lake draws it, at the size that its depth gives it. */

import { clamp, smooth } from "../../../math/numbers";
import type { JayState } from "../../../world/generated";
import { paintJay } from "../../lake/actors/jay";
import { lightAt, paintShadow } from "./figure";
import type { Painter } from "./painter";

/** Of its drawing. Like the cat, it is larger than life, and never a speck. */
const UNITS_PER_METRE = 100;
const SCALES = [0.55, 1.7] as const;
/** A time at which it neither pecks nor flicks its tail. */
const POSED_S = 1;

export const jayPainter: Painter<JayState> = {
  kind: "jay",
  cutouts(painting, given) {
    const { isStill, moment, projection } = painting;
    const rest = { x: given.rest_x, y: given.rest_y, depth: given.rest_depth };
    const jay: JayState = isStill ? { ...given, ...rest, state: "perched" } : given;
    if (jay.state === "away") return [];
    const { x, y, depth } = jay;
    const time = isStill ? POSED_S : moment.time + 0.01 * rest.x;
    return [
      {
        x,
        y,
        depth,
        forward: 0.9,
        scale: clamp(projection.focal / depth / UNITS_PER_METRE, ...SCALES),
        bounds: [-40, -56, 40, 22],
        ...lightAt(painting, depth),
        paint(pen) {
          paintShadow(pen, 8, smooth(14, 0, Math.hypot(x - rest.x, y - rest.y)));
          paintJay({ pen, time }, { ...jay, x: 0, y: 0 });
        },
      },
    ];
  },
};
