/** What the server and the page both work out from the state. Shared vectors hold them together. */

import type { FirefliesRow, GustsRow } from "./generated";

/** A firefly's brightness, from 0.15 to 1. */
export function fireflyGlow(firefly: FirefliesRow, time: number): number {
  return 0.15 + 0.85 * Math.max(0, Math.sin(firefly.phi + firefly.omega * time)) ** 3;
}

/**
 * How much of a gust is felt at a place on the stage, from 0 to 1. A gust is centred at (x, y), is
 * felt as far as `radius`, and travels along `heading` (radians, clockwise from +x).
 */
export function gustAt(gust: GustsRow, x: number, y: number): number {
  const nearness = 1 - ((x - gust.x) ** 2 + (y - gust.y) ** 2) / gust.radius ** 2;
  return nearness > 0 ? gust.strength * nearness * nearness : 0;
}
