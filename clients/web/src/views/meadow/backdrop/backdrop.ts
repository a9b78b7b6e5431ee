/** The sky, the clouds and the ridges. Each is painted at the screen's own resolution, on a canvas
 * behind the WebGL one, and then only slid about until the light has changed by a shade or two. A
 * slow machine's still picture, and the shading of its grass, are kept here too. */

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
import { changeBetween, type Light } from "../../../sky/light";
import type { ShadingPicture } from "../model/grass_shading";
import { type Air, INK } from "../space/air";
import { SKY_DEPTH, type Span, spanOf } from "../space/projection";
import { difference } from "../space/vector";
import { type Brush, brushFor } from "./brush";
import { CLOUD_DRIFT, paintClouds } from "./clouds";
import { paintRidges, RIDGES_ABOVE, RIDGES_BELOW } from "./ridges";
import { paintSky } from "./sky";

const RIDGES_DEPTH = 0.18;
/** That of the far things in the still picture, which are what shows most of it. */
const STILL_DEPTH = 0.25;
/** Painted beyond what is in view, in stage units, for the parallax. */
const MARGIN = 16;
/** The widest canvas that every browser can make, in pixels. */
const MOST_PIXELS_ACROSS = 8192;
/** A change of light that is due to be painted, and one that is so great that all is, at once. */
export const SLIGHT_CHANGE = 2 / 255;
export const SUDDEN_CHANGE = 0.16;
/** Between the painting of one sheet and the next. */
const RESTING_FRAMES = 18;
/** How far, in stage units, the sun or moon moves and the clouds drift before it is due. */
const SLIGHT_MOVE = 2;
const MOST_DRIFT = 40;
/** The clouds keep this far above the horizon. */
const CLOUDS_ABOVE = 60;

interface Sheet {
  readonly layer: Layer;
  readonly depth: number;
  /** The stage y of its top and its bottom. */
  readonly band: [number, number];
  readonly paint: (brush: Brush, air: Air, span: Span, drift: number) => void;
  /** How far it has to change apart from its colours, in multiples of what is slight. */
  readonly moved?: (from: Air, to: Air) => number;
  readonly drifts?: boolean;
  painted?: { readonly air: Air; readonly drift: number };
}

/** What a picture is to show. Without `light` it is the scene's own dusk. */
export interface Outlook {
  readonly light?: Light;
  readonly clock: number;
  /** No other picture may follow, so nothing can be left for later. */
  readonly isStill: boolean;
}

function bodiesMoved(from: Air, to: Air): number {
  const sun = Math.hypot(from.sun.x - to.sun.x, from.sun.y - to.sun.y);
  const moon = to.projection.focal * Math.hypot(...difference(from.toMoon, to.toMoon));
  return Math.max(to.sun.y < to.sunset.y ? sun : 0, to.toMoon[1] > 0 ? moon : 0) / SLIGHT_MOVE;
}

/** No aircraft comes lower than this y, nor needs more pixels to a unit than this. */
const FLIGHTS_FOOT = 450;
const MOST_FLIGHT_DENSITY = 1.5;

/** All of the stage that a window of this shape can come to show, by panning or by parallax. */
export function reachOf(viewport: Viewport): Span {
  const { left, right } = spanOf(viewport);
  const beyond = Math.ceil((clamp(right - left, STAGE_WIDTH, WIDEST) - STAGE_WIDTH) / 2 + MARGIN);
  return { left: -beyond, right: STAGE_WIDTH + beyond };
}

export class Backdrop {
  private readonly sheets: Sheet[];
  private readonly flights: Layer;
  private readonly still: Layer;
  private readonly shading: Layer;
  private reach: Span = { left: 0, right: 0 };
  private pixelsPerUnit = 1;
  /** CSS pixels for each pixel of a sheet. */
  private stretch = 1;
  private size = { width: 1, height: 1 };
  /** The shape of window that it was last painted for. */
  paintedFor = "";
  /** Rises whenever a sheet has been painted. */
  paintings = 0;
  private restingFrames = 0;

