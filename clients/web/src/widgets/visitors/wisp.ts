/** One visitor, as a little flame with a face and a tail of sparks. */

import type { Point } from "../../math/coordinates";
import { clamp, gapLeft } from "../../math/numbers";
import type { StageMapping } from "../../stage/mapping";
import { add, addIcon } from "../../ui/dom";

/** Neighbouring ids get hues far apart. */
const GOLDEN_ANGLE_DEG = 137.508;
/** Shares of the gap that close each 1/60 s. */
const CHASE_EASE = 0.4;
const DRIFT_EASE = 0.04;
const SPARK_EASE = 0.3;
const SPARKS = 3;
const DOZE_AFTER_MS = 8000;
const FADE_MS = 900;

/** On a 24 x 24 grid, from back to front. The style sheet colours them, and picks the eyes. */
const SHAPES = {
  body: "M12 22.5c-4.6 0-7.7-3-7.7-7.1 0-3.5 2.2-5.6 4.3-7.4 1.9-1.6 3-3.4 2.5-6.5 3.1 1 4.8 3.3 5 5.9.8-.4 1.3-1 1.6-1.8 1.3 2.6 2 6.4 2 9.8 0 4.1-3.1 7.1-7.7 7.1z",
  core: "M12 21c-3.4 0-5.8-2-5.8-5.1 0-3.3 3-5.3 6.2-7.2 2.8 1.7 5.4 3.9 5.4 7.2 0 3.1-2.4 5.1-5.8 5.1z",
  cheeks: "M7.7 17.5h.6m7.4 0h.6",
  "eyes open": "M9.6 14.9v.9m4.8-.9v.9",
  "eyes shut": "M8.5 15.6q1.1 1.1 2.2 0m2.6 0q1.1 1.1 2.2 0",
  mouth: "M11.1 17.9q.9.9 1.8 0",
  snore: "M20.5 2h3l-3 3.4h3",
};

export function hueOf(viewer: number): string {
  return String(Math.round(viewer * GOLDEN_ANGLE_DEG) % 360);
}

/** Where a wisp is heading, and whether its visitor's pointer is there. */
export interface Goal extends Point {
  readonly isPointer?: boolean;
}

export class Wisp {
  at: Point;
  readonly #element: HTMLElement;
  readonly #head: HTMLElement;
  readonly #sparks: { readonly element: HTMLElement; at: Point }[];
  readonly #viewer: number;
  #goal: Point;
  #restedMs = 0;

  constructor(layer: HTMLElement, viewer: number, at: Point, hasJustCome: boolean) {
    this.#viewer = viewer;
    this.#goal = this.at = at;
    this.#element = add(layer, "div", "wisp");
    this.#element.style.setProperty("--hue", hueOf(viewer));
    this.#sparks = Array.from({ length: SPARKS }, () => ({
      element: add(this.#element, "i", ""),
      at,
    }));
    this.#head = add(this.#element, "div", hasJustCome ? "light arriving" : "light");
    const first = addIcon(this.#head, "");
    for (const [name, outline] of Object.entries(SHAPES)) {
      const path = first.cloneNode() as SVGPathElement;
      path.setAttribute("class", name);
      path.setAttribute("d", outline);
      first.before(path);
    }
  }

  wake(): void {
    this.#restedMs = 0;
  }

  /** In a still picture, whose `frameMs` is 0, it simply stands at its goal. */
  draw(mapping: StageMapping, goal: Goal, time: number, frameMs: number): void {
    const hasMoved = Math.abs(goal.x - this.#goal.x) + Math.abs(goal.y - this.#goal.y) > 0.5;
    this.#restedMs = goal.isPointer && hasMoved ? 0 : this.#restedMs + frameMs;
    this.#goal = goal;
    const before = this.at;
    this.at = eased(before, goal, goal.isPointer ? CHASE_EASE : DRIFT_EASE, frameMs);
    const speed = frameMs && (this.at.x - before.x) / frameMs;
    const beat = frameMs && 2.2 * time + this.#viewer;
    const shown = { x: this.at.x, y: this.at.y + 4 * Math.sin(beat) };
    const leanRad = clamp(-0.5 * speed, -0.7, 0.7) + 0.07 * Math.sin(0.7 * beat);
    this.#head.style.transform = `${mapping.translation(shown)} rotate(${leanRad.toFixed(2)}rad)`;
    this.#element.classList.toggle("dozing", this.#restedMs > DOZE_AFTER_MS);
    let ahead = shown;
    for (const spark of this.#sparks) {
      ahead = spark.at = eased(spark.at, ahead, SPARK_EASE, frameMs);
      spark.element.style.transform = mapping.translation(spark.at);
    }
  }

  fade(): void {
    this.#element.animate({ opacity: 0 }, FADE_MS).onfinish = () => this.#element.remove();
  }
}

function eased(from: Point, to: Point, share: number, frameMs: number): Point {
  const left = frameMs && gapLeft(share, frameMs);
  return { x: to.x + (from.x - to.x) * left, y: to.y + (from.y - to.y) * left };
}
