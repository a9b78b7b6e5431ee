/** The cat, as the lake draws it, on level ground. Only a scene with a cat loads this. */

import type { CatState } from "../../../world/generated";
import { paintEnlarged } from "../../lake/actors/cat";
import { lightAt, paintShadow } from "./figure";
import type { Painter } from "./painter";

const LEVEL = [{ x: 0, y: 0 }];
const LYING_HEIGHT = 12;
/** Grass would hide all of a cat that lay in it, so only what grows well before it may. */
const OUT_OF_THE_GRASS = 0.885;

export const catPainter: Painter<CatState> = {
  kind: "cat",
  cutouts(painting, given) {
    const { x, ground, depth, scale } = given;
    const own = { ...given, x: x / scale, y: (given.y - ground) / scale, scale: 1 };
    const cat: CatState = painting.isStill
      ? { ...own, state: "lying", mood: "calm", rise: 0, y: -LYING_HEIGHT }
      : own;
    return [
      {
        x,
        y: ground,
        depth,
        forward: OUT_OF_THE_GRASS,
        scale,
        bounds: [-82, -112, 82, 14],
        ...lightAt(painting, depth),
        paint(pen) {
          paintShadow(pen, 64, 1);
          pen.at({ x: -cat.x, y: 0 }, () => paintEnlarged(pen, LEVEL, cat, painting.moment.time));
        },
      },
    ];
  },
};
