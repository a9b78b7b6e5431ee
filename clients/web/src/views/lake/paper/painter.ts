import type { Geography, Stretch } from "../world/geography";
import type { LakeEvent, LakeState } from "../world/state";
import type { Wind } from "../world/wind";
import type { Pen } from "./pen";

/** All that a painter is given. A painter remembers nothing, so a late joiner sees the same. */
export interface Painting {
  /** Set up to draw in stage units, with its layer's parallax. */
  readonly pen: Pen;
  readonly geography: Geography;
  readonly state: LakeState;
  readonly events: readonly LakeEvent[];
  /** The room's clock, in seconds. */
  readonly time: number;
  readonly wind: Wind;
  /** The x that may be in view. */
  readonly visible: Stretch;
}