  /** `headroom` is how much more sky to paint above the stage, for a camera that can look up.
   * `blanked` is called when the browser has wiped one of its canvases. Only a sky that `lives` has
   * clouds. */
  constructor(
    surface: Surface,
    private readonly air: Air,
    headroom: number,
    blanked: () => void,
    lives = false,
  ) {
    const horizon = air.sunset.y;
    const skyFoot = clamp(horizon + RIDGES_BELOW, 0, STAGE_HEIGHT + MARGIN);
    const top = -MARGIN - headroom;
    const cloudsFoot = clamp(horizon - CLOUDS_ABOVE, 0, STAGE_HEIGHT);
    const sheets: Omit<Sheet, "layer">[] = [
      { depth: SKY_DEPTH, band: [top, skyFoot], paint: paintSky, moved: bodiesMoved },
      { depth: SKY_DEPTH, band: [top, cloudsFoot], paint: paintClouds, drifts: true },
      {
        depth: RIDGES_DEPTH,
        band: [horizon - RIDGES_ABOVE, horizon + RIDGES_BELOW],
        paint: paintRidges,
      },
    ];
    this.sheets = sheets
      .filter(({ drifts }) => lives || !drifts)
      .map((sheet) => ({ ...sheet, layer: surface.addLayer() }));
    contextOf(this.sheets[0].layer.canvas, { alpha: false }); // an opaque layer is only copied
    this.flights = Object.assign(surface.addLayer(), { hidden: true });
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
  show(viewport: Viewport, parallax: Point, outlook: Outlook, horizon = this.air.sunset.y): void {
    const { pixelRatio } = viewport;
    const reach = reachOf(viewport);
    const pixelsPerUnit = viewport.height / STAGE_HEIGHT;
    const paintedFor = `${reach.left} ${viewport.height} ${pixelRatio}`;
    if (paintedFor !== this.paintedFor) this.fit(reach, pixelsPerUnit, pixelRatio);
    this.paintedFor = paintedFor;
    const drift = CLOUD_DRIFT * outlook.clock;
    this.paintWhatIsDue(outlook, drift);
    // By whole pixels, which keeps the stars sharp and makes compositing a plain copy.
    const snapped = (units: number) => Math.round(units * pixelsPerUnit * pixelRatio) / pixelRatio;
    for (const { layer, depth, band, drifts, painted } of this.sheets) {
      const shift = parallaxShift(parallax, depth);
      const drifted = drifts && painted ? drift - painted.drift - MOST_DRIFT : 0;
      const x = snapped(reach.left - viewport.left + shift.x + drifted);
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

  /** Takes the still picture a share of the way to another of its size. */
  blendStill(picture: Canvas, share: number): void {
    const brush = contextOf(this.still.canvas);
    brush.save();
    brush.globalAlpha = share;
    brush.globalCompositeOperation = "destination-out";
    brush.fillRect(0, 0, picture.width, picture.height);
    brush.globalCompositeOperation = "lighter";
    brush.drawImage(picture, 0, 0);
    brush.restore();
  }

  /** Clears and shows the layer between the ridges and the parts, which is only a band of the sky. */
  brushForFlights(viewport: Viewport, parallax: Point): Brush {
    const { flights } = this;
    const unit = viewport.height / STAGE_HEIGHT;
    flights.hidden = false;
    flights.box = { x: 0, y: 0, width: viewport.width, height: FLIGHTS_FOOT * unit };
    const density = Math.min(unit * viewport.pixelRatio, MOST_FLIGHT_DENSITY);
    const brush = brushFor(flights.canvas, spanOf(viewport), density, [0, FLIGHTS_FOOT]);
    const { x, y } = parallaxShift(parallax, SKY_DEPTH);
    brush.translate(x, y);
    return brush;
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
    for (const { layer, band, drifts } of this.sheets) {
      const from = left - (drifts ? MOST_DRIFT / 2 : 0);
      if (!layer.hidden)
        brush.drawImage(layer.canvas, from, band[0], right - from, band[1] - band[0]);
    }
  }

  private fit(reach: Span, pixelsPerUnit: number, pixelRatio: number): void {
    this.reach = reach;
    this.pixelsPerUnit = pixelsPerUnit;
    const units = reach.right - reach.left;
    const density = Math.min(pixelsPerUnit * pixelRatio, MOST_PIXELS_ACROSS / (units + MOST_DRIFT));
    this.stretch = pixelsPerUnit / density;
    this.size = { width: Math.round(units * density), height: Math.round(STAGE_HEIGHT * density) };
    for (const sheet of this.sheets) sheet.painted = undefined;
  }

  /** One sheet at a time, the most out of date first, unless they cannot wait. */
  private paintWhatIsDue({ light, isStill }: Outlook, drift: number): void {
    const air = light ? this.air.under(light) : this.air;
    const urgencyOf = ({ painted, moved, drifts }: Sheet) => {
      const drifted = drifts && painted ? drift - painted.drift : 0;
      if (!painted || drifted < -1 || drifted > MOST_DRIFT) return Infinity;
      const change = light && painted.air.light ? changeBetween(light, painted.air.light) : 0;
      // A step shows most in the open sky, so the clouds and the ridges may wait twice as long.
      const urgency = moved
        ? Math.max(change / SLIGHT_CHANGE, Math.min(moved(painted.air, air), 2))
        : change / (2 * SLIGHT_CHANGE);
      return change > SUDDEN_CHANGE || (isStill && urgency > 0) ? Infinity : urgency;
    };
    const due = this.sheets.map((sheet) => ({ sheet, urgency: urgencyOf(sheet) }));
    this.restingFrames--;
    for (const { sheet, urgency } of due.sort((a, b) => b.urgency - a.urgency || 0)) {
      if (urgency === Infinity || (urgency >= 1 && this.restingFrames <= 0))
        this.paint(sheet, air, drift);
    }
  }

  private paint(sheet: Sheet, air: Air, exactDrift: number): void {
    const { layer, band, drifts } = sheet;
    const density = this.pixelsPerUnit / this.stretch;
    const drift = Math.floor(exactDrift * density) / density;
    const span = { ...this.reach, left: this.reach.left - (drifts ? MOST_DRIFT : 0) };
    layer.hidden = Boolean(drifts && !air.light?.clouds);
    if (!layer.hidden) sheet.paint(brushFor(layer.canvas, span, density, band), air, span, drift);
    sheet.painted = { air, drift };
    this.restingFrames = RESTING_FRAMES;
    this.paintings++;
  }
}
