/** Petals, sparks and confetti, on a canvas that exists only while some are in the air. */

import { type Dice, dice } from "../../math/chance";
import { type Point, STAGE_HEIGHT } from "../../math/coordinates";
import { mix, smooth, TURN_RAD } from "../../math/numbers";
import type { StageMapping } from "../../stage/mapping";
import { add } from "../../ui/dom";
import type { CueAction } from "../../world/generated";

type Kind = NonNullable<CueAction["burst"]>;
type Pen = CanvasRenderingContext2D;

/** Any more are left out until one has ended. */
const MOST_BURSTS = 5;
const MOST_PIXEL_RATIO = 1.5;
/** With no place given, this many times as many fall over the whole picture. */
const SHOWER_TIMES = 2;
const FIREWORKS = 5;

/** Lengths are in stage units, and times in seconds. */
interface Style {
  readonly count: number;
  /** How far the fastest is flung, and how far to either side of straight up, in radians. */
  readonly reach: number;
  readonly spread: number;
  /** In which the air takes most of its speed. It then sinks at `fall`, and sways by `sway`. */
  readonly dragS: number;
  readonly fall: number;
  readonly sway: number;
  readonly lifeS: number;
  readonly size: number;
  /** Pairs of a lit face and a shaded one. */
  readonly colors: readonly (readonly [string, string])[];
  paint(pen: Pen, mote: Mote, ageS: number): void;
}

interface Mote {
  readonly style: Style;
  readonly from: Point;
  readonly flung: Point;
  readonly delayS: number;
  readonly lifeS: number;
  readonly fall: number;
  readonly size: number;
  readonly colors: readonly [string, string];
  readonly phase: number;
  /** Radians a second. */
  readonly spin: number;
}

function placeOf({ style, from, flung, fall, phase, spin }: Mote, ageS: number): Point {
  const spent = 1 - Math.exp(-ageS / style.dragS);
  const sinkingS = ageS - style.dragS * spent;
  const sway = style.sway * (spent * Math.sin(phase + 0.4 * spin * ageS) + 1.2 * sinkingS);
  return { x: from.x + flung.x * spent + sway, y: from.y + flung.y * spent + fall * sinkingS };
}

/** Paints something thin that turns over as it falls, and so shows each face in turn. */
function tumbling(outline: Path2D): Style["paint"] {
  return (pen, mote, ageS) => {
    const { x, y } = placeOf(mote, ageS);
    const facing = Math.cos(3 * mote.phase + mote.spin * ageS);
    const size = mote.size * smooth(-0.04, 0.14, ageS);
    pen.translate(x, y);
    pen.rotate(mote.phase + 0.35 * mote.spin * ageS);
    pen.scale(size, size * mix(0.14, 1, Math.abs(facing)));
    pen.fillStyle = mote.colors[facing > 0 ? 0 : 1];
    pen.fill(outline);
  };
}

/** A streak along the last of its path, in a glow, and twinkling as it cools. */
function paintSpark(pen: Pen, mote: Mote, ageS: number): void {
  const spent = ageS / mote.lifeS;
  pen.globalCompositeOperation = "lighter";
  pen.lineCap = pen.lineJoin = "round";
  pen.beginPath();
  for (const backS of [0, 0.07, 0.14, 0.22]) {
    const { x, y } = placeOf(mote, Math.max(0, ageS - backS));
    pen.lineTo(x, y);
  }
  const alpha = pen.globalAlpha * (1 - (0.6 * spent * (1 + Math.sin(mote.phase + 16 * ageS))) / 2);
  for (const [width, opacity, color] of [
    [6, 0.12, 1],
    [2.2, 0.45, 1],
    [0.9, 1, 0],
  ]) {
    pen.lineWidth = width * mote.size * (1 - 0.4 * spent);
    pen.globalAlpha = alpha * opacity;
    pen.strokeStyle = mote.colors[color];
    pen.stroke();
  }
}

const STYLES: Readonly<Record<Kind, Style>> = {
  petals: {
    count: 70,
    reach: 330,
    spread: 1.25,
    dragS: 0.4,
    fall: 62,
    sway: 26,
    lifeS: 4.6,
    size: 10,
    colors: [
      ["#ffe3ea", "#f5b4c8"],
      ["#ffc4d6", "#e88fb0"],
      ["#fff6f2", "#f3cdd6"],
      ["#ffabc6", "#d9779f"],
    ],
    paint: tumbling(new Path2D("M-1 0C-.5 -.7 .5 -.95 1 -.3L.72 0L1 .3C.5 .95 -.5 .7 -1 0")),
  },
  confetti: {
    count: 160,
    reach: 500,
    spread: 0.8,
    dragS: 0.28,
    fall: 125,
    sway: 14,
    lifeS: 3.6,
    size: 8.5,
    colors: [
      ["#ffd76a", "#d9a23a"],
      ["#ff8a76", "#d4584f"],
      ["#7fdcd0", "#44a5a6"],
      ["#fff6e6", "#d8c8c0"],
      ["#b9a4ff", "#8470d6"],
      ["#ffa9cd", "#d874a4"],
    ],
    paint: tumbling(new Path2D("M-1 -.45Q0 -.75 1 -.45V.5Q0 .2 -1 .5Z")),
  },
  sparks: {
    count: 80,
    reach: 210,
    spread: Math.PI,
    dragS: 0.38,
    fall: 70,
    sway: 2,
    lifeS: 1.7,
    size: 3.4,
    colors: [
      ["#fff8dc", "#ffb648"],
      ["#fff1c4", "#ff8a3c"],
      ["#ffffff", "#ffd98a"],
    ],
    paint: paintSpark,
  },
};

