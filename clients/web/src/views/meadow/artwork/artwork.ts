/** Fetches and prepares a scene's texts, images and models. */

import { STAGE_HEIGHT } from "../../../math/coordinates";
import { clamp } from "../../../math/numbers";
import type { Part } from "../../../world/generated";
import type { Projection } from "../space/projection";
import type { Placed } from "../space/scatter";
import { origin, scaleOf } from "../space/transform";
import { createLettering } from "./lettering";
import { decodePicture, FAINT, MOST_SKIN_PIXELS, type Sculpture, type Skin } from "./skin";

/** Letters and SVGs are painted to be sharp on a screen this many pixels high. */
const SCREEN_HEIGHT = 2000;
const LEAST_PIXELS = 128;
/** Of all that is painted. Past it, each gets less. */
const MOST_PAINTED_PIXELS = 16e6;
const RETRY_MS = [500, 2000];

/** By part. One whose file a browser cannot decode is left out. */
export type Artwork = ReadonlyMap<Part, Skin | Sculpture>;

interface Source {
  readonly root: string;
  readonly signal: AbortSignal;
}

async function download(src: string, { root, signal }: Source): Promise<ArrayBuffer> {
  for (const waitMs of [...RETRY_MS, undefined]) {
    try {
      const response = await fetch(root + src, { signal });
      if (response.ok) return await response.arrayBuffer();
    } catch {
      signal.throwIfAborted();
    }
    if (waitMs) await new Promise((resolve) => setTimeout(resolve, waitMs));
  }
  throw new Error(`${root}${src} could not be fetched`);
}

type Reader = (bytes: ArrayBuffer) => Promise<Skin | Sculpture>;

async function readerFor(src: string, pixels: number): Promise<Reader> {
  if (src.endsWith(".glb")) return (await import("./gltf")).readModel;
  const svg = src.endsWith(".svg") ? await import("./svg") : undefined;
  return async (bytes) => ({
    picture: await (svg ? svg.drawSvg(bytes, pixels) : decodePicture(bytes, "premultiply")),
    blends: true,
    cutoff: FAINT,
  });
}

/** A download that fails fails the view, which is tried again. A file that cannot be decoded never
 * will be, so the scene goes on without it. */
async function load({ src = "", name }: Part, pixels: number, source: Source) {
  const [bytes, read] = await Promise.all([download(src, source), readerFor(src, pixels)]);
  return read(bytes).catch((error) => {
    console.warn(`Meadow cannot draw the part "${name}" (${src}):`, error);
    return undefined;
  });
}

/** How many pixels each picture needs along its longer side: a text by its part, a file by `src`. */
function pixelsNeeded(shown: readonly Placed[], projection: Projection) {
  const needs = new Map<Part | string, number>();
  for (const { part, rest } of shown) {
    const units =
      Math.max(part.size[0], part.size[1]) * scaleOf(rest) * projection.scaleAt(origin(rest));
    const pixels = clamp((units * SCREEN_HEIGHT) / STAGE_HEIGHT, LEAST_PIXELS, MOST_SKIN_PIXELS);
    needs.set(part.src ?? part, Math.max(pixels, needs.get(part.src ?? part) ?? 0));
  }
  const total = [...needs.values()].reduce((all, side) => all + side ** 2, 0);
  const share = Math.min(1, Math.sqrt(MOST_PAINTED_PIXELS / total));
  return (part: Part) => Math.floor(share * (needs.get(part.src ?? part) ?? LEAST_PIXELS));
}

export async function loadArtwork(
  placed: readonly Placed[],
  projection: Projection,
  source: Source,
): Promise<Artwork> {
  const shown = placed.filter(({ part }) => part.src || part.shape === "text");
  const pixelsFor = pixelsNeeded(shown, projection);
  const files = new Map<string, ReturnType<typeof load>>();
  const artwork = new Map<Part, Skin | Sculpture>();
  const prepare = async (part: Part) => {
    const { src } = part;
    if (src && !files.has(src)) files.set(src, load(part, pixelsFor(part), source));
    const work = src ? await files.get(src) : createLettering(part, pixelsFor(part));
    if (work) artwork.set(part, work);
  };
  await Promise.all([...new Set(shown.map(({ part }) => part))].map(prepare));
  return artwork;
}
