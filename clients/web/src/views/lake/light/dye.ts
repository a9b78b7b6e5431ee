/** Gives the materials the colours of a scene's `palette`. */

import { BLACK, blend, type Rgb, rgb, WHITE } from "../../../math/color";
import type { Palette } from "../../../world/generated";
import { AIR, type Materials, SHINING, SOLIDS, type Tones } from "./materials";

/** For each key of a palette, the solids that it dyes. It names this tone of the first. */
const DYED: readonly (readonly [keyof Palette, number, ...(keyof typeof SOLIDS)[]])[] = [
  ["mountains", 1, "farRidge", "nearRidge"],
  ["hills", 2, "hill"],
  ["stone", 2, "stone"],
  ["tablet", 1, "tablet"],
  ["letters", 0, "letter"],
  ["foliage", 2, "leaf", "crown", "needle", "bough", "reed"],
  ["wood", 2, "wood"],
  ["water", 2, "water"],
];

function brightness([red, green, blue]: Rgb): number {
  return 0.3 * red + 0.59 * green + 0.11 * blue;
}

/** Tones that are as much lighter or darker than `to` as they were than `from`. */
function retone(tones: Tones, from: Rgb, to: Rgb): Tones {
  const was = brightness(from);
  return tones.map((tone) => {
    const lighter = brightness(tone) - was;
    return lighter > 0 ? blend(to, WHITE, lighter / (1 - was)) : blend(to, BLACK, -lighter / was);
  });
}

/** A dark colour is taken to be dark because it is dusk, and brightens as `usual` does. */
function byDay(color: Rgb, usual: Rgb): Rgb {
  const gain = Math.min(brightness(usual) / brightness(color), 0.95 / Math.max(...color), 2.5);
  return blend(BLACK, color, Math.max(1, gain));
}

export function materialsOf(palette: Palette = {}): Materials {
  const dyed = (key: keyof Palette, tones: Tones, main: number) => {
    const color = palette[key];
    return color ? retone(tones, tones[main], rgb(color)) : tones;
  };
  const solids = { ...SOLIDS };
  for (const [key, main, ...names] of DYED) {
    const color = palette[key];
    if (!color) continue;
    const { dusk, day } = SOLIDS[names[0]];
    for (const name of names) {
      solids[name] = {
        ...SOLIDS[name],
        dusk: retone(SOLIDS[name].dusk, dusk[main], rgb(color)),
        day: retone(SOLIDS[name].day, day[main], byDay(rgb(color), day[main])),
      };
    }
  }
  const { sky, cloud, sunlit } = AIR.dusk;
  const [high, low] = [dyed("sky", sky, 0), dyed("horizon", sky, 4)];
  const dusk = {
    sky: high.map((tone, at) => blend(tone, low[at], Math.min(1, at / 4))),
    cloud: dyed("clouds", cloud, 2),
    sunlit: dyed("horizon", sunlit, 1),
  };
  const shining = { light: dyed("light", SHINING.light, 2), rift: dyed("rift", SHINING.rift, 3) };
  return { shining, air: { ...AIR, dusk }, solids };
}
