/** The flowers that visitors have planted: where each stands, how it has grown, and its light. */

import { dice, noise } from "../../../math/chance";
import { blend, product, type Rgb, rgb } from "../../../math/color";
import { STAGE_WIDTH } from "../../../math/coordinates";
import { clamp, mix, smooth, TURN_RAD } from "../../../math/numbers";
import { gustAt } from "../../../world/formulas";
import { growthOf, seedOf } from "../../../world/garden";
import type { GardenRow, GardenSettings } from "../../../world/generated";
import type { Halo } from "../model/halos";
import type { Sprite, SpriteName } from "../model/sprites";
import { dot, scaled, sum, unit } from "../space/vector";
import type { Painter, Painting } from "./painter";

/** Neighbours in this list grow in neighbouring drifts. Each has two shades, and its head's size. */
const SPECIES: readonly (readonly [SpriteName, string, string, number])[] = [
  ["cornflower", "#6f95ff", "#a592ff", 0.9],
  ["cosmos", "#ff8fc0", "#ffd0e2", 1.1],
  ["poppy", "#ff5340", "#ff8a4a", 1.05],
  ["marigold", "#ffb62e", "#ffe98a", 0.9],
  ["tulip", "#ff7d96", "#fff0dc", 1],
];
/** The share of flowers that are not of their drift's kind. */
const STRAYS = 0.16;
const LEAF = rgb("#5f9f52");
const SEEDLING = rgb("#b9f07c");
const EYE = rgb("#ffe9a8");
/** What the afterglow leaves of a colour that the sun would show whole. */
const DUSK: Rgb = [0.88, 0.78, 0.9];
/** Petals hold a little light of their own after dark. */
const MOONLIT: Rgb = [0.3, 0.25, 0.2];

/** In stage units, in the foreground. */
const HEIGHT = 108;
const HEAD = 32;
const STEM_WIDTH = 34;
/** A flower is rooted this far below its mark, so that it stands about the place that was tapped. */
const SINK = 52;
const BEND_RAD = 0.3;
const GUST_RAD = 0.55;

const SPROUT_S = 0.9;
const FLOURISH_S = 1.8;
const SPARKS = 9;
/** For flourishes, and for the glimmer by which a new seedling is found. */
const MOST_HALOS = 40;

/** Where a mark stands in this picture. `near` is 1 in the foreground, and less further off. */
function placeOf(mark: GardenRow, { projection, moment }: Painting) {
  const roll = dice(seedOf(mark));
  const depth = projection.groundDepth(mark);
  const near = clamp(projection.foreground / depth, 0.2, 1.2);
  const shift = projection.shiftAt(projection.foreground / near, moment.parallax);
  const x = mark.x + roll(-14, 14) + shift.x;
  const y = mark.y + roll(-5, 5) + SINK * near ** 2 + shift.y;
  return {
    roll,
    depth: projection.foreground / near,
    near,
    x,
    y,
    height: HEIGHT * near * roll(0.62, 1.15),
  };
}

/** The lean that the scene's breeze and the gusts give to what stands at a mark. */
function leanAt(mark: GardenRow, depth: number, painting: Painting): number {
  const { moment, projection, scene, light } = painting;
  const name = "breeze" in scene.rhythms ? "breeze" : Object.keys(scene.rhythms)[0];
  let lean = 0;
  if (name) {
    const { direction, wavelength } = scene.rhythms[name];
    const [way, foot] = [unit(direction), sum(projection.eye, scaled(projection.ray(mark), depth))];
    const wave = Math.sin(
      moment.phases[name] - (wavelength ? (TURN_RAD * dot(foot, way)) / wavelength : 0),
    );
    lean = (BEND_RAD * light.lean * dot(way, projection.right) * (1 + wave)) / 2;
  }
  for (const gust of moment.state.gusts) {
    lean += GUST_RAD * gustAt(gust, mark.x, mark.y) * Math.cos(gust.heading);
  }
  return lean;
}

