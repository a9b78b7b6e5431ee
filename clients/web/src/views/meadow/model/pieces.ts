/**
 * Knows which triangles belong to which part, and so can choose what to draw.
 *
 * A slow machine draws in two passes. The `still` one runs once, and its picture joins the
 * backdrop: the ground, all the grass, and whatever is far off and hardly moves. The `live` one
 * runs in every frame, in front of that: the rest, with a share of the near grass. Between
 * them lies the image that grass_shading.ts makes. A pond's reflection is split too: the `calm`
 * pass runs once, and the `restless` one in every frame.
 */

import { STAGE_WIDTH } from "../../../math/coordinates";
import { clamp } from "../../../math/numbers";
import type { Season } from "../../../sky/light";
import type { Rows } from "../space/ponds";
import type { Span } from "../space/projection";
import type { Mesh } from "./mesh";

/** The layers whose triangles are chosen part by part. */
export const CHOSEN_LAYERS = ["solids", "outlines", "foliage"] as const;
export type ChosenLayer = (typeof CHOSEN_LAYERS)[number];

/** What is "far off" lies beyond this many times the depth of the foreground. */
const FAR_OFF = 2.9;
/** Not counting grass. Whatever is behind the nearest so many stands still, however it should move. */
const MOST_LIVE_TRIANGLES = 40_000;
/** A reflection follows what moves at least this far, in stage units. Ripples hide less. */
const LEAST_MIRRORED_TRAVEL = 12;
const MOST_RESTLESS_TRIANGLES = 2500;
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
  /** How far it can move, in stage units. */
  readonly travel: number;
  /** Absent if no pond can mirror it. */
  readonly reflection?: Rows;
  /** False only if none of it can be in a reflection. */
  readonly isMirrored: boolean;
  /** The one season in which it shows, if it is twigs or blossom. */
  readonly season?: Season;
}

export interface Choice {
  readonly pass: "whole" | "still" | "live" | "calm" | "restless";
  /** The share of the grass, which the still pass ignores. */
  readonly grass: number;
  /** Absent: even what is out of view. */
  readonly span?: Span;
  readonly inMirror?: boolean;
  /** Those that have any share of the light. */
  readonly seasons?: readonly Season[];
}

interface Piece {
  readonly footprint: Footprint;
  /** Where its triangles start and end, in each chosen layer. */
  readonly from: readonly number[];
  readonly to: readonly number[];
  readonly skin: number;
  isLive: boolean;
  isRestless: boolean;
}

/** Chosen indices that are drawn together. Skins count from 1, and 0 is none. */
export interface Run {
  readonly start: number;
  count: number;
  readonly skin: number;
}

function trianglesOf({ from, to }: Piece): number {
  return to.reduce((all, end, layer) => all + end - from[layer], 0) / 3;
}

function hidesReflection(near: Footprint, far: Footprint): boolean {
  const [one, other] = [near.reflection, far.reflection];
  if (!one || !other || near.depth >= far.depth) return false;
  return (
    near.left < far.right &&
    far.left < near.right &&
    one.top < other.bottom &&
    other.top < one.bottom
  );
}

function columnAt(x: number): number {
  return clamp(Math.floor((x + STAGE_WIDTH) / COLUMN_WIDTH), 0, COLUMNS - 1);
}

function isChosen(
  { footprint: { rank, left, right, season, isMirrored }, isLive, isRestless }: Piece,
  choice: Choice,
): boolean {
  if (choice.inMirror && !isMirrored) return false;
  if (season && !choice.seasons?.includes(season)) return false;
  if (choice.span && (right < choice.span.left || left > choice.span.right)) return false;
  if (choice.pass === "restless" || choice.pass === "calm") {
    return isRestless === (choice.pass === "restless");
  }
  if (choice.pass === "still") return !isLive || rank >= 0;
  return rank < choice.grass && (isLive || choice.pass === "whole");
}

