/** The near water, which mirrors whatever has been painted above it. */

import type { Point } from "../../view";
import { strew, wander } from "../chance";
import { cycle, mix, swell, TURN } from "../easing";
import type { Frame } from "../frame";
import { faded, LEAF, LIGHT, LINEN, toneAt, WATER } from "../palette";
import type { Pen } from "../paper/pen";
import { leaf, skyline } from "../paper/scissors";
import { addGrain, blankContext, Sheet } from "../paper/sheet";
import type { Geography, Stretch } from "../state";

const BOTTOM = 1010;
/** The height of one strip of the reflection, which ripples as a whole. */
const STRIP = 1.15;
/** The share of the water, from the shore, in which the reflection is about life size. */
const SQUEEZED_FROM = 0.15;
/** How far below the shore the rift's centre is mirrored. */
const GLEAM_DEPTH = 94;
/** A ring is this much flatter than it is wide. */
const FORESHORTENING = 0.2;

/** The height that is mirrored `depth` below the shore: squeezed, so that the rift fits in. */
function mirroredHeight(depth: number): number {
  return depth + 0.00038 * depth ** 3;
}

/** Rings that spread from a place on the water. `share` is their life, from 0 to 1. */
export function paintRings(pen: Pen, { x, y }: Point, reach: number, share: number): void {
  for (const lag of [0, 0.17, 0.34]) {
    const life = (share - lag) / (1 - lag);
    if (life <= 0 || life >= 1) continue;
    const radius = reach * (1 - lag) * (1 - (1 - life) ** 2);
    pen.stroke(faded(LIGHT.gold, 0.6 * (1 - life)), 1.1, (ring) =>
      ring.ellipse(x, y, radius, radius * FORESHORTENING, 0, 0, TURN),
    );
  }
}

/** Drops thrown up and rings left by something that met the water `age` seconds ago. */
export function paintSplash(pen: Pen, at: Point, size: number, age: number): void {
  paintRings(pen, at, 44 * size, age / 2);
  const flight = age / 0.6;
  if (flight <= 0 || flight >= 1) return;
  for (let drop = -3; drop <= 3; drop++) {
    const height = size * (26 - 5 * Math.abs(drop) + 5 * (drop & 1));
    const y = at.y - 4 * height * flight * (1 - flight);
    const radius = Math.sqrt(size) * (1.6 - flight);
    pen.oval(
      faded(LIGHT.white, 0.75),
      at.x + drop * size * (1.5 + 7 * flight),
      y,
      radius,
      radius * 1.4,
    );
  }
}

/** Draws `draw` where it is above the surface at `y`, after its dim reflection. */
export function paintAfloat(pen: Pen, { x, y }: Point, draw: () => void): void {
  const above = (path: CanvasPath) => path.rect(x - 400, y - 400, 800, 400);
  pen.at({ x: 0, y: y * 1.55 }, () => {
    pen.context.scale(1, -0.55);
    pen.inside(above, () => pen.faint(0.22, draw));
  });
  pen.inside(above, () => pen.rimmed(draw));
}

/** Rafts of lily pads, clear of the boat, the rift's reflection and the page's text. */
function paintLilies(pen: Pen, water: number, stretch: Stretch): void {
  strew(16, stretch, 21, (x, roll) => {
    if ((x > -200 && x < 1090) || wander(17, x / 130) < -0.1) return;
    const near = roll();
    pen.at(
      {
        x,
        y: water + mix(48, 98, near),
        scale: mix(0.7, 1.25, near),
        facing: roll() < 0.5 ? 1 : -1,
      },
      () => {
        pen.paste(toneAt(LEAF, roll(0.4, 0.75)), "M2 0L17 2A18 5 0 1 1 17-1.6Z", {
          rim: LEAF[4],
          lift: 1.5,
        });
        if (roll() > 0.25) return;
        pen.fill(LINEN[1], "M0 0Q-9 0-11-6Q-4-6 0 0Q4-6 11-6Q9 0 0 0");
        pen.fill(LINEN[2], "M0 0Q-7-3-6-10L-2.5-6L0-12L2.5-6L6-10Q7-3 0 0");
      },
    );
  });
}

export class Water {
  /** Waves of tinted tissue, which darken the reflection toward the viewer. */
  private readonly tissue: Sheet;
  /** The rift's own light on the water. */
  private readonly gleam: Sheet;
  private readonly mirror: CanvasRenderingContext2D;

