/** The strip's own measure, and the colours that its light gives to things. */

import type { Context2D } from "../../drawing/canvas";
import type { Moment } from "../../drawing/view";
import { blend, css, product, type Rgb, rgb } from "../../math/color";
import { STAGE_HEIGHT, STAGE_WIDTH } from "../../math/coordinates";
import { type Size, STRIP } from "../../math/crop";
import { TURN_RAD } from "../../math/numbers";
import { type Light, type Season, weigh } from "../../sky/light";
import { gustAt } from "../../world/formulas";
import type { Scene } from "../../world/generated";

/** At this height a unit of the band is a CSS pixel. */
const USUAL_HEIGHT = 140;
/** The shares of the height at which the hills stand, and the grass begins. */
export const HORIZON = 0.62;
export const FIELD = 0.68;
const UNITS_PER_METRE = 50;
const GUST_LEAN = 2;

const SNOW = { dusk: rgb("#8f92c4"), day: rgb("#f0f4fa") };

/** What one picture is painted from. Its size is in the band's units, which are square. */
export interface Band extends Size {
  readonly scene: Scene;
  readonly light: Light;
  readonly moment: Moment;
}

/** CSS pixels for each unit. In a tall box things grow by less than it does, and there are more. */
export function unitOf({ height }: Size): number {
  const ratio = Math.max(0.25, height / USUAL_HEIGHT);
  return Math.min(ratio, ratio ** 0.65);
}

/** What a surface looks like now, from its colours at dusk and by day. */
export function lit({ afterglow, skylight, sunlight }: Light, dusk: Rgb, day: Rgb, sun = 0.7): Rgb {
  const [after, sky, direct] = [
    product(dusk, afterglow),
    product(day, skylight),
    product(day, sunlight),
  ];
  const channel = (at: number) => after[at] + sky[at] + sun * direct[at];
  return [channel(0), channel(1), channel(2)];
}

export function snowed(light: Light, color: Rgb, share: number): Rgb {
  return blend(color, lit(light, SNOW.dusk, SNOW.day), share * light.snow);
}

/** From a colour for each season, written as spring, summer, autumn and winter. */
export function seasonal(light: Light, colors: string): Rgb {
  const [spring, summer, autumn, winter] = colors.split(" ").map(rgb);
  return weigh<Season>(light.seasons, (season) => ({ spring, summer, autumn, winter })[season]);
}

/** `far` is 0 in the foreground and 1 at the horizon. */
export function hazed(light: Light, color: Rgb, far: number): Rgb {
  return blend(color, light.haze, Math.min(1, far * (1 + 1.2 * light.fog)));
}

/** The lean at `x`: 0 in the breeze's trough, about 1 at its crest, and more in a gust. */
export function windAt({ scene, moment, light, width }: Band, x: number): number {
  const { breeze } = scene.rhythms;
  const way = breeze ? Math.sign(breeze.direction[0]) || 1 : 0;
  const turns = (way * x) / UNITS_PER_METRE / (breeze?.wavelength ?? Number.POSITIVE_INFINITY);
  let lean =
    (way * light.lean * (1 + Math.sin((moment.phases.breeze ?? 0) - TURN_RAD * turns))) / 2;
  const stageX = STAGE_WIDTH / 2 + (x / width - 0.5) * STRIP.width;
  for (const gust of moment.state.gusts) {
    const stageY = Math.min(STAGE_HEIGHT, gust.y); // the band is too low for a gust to miss the grass
    lean += GUST_LEAN * gustAt(gust, stageX, stageY) * Math.cos(gust.heading);
  }
  return lean;
}

/** A vertical gradient through evenly spaced colours. */
export function wash(
  context: Context2D,
  top: number,
  bottom: number,
  ...colors: Rgb[]
): CanvasGradient {
  const gradient = context.createLinearGradient(0, top, 0, bottom);
  for (const [at, color] of colors.entries())
    gradient.addColorStop(at / (colors.length - 1), css(color));
  return gradient;
}
