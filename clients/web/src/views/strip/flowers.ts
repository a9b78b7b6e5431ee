/** What grows in the strip's grass: the visitors' flowers, daisies, and a few shining mushrooms. */

import type { Context2D } from "../../drawing/canvas";
import { paintGlow } from "../../drawing/glow";
import { oval } from "../../drawing/oval";
import { dice, noise, strew } from "../../math/chance";
import { blend, css, product, type Rgb, rgb } from "../../math/color";
import { inBox, STRIP } from "../../math/crop";
import { clamp, cycleAngle, mix, smooth, TURN_RAD } from "../../math/numbers";
import { growthOf, seedOf } from "../../world/garden";
import type { GardenRow } from "../../world/generated";
import { type Band, FIELD, lit } from "./band";
import { leanIn } from "./grass";

/** Neighbours in this list grow in neighbouring drifts. Each has two shades, and so many petals. */
const SPECIES = [
  ["#6f95ff", "#b0a4ff", 8],
  ["#ff8fc0", "#ffd0e2", 7],
  ["#ff5340", "#ff8a4a", 5],
  ["#ffb62e", "#ffe98a", 9],
  ["#fff0dc", "#ffffff", 6],
] as const;
const LEAF = rgb("#5f9f52");
const SEEDLING = rgb("#b9f07c");
const EYE = rgb("#ffe08a");
const CAP = rgb("#ff6f91");
const SPROUT_S = 0.9;
const FLOURISH_S = 1.8;
const SPARKS = 9;

/** Something to paint among the rows of grass. */
export interface Plant {
  readonly foot: number;
  paint(context: Context2D): void;
}

/** Petals hold a little light of their own after dark. */
function petal({ light }: Band, color: Rgb): Rgb {
  return blend(lit(light, product(color, [0.9, 0.8, 0.92]), color, 1), color, 0.35 * light.night);
}

function paintFlourish(context: Context2D, x: number, y: number, freshS: number): void {
  const left = 1 - clamp(freshS / FLOURISH_S);
  paintGlow(context, { x, y }, [16 + 24 * left, 16 + 24 * left], SEEDLING, 0.5 + 0.5 * left);
  context.fillStyle = css(EYE, left);
  for (let spark = 0; left > 0 && spark < SPARKS; spark++) {
    const [angle, reach] = [(TURN_RAD * spark) / SPARKS + freshS, 24 * (1 - left ** 3)];
    oval(context, x + reach * Math.cos(angle), y + 0.6 * reach * Math.sin(angle) - 8 * freshS, 1.4);
  }
}

