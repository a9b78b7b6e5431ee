/** A `text` part's picture: white letters, shaped by the browser, as large as fit. */

import { contextOf, createCanvas } from "../../../drawing/canvas";
import { clamp } from "../../../math/numbers";
import { ownValue } from "../../../math/records";
import type { Part } from "../../../world/generated";
import { FAINT, MOST_SKIN_PIXELS, type Skin } from "./skin";

const FAMILIES = {
  sans: "system-ui, sans-serif",
  serif: "Georgia, serif",
  mono: "ui-monospace, monospace",
};
const MEASURED_SIZE = 100;
const LINE_HEIGHT = 1.2;
/** Keeps the letters' soft edges off the picture's own. */
const MARGIN_PIXELS = 2;
/** Each line takes its direction from its own first letter, whatever the page's is. */
const [ISOLATE, END_ISOLATE] = ["\u2068", "\u2069"];

type Values = Readonly<Record<string, number>>;

/** As the server's artwork.c reads it. */
export function fillIn(text: string, values: Values): string {
  return text.replace(/\{\{|\{([\w-]+)\}/g, (_, name) =>
    name ? String(ownValue(values, name) ?? 0) : "{",
  );
}

function paint(canvas: OffscreenCanvas, text: string, family: string): void {
  const brush = contextOf(canvas);
  const lines = text.split("\n").map((line) => ISOLATE + line + END_ISOLATE);
  brush.font = `600 ${MEASURED_SIZE}px ${family}`;
  brush.textAlign = "center";
  const inks = lines.map((line) => brush.measureText(line));
  const baselines = lines.map((_, row) => row * LINE_HEIGHT * MEASURED_SIZE);
  const farthest = (reach: (ink: TextMetrics, baseline: number) => number) =>
    Math.max(...inks.map((ink, row) => reach(ink, baselines[row])));
  const left = farthest((ink) => ink.actualBoundingBoxLeft);
  const right = farthest((ink) => ink.actualBoundingBoxRight);
  const above = farthest((ink, baseline) => ink.actualBoundingBoxAscent - baseline);
  const below = farthest((ink, baseline) => ink.actualBoundingBoxDescent + baseline);
  const scale = Math.min(
    (canvas.width - 2 * MARGIN_PIXELS) / Math.max(1, left + right),
    // A dash or a row of small letters is not blown up to the height of capitals.
    (canvas.height - 2 * MARGIN_PIXELS) / Math.max(0.7 * MEASURED_SIZE, above + below),
  );
  brush.resetTransform();
  brush.clearRect(0, 0, canvas.width, canvas.height);
  brush.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
  brush.fillStyle = "#fff";
  lines.forEach((line, row) => {
    brush.fillText(line, (left - right) / 2, baselines[row] + (above - below) / 2);
  });
}

/** `pixels` is how many its longer side should have. */
export function createLettering({ text = "", font = "sans", size }: Part, pixels: number): Skin {
  const longer = Math.max(size[0], size[1], 1e-6);
  const [width, height] = size.map((side) =>
    clamp(Math.round((pixels * side) / longer), 4 * MARGIN_PIXELS, MOST_SKIN_PIXELS),
  );
  const picture = createCanvas(width, height);
  // A canvas on the GPU would be blank after a lost context.
  contextOf(picture, { willReadFrequently: true });
  let shown: string | undefined;
  return {
    picture,
    blends: true,
    cutoff: FAINT,
    update(values) {
      const wanted = fillIn(text, values);
      if (wanted === shown) return false;
      shown = wanted;
      paint(picture, wanted, FAMILIES[font]);
      return true;
    },
  };
}
