/** Lays coloured shapes on a canvas. Colour comes first in every call, and lengths are units. */

import type { Context2D } from "../../../drawing/canvas";
import type { Point } from "../../../math/coordinates";
import { TURN_RAD } from "../../../math/numbers";
import { duskInks } from "../light/inks";
import { type Color, faded, SHADOW, SNOW, SUNLIT } from "./palette";

export type Paint = Color | CanvasGradient;

/**
 * A path; or SVG path data that never changes, and is parsed once; or a function that traces it.
 * Tracing is for what changes in every frame, where a new `Path2D` costs as much as filling it.
 */
export type Outline = Path2D | string | ((path: CanvasPath) => unknown);

export interface Placing extends Point {
  /** Clockwise on the screen, whichever way it faces. */
  readonly angle?: number;
  readonly facing?: number;
  readonly scale?: number;
}

export interface Finish {
  /** The colour of the edge that faces the afterglow. Snow settles on a piece that has one. */
  readonly rim?: Color;
  /** How far the piece stands off what is behind it, which sets its shadow. */
  readonly lift?: number;
}

/** The afterglow is to the left: a rim shows this far out from a shape. */
const RIM: Point = { x: -1.3, y: -1.1 };

/** Thinner lines, and dots, are details: they get no rim, which saves drawing them twice. */
const FINEST_RIMMED = 1.7;

const DEEPEST_SNOW = 5;

export class Pen {
  private readonly parsed = new Map<string, Path2D>();
  /** While set, it replaces every colour. */
  private flat: Color | undefined;

  /** `scale` is pixels to the stage unit. */
  constructor(
    readonly context: Context2D,
    readonly scale: number,
    public inks = duskInks(),
  ) {
    context.lineCap = "round";
    context.lineJoin = "round";
  }

  fill(paint: Paint, outline: Outline): void {
    this.context.fillStyle = this.style(paint);
    if (typeof outline === "function") this.trace(outline).fill();
    else this.context.fill(this.path(outline));
  }

  stroke(paint: Paint, width: number, outline: Outline): void {
    if (this.flat && width < FINEST_RIMMED) return;
    this.context.strokeStyle = this.style(paint);
    this.context.lineWidth = width;
    if (typeof outline === "function") this.trace(outline).stroke();
    else this.context.stroke(this.path(outline));
  }

  line(paint: Paint, width: number, ...points: readonly Point[]): void {
    this.stroke(paint, width, (path) => {
      for (const { x, y } of points) path.lineTo(x, y);
    });
  }

  /** A line from `from` to `to` that is drawn toward `pull`. */
  curve(paint: Paint, width: number, from: Point, pull: Point, to: Point): void {
    this.stroke(paint, width, (path) => {
      path.moveTo(from.x, from.y);
      path.quadraticCurveTo(pull.x, pull.y, to.x, to.y);
    });
  }

  oval(paint: Paint, x: number, y: number, radiusX: number, radiusY = radiusX): void {
    if (this.flat && radiusX < 2 * FINEST_RIMMED) return;
    this.fill(paint, (path) => path.ellipse(x, y, radiusX, radiusY, 0, 0, TURN_RAD));
  }

  /** A limb: round at both ends, and tapering from one radius to the other. */
  taper(paint: Paint, from: Point, fromRadius: number, to: Point, toRadius: number): void {
    const across = Math.atan2(to.y - from.y, to.x - from.x) + TURN_RAD / 4;
    this.fill(paint, (path) => {
      path.arc(from.x, from.y, fromRadius, across, across + Math.PI);
      path.arc(to.x, to.y, toRadius, across + Math.PI, across);
    });
  }

  /** A soft round light. Its cost grows with its area: large ones belong on a sheet. */
  glow(color: Color, opacity: number, x: number, y: number, radius: number): void {
    const gradient = this.context.createRadialGradient(x, y, 0, x, y, radius);
    for (const stop of [0, 0.15, 0.3, 0.5, 0.75, 1]) {
      gradient.addColorStop(stop, faded(color, opacity * (1 - stop) ** 2)(this.inks));
    }
    this.oval(gradient, x, y, radius);
  }

  /** Evenly spaced `tones`, from `top` down to `bottom`. */
  wash(top: number, bottom: number, ...tones: readonly Color[]): CanvasGradient {
    const gradient = this.context.createLinearGradient(0, top, 0, bottom);
    for (const [index, tone] of tones.entries()) {
      gradient.addColorStop(index / (tones.length - 1), tone(this.inks));
    }
    return gradient;
  }

  /** A piece of paper with a soft shadow. Blurring is slow, so this is for sheets alone. */
  paste(paint: Paint, outline: Outline, { rim, lift = 3 }: Finish = {}): void {
    const { context, scale } = this;
    context.save();
    context.shadowColor = SHADOW;
    context.shadowBlur = 2 * lift * scale;
    context.shadowOffsetX = 0.4 * lift * scale;
    context.shadowOffsetY = 0.5 * lift * scale;
    if (rim) context.translate(RIM.x, RIM.y);
    this.fill(rim ?? paint, outline);
    context.restore();
    if (!rim) return;
    const { snow } = this.inks.shares;
    if (snow > 0) {
      this.at({ x: -snow, y: -DEEPEST_SNOW * snow }, () => this.fill(SNOW[1], outline));
    }
    this.fill(paint, outline);
  }

  /** Draws twice: first flat and shifted toward the light, which leaves a thin bright edge. */
  rimmed(draw: () => void, rim: Color = SUNLIT[1], toward: Point = RIM): void {
    this.flat = rim;
    this.at({ x: toward.x * 0.7, y: toward.y * 0.7 }, draw);
    this.flat = undefined;
    draw();
  }

  at({ x, y, angle = 0, facing = 1, scale = 1 }: Placing, draw: () => void): void {
    this.context.save();
    this.context.translate(x, y);
    if (angle) this.context.rotate(angle);
    if (facing !== 1 || scale !== 1) this.context.scale(facing * scale, scale);
    draw();
    this.context.restore();
  }

  /** Draws with its width times `turn`, about `x`, on ground that falls by `slope` to the right. */
  turned(x: number, turn: number, slope: number, draw: () => void): void {
    const shear = slope * (turn - 1);
    this.context.save();
    this.context.transform(turn, shear, 0, 1, x * (1 - turn), -x * shear);
    draw();
    this.context.restore();
  }

  inside(outline: Outline, draw: () => void): void {
    this.context.save();
    if (typeof outline === "function") this.trace(outline).clip();
    else this.context.clip(this.path(outline));
    draw();
    this.context.restore();
  }

  faint(opacity: number, draw: () => void): void {
    if (opacity <= 0) return;
    const before = this.context.globalAlpha;
    this.context.globalAlpha = before * Math.min(1, opacity);
    draw();
    this.context.globalAlpha = before;
  }

  /** Adds what is drawn to what is there, as light does. */
  shining(draw: () => void): void {
    this.context.globalCompositeOperation = "lighter";
    draw();
    this.context.globalCompositeOperation = "source-over";
  }

  private style(paint: Paint): string | CanvasGradient {
    const chosen = this.flat ?? paint;
    return typeof chosen === "function" ? chosen(this.inks) : chosen;
  }

  private trace(outline: (path: CanvasPath) => unknown): Context2D {
    this.context.beginPath();
    outline(this.context);
    return this.context;
  }

  private path(outline: Path2D | string): Path2D {
    if (typeof outline !== "string") return outline;
    const path = this.parsed.get(outline) ?? new Path2D(outline);
    this.parsed.set(outline, path);
    return path;
  }
}