function flower(band: Band, mark: GardenRow, winds: readonly number[]): Plant {
  const roll = dice(seedOf(mark));
  const place = inBox(STRIP, band, { x: mark.x + roll(-20, 20), y: mark.y });
  const foot = place.y + 4;
  const { freshS, bud, bloom, vigour } = growthOf(mark, band.moment);
  const rise = clamp(freshS / SPROUT_S);
  // On a phone the same garden has a third of the room.
  const room = clamp(band.width / 800, 0.75, 1);
  const size =
    (1 - (1 - rise) ** 2 * Math.cos(7 * rise)) *
    mix(0.6, 1, vigour) *
    mix(0.7, 1.1, smooth(0.8, 1, place.y / band.height));
  const tall = size * roll(24, 38) * mix(0.85, 1, bloom);
  const angle = roll(-0.2, 0.08) + 0.26 * leanIn(winds, place.x);
  const [x, y] = [place.x + tall * Math.sin(angle), foot - tall * Math.cos(angle)];
  const drift = roll() < 0.2 ? roll() : 1.6 * (mark.x / STRIP.width) + 0.4 * noise(mark.x / 200, 0);
  const [deep, pale, petals] = SPECIES[Math.floor(drift * SPECIES.length) % SPECIES.length];
  const color = petal(band, blend(rgb(deep), rgb(pale), roll() ** 2));
  const green = css(
    blend(petal(band, SEEDLING), lit(band.light, product(LEAF, [0.7, 0.85, 1]), LEAF), bud),
  );
  const [radius, turn] = [size * room * roll(4.6, 6.6) * mix(0.5, 1, bloom), roll(0, TURN_RAD)];
  const paint = (context: Context2D) => {
    if (bud === 0) paintFlourish(context, x, y, freshS);
    context.globalAlpha = smooth(0, 0.3, vigour);
    context.strokeStyle = context.fillStyle = green;
    context.lineWidth = 1.1;
    context.beginPath();
    context.moveTo(place.x, foot);
    context.quadraticCurveTo(place.x, foot - 0.6 * tall, x, y);
    context.stroke();
    const leaves = bud > 0.3 ? { x: mix(place.x, x, 0.3), y: mix(foot, y, 0.55) } : { x, y };
    for (const side of [-1, 1]) {
      oval(
        context,
        leaves.x + 3.2 * side * size,
        leaves.y - 1.6,
        3.8 * size,
        1.5 * size,
        -0.55 * side,
      );
    }
    if (bloom < 0.5 && bud > 0.3) {
      context.fillStyle = css(color);
      oval(context, x, y - 1, 0.75 * radius, 1.15 * radius, angle);
    } else if (bloom >= 0.5) {
      for (let each = 0; each < petals; each++) {
        const way = turn + (TURN_RAD * each) / petals;
        context.fillStyle = css(
          blend(color, product(color, [0.8, 0.7, 0.85]), (1 + Math.sin(way)) / 2),
        );
        oval(
          context,
          x + 0.55 * radius * Math.cos(way),
          y + 0.46 * radius * Math.sin(way),
          0.5 * radius,
          (1.9 * radius) / petals,
          way,
        );
      }
      context.fillStyle = css(petal(band, EYE));
      oval(context, x, y, 0.26 * radius);
    }
    context.globalAlpha = 1;
  };
  return { foot, paint };
}

function mushroom(band: Band, x: number, foot: number, size: number): Plant {
  const { light, moment } = band;
  const shine = light.lamps * (0.85 + 0.15 * Math.sin(cycleAngle(moment.clock, 5) + x / 40));
  const shown = (color: Rgb) => css(blend(petal(band, color), color, shine));
  const y = foot - 2.4 * size;
  const paint = (context: Context2D) => {
    paintGlow(context, { x, y: y + 3 }, [6 * size, 4 * size], [1, 0.62, 0.55], 0.6 * shine);
    context.fillStyle = shown(rgb("#ffe6cc"));
    oval(context, x, y + size, 0.24 * size, 1.5 * size);
    context.fillStyle = shown(CAP);
    context.beginPath();
    context.ellipse(x, y, size, 0.85 * size, 0, Math.PI, 0);
    context.ellipse(x, y, size, 0.18 * size, 0, 0, Math.PI);
    context.fill();
    context.fillStyle = shown(rgb("#fff0e8"));
    for (const [right, up] of [
      [-0.5, 0.25],
      [0, 0.55],
      [0.48, 0.2],
    ]) {
      oval(context, x + right * size, y - up * size, 0.13 * size);
    }
  };
  return { foot, paint };
}

/** From far to near. */
export function plantsOf(band: Band, winds: readonly number[]): Plant[] {
  const { width, height, light, moment } = band;
  const plants = (moment.state.garden ?? []).map((mark) => flower(band, mark, winds));
  const daisy = css(
    petal(band, rgb("#f4f0ff")),
    0.9 * (1 - light.seasons.winter) * (1 - light.snow),
  );
  strew(21, { from: 0, to: width }, 2400 / height, (x, roll) => {
    const near = roll();
    const foot = mix(FIELD + 0.1, 1.04, near) * height;
    const paint = (context: Context2D) => {
      context.fillStyle = daisy;
      oval(context, x + 4 * leanIn(winds, x), foot - 15, 0.8 + near, 0.7 + 0.7 * near);
    };
    plants.push({ foot, paint });
  });
  strew(23, { from: 0, to: width }, 380, (x, roll) => {
    const [foot, size] = [height * roll(0.93, 0.98), roll(5.5, 7.5)];
    plants.push(mushroom(band, x, foot, size), mushroom(band, x + 1.8 * size, foot, 0.62 * size));
  });
  return plants.sort((one, other) => one.foot - other.foot);
}
