/** The sky and the ridges. They never change, so each is painted once, at the screen's own
 * resolution, on a canvas behind the WebGL one, and from then on only slid about. A slow
 * machine's still picture, and the shading of its grass, are kept here too. */

import { css } from "../../../math/color";
import {
  type Point,
  parallaxShift,
  STAGE_HEIGHT,
  STAGE_WIDTH,
  type Viewport,
  WIDEST,
} from "../../../math/coordinates";
import { clamp } from "../../../math/numbers";
import type { ShadingPicture } from "../model/grass_shading";
import { type Air, INK } from "../space/air";
import { SKY_DEPTH, type Span, spanOf } from "../space/projection";
import { type Brush, brushFor, createLayer } from "./brush";
import { paintRidges, RIDGES_ABOVE, RIDGES_BELOW } from "./ridges";
import { paintSky } from "./sky";

const RIDGES_DEPTH = 0.18;
/** That of the far things in the still picture, which are what shows most of it. */
const STILL_DEPTH = 0.25;
/** Painted beyond what is in view, in stage units, for the parallax. */
const MARGIN = 16;
/** The widest canvas that every browser can make, in pixels. */
const MOST_PIXELS_ACROSS = 8192;

interface Sheet {
  readonly canvas: HTMLCanvasElement;
  readonly depth: number;
  /** The stage y of its top and its bottom. */
  readonly band: [number, number];
  readonly paint: (brush: Brush, air: Air, span: Span) => void;
}

/** All of the stage that a window of this shape can come to show, by panning or by parallax. */
export function reachOf(viewport: Viewport): Span {
  const { left, right } = spanOf(viewport);
  const beyond = Math.ceil((clamp(right - left, STAGE_WIDTH, WIDEST) - STAGE_WIDTH) / 2 + MARGIN);
  return { left: -beyond, right: STAGE_WIDTH + beyond };
}

export class Backdrop {
  private readonly element = document.createElement("div");
  private readonly sheets: Sheet[];
  private readonly still = createLayer();
  private readonly shading = createLayer();
  private reach: Span = { left: 0, right: 0 };
  private pixelsPerUnit = 1;
  private size = { width: 1, height: 1 };
  /** The shape of window that it was last painted for. */
  paintedFor = "";

  /** `headroom` is how much more sky to paint above the stage, for a camera that can look up.
   * `blanked` is called when the browser has wiped one of its canvases. */
  constructor(
    host: HTMLElement,
    private readonly air: Air,
    headroom: number,
    blanked: () => void,
  ) {
    const horizon = air.sunset.y;
    const skyFoot = clamp(horizon + RIDGES_BELOW, 0, STAGE_HEIGHT + MARGIN);
    this.sheets = [
      {
        canvas: createLayer(),
        depth: SKY_DEPTH,
        band: [-MARGIN - headroom, skyFoot],
        paint: paintSky,
      },
      {
        canvas: createLayer(),
        depth: RIDGES_DEPTH,
        band: [horizon - RIDGES_ABOVE, horizon + RIDGES_BELOW],
        paint: paintRidges,
      },
    ];
    Object.assign(this.element.style, { position: "absolute", inset: 0, overflow: "hidden" });
    this.element.style.background = css(INK);
    const forget = () => {
      this.paintedFor = "";
      blanked();
    };
    this.element.addEventListener("contextrestored", forget, { capture: true });
    this.showStill(false);
    this.element.append(...this.sheets.map(({ canvas }) => canvas), this.still, this.shading);
    host.append(this.element);
  }

  /** `horizon` is a stage y, which differs from the painted one only while the camera orbits. */
  show(viewport: Viewport, parallax: Point, horizon = this.air.sunset.y): void {
    const { pixelRatio } = viewport;
    const reach = reachOf(viewport);
    const pixelsPerUnit = viewport.height / STAGE_HEIGHT;
    const paintedFor = `${reach.left} ${viewport.height} ${pixelRatio}`;
    if (paintedFor !== this.paintedFor) this.paint(reach, pixelsPerUnit, pixelRatio);
    this.paintedFor = paintedFor;
    // By whole pixels, which keeps the stars sharp and makes compositing a plain copy.
    const snapped = (units: number) => Math.round(units * pixelsPerUnit * pixelRatio) / pixelRatio;
    for (const { canvas, depth, band } of this.sheets) {
      const shift = parallaxShift(parallax, depth);
      const x = snapped(reach.left - viewport.left + shift.x);
      const y = snapped(band[0] + horizon - this.air.sunset.y + shift.y);
      canvas.style.transform = `translate(${x}px, ${y}px)`;
    }
    const shift = parallaxShift(parallax, STILL_DEPTH);
    const x = snapped(reach.left - viewport.left + shift.x);
    this.still.style.transform = `translate(${x}px, ${snapped(shift.y)}px)`;
  }

  /** In pixels, of a picture of the stage's height and of all that `reachOf` gives. */
  get stillSize(): { readonly width: number; readonly height: number } {
    return this.size;
  }

  /** Keeps a copy of such a picture, to show in front of the ridges. */
  keepStill(picture: HTMLCanvasElement): void {
    const { width, height } = picture;
    Object.assign(this.still, { width, height });
    this.still.getContext("2d")?.drawImage(picture, 0, 0);
  }

  showStill(isShown: boolean): void {
    this.still.hidden = !isShown;
    this.shading.hidden = !isShown;
  }

  /** Lays it over the still picture, wherever `show` last put that. */
  showShading({ bytes, width, height, corner, pixel }: ShadingPicture): void {
    const { shading, pixelsPerUnit, reach } = this;
    if (shading.width !== width || shading.height !== height)
      Object.assign(shading, { width, height });
    shading.getContext("2d")?.putImageData(new ImageData(bytes, width, height), 0, 0);
    const length = (units: number) => `${units * pixelsPerUnit}px`;
    Object.assign(shading.style, {
      left: length(corner.x - reach.left),
      top: length(corner.y),
      width: length(width * pixel.x),
      height: length(height * pixel.y),
      transform: this.still.style.transform,
    });
  }

  /** Copies what `show` last painted, for the water to mirror. */
  copyTo(brush: Brush, { left, right }: Span): void {
    for (const { canvas, band } of this.sheets) {
      brush.drawImage(canvas, left, band[0], right - left, band[1] - band[0]);
    }
  }

  dispose(): void {
    this.element.remove();
  }

  private paint(reach: Span, pixelsPerUnit: number, pixelRatio: number): void {
    this.reach = reach;
    this.pixelsPerUnit = pixelsPerUnit;
    const densest = MOST_PIXELS_ACROSS / (reach.right - reach.left);
    const density = Math.min(pixelsPerUnit * pixelRatio, densest);
    for (const { canvas, band, paint } of this.sheets) {
      paint(brushFor(canvas, reach, density, band), this.air, reach);
      canvas.style.width = `${(canvas.width * pixelsPerUnit) / density}px`;
      canvas.style.height = `${(canvas.height * pixelsPerUnit) / density}px`;
    }
    const [{ canvas: sky }] = this.sheets;
    this.size = { width: sky.width, height: Math.round(STAGE_HEIGHT * density) };
    this.still.style.width = sky.style.width;
  }
}
