/** What frames the picture: boughs in the upper corners, and reeds in the lower. */

import { type Dice, dice } from "../../../math/chance";
import { type Point, STAGE_HEIGHT } from "../../../math/coordinates";
import { mix, TURN_RAD } from "../../../math/numbers";
import type { Painting } from "../paper/painter";
import { BOUGH, type Color, REED, SNOW, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { blade, leaf, points, polar } from "../paper/scissors";
import { type Sheet, type Steps, square } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";
import type { Stretch } from "../world/geography";
import { limb } from "./trees";

/** Each bough's root, pull and tip, from the corner and toward the middle of the picture. */
const BOUGHS = [
  points(-50, -10, 130, 70, 350, 14),
  points(-50, 50, 60, 70, 150, 150),
  points(-50, 130, 10, 170, 34, 250),
];
/** From the back layer to the front. */
const TONES = [...BOUGH].reverse();
const REED_TONES = [...REED].reverse();
const SWAY_RAD = 0.16;
const REEDS = 16;
const REED_BED = 140;

/** A twig that hangs from the origin, with leaves to both sides, which `winter` thins to twigs. */
function spray(roll: Dice, length: number, winter: number): Path2D {
  const path = new Path2D();
  const curl = roll(-0.3, 0.3) * length;
  const [root, pull, tip] = points(0, 0, curl, length / 2, curl / 2, length);
  const twig = limb(path, root, pull, tip, 1.5, 0.6);
  const count = Math.round(length / 10);
  for (let index = 1; index <= count; index++) {
    const turn = index < count ? (index % 2 ? 1 : -1) * roll(0.5, 1) : 0;
    leaf(path, twig(index / count), roll(22, 32), TURN_RAD / 4 + turn, mix(0.36, 0.05, winter));
  }
  return path;
}

interface Spray extends Point {
  readonly angle: number;
  readonly outline: Path2D;
}

/** One side of the foreground. It is built facing right, from x = 0 at the window's edge. */
class Wing {
  private readonly still: Sheet;
  /** The reeds at the back, which are sheltered and stand still. */
  private readonly bed: Sheet;
  private sprays: Spray[] = [];

  constructor(
    private readonly edge: number,
    private readonly facing: number,
    workshop: Workshop,
  ) {
    const [from, to] = [edge - facing * 40, edge + facing * 440].sort((a, b) => a - b);
    this.still = workshop.lit({ from, to, top: -18, bottom: 350 }, (pen) => this.grow(pen));
    const bed = square(edge + facing * 70, STAGE_HEIGHT - 130, 150);
    this.bed = workshop.lit(bed, (pen) => this.paintReeds(pen, () => 0, REED_TONES.slice(0, 2)));
  }

  /** Paints the boughs and their inner leaves, and keeps the outer sprays for the wind. */
  private *grow(pen: Pen): Steps {
    const { winter, snow } = pen.inks.shares;
    const sprays: Spray[] = [];
    const roll = dice(31 + this.facing);
    for (const [layer, tone] of TONES.entries()) {
      const mass = new Path2D();
      for (const [root, pull, tip] of BOUGHS) {
        const along = limb(layer === 2 ? mass : new Path2D(), root, pull, tip, 11, 1.5);
        for (let share = 0.1; share < 1; share += roll(0.05, 0.1) * (1 + layer * 0.6)) {
          const { x, y } = along(share);
          const degrees = roll(-190, 20);
          const placing = new DOMMatrix().translate(x, y).rotate(degrees);
          mass.addPath(spray(roll, roll(30, 80) * mix(1.2, 0.6, share), winter), placing);
        }
        if (layer < 2) continue;
        for (const share of [0.65, 1]) {
          const outline = spray(roll, roll(60, 110), winter);
          sprays.push({ ...along(share), angle: -0.5 * share * roll(), outline });
        }
      }
      pen.at({ x: this.edge, y: 0, facing: this.facing }, () => {
        if (snow > 0) pen.at({ x: 0, y: -3 * snow }, () => pen.fill(SNOW[0], mass));
        pen.paste(tone, mass, { lift: 4 });
      });
      yield;
    }
    this.sprays = sprays;
  }

  paint(painting: Painting): void {
    const { pen, wind, time, visible } = painting;
    const { edge, facing } = this;
    if (facing > 0 ? visible.from > edge + 440 : visible.to < edge - 440) return;
    this.still.blit(pen);
    for (const { x: inward, y, angle, outline } of this.sprays) {
      const x = edge + facing * inward;
      const sway = SWAY_RAD * wind(x, y) + 0.02 * Math.sin(time * 1.7 + inward);
      pen.at({ x, y, angle: facing * angle - sway, facing }, () => pen.fill(TONES[2], outline));
    }
    this.bed.blit(pen);
    const sway = ({ x, y }: Point) => 0.17 * wind(x, y - 100) + 0.015 * Math.sin(time * 2 + x);
    this.paintReeds(pen, sway, REED_TONES.slice(2));
  }

  private paintReeds(pen: Pen, sway: (root: Point) => number, tones: readonly Color[]): void {
    const roll = dice(41 + this.facing + 4 * tones.length);
    for (let index = 0; index < REEDS; index++) {
      const inward = ((index * 7 + roll()) / REEDS) % 1;
      const root = { x: this.edge + this.facing * (inward * REED_BED - 34), y: STAGE_HEIGHT + 18 };
      const height = mix(210, 50, inward) * roll(0.7, 1.1);
      const tone = tones[index % tones.length];
      if (index % 4) {
        const lean = roll(-0.3, 0.3) + this.facing * 0.1 + sway(root);
        pen.fill(tone, (path) => blade(path, root, roll(9, 14), height, lean));
      } else {
        const lean = roll(-0.1, 0.1) + sway(root) * 0.7;
        const tip = polar(root, height + 46, lean - TURN_RAD / 4);
        const down = lean * 2 + TURN_RAD / 4;
        pen.fill(tone, (path) => blade(path, root, 6, height + 46, lean));
        pen.taper(WOOD[0], polar(tip, 16, down), 4, polar(tip, 44, down), 4.4);
      }
    }
  }
}

export class Foreground {
  private readonly wings: readonly Wing[];

  /** The wings stand at the two ends of `stretch`. */
  constructor(stretch: Stretch, workshop: Workshop) {
    this.wings = [new Wing(stretch.from, 1, workshop), new Wing(stretch.to, -1, workshop)];
  }

  paint(painting: Painting): void {
    for (const wing of this.wings) wing.paint(painting);
  }
}
