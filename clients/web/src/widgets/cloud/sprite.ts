/** Shows the cloud. It is painted only when its face or size changes; the compositor moves it. */

import { STAGE_HEIGHT, STAGE_WIDTH } from "../../math/coordinates";
import { clamp } from "../../math/numbers";
import type { StageMapping } from "../../stage/mapping";
import { add } from "../../ui/dom";
import type { Strings } from "../../ui/strings";
import type { CloudState } from "../../world/generated";
import { paintBody, palettesFor } from "./body";
import { type Expression, paintFace } from "./face";
import { HALF_SIZE, type Wall } from "./flight";
import { paintWeathering, type Weathering } from "./weathering";

const RAINDROPS = 11;
/** It blinks on the room's clock, so for everyone at once, at uneven intervals. */
const BLINK_CYCLE_S = 11;
const BLINKS_AT_S = [3.1, 7.9, 8.3];
const BLINK_S = 0.14;
/** It widens along a wall by this share of what it loses across. */
const BULGE = 0.7;
/** The face turns toward where it is going, by at most `GLANCE` stage units. */
const GLANCE = 8;
const GLANCE_PER_SPEED = 0.015;
const GLINT_MS = 650;

export class CloudSprite {
  /** What a pointer or the keyboard takes hold of. */
  readonly element: HTMLButtonElement;
  /** How often a canvas has been painted. */
  paintings = 0;
  readonly #fair: HTMLCanvasElement;
  readonly #stormy: HTMLCanvasElement;
  readonly #face: HTMLCanvasElement;
  readonly #glint: HTMLElement;
  readonly #strings: Strings;
  #density = 0;
  #color?: string;
  #weathering?: Weathering;
  #expression?: Expression;
  #last?: CloudState;

  constructor(parent: HTMLElement, strings: Strings) {
    this.#strings = strings;
    this.#glint = add(parent, "div", "glint actor");
    this.element = add(parent, "button", "cloud actor", { type: "button", hidden: "" });
    const rain = add(this.element, "span", "rain");
    for (let drop = 0; drop < RAINDROPS; drop++) {
      const { style } = add(rain, "i", "");
      style.left = `${(100 * (drop + 0.5)) / RAINDROPS}%`;
      style.animationDelay = `${-Math.random()}s`;
      style.animationDuration = `${0.75 + 0.3 * Math.random()}s`;
    }
    const figure = add(this.element, "span", "figure");
    this.#fair = add(figure, "canvas", "body");
    this.#stormy = add(figure, "canvas", "body stormy");
    this.#face = add(figure, "canvas", "face");
    // A browser that is short of memory may blank every canvas.
    figure.addEventListener("contextrestored", () => this.#repaint(), { capture: true });
    strings.watch(() => this.#showMood(this.#last?.mood ?? "calm"));
  }

  setColor(color?: string): void {
    if (color === this.#color) return;
    this.#color = color;
    this.#repaint();
  }

  setWeathering(weathering?: Weathering): void {
    if (JSON.stringify(weathering) === JSON.stringify(this.#weathering)) return;
    this.#weathering = weathering;
    this.#repaint();
  }

  /** `frameMs` is 0 for a still picture. */
  draw(cloud: CloudState | undefined, clock: number, frameMs: number, mapping: StageMapping): void {
    this.element.toggleAttribute("hidden", !cloud);
    const last = this.#last;
    this.#last = cloud;
    if (!cloud) return;
    const blinks = cloud.mood === "calm" && frameMs > 0 && isBlinking(clock);
    this.#paint(blinks ? "blinking" : cloud.mood, mapping.scale * devicePixelRatio);
    if (cloud.mood !== last?.mood) this.#showMood(cloud.mood);
    this.element.style.transform = squashed(cloud, mapping);
    const glance = (axis: "x" | "y") => {
      const speed = last && frameMs ? ((cloud[axis] - last[axis]) * 1000) / frameMs : 0;
      return Math.round(clamp(speed * GLANCE_PER_SPEED, -GLANCE, GLANCE) * mapping.scale);
    };
    this.#face.style.transform = `translate(${glance("x")}px, ${glance("y")}px)`;
  }

  /** A wide window shows landscape beyond the walls, so a wall shows itself when it is hit. */
  glint(wall: Wall, cloud: CloudState, mapping: StageMapping): void {
    const x = { left: 0, right: STAGE_WIDTH, top: cloud.x, bottom: cloud.x }[wall];
    const y = { left: cloud.y, right: cloud.y, top: 0, bottom: STAGE_HEIGHT }[wall];
    const turn = wall === "top" || wall === "bottom" ? 90 : 0;
    const place = `${mapping.translation({ x, y })} rotate(${turn}deg)`;
    this.#glint.animate(
      { opacity: [1, 0], transform: [`${place} scaleY(0.5)`, `${place} scaleY(1)`] },
      { duration: GLINT_MS, easing: "ease-out" },
    );
  }

  #showMood(mood: CloudState["mood"]): void {
    this.element.dataset.mood = mood;
    const label = this.#strings.get("cloud", { mood: this.#strings.get(mood) });
    this.element.setAttribute("aria-label", label);
  }

  #repaint(): void {
    const density = this.#density;
    this.#density = 0;
    if (this.#expression) this.#paint(this.#expression, density);
  }

  #paint(expression: Expression, density: number): void {
    if (density === this.#density && expression === this.#expression) return;
    if (density !== this.#density) {
      const [fair, stormy] = palettesFor(this.#color);
      paintBody(this.#fair, fair, density);
      paintBody(this.#stormy, stormy, density);
      if (this.#weathering) {
        paintWeathering(this.#fair, this.#weathering, Boolean(this.#color));
        paintWeathering(this.#stormy, this.#weathering, true);
      }
    }
    paintFace(this.#face, expression, density);
    this.#density = density;
    this.#expression = expression;
    this.paintings++;
  }
}

function isBlinking(clock: number): boolean {
  const cycleS = clock % BLINK_CYCLE_S;
  return BLINKS_AT_S.some((startS) => cycleS >= startS && cycleS < startS + BLINK_S);
}

/**
 * `squash` is how far the cloud is compressed along `axis`, as a share of its size, and is negative
 * on the rebound. The side that met the wall stays where it would have been, flat against it.
 */
function squashed(cloud: CloudState, mapping: StageMapping): string {
  const { axis, squash } = cloud;
  const middle = (axis === "x" ? STAGE_WIDTH : STAGE_HEIGHT) / 2;
  const shift = Math.sign(cloud[axis] - middle) * Math.max(0, squash) * HALF_SIZE[axis];
  const [across, along] = [1 - squash, 1 + BULGE * squash];
  const scale = axis === "x" ? [across, along] : [along, across];
  return `${mapping.translation({ ...cloud, [axis]: cloud[axis] + shift })} scale(${scale})`;
}
