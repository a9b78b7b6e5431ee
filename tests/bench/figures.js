// How sections word what they have found.

import { median } from "../support/usage.js";

const MOST_FRAMES_PER_READ = 1.05;

/** With thousands separated, and `places` decimals. */
export function figure(value, places = 0) {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return value.toLocaleString("en-US", digits);
}

export function medianOf(trials, key) {
  return median(trials.map((trial) => trial[key]));
}

/** The median, and the range if there is one: "6.1 (5.8 to 6.4)". */
export function spread(values, places = 0) {
  const [least, most] = [Math.min(...values), Math.max(...values)].map((v) => figure(v, places));
  return `${figure(median(values), places)}${least === most ? "" : ` (${least} to ${most})`}`;
}

export function percent(share, places = 0) {
  return `${figure(share * 100, places)}%`;
}

/** A warning to go with figures from `meadow-bot load`, or nothing. */
export function botCaveat(reports) {
  const count = reports.filter((report) => report.bot.bottleneck).length;
  return count ? `; the bot was the bottleneck in ${count} of ${reports.length} rounds` : "";
}

/**
 * A target's `measured` and `met`, for a ratio of Meadow's CPU at `--pace 1`. A Meadow that falls
 * behind catches up with several frames in a write, which would flatter it: that gets no verdict.
 */
export function cpuRatio(times, most, windows) {
  const bunched = windows.some(
    (trials) => medianOf(trials, "framesPerRead") > MOST_FRAMES_PER_READ,
  );
  const measured = `${figure(times, 2)} times`;
  if (bunched) return { measured: `${measured}, but void: frames arrived in bunches` };
  return { measured, met: times <= most };
}

/** The spread of one key of `trials`. */
export const column = (trials, key, places) =>
  spread(
    trials.map((trial) => trial[key]),
    places,
  );

/** A target's row. */
export function atMost(what, value, most, unit, of = "") {
  const measured = `${figure(value, 2)} ${unit}`;
  return { what, target: `at most ${most} ${unit}${of}`, measured, met: value <= most };
}
