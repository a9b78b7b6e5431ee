import type { Pen } from "./paper/pen";
import type { Geography, LakeEvent, LakeState, Stretch } from "./state";
import type { Wind } from "./wind";

/** All that a painter is given. A painter remembers nothing, so a late joiner sees the same. */
export interface Frame {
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
