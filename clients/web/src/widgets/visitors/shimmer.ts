/** The crowd beyond the wisps: a band of far lights, which thickens each time the crowd doubles. */

import { dice } from "../../math/chance";
import { type Point, STAGE_WIDTH } from "../../math/coordinates";
import { cycle } from "../../math/numbers";
import type { StageMapping } from "../../stage/mapping";
import { add } from "../../ui/dom";
import { hueOf } from "./wisp";

const MOTES_PER_DOUBLING = 7;
const MOST_MOTES = 72;
const GOLDEN_RATIO = 0.618034;

/** They fill the band evenly, however many there are. */
function placeOfMote(index: number): Point {
  const x = STAGE_WIDTH * cycle(0.5 + index * GOLDEN_RATIO);
  return { x, y: 520 + 28 * Math.sin(x / 170) + dice(index)(-34, 34) };
}

export class Shimmer {
  readonly #element: HTMLElement;

  constructor(layer: HTMLElement) {
    this.#element = add(layer, "div", "shimmer");
  }

  /** Where a greeting of someone in the crowd rises from. */
  placeOf(viewer: number): Point {
    return placeOfMote(viewer % Math.max(1, this.#element.childElementCount));
  }

  draw(mapping: StageMapping, crowd: number): void {
    const element = this.#element;
    const motes = Math.min(crowd, MOST_MOTES, Math.ceil(MOTES_PER_DOUBLING * Math.log2(1 + crowd)));
    while (element.childElementCount > motes) element.lastChild?.remove();
    for (let index = element.childElementCount; index < motes; index++) {
      const properties = { ...placeOfMote(index), hue: hueOf(index) };
      const { style } = add(element, "div", "mote");
      for (const [name, value] of Object.entries(properties)) {
        style.setProperty(`--${name}`, String(value));
      }
    }
    if (motes) element.style.transform = mapping.translation({ x: 0, y: 0 });
  }
}
