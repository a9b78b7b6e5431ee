/** Runs the painters for all of a scene's actors. */

import type { Dab } from "../../../sky/dabs";
import { type Actor, actorsOf } from "../../../world/cast";
import type { Scene } from "../../../world/generated";
import type { Halo } from "../model/halos";
import type { Sprite } from "../model/sprites";
import * as painters from "./list";
import type { Painter, Painting } from "./painter";

export class Actors {
  private readonly actors: readonly Actor<Painter>[];

  constructor(scene: Scene) {
    this.actors = actorsOf<Painter>(scene, Object.values(painters));
  }

  get mostHalos(): number {
    return this.actors.reduce((all, { painter, settings }) => all + painter.mostHalos(settings), 0);
  }

  sprites(painting: Painting): Sprite[] {
    return this.actors.flatMap(({ painter, settings, stateIn }) => {
      const state = stateIn(painting.moment.state);
      return state ? (painter.sprites?.(painting, state, settings) ?? []) : [];
    });
  }

  halos(painting: Painting): Halo[] {
    return this.actors.flatMap(({ painter, settings, stateIn }) => {
      const state = stateIn(painting.moment.state);
      return state ? painter.halos(painting, state, settings) : [];
    });
  }

  dabs(painting: Painting): Dab[] {
    return this.actors.flatMap(({ painter, settings, stateIn }) => {
      const state = stateIn(painting.moment.state);
      return state && painter.dabs ? painter.dabs(painting, state, settings) : [];
    });
  }
}