  constructor({ water, gate }: Geography, stretch: Stretch, scale: number, widthPixels: number) {
    this.mirror = blankContext(widthPixels, Math.ceil((BOTTOM - water) * scale));
    this.mirror.imageSmoothingEnabled = false;
    this.tissue = new Sheet({ ...stretch, top: water - 2, bottom: BOTTOM }, scale, (pen) => {
      for (const [wave, depth] of [0, 14, 34, 60, 92, 118].entries()) {
        const crest = (x: number) => water + depth + wave * 1.5 * wander(wave, x / (50 + depth));
        const edge = skyline(stretch, crest, BOTTOM + 9);
        pen.fill(faded(toneAt(WATER, 0.8 - wave * 0.15), wave ? 0.14 : 0.2), edge);
        pen.stroke(faded(WATER[3], 0.16), 1, edge);
      }
      paintLilies(pen, water, stretch);
      addGrain(pen);
    });
    const pool = { from: gate.x - 280, to: gate.x + 280, top: water + 30, bottom: BOTTOM };
    this.gleam = new Sheet(pool, scale, (pen) => {
      pen.context.transform(1, 0, 0, FORESHORTENING, gate.x, water + GLEAM_DEPTH);
      pen.glow(LIGHT.ember, 0.7, 0, 0, 280);
      pen.glow(LIGHT.amber, 0.6, 0, 0, 130);
    });
  }

  paint(frame: Frame): void {
    this.reflect(frame);
    const { pen, state } = frame;
    this.tissue.blit(pen);
    const gleam = state.gate ? 0.65 + 0.35 * state.gate.heat : 0;
    pen.shining(() => pen.faint(gleam, () => this.gleam.blit(pen)));
    paintGlints(frame);
    paintPassingSplashes(frame);
  }

  /** Strips are gathered on a second canvas: one drawn onto itself is copied whole for each. */
  private reflect({ pen, geography, time }: Frame): void {
    const { context, scale } = pen;
    const { width, height } = this.mirror.canvas;
    const shore = Math.round(context.getTransform().f + geography.water * scale);
    const rows = Math.ceil(STRIP * scale);
    const sourceRow = (row: number) => {
      const depth = row / scale;
      const bob = Math.sin(depth * 0.3 - time * 1.1) * Math.min(1.6, depth / 20);
      return Math.max(0, Math.round(shore - 1 - mirroredHeight(depth + bob) * scale));
    };
    for (let row = 0; row < height; row += rows) {
      const phase = 5.5 * Math.sqrt(row / scale + 6);
      const ripple = Math.sin(phase - time * 1.5) + 0.45 * Math.sin(phase * 1.9 + time * 1.1);
      // Where the picture is squeezed, a second sample at half strength softens it.
      for (const sample of row < height * SQUEEZED_FROM ? [0] : [0, 0.5]) {
        const shift = Math.round(ripple * (1 - sample) * (scale + row * 0.09));
        // Stretched by the shift, so that neither end of the strip falls short of the edge.
        const spare = Math.abs(shift);
        this.mirror.globalAlpha = 1 - sample;
        const source = sourceRow(row + rows * sample);
        this.mirror.drawImage(
          context.canvas,
          0,
          source,
          width,
          1,
          shift - spare,
          row,
          width + 2 * spare,
          rows,
        );
      }
    }
    context.save();
    context.resetTransform();
    context.drawImage(this.mirror.canvas, 0, shore);
    context.restore();
  }
}

function paintPassingSplashes({ pen, events, time }: Frame): void {
  for (const event of events) {
    if (event.kind === "splash") paintSplash(pen, event, event.size, time - event.time);
  }
}

/** Slivers of light that open, drift and close: gold under the rift, and pale elsewhere. */
function paintGlints({ pen, geography, state, time, visible }: Frame): void {
  const { water, gate } = geography;
  const glint = (color: string, x: number, near: number, length: number, life: number) => {
    const open = swell(0, 1, life);

    const from = { x: x + 14 * life - (length * open) / 2, y: mix(water + 3, BOTTOM - 14, near) };
    pen.fill(color, (sliver) => leaf(sliver, from, length * open, 0, (1.2 + 1.6 * near) / length));
  };
  strew(5, { from: visible.from - 60, to: visible.to + 60 }, 30, (x, roll) => {
    const near = roll() ** 1.5;
    const color = x < 400 ? LIGHT.rose : WATER[3];
    glint(faded(color, 0.4), x, near, roll(24, 50) + 50 * near, cycle(time / roll(4, 8) + roll()));
  });
  if (!state.gate) return;
  const gold = faded(LIGHT.gold, 0.6 + 0.3 * state.gate.heat);
  strew(6, { from: 0, to: 22 }, 1, (place, roll) => {
    const near = 0.42 + place / 40;
    const x = gate.x + roll(-1, 1) * mix(20, 90, swell(0, 22, place));
    glint(gold, x, near, roll(20, 60), cycle(time / roll(2, 4) + roll()));
  });
}
