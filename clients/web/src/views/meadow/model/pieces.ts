/**
 * Knows which triangles belong to which part, and so can choose what to draw.
 *
 * A slow machine draws in two passes. The `still` one runs once, and its picture joins the
 * backdrop: the ground, all the grass, and whatever is far off and hardly moves. The `live` one
 * runs in every frame, in front of that: the rest, with a share of the near grass. Between
 * them lies the image that grass_shading.ts makes.
 */

import { STAGE_WIDTH } from "../../../math/coordinates";
import { clamp } from "../../../math/numbers";
import type { Span } from "../space/projection";
import type { Mesh } from "./mesh";

/** The layers whose triangles are chosen part by part. */
export const CHOSEN_LAYERS = ["solids", "outlines", "foliage"] as const;
export type ChosenLayer = (typeof CHOSEN_LAYERS)[number];

/** What is "far off" lies beyond this many times the depth of the foreground. */
const FAR_OFF = 2.9;
/** Not counting grass. Whatever is behind the nearest so many stands still, however it should move. */
const MOST_LIVE_TRIANGLES = 40_000;
/** The stage is cut into columns of this width, to find what hides what. */
const COLUMN_WIDTH = 25;
const COLUMNS = (3 * STAGE_WIDTH) / COLUMN_WIDTH;

/** Where on the stage a part can ever be seen. */
export interface Footprint extends Span {
  readonly top: number;
  readonly bottom: number;
  readonly depth: number;
  /** A blade of grass is live when the share of grass is above this. All else has -1. */
  readonly rank: number;
  readonly isCalm: boolean;
}

export interface Choice {
  readonly pass: "whole" | "still" | "live";
  /** The share of the grass, which the still pass ignores. */
  readonly grass: number;
  /** Absent: even what is out of view. */
  readonly span?: Span;
}

interface Piece {
  readonly footprint: Footprint;
  /** Where its triangles start and end, in each chosen layer. */
  readonly from: readonly number[];
  readonly to: readonly number[];
  isLive: boolean;
}

function columnAt(x: number): number {
  return clamp(Math.floor((x + STAGE_WIDTH) / COLUMN_WIDTH), 0, COLUMNS - 1);
}

function isChosen({ footprint: { rank, left, right }, isLive }: Piece, choice: Choice): boolean {
  if (choice.span && (right < choice.span.left || left > choice.span.right)) return false;
  if (choice.pass === "still") return !isLive || rank >= 0;
  return rank < choice.grass && (isLive || choice.pass === "whole");
}

export class Pieces {
  private readonly pieces: Piece[] = [];

  constructor(private readonly mesh: Mesh) {}

  /** Takes the triangles that were added since the last call as one part's. */
  claim(footprint: Footprint): void {
    const from = this.pieces.at(-1)?.to ?? CHOSEN_LAYERS.map(() => 0);
    const to = CHOSEN_LAYERS.map((layer) => this.mesh.triangles[layer].length);
    this.pieces.push({ footprint, from, to, isLive: true });
  }

  /** Sorts them from far to near, as soft edges need, and settles which are live. */
  arrange(foreground: number): void {
    this.pieces.sort((a, b) => b.footprint.depth - a.footprint.depth);
    // For each column, how far down the stage the live things behind reach.
    const liveDownTo = new Float32Array(COLUMNS).fill(-Infinity);
    for (const piece of this.pieces) {
      const { left, right, top, bottom, depth, rank, isCalm } = piece.footprint;
      if (depth < FAR_OFF * foreground) break;
      const columns = liveDownTo.subarray(columnAt(left), columnAt(right) + 1);
      piece.isLive = rank < 0 && (!isCalm || columns.some((y) => y > top));
      if (piece.isLive) columns.set(columns.map((y) => Math.max(y, bottom)));
    }
    let triangles = 0;
    for (const piece of [...this.pieces].reverse()) {
      const { left, right, rank } = piece.footprint;
      piece.isLive &&= triangles < MOST_LIVE_TRIANGLES;
      if (!piece.isLive || rank >= 0 || right < 0 || left > STAGE_WIDTH) continue;
      triangles += piece.to.reduce((all, to, layer) => all + to - piece.from[layer], 0) / 3;
    }
  }

  /** Writes the indices of the chosen triangles, and returns how many there are. */
  choose(layer: ChosenLayer, choice: Choice, indices: Uint32Array): number {
    const triangles = this.mesh.triangles[layer];
    const which = CHOSEN_LAYERS.indexOf(layer);
    let count = 0;
    for (const piece of this.pieces) {
      if (piece.from[which] === piece.to[which] || !isChosen(piece, choice)) continue;
      for (let at = piece.from[which]; at < piece.to[which]; at++) indices[count++] = triangles[at];
    }
    return count;
  }
}
