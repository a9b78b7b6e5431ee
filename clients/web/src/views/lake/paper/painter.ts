/** What a painter of the 404 view is given, and what it provides. */

import type { PainterOfKind } from "../../../world/cast";
import type { State, WorldEvent } from "../../../world/generated";
import type { Geography, Stretch } from "../world/geography";
import type { Wind } from "../world/wind";
import type { Pen } from "./pen";

/** All that a painter is given. A painter remembers nothing, so a late joiner sees the same. */
export interface Painting {
  /** Set up to draw in stage units, with its layer's parallax. */
  readonly pen: Pen;
  readonly geography: Geography;
  readonly state: State;
  /** For passing effects alone: a viewer who has just joined has missed them. */
  readonly events: readonly WorldEvent[];
  /** The room's clock, in seconds. */
  readonly time: number;
  readonly wind: Wind;
  /** The x that may be in view. */
  readonly visible: Stretch;
  /** What `make` gave when it was first called at this size of canvas: for sheets, cut once. */
  cached<Made>(make: (scale: number, geography: Geography) => Made): Made;
}

/**
 * Paints one kind of actor, in any of these layers, which are listed from back to front. Each is
 * called once for each actor of the kind, with that actor's own state and settings.
 *
 * In a state, lengths are stage units with y downward, times are seconds, and angles are radians,
 * clockwise on the screen. `facing` is 1 to the right and -1 to the left.
 */
export interface Painter<ActorState = unknown, Settings = unknown> extends PainterOfKind {
  /** Among the clouds, behind the ridges. */
  sky?(painting: Painting, state: ActorState, settings: Settings): void;
  behindIsland?(painting: Painting, state: ActorState, settings: Settings): void;
  /** On the island's stones, behind its grass. */
  onIsland?(painting: Painting, state: ActorState, settings: Settings): void;
  /** The last layer that the lake mirrors. */
  ashore?(painting: Painting, state: ActorState, settings: Settings): void;
  afloat?(painting: Painting, state: ActorState, settings: Settings): void;
  /** In front of all but the boughs and reeds of the foreground. */
  air?(painting: Painting, state: ActorState, settings: Settings): void;
}

export type Layer = Exclude<keyof Painter, keyof PainterOfKind>;
