// Keeps a daemon busy for a long time, and says whether its memory and descriptors stay flat.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { meadowBot, run, scratch, start, startDaemon } from "../support/daemon.js";
import { median, openDescriptors, residentBytes } from "../support/usage.js";

const USAGE = "usage: tests/soak/run [--minutes M]   (1 to 1440; the default is 20)";

const CROWDS = {
  meadow: "--viewers 200 --rooms 4 --active 24 --slow 10 --churn 15",
  404: "--viewers 100 --rooms 3 --active 3 --slow 5 --churn 5 --script deploy/scripts/toss.jsonl",
};
const SAMPLE_MS = 1000;
const VISIT_REST_MS = 2000;
const LEAST_WARM_UP_S = 42; // until empty rooms are freed as fast as they are made
const WARM_UP_SHARE = 0.2;

const GAUGES = [
  { name: "resident memory", unit: " kB", slack: 256, read: (of) => residentBytes(of) / 1000 },
  { name: "descriptors", unit: "", slack: 3, read: openDescriptors },
];

function readMinutes(args) {
  const [, text] = args.join(" ").match(/^--minutes[ =](\S+)$/) ?? [];
  const minutes = args.length === 0 ? 20 : Number(text);
  if (minutes >= 1 && minutes <= 1440) return minutes;
  const asked = args.includes("--help");
  (asked ? console.log : console.error)(USAGE);
  process.exit(asked ? 0 : 2);
}

/** Tosses the cloud in one new room after another, so that rooms come and go as viewers do. */
async function visitRooms(daemon, isOver) {
  let [visits, failures] = [0, 0];
  while (!isOver()) {
    const url = `${daemon.url}?room=visit-${visits++}`;
    const { status, stderr } = await run(meadowBot, ["play", url, "deploy/scripts/toss.jsonl"]);
    process.stderr.write(stderr);
    failures += Number(status !== 0);
    await sleep(VISIT_REST_MS);
  }
  return { line: `rooms: ${visits} visited, ${failures} failed`, passed: failures === 0 };
}

async function watchGauges(daemon, seconds, isOver) {
  const samples = [];
  while (!isOver() && samples.length < (seconds * 1000) / SAMPLE_MS) {
    samples.push(GAUGES.map((gauge) => gauge.read(daemon)));
    if (samples.length % 60 === 0) {
      const readings = GAUGES.map((g, i) => `${g.name} ${Math.round(samples.at(-1)[i])}${g.unit}`);
      console.error(`minute ${samples.length / 60}: ${readings.join(", ")}`);
    }
    await sleep(SAMPLE_MS);
  }
  const warmUpS = Math.max(LEAST_WARM_UP_S, seconds * WARM_UP_SHARE);
  const steady = samples.slice((warmUpS * 1000) / SAMPLE_MS);
  return GAUGES.map((gauge, i) =>
    judge(
      gauge,
      steady.map((sample) => sample[i]),
    ),
  );
}

/** Compares the first third of the readings with the last. */
function judge({ name, unit, slack }, readings) {
  if (readings.length === 0) return { line: `${name}: the load ended too soon`, passed: false };
  const third = Math.ceil(readings.length / 3);
  const [early, late] = [readings.slice(0, third), readings.slice(-third)].map(median);
  const passed = late - early <= slack;
  const change = `${Math.round(early)}${unit} early, ${Math.round(late)}${unit} late`;
  return { line: `${name}: ${change}: ${passed ? "flat" : "GROWING"}`, passed };
}

async function judgeCrowd(scene, crowd) {
  const { status, stdout, stderr } = await crowd.ended;
  if (!stdout) return { line: `${scene}: ${stderr}`, passed: false };
  const { joins, frames_received: frames, frames_lost: lost, slow } = JSON.parse(stdout);
  const line = `${scene}: ${joins} joins, ${frames} frames, ${lost} lost, ${slow.resyncs} resyncs`;
  return { line: status === 0 ? line : `${line}\n${stdout}${stderr}`, passed: status === 0 };
}

async function soak(context, seconds) {
  const folder = scratch(context);
  const stores = ["--state", join(folder, "state"), "--record", join(folder, "recordings")];
  const daemon = await startDaemon(context, stores);
  const crowds = Object.entries(CROWDS).map(([scene, flags]) => {
    const common = ["load", `${daemon.url}?scene=${scene}`, "--json", "--quiet"];
    const crowd = start(meadowBot, [...common, "--seconds", `${seconds}`, ...flags.split(" ")]);
    context.after(() => crowd.stop());
    return [scene, crowd];
  });
  const isOver = () => daemon.over || crowds.some(([, crowd]) => crowd.over);
  const verdicts = await Promise.all([
    ...crowds.map(([scene, crowd]) => judgeCrowd(scene, crowd)),
    visitRooms(daemon, isOver),
    watchGauges(daemon, seconds, isOver),
  ]);
  return verdicts.flat();
}

const seconds = readMinutes(process.argv.slice(2)) * 60;
const cleanUps = [];
try {
  const verdicts = await soak({ after: (cleanUp) => cleanUps.unshift(cleanUp) }, seconds);
  for (const { line } of verdicts) console.log(line);
  process.exitCode = verdicts.every(({ passed }) => passed) ? 0 : 1;
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
