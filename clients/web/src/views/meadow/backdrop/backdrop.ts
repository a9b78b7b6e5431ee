/** The sky and the ridges. They never change, so each is painted once, at the screen's own
 * resolution, on a canvas behind the WebGL one, and from then on only slid about. A slow
 * machine's still picture, and the shading of its grass, are kept here too. */

import { type Canvas, contextOf } from "../../../drawing/canvas";
import type { Layer, Surface } from "../../../drawing/surface";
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
import { type Brush, brushFor } from "./brush";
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
  readonly layer: Layer;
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
  private readonly sheets: Sheet[];
  private readonly still: Layer;
  private readonly shading: Layer;
  private reach: Span = { left: 0, right: 0 };
  private pixelsPerUnit = 1;
  /** CSS pixels for each pixel of a sheet. */
  private stretch = 1;
  private size = { width: 1, height: 1 };
  /** The shape of window that it was last painted for. */
  paintedFor = "";

  /** `headroom` is how much more sky to paint above the stage, for a camera that can look up.
   * `blanked` is called when the browser has wiped one of its canvases. */
  constructor(
    surface: Surface,
    private readonly air: Air,
    headroom: number,
    blanked: () => void,
  ) {
    const horizon = air.sunset.y;
    const skyFoot = clamp(horizon + RIDGES_BELOW, 0, STAGE_HEIGHT + MARGIN);
    this.sheets = [
      {
        layer: surface.addLayer(),
        depth: SKY_DEPTH,
        band: [-MARGIN - headroom, skyFoot],
        paint: paintSky,
      },
      {
        layer: surface.addLayer(),
        depth: RIDGES_DEPTH,
        band: [horizon - RIDGES_ABOVE, horizon + RIDGES_BELOW],
        paint: paintRidges,
      },
    ];
    this.still = surface.addLayer();
    this.shading = surface.addLayer();
    surface.background = css(INK);
    const forget = () => {
      this.paintedFor = "";
      blanked();
    };
    for (const { canvas } of [...this.sheets.map(({ layer }) => layer), this.still]) {
      canvas.addEventListener("contextrestored", forget);
    }
    this.showStill(false);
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
    for (const { layer, depth, band } of this.sheets) {
      const shift = parallaxShift(parallax, depth);
      const x = snapped(reach.left - viewport.left + shift.x);
      const y = snapped(band[0] + horizon - this.air.sunset.y + shift.y);
      const { width, height } = layer.canvas;
      layer.box = { x, y, width: width * this.stretch, height: height * this.stretch };
    }
    const shift = parallaxShift(parallax, STILL_DEPTH);
    const x = snapped(reach.left - viewport.left + shift.x);
    const width = this.size.width * this.stretch;
    this.still.box = { x, y: snapped(shift.y), width, height: viewport.height };
  }

  /** In pixels, of a picture of the stage's height and of all that `reachOf` gives. */
  get stillSize(): { readonly width: number; readonly height: number } {
    return this.size;
  }

  /** Keeps a copy of such a picture, to show in front of the ridges. */
  keepStill(picture: Canvas): void {
    const { width, height } = picture;
    Object.assign(this.still.canvas, { width, height });
    contextOf(this.still.canvas).drawImage(picture, 0, 0);
  }

  showStill(isShown: boolean): void {
    this.still.hidden = !isShown;
    this.shading.hidden = !isShown;
  }

  /** Lays it over the still picture, wherever `show` last put that. */
  showShading({ bytes, width, height, corner, pixel }: ShadingPicture): void {
    const { shading, pixelsPerUnit, reach } = this;
    const { canvas } = shading;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    contextOf(canvas).putImageData(new ImageData(bytes, width, height), 0, 0);
    const { x = 0, y = 0 } = this.still.box ?? {};
    shading.box = {
      x: x + (corner.x - reach.left) * pixelsPerUnit,
      y: y + corner.y * pixelsPerUnit,
      width: width * pixel.x * pixelsPerUnit,
      height: height * pixel.y * pixelsPerUnit,
    };
  }

  /** Copies what `show` last painted, for the water to mirror. */
  copyTo(brush: Brush, { left, right }: Span): void {
    for (const { layer, band } of this.sheets) {
      brush.drawImage(layer.canvas, left, band[0], right - left, band[1] - band[0]);
    }
  }

  private paint(reach: Span, pixelsPerUnit: number, pixelRatio: number): void {
    this.reach = reach;
    this.pixelsPerUnit = pixelsPerUnit;
    const densest = MOST_PIXELS_ACROSS / (reach.right - reach.left);
    const density = Math.min(pixelsPerUnit * pixelRatio, densest);
    this.stretch = pixelsPerUnit / density;
    for (const { layer, band, paint } of this.sheets) {
      paint(brushFor(layer.canvas, reach, density, band), this.air, reach);
    }
    this.size = {
      width: this.sheets[0].layer.canvas.width,
      height: Math.round(STAGE_HEIGHT * density),
    };
  }
}