function flowerSprites(painting: Painting, marks: readonly GardenRow[]): Sprite[] {
  const { moment, scene, light } = painting;
  const daylight = sum(light.skylight, light.sunlight);
  const onLeaves = sum(product(light.afterglow, [0.5, 0.66, 0.9]), daylight);
  const onPetals = sum(sum(product(light.afterglow, DUSK), daylight), scaled(MOONLIT, light.night));
  const sprites: Sprite[] = [];
  for (const mark of [...marks].sort((a, b) => a.y - b.y)) {
    const { roll, depth, near, x, y, height: grown } = placeOf(mark, painting);
    const { freshS, bud, bloom, vigour } = growthOf(mark, moment);
    const drift = 1.3 * (mark.x / STAGE_WIDTH) + 0.55 * noise(mark.x / 300, mark.y / 130);
    const which = roll() < STRAYS ? roll() : drift;
    const [species, deep, pale, size] =
      SPECIES[Math.floor(which * SPECIES.length) % SPECIES.length];
    const haze = clamp(1.3 * (depth / scene.sky.visibility) + 0.6 * light.fog * (1 - near));
    const lit = (color: Rgb, by: Rgb) => blend(product(color, by), light.haze, haze);
    const leaf = lit(blend(SEEDLING, LEAF, bud), blend(onPetals, onLeaves, bud));
    // Those that stand lower are in the shade of the grass.
    const sunned = scaled(onPetals, mix(0.8, 1.02, smooth(0.6, 1, grown / (HEIGHT * near))));
    const colors = [
      lit(blend(rgb(deep), rgb(pale), roll() ** 2), sunned),
      leaf,
      lit(EYE, sunned),
    ] as const;

    const rise = clamp(freshS / SPROUT_S);
    const spring = 1 - (1 - rise) ** 2 * Math.cos(7 * rise);
    const height = grown * spring * mix(0.85, 1, bloom) * mix(0.6, 1, vigour);
    const angle = roll(-0.2, 0.08) + leanAt(mark, depth, painting);
    const at = (along: number) => ({
      x: x + along * Math.sin(angle),
      y: y - along * Math.cos(angle),
    });
    const opacity = smooth(0, 0.3, vigour);
    const width = STEM_WIDTH * near ** 0.7 * (roll() < 0.5 ? 1 : -1);
    sprites.push({ name: "stem", ...at(height / 2), width, height, angle, colors, opacity });

    const name = bloom > 0.5 ? species : bloom > 0 ? "tulip" : bud > 0.3 ? "bud" : "seedling";
    const opened = bloom > 0 ? size * roll(0.68, 1.15) * mix(0.55, 1, bloom) : 0.72;
    const head = HEAD * near ** 0.7 * spring * opened * mix(0.7, 1, vigour);
    const nod = angle + roll(-0.3, 0.3) * bloom;
    sprites.push({ name, ...at(height), width: head, height: head, angle: nod, colors, opacity });
  }
  return sprites;
}

/** A ring of sparks as a seedling comes up, and a glimmer on it for its first minutes. */
function seedlingHalos(painting: Painting, marks: readonly GardenRow[]): Halo[] {
  const halos: Halo[] = [];
  for (const mark of marks) {
    const { freshS, bud } = growthOf(mark, painting.moment);
    if (bud > 0) continue;
    const { near, x, y: foot, height } = placeOf(mark, painting);
    const y = foot - 0.8 * height;
    const left = 1 - clamp(freshS / FLOURISH_S);
    const glow = { x, y, radius: (44 + 90 * left) * near, color: SEEDLING, core: 0 };
    halos.unshift({ ...glow, strength: 0.45 + 0.5 * left });
    for (let spark = 0; left > 0 && spark < SPARKS; spark++) {
      const angle = (TURN_RAD * spark) / SPARKS + freshS;
      const reach = 75 * near ** 0.5 * (1 - left ** 3);
      const at = {
        x: x + reach * Math.cos(angle),
        y: y + 0.6 * reach * Math.sin(angle) - 22 * freshS,
      };
      halos.unshift({ ...at, radius: 40, color: EYE, strength: left, core: 2.5 * left });
    }
  }
  return halos.slice(0, MOST_HALOS);
}

export const gardenPainter: Painter<readonly GardenRow[], GardenSettings> = {
  kind: "garden",
  mostHalos: () => MOST_HALOS,
  halos: seedlingHalos,
  sprites: flowerSprites,
};
