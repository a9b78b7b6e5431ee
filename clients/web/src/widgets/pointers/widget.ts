/** Other viewers, as small coloured lights with short trails. Each is a small canvas of its own. */

import { centredContext } from "../../drawing/canvas";
import type { Point } from "../../math/coordinates";
import { TURN_RAD } from "../../math/numbers";
import type { StageMapping } from "../../stage/mapping";
import { add } from "../../ui/dom";
import type { State } from "../../world/state";

/** In stage units. A canvas is centred between the two ends of its trail. */
const CANVAS_SIZE = 168;
const TRAIL_LENGTH = 104;
const HALO_RADIUS = 26;
const CORE_RADIUS = 4.5;
const TRAIL_S = 0.35;
const FADE_MS = 300;
/** Soft light gains nothing from more pixels than this to a stage unit. */
const MOST_DENSITY = 1.5;
/** Neighbouring ids get hues far apart. */
const GOLDEN_ANGLE_DEG = 137.508;

interface Mark extends Point {
  readonly time: number;
}

interface Light {
  readonly canvas: HTMLCanvasElement;
  readonly hue: number;
  /** Newest first. */
  trail: Mark[];
  /** As last painted: its pixels for each stage unit, and whether it had no trail. */
  density?: number;
  rested?: boolean;
}

export class Lights {
  readonly #layer: HTMLElement;
  readonly #lights = new Map<number, Light>();

  constructor(parent: HTMLElement) {
    this.#layer = add(parent, "div", "lights");
  }

  draw(pointers: State["pointers"], time: number, mapping: StageMapping): void {
    for (const [viewer, { canvas }] of this.#lights) {
      if (pointers.some((pointer) => pointer.viewer === viewer)) continue;
      this.#lights.delete(viewer);
      canvas.animate({ opacity: 0 }, FADE_MS).onfinish = () => canvas.remove();
    }
    const density = Math.min(MOST_DENSITY, mapping.scale * devicePixelRatio);
    for (const { viewer, x, y } of pointers) {
      const light = this.#lights.get(viewer) ?? this.#kindle(viewer);
      light.trail = extended(light.trail, { x, y, time });
      const tail = light.trail[light.trail.length - 1];
      const middle = { x: (x + tail.x) / 2, y: (y + tail.y) / 2 };
      const rests = light.trail.every((mark) => mark.x === x && mark.y === y);
      const isResized = light.density !== density;
      if (isResized) centredContext(light.canvas, CANVAS_SIZE, CANVAS_SIZE, density);
      if (isResized || !rests || !light.rested) paint(light, middle);
      light.density = density;
      light.rested = rests;
      light.canvas.style.transform = mapping.translation(middle);
    }
  }

  #kindle(viewer: number): Light {
    const canvas = add(this.#layer, "canvas", "light actor");
    const light = { canvas, hue: (viewer * GOLDEN_ANGLE_DEG) % 360, trail: [] };
    this.#lights.set(viewer, light);
    return light;
  }
}

/** The trail with a new head, cut to its greatest age and length. */
function extended(trail: readonly Mark[], head: Mark): Mark[] {
  const kept = [head];
  let room = TRAIL_LENGTH;
  for (const mark of trail) {
    const ageS = head.time - mark.time;
    if (ageS <= 0 || ageS > TRAIL_S || room <= 0) break;
    const last = kept[kept.length - 1];
    const gap = Math.hypot(mark.x - last.x, mark.y - last.y);
    const share = gap > room ? room / gap : 1;
    const [x, y] = [last.x + (mark.x - last.x) * share, last.y + (mark.y - last.y) * share];
    kept.push({ x, y, time: mark.time });
    room -= gap;
  }
  return kept;
}

function paint({ canvas, hue, trail }: Light, middle: Point): void {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const color = (lightness: number, alpha: number) => `hsl(${hue} 90% ${lightness}% / ${alpha})`;
  const [head] = trail;
  const glow = (radius: number, stops: readonly (readonly [number, string])[]) => {
    const gradient = context.createRadialGradient(head.x, head.y, 0, head.x, head.y, radius);
    for (const [at, stop] of stops) gradient.addColorStop(at, stop);
    context.fillStyle = gradient;
    context.fill();
    context.beginPath();
  };
  context.clearRect(-CANVAS_SIZE, -CANVAS_SIZE, 2 * CANVAS_SIZE, 2 * CANVAS_SIZE);
  context.save();
  context.translate(-middle.x, -middle.y);
  traceRibbon(context, trail);
  glow(TRAIL_LENGTH, [
    [0, color(80, 0.85)],
    [1, color(70, 0.1)],
  ]);
  context.arc(head.x, head.y, HALO_RADIUS, 0, TURN_RAD);
  glow(HALO_RADIUS, [
    [0.1, color(98, 1)],
    [0.21, color(80, 1)],
    [0.27, color(70, 0.42)],
    [0.55, color(68, 0.12)],
    [1, color(68, 0)],
  ]);
  context.restore();
}

/** An outline that narrows from the core's width to nothing. */
function traceRibbon(context: CanvasRenderingContext2D, trail: readonly Mark[]): void {
  const side = (sign: number) =>
    trail.map((mark, index) => {
      const [before, after] = [trail[index - 1] ?? mark, trail[index + 1] ?? mark];
      const across = Math.atan2(after.y - before.y, after.x - before.x) + Math.PI / 2;
      const width = sign * CORE_RADIUS * (1 - index / Math.max(1, trail.length - 1));
      return { x: mark.x + width * Math.cos(across), y: mark.y + width * Math.sin(across) };
    });
  for (const { x, y } of [...side(1), ...side(-1).reverse()]) context.lineTo(x, y);
}
