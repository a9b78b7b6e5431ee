/** The arithmetic of angles, and of blending one thing into another. */

export const TURN_RAD = 2 * Math.PI;

export function clamp(value: number, least = 0, most = 1): number {
  return Math.min(most, Math.max(least, value));
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** 0 up to `from`, 1 from `to` on, and an S between them. `from` may be the greater. */
export function smooth(from: number, to: number, value: number): number {
  const x = clamp((value - from) / (to - from));
  return x * x * (3 - 2 * x);
}

/** The fractional part, from 0 to 1 for negative values too. */
export function cycle(value: number): number {
  return value - Math.floor(value);
}

/** How far round its cycle a clock is. It is reduced first, so years of uptime cost no precision. */
export function cycleAngle(clock: number, period: number): number {
  return (TURN_RAD * (clock % period)) / period;
}

/** The same angle, from -pi to pi. */
export function shortWay(angleRad: number): number {
  return angleRad - TURN_RAD * Math.round(angleRad / TURN_RAD);
}

/** What is left after `elapsedMs` of a gap that closes by `share` each 1/60 s, on any screen. */
export function gapLeft(share: number, elapsedMs: number): number {
  return (1 - share) ** ((elapsedMs * 60) / 1000);
}
