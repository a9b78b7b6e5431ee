/** The arithmetic of blending one picture into the next. */

export const TURN_RAD = 2 * Math.PI;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** The same angle, from -pi to pi. */
export function shortWay(angleRad: number): number {
  return angleRad - TURN_RAD * Math.round(angleRad / TURN_RAD);
}

/** What is left after `elapsedMs` of a gap that closes by `share` each 1/60 s, on any screen. */
export function gapLeft(share: number, elapsedMs: number): number {
  return (1 - share) ** ((elapsedMs * 60) / 1000);
}
