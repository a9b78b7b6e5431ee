/** What is in the strip's air: fireflies, what they are by day, and the weather. */

import type { Context2D } from "../../drawing/canvas";
import { glowSprite, stamp } from "../../drawing/glow";
import { chance } from "../../math/chance";
import { css, rgb, WHITE } from "../../math/color";
import { STAGE_HEIGHT } from "../../math/coordinates";
import { inBox, STRIP } from "../../math/crop";
import { mix } from "../../math/numbers";
import { paintDabs } from "../../sky/dabs";
import { fallingAt } from "../../sky/falling";
import { hasSky } from "../../sky/light";
import { fireflyGlow } from "../../world/formulas";
import { dayFlierDabs } from "../meadow/actors/butterflies";
import type { Band } from "./band";

const HALO_RADIUS = 19;
/** Units of the band for each stage unit of a raindrop or a butterfly. */
const DAB_SCALE = 0.42;
/** A narrower band than this leaves out its share of the swarm. */
const ROOMY = 800;

export class Air {
  readonly #halo = glowSprite([rgb("#ffcc52"), 1, 0.8], [rgb("#ffe680"), 0.36, 1], [WHITE, 0.2, 1]);

  paint(context: Context2D, band: Band): void {
    const { width, height, light, moment, scene } = band;
    const all = moment.state.fireflies ?? [];
    const share = Math.min(1, width / ROOMY);
    const fliers = all.slice(0, Math.ceil(all.length * share)).map((firefly) => ({
      ...firefly,
      ...inBox(STRIP, band, firefly),
      size: mix(0.6, 1.1, chance(firefly.row, 0)),
    }));
    const shine = light.lamps * (1 - light.day) * (1 - 0.5 * light.rain);
    for (const flier of shine > 0 ? fliers : []) {
      const glow = fireflyGlow(flier, moment.time);
      stamp(
        context,
        this.#halo,
        flier,
        HALO_RADIUS * flier.size * mix(0.6, 1, glow),
        shine * (0.5 + 0.6 * glow),
      );
    }
    if (light.fog > 0) {
      context.fillStyle = css(light.haze, 0.3 * light.fog);
      context.fillRect(0, 0, width, height);
    }

    // A low band shows the part of the stage's weather that is near the ground.
    const scale = Math.max(DAB_SCALE, height / (0.7 * STAGE_HEIGHT));
    const top = 0.7 * STAGE_HEIGHT - height / scale;
    const span = { left: 0, right: width / scale };
    const falling = hasSky(scene)
      ? fallingAt(light, moment.clock, moment.phases.breeze ?? 0, span)
      : [];
    const flying = fliers.flatMap(({ row, x, y, size }) =>
      dayFlierDabs({ row, size, x: x / scale, y: y / scale + top }, light, moment.time),
    );
    context.save();
    context.transform(scale, 0, 0, scale, 0, -top * scale);
    const inView = falling.filter(({ y }) => y > top - 40 && y < top + height / scale + 40);
    paintDabs(context, [...flying, ...inView]);
    context.restore();
  }
}