export class Pieces {
  private readonly pieces: Piece[] = [];
  /** How much of each chosen layer belongs to a piece. */
  private claimed = [0, 0, 0];
  private restlessTriangles = 0;

  constructor(private readonly mesh: Mesh) {}

  /** Takes the triangles that were added since the last call as one part's. */
  claim(footprint: Footprint, skin = 0): void {
    const { solids, outlines, foliage } = this.mesh.triangles;
    const from = this.claimed;
    const to = [solids.length, outlines.length, foliage.length];
    this.pieces.push({ footprint, from, to, skin, isLive: true, isRestless: false });
    this.claimed = to;
  }

  /** Sorts them from far to near, as soft edges need, and settles which are live. */
  arrange(foreground: number): void {
    this.pieces.sort((a, b) => b.footprint.depth - a.footprint.depth);
    // For each column, how far down the stage the live things behind reach.
    const liveDownTo = new Float32Array(COLUMNS).fill(-Infinity);
    for (const piece of this.pieces) {
      const { left, right, top, bottom, depth, rank, isCalm } = piece.footprint;
      if (depth < FAR_OFF * foreground) break;
      piece.isLive = false;
      if (rank >= 0) continue;
      const columns = liveDownTo.subarray(columnAt(left), columnAt(right) + 1);
      piece.isLive = !isCalm || columns.some((y) => y > top);
      if (piece.isLive) columns.set(columns.map((y) => Math.max(y, bottom)));
    }
    let triangles = 0;
    for (const piece of [...this.pieces].reverse()) {
      const { left, right, rank } = piece.footprint;
      piece.isLive &&= triangles < MOST_LIVE_TRIANGLES;
      if (!piece.isLive || rank >= 0 || right < 0 || left > STAGE_WIDTH) continue;
      triangles += trianglesOf(piece);
    }
    this.findRestless();
  }

  get hasRestless(): boolean {
    return this.restlessTriangles > 0;
  }

  /** Whether a slow machine has some of a skin in its still picture. */
  isStill(skin: number): boolean {
    return this.pieces.some((piece) => piece.skin === skin && !piece.isLive);
  }

  /** Writes the indices of the chosen triangles, and returns how many there are. */
  choose(layer: ChosenLayer, choice: Choice, indices: Uint32Array, runs: Run[] = []): number {
    const triangles = this.mesh.triangles[layer];
    const which = CHOSEN_LAYERS.indexOf(layer);
    let count = 0;
    for (const piece of this.pieces) {
      if (piece.from[which] === piece.to[which] || !isChosen(piece, choice)) continue;
      if (runs.at(-1)?.skin !== piece.skin) runs.push({ start: count, count: 0, skin: piece.skin });
      runs[runs.length - 1].count += piece.to[which] - piece.from[which];
      for (let at = piece.from[which]; at < piece.to[which]; at++) indices[count++] = triangles[at];
    }
    return count;
  }

  /** What moves most comes first. Then comes what should hide it, which would lie beneath it. */
  private findRestless(): void {
    const mirrored = this.pieces.filter(
      ({ footprint }) => footprint.reflection && footprint.rank < 0 && !footprint.season,
    );
    const urgency = ({ footprint }: Piece) => footprint.travel + (footprint.isCalm ? 0 : 1e6);
    const admit = (piece: Piece) => {
      const triangles = trianglesOf(piece);
      if (triangles === 0 || this.restlessTriangles > MOST_RESTLESS_TRIANGLES) return false;
      this.restlessTriangles += triangles;
      piece.isRestless = true;
      return true;
    };
    const moving = mirrored
      .filter((piece) => urgency(piece) >= LEAST_MIRRORED_TRAVEL)
      .sort((a, b) => urgency(b) - urgency(a) || 0)
      .filter(admit);
    for (const piece of mirrored) {
      if (piece.isRestless || this.restlessTriangles > MOST_RESTLESS_TRIANGLES) continue;
      if (moving.some((far) => hidesReflection(piece.footprint, far.footprint))) admit(piece);
    }
  }
}
