// Reads the metrics of a daemon that was started with METRICS among its flags.

import { until } from "./daemon.js";

export const METRICS = ["--metrics", "127.0.0.1:0"];

export async function metricsUrl(daemon) {
  return (await until(() => daemon.stdout.match(/metrics on (\S+)\n/), "the metrics' address"))[1];
}

/** Each line's value, by its name and labels less the `meadow_` prefix. */
export async function readMetrics(daemon) {
  const page = await (await fetch(await metricsUrl(daemon))).text();
  const lines = [...page.matchAll(/^meadow_(\S+) (\S+)$/gm)];
  return Object.fromEntries(lines.map(([, name, value]) => [name, Number(value)]));
}

export function untilMetric(daemon, name, value) {
  return until(async () => (await readMetrics(daemon))[name] === value, `${name} to be ${value}`);
}
