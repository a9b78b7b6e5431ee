// A quarter of the viewers move their pointers without rest.

import { readMetrics } from "../../support/metrics.js";
import { median } from "../../support/usage.js";
import { botCaveat, figure, spread } from "../figures.js";
import { MEADOW, startMeadow } from "../servers.js";

const ACTIVE_SHARE = 1 / 4;
const MOST_P99_MS = 100;
const LONG_RUN = 3; // times --seconds

async function point(rig, active) {
  const server = await startMeadow(rig);
  const crowd = { viewers: rig.viewers, active, seconds: LONG_RUN * rig.seconds };
  const report = await rig.load(server.url, crowd);
  const { steps_late_total: late, steps_skipped_total: skipped } = await readMetrics(server);
  return { ...report, missedSteps: late + skipped };
}

export async function latency(rig) {
  const active = Math.ceil(rig.viewers * ACTIVE_SHARE);
  const { [MEADOW]: reports } = await rig.interleave({ [MEADOW]: () => point(rig, active) });
  const latencies = (key) => reports.map((report) => report.input_latency_ms[key] ?? Infinity);
  const total = (key) => reports.reduce((sum, report) => sum + report[key], 0);
  const p99 = median(latencies("p99"));
  return {
    targets: [
      {
        what: `Input latency, ${figure(active)} moving pointers among ${figure(rig.viewers)}`,
        target: `under ${MOST_P99_MS} ms at p99`,
        measured: `${figure(p99)} ms${botCaveat(reports)}`,
        met: p99 < MOST_P99_MS,
      },
      {
        what: "Meanwhile",
        target: "no step missed",
        measured: `${total("missedSteps")} late or skipped, ${total("frames_lost")} frames lost`,
        met: total("missedSteps") === 0 && reports.every((report) => report.passed),
      },
    ],
    table: [
      ["Input latency", "ms"],
      ...["p50", "p99", "max"].map((key) => [key, spread(latencies(key))]),
    ],
  };
}
