/** What a painter of the meadow view is given, and what it provides. */

import type { Moment } from "../../../drawing/view";
import type { PainterOfKind } from "../../../world/cast";
import type { Halo } from "../model/halos";
import type { Projection } from "../space/projection";

export interface Painting {
  readonly moment: Moment;
  readonly projection: Projection;
}

/** Paints one kind of actor. It is called for each actor of the kind, with its state and settings. */
export interface Painter<ActorState = unknown, Settings = unknown> extends PainterOfKind {
  /** The most that `halos` ever gives. */
  mostHalos(settings: Settings): number;
  halos(painting: Painting, state: ActorState, settings: Settings): Halo[];
}
