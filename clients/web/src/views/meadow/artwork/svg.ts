/**
 * Draws an SVG with canvg, and is fetched only by scenes that have one. A browser draws an SVG only
 * through an `<img>`, which a worker lacks and a strict content security policy forbids.
 */

import { DOMParser } from "@xmldom/xmldom";
import { Canvg, type IOptions } from "canvg";
import { contextOf, createCanvas } from "../../../drawing/canvas";

/** What a browser gives an SVG that states no size. */
const UNSTATED_SIZE = [300, 150];
const PIXELS_IN = { in: 96, cm: 96 / 2.54, mm: 96 / 25.4, pt: 96 / 72, pc: 16 };

function pixelsOf(length: string | null): number {
  if (!length || length.includes("%")) return 0;
  const unit = Object.entries(PIXELS_IN).find(([name]) => length.trim().endsWith(name));
  return Number.parseFloat(length) * (unit?.[1] ?? 1) || 0;
}

/** Only what is embedded. For any other address it gives a blank, and asks nobody. */
async function embeddedPicture(address: string): Promise<ImageBitmap | OffscreenCanvas> {
  const [, base64] = address.trim().match(/^data:[^,]*;base64,(.*)$/s) ?? [];
  if (!base64) return createImageBitmap(new ImageData(1, 1));
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return createImageBitmap(new Blob([bytes]));
}

/** The server has found it well formed, so what xmldom dislikes, such as an entity, is let pass. */
class ForgivingParser extends DOMParser {
  constructor() {
    super({ onError() {} });
  }
}

/** `pixels` is how many its longer side gets. */
export async function drawSvg(bytes: ArrayBuffer, pixels: number): Promise<OffscreenCanvas> {
  const text = new TextDecoder().decode(bytes);
  const svg = new ForgivingParser().parseFromString(text, "image/svg+xml");
  const top = svg.documentElement;
  if (!top) throw new Error("an SVG is empty");
  const stated = ["width", "height"].map((side) => pixelsOf(top.getAttribute(side)));
  const box = (top.getAttribute("viewBox") ?? "")
    .trim()
    .split(/[\s,]+/)
    .slice(2)
    .map(Number);
  const isSize = (sides: number[]) => sides.length === 2 && sides.every((side) => side > 0);
  const natural = [stated, box].find(isSize) ?? UNSTATED_SIZE;
  const [width, height] = natural.map((side) => Math.ceil((pixels * side) / Math.max(...natural)));
  if (!isSize(box)) top.setAttribute("viewBox", `0 0 ${natural.join(" ")}`);
  top.setAttribute("width", String(width));
  top.setAttribute("height", String(height));

  const canvas = createCanvas(width, height);
  const options = {
    window: null,
    DOMParser: ForgivingParser,
    createCanvas,
    createImage: embeddedPicture,
    fetch: async () => new Response("<svg/>"),
    ignoreDimensions: true,
  } as unknown as IOptions; // its types know only the DOM's own classes
  const brush = contextOf(canvas, { willReadFrequently: true });
  await new Canvg(brush, svg as unknown as Document, options).render();
  return canvas;
}
