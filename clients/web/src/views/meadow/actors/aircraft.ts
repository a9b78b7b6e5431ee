/** Aircraft, as the lake draws them, far behind all parts. Only a scene that has them loads this. */

import { clamp } from "../../../math/numbers";
import type { AircraftRow } from "../../../world/generated";
import { paintAircraft } from "../../lake/actors/aircraft";
import { inksOf } from "../../lake/light/inks";
import { MATERIALS } from "../../lake/light/materials";
import { Pen } from "../../lake/paper/pen";
import type { Painter } from "./painter";

/** Under a horizon that is higher than this y, the flights close up toward the top of the stage. */
const OPEN_SKY = 520;
/** Here they are further off than over the lake. */
const SIZE = 0.8;

export const aircraftPainter: Painter<readonly AircraftRow[]> = {
  kind: "aircraft",
  sky({ moment: { state, time }, light, projection }, aircraft, brush) {
    const squeeze = clamp(projection.horizon / OPEN_SKY);
    const pen = new Pen(brush, 1, inksOf(MATERIALS, light));
    const visible = { from: -Infinity, to: Infinity };
    for (const craft of squeeze > 0 ? aircraft : []) {
      const at = { x: craft.x * (1 - SIZE), y: craft.y * (squeeze - SIZE), scale: SIZE };
      pen.at(at, () => paintAircraft({ pen, state, time, light, visible }, [craft]));
    }
  },
};
