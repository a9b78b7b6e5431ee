/** What a painter of the meadow view is given, and what it provides. */

import type { Moment } from "../../../drawing/view";
import type { Dab } from "../../../sky/dabs";
import type { Light } from "../../../sky/light";
import type { PainterOfKind } from "../../../world/cast";
import type { Scene } from "../../../world/generated";
import type { Brush } from "../backdrop/brush";
import type { Cutout } from "../model/cutout";
import type { Halo } from "../model/halos";
import type { Sprite } from "../model/sprites";
import type { Projection } from "../space/projection";

export interface Painting {
  readonly scene: Scene;
  readonly moment: Moment;
  readonly projection: Projection;
  readonly light: Light;
  /** A still picture shows each actor at its resting place. */
  readonly isStill?: boolean;
}

/** Paints one kind of actor. It is called for each actor of the kind, with its state and settings. */
export interface Painter<ActorState = unknown, Settings = unknown> extends PainterOfKind {
  /** Paints in stage units, before the ridges and behind all parts. */
  sky?(painting: Painting, state: ActorState, brush: Brush): void;
  /** Flat figures among the parts. */
  cutouts?(painting: Painting, state: ActorState, settings: Settings): Cutout[];
  /** Flat pictures over the parts, from back to front. */
  sprites?(painting: Painting, state: ActorState, settings: Settings): Sprite[];
  /** The most that `halos` ever gives. */
  mostHalos?(settings: Settings): number;
  halos?(painting: Painting, state: ActorState, settings: Settings): Halo[];
  /** Ellipses of plain colour, over the parts. */
  dabs?(painting: Painting, state: ActorState, settings: Settings): Dab[];
}
