/** What texts, images and models come to: pictures and triangles, as plain data. */

import type { Vector } from "../../../world/generated";

/** Larger pictures are shrunk. It is the least that WebGL 2 promises. */
export const MOST_SKIN_PIXELS = 2048;

/** A picture that lies on triangles, and multiplies their colour. */
export interface Skin {
  /** With its colours multiplied by its opacity, if it `blends`. */
  readonly picture: OffscreenCanvas | ImageBitmap;
  /** Whether what is behind it shows through. If not, it is cut away below `cutoff`. */
  readonly blends: boolean;
  readonly cutoff: number;
  /** Across and down. Absent: its edge goes on. */
  readonly wraps?: readonly ("repeat" | "mirror" | "clamp")[];
  readonly isPixelated?: boolean;
  /** Brings the picture up to date with the room's values, and says whether it changed. */
  update?(values: Readonly<Record<string, number>>): boolean;
}

/** Below this opacity, a skin that blends does not hide what is drawn behind it later. */
export const FAINT = 0.02;

/** A model's triangles of one material. The arrays hold 3, 3, 4 and 2 numbers for each vertex. */
export interface Patch {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** As the screen shows them, and then the opacity. */
  readonly colors: Float32Array;
  readonly uvs: Float32Array;
  /** Anticlockwise from outside. */
  readonly indices: Uint32Array;
  readonly skin?: Skin;
  readonly isTwoSided: boolean;
  readonly isUnlit: boolean;
  /** If it shines, its colour is the one that it shines in. */
  readonly emissive: number;
}

export interface Sculpture {
  readonly patches: readonly Patch[];
  /** The corners of the box around it. */
  readonly least: Vector;
  readonly most: Vector;
}

/** Reads a PNG, JPEG or WebP. It needs no address, so no content security policy can forbid it. */
export async function decodePicture(
  bytes: ArrayBuffer,
  premultiplyAlpha: PremultiplyAlpha,
): Promise<ImageBitmap> {
  const whole = await createImageBitmap(new Blob([bytes]), { premultiplyAlpha });
  const share = MOST_SKIN_PIXELS / Math.max(whole.width, whole.height);
  if (share >= 1) return whole;
  const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((side) =>
    Math.max(1, Math.round(side * share)),
  );
  const options = { premultiplyAlpha, resizeWidth, resizeHeight, resizeQuality: "high" } as const;
  return createImageBitmap(whole, options).finally(() => whole.close());
}