function flungMote(style: Style, roll: Dice, from: Point, delayS = 0): Mote {
  const heading = style.spread * (roll(-1, 1) + roll(-1, 1) * Number(style.spread < Math.PI) * 0.3);
  const reach = style.reach * Math.sqrt(roll(0.04, 1));
  return {
    style,
    from,
    flung: { x: reach * Math.sin(heading), y: -reach * Math.cos(heading) },
    delayS: delayS + 0.12 * roll() ** 2,
    lifeS: style.lifeS * roll(0.6, 1),
    fall: style.fall * roll(0.7, 1.3),
    size: style.size * roll(0.6, 1.25),
    colors: style.colors[Math.floor(roll(0, style.colors.length))],
    phase: roll(0, TURN_RAD),
    spin: roll(3, 8) * Math.sign(roll(-1, 1)),
  };
}

/** Over all that is in view: sparks as fireworks, and the rest as a shower from above. */
function everywhere(kind: Kind, roll: Dice, left: number, span: number): Mote[] {
  const style = STYLES[kind];
  if (kind === "sparks") {
    return Array.from({ length: FIREWORKS }).flatMap((_, index) => {
      const across = (((2 * index + 2) % FIREWORKS) + roll(0.3, 0.7)) / FIREWORKS;
      const from = { x: left + span * across, y: roll(170, 380) };
      return Array.from({ length: style.count }, () => flungMote(style, roll, from, 0.38 * index));
    });
  }
  return Array.from({ length: SHOWER_TIMES * style.count }, () => {
    const from = { x: left + roll(-200, span), y: -20 };
    const mote = flungMote(style, roll, from, 2.4 * roll() ** 1.5);
    const near = roll(1, 1.5);
    const flung = { x: roll(-40, 90), y: roll(0, 160) };
    return {
      ...mote,
      flung,
      size: mote.size * near,
      fall: near * roll(110, 150),
      lifeS: roll(4.5, 6),
    };
  });
}

export class Bursts {
  readonly #layer: HTMLElement;
  readonly #mapping: StageMapping;
  #bursts: { ageS: number; readonly motes: readonly Mote[] }[] = [];
  #pen?: Pen;

  constructor(layer: HTMLElement, mapping: StageMapping) {
    this.#layer = layer;
    this.#mapping = mapping;
  }

  get count(): number {
    return this.#bursts.length;
  }

  /** The same `seed` gives every viewer the same burst. */
  start(kind: Kind, seed: number, at?: Point): void {
    if (this.count === MOST_BURSTS) return;
    const [style, roll] = [STYLES[kind], dice(seed)];
    const motes = at
      ? Array.from({ length: style.count }, () => flungMote(style, roll, at))
      : everywhere(kind, roll, this.#mapping.viewport(1).left, this.#mapping.span);
    this.#bursts.push({ ageS: 0, motes });
  }

  /** A still picture, whose `frameMs` is 0, has none. */
  draw(frameMs: number): void {
    for (const burst of this.#bursts) burst.ageS += frameMs / 1000;
    this.#bursts = this.#bursts.filter(
      ({ ageS, motes }) => frameMs > 0 && motes.some((mote) => ageS < mote.delayS + mote.lifeS),
    );
    if (this.count === 0) {
      this.#pen?.canvas.remove();
      this.#pen = undefined;
      return;
    }
    const pen = this.#clearedPen();
    for (const { ageS, motes } of this.#bursts) {
      for (const mote of motes) {
        const ownS = ageS - mote.delayS;
        if (ownS < 0 || ownS > mote.lifeS) continue;
        pen.save();
        pen.globalAlpha = smooth(1, 0.7, ownS / mote.lifeS);
        mote.style.paint(pen, mote, ownS);
        pen.restore();
      }
    }
  }

  /** It draws in stage units. */
  #clearedPen(): Pen {
    this.#pen ??= add(this.#layer, "canvas", "bursts").getContext("2d") as Pen;
    const { width, height, pixelRatio } = this.#mapping.viewport(
      Math.min(devicePixelRatio, MOST_PIXEL_RATIO),
    );
    const { canvas } = this.#pen;
    canvas.width = width * pixelRatio; // which clears it
    canvas.height = height * pixelRatio;
    const corner = this.#mapping.toStage({ x: -0.5, y: -0.5 });
    const scale = canvas.height / STAGE_HEIGHT;
    this.#pen.setTransform(scale, 0, 0, scale, -scale * corner.x, -scale * corner.y);
    return this.#pen;
  }
}
