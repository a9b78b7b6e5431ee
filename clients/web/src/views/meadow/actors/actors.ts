/** Runs the painters for all of a scene's actors. */

import type { Dab } from "../../../sky/dabs";
import { type Actor, actorsOf } from "../../../world/cast";
import type { Scene } from "../../../world/generated";
import type { Brush } from "../backdrop/brush";
import type { Cutout } from "../model/cutout";
import type { Halo } from "../model/halos";
import type { Sprite } from "../model/sprites";
import * as painters from "./list";
import type { Painter, Painting } from "./painter";

/** The painters that few scenes need, each in a file of its own. */
const RARE: Record<string, () => Promise<Painter>> = {
  aircraft: async () => (await import("./aircraft")).aircraftPainter,
  cat: async () => (await import("./cat")).catPainter,
};

export function loadRarePainters(scene: Scene): Promise<Painter[]> {
  const needed = Object.keys(RARE).filter((kind) => actorsOf(scene, [{ kind }]).length > 0);
  return Promise.all(needed.map((kind) => RARE[kind]()));
}

export class Actors {
  private readonly actors: readonly Actor<Painter>[];

  constructor(scene: Scene, rare: readonly Painter[] = []) {
    this.actors = actorsOf<Painter>(scene, [...Object.values(painters), ...rare]);
  }

  get mostHalos(): number {
    return this.actors.reduce(
      (all, { painter, settings }) => all + (painter.mostHalos?.(settings) ?? 0),
      0,
    );
  }

  /** `brushOf` is called once, and only if something is in the sky. */
  paintSky(painting: Painting, brushOf: () => Brush): void {
    let brush: Brush | undefined;
    for (const { painter, stateIn } of this.actors) {
      const state = painter.sky && stateIn(painting.moment.state);
      if (!state) continue;
      brush ??= brushOf();
      painter.sky?.(painting, state, brush);
    }
  }

  cutouts(painting: Painting): Cutout[] {
    return this.actors.flatMap(({ painter, settings, stateIn }) => {
      const state = stateIn(painting.moment.state);
      return state && painter.cutouts ? painter.cutouts(painting, state, settings) : [];
    });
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
      return state && painter.halos ? painter.halos(painting, state, settings) : [];
    });
  }

  dabs(painting: Painting): Dab[] {
    return this.actors.flatMap(({ painter, settings, stateIn }) => {
      const state = stateIn(painting.moment.state);
      return state && painter.dabs ? painter.dabs(painting, state, settings) : [];
    });
  }
}
