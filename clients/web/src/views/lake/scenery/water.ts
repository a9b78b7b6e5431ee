/** The near water: the reflection, and the waves, lilies and glints that lie on it. */

import { strew, wander } from "../../../math/chance";
import { cycle, mix } from "../../../math/numbers";
import { swell } from "../paper/easing";
import type { Painting } from "../paper/painter";
import { type Color, faded, LEAF, LIGHT, LINEN, SUNLIT, toneAt, WATER } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { leaf, skyline } from "../paper/scissors";
import { addGrain, type Sheet } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";
import type { Geography, Stretch } from "../world/geography";
import { Mirror } from "./mirror";
import { FORESHORTENING, paintPassingSplashes } from "./splashes";
import { paintRainRings } from "./weather";

const BOTTOM = 1010;
/** How far below the shore the rift's centre is mirrored. */
const GLEAM_DEPTH = 94;

/** Rafts of lily pads, clear of the boat, the rift's reflection and the page's text. */
function paintLilies(pen: Pen, water: number, stretch: Stretch): void {
  const pad = "M2 0L17 2A18 5 0 1 1 17-1.6Z";
  strew(16, stretch, 21, (x, roll) => {
    if ((x > -200 && x < 1090) || wander(17, x / 130) < -0.1) return;
    const near = roll();
    const facing = roll() < 0.5 ? 1 : -1;
    pen.at({ x, y: water + mix(48, 98, near), scale: mix(0.7, 1.25, near), facing }, () => {
      pen.paste(toneAt(LEAF, roll(0.4, 0.75)), pad, { rim: LEAF[4], lift: 1.5 });
      if (roll() > 0.25) return;
      pen.fill(LINEN[1], "M0 0Q-9 0-11-6Q-4-6 0 0Q4-6 11-6Q9 0 0 0");
      pen.fill(LINEN[2], "M0 0Q-7-3-6-10L-2.5-6L0-12L2.5-6L6-10Q7-3 0 0");
    });
  });
}

function heatOf({ state, isStill }: Painting): number {
  return isStill ? 0 : (state.gate?.heat ?? 0);
}

export class Water {
  /** Waves of tinted tissue, which darken the reflection toward the viewer. */
  private readonly tissue: Sheet;
  /** The rift's own light on the water. */
  private readonly gleam: Sheet;
  private readonly mirror: Mirror;

  constructor(
    { water, gate }: Geography,
    stretch: Stretch,
    workshop: Workshop,
    widthPixels: number,
  ) {
    this.mirror = new Mirror(widthPixels, Math.ceil((BOTTOM - water) * workshop.scale));
    this.tissue = workshop.lit({ ...stretch, top: water - 2, bottom: BOTTOM }, function* (pen) {
      for (const [wave, depth] of [0, 14, 34, 60, 92, 118].entries()) {
        const crest = (x: number) => water + depth + wave * 1.5 * wander(wave, x / (50 + depth));
        const edge = skyline(stretch, crest, BOTTOM + 9);
        pen.fill(faded(toneAt(WATER, 0.8 - wave * 0.15), wave ? 0.14 : 0.2), edge);
        pen.stroke(faded(WATER[3], 0.16), 1, edge);
        yield;
      }
      pen.faint(1 - Math.max(pen.inks.shares.winter, pen.inks.shares.snow), () =>
        paintLilies(pen, water, stretch),
      );
      addGrain(pen);
    });
    const pool = { from: gate.x - 280, to: gate.x + 280, top: water + 30, bottom: BOTTOM };
    this.gleam = workshop.shining(pool, (pen) => {
      pen.context.transform(1, 0, 0, FORESHORTENING, gate.x, water + GLEAM_DEPTH);
      pen.glow(LIGHT.ember, 0.7, 0, 0, 280);
      pen.glow(LIGHT.amber, 0.6, 0, 0, 130);
    });
  }

  paint(painting: Painting): void {
    this.mirror.paint(painting);
    const { pen, state, light } = painting;
    this.tissue.blit(pen);
    const gleam = state.gate ? 0.65 - 0.45 * light.day + 0.35 * heatOf(painting) : 0;
    pen.shining(() => pen.faint(gleam, () => this.gleam.blit(pen)));
    paintGlints(painting);
    paintRainRings(painting);
    paintPassingSplashes(painting);
  }
}

/** Slivers of light that open, drift and close: gold under the rift, and pale elsewhere. */
function paintGlints(painting: Painting): void {
  const { pen, geography, state, time, visible } = painting;
  const { water, gate } = geography;
  const glint = (color: Color, x: number, near: number, length: number, life: number) => {
    const open = swell(0, 1, life);
    const from = { x: x + 14 * life - (length * open) / 2, y: mix(water + 3, BOTTOM - 14, near) };
    pen.fill(color, (sliver) => leaf(sliver, from, length * open, 0, (1.2 + 1.6 * near) / length));
  };
  strew(5, { from: visible.from - 60, to: visible.to + 60 }, 30, (x, roll) => {
    const near = roll() ** 1.5;
    const color = x < 400 ? SUNLIT[1] : WATER[3];
    glint(faded(color, 0.4), x, near, roll(24, 50) + 50 * near, cycle(time / roll(4, 8) + roll()));
  });
  if (!state.gate) return;
  const gold = faded(LIGHT.gold, 0.6 + 0.3 * heatOf(painting));
  strew(6, { from: 0, to: 22 }, 1, (place, roll) => {
    const near = 0.42 + place / 40;
    const x = gate.x + roll(-1, 1) * mix(20, 90, swell(0, 22, place));
    glint(gold, x, near, roll(20, 60), cycle(time / roll(2, 4) + roll()));
  });
}
