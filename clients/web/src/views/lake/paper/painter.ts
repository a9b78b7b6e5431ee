/** What a painter of the 404 view is given, and what it provides. */

import type { Light } from "../../../sky/light";
import type { PainterOfKind } from "../../../world/cast";
import type { State, WorldEvent } from "../../../world/generated";
import type { Geography, Stretch } from "../world/geography";
import type { Wind } from "../world/wind";
import type { Pen } from "./pen";
import type { Workshop } from "./workshop";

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
  /** Colours follow it by themselves. It is for what else the hour and the weather change. */
  readonly light: Light;
  readonly isStill: boolean;
  /** For a painter with `turnSeconds`: from -1 to 1 while its actor turns round, and then 1. */
  readonly turn: number;
  /** The x that may be in view. */
  readonly visible: Stretch;
  /** What `make` gave when it was first called at this size of canvas: for sheets, cut once. */
  cached<Made>(make: (workshop: Workshop, geography: Geography) => Made): Made;
}

/**
 * Paints one kind of actor, in any of these layers, which are listed from back to front. Each is
 * called once for each actor of the kind, with that actor's own state and settings.
 *
 * In a state, lengths are stage units with y downward, times are seconds, and angles are radians,
 * clockwise on the screen. `facing` is 1 to the right and -1 to the left.
 */
export interface Painter<ActorState = unknown, Settings = unknown> extends PainterOfKind {
  /** How long its actor is shown to take over a change of `facing`. */
  readonly turnSeconds?: number;
  /** The state in which a still picture shows it. Absent: as it is. */
  atRest?(state: ActorState, geography: Geography, settings: Settings): ActorState;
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

export type Layer = Exclude<keyof Painter, keyof PainterOfKind | "turnSeconds" | "atRest">;
