// The browser's reckoning of a throw, held to the server's; and how it gives way to playback.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { meadowd, run, scratch } from "../support/daemon.js";
import { importTypeScript } from "../support/typescript.js";

const { Flight, throwVelocity, OwnThrow } = await importTypeScript(
  "widgets/cloud/flight.ts",
  "widgets/cloud/own_throw.ts",
);

const HOME = { x: 800, y: 300 };

/** Takes the cloud at home, and makes each move of [x, y, milliseconds]. */
function gesture(moves) {
  return [[0, 0, 0], ...moves].map(([x, y, t]) => ({ x: HOME.x + x, y: HOME.y + y, t }));
}

/** The server's states from the step of the throw on. */
async function simulate(t, samples, upMs) {
  const [scene, script] = ["scene.json", "throw.jsonl"].map((name) => join(scratch(t), name));
  const phaseOf = (index) => (index === 0 ? "down" : index < samples.length ? "move" : "up");
  const lines = [...samples, { ...samples.at(-1), t: upMs }].map((sample, index) =>
    JSON.stringify({ at: 0.5, type: "pointer", phase: phaseOf(index), ...sample }),
  );
  writeFileSync(scene, JSON.stringify({ cast: { cloud: {} } }));
  writeFileSync(script, lines.join("\n"));
  const { stdout } = await run(meadowd, ["simulate", scene, "--seconds", "4", "--script", script]);
  const states = stdout.trim().split("\n").map(JSON.parse);
  return states.slice(states.findIndex(({ events }) => events.length > 0));
}

for (const [name, moves, upMs] of [
  ["a gentle toss", [[20, 10, 60]], 70],
  ["a flick that is capped, and bounces", [[150, -90, 30]], 31],
  ["a throw with equal timestamps", [[-30, 40, 0]], 0],
  ["a throw whose early samples are too old", [200, 260, 280].map((ms) => [-ms, 0, ms]), 300],
  [
    "a throw with samples 81 and 80 ms old",
    [
      [-50, 0, 219],
      [-200, 0, 220],
      [-280, 0, 280],
    ],
    300,
  ],
]) {
  test(`the browser foresees ${name} as the server makes it`, async (t) => {
    const samples = gesture(moves);
    const states = await simulate(t, samples, upMs);
    const flight = new Flight(samples.at(-1), throwVelocity(samples, upMs), HOME.y);
    assert.ok(states.length > 200);
    for (const [index, { cloud }] of states.entries()) {
      const pose = flight.at((index + 1) / 60);
      assert.ok(Math.hypot(pose.x - cloud.x, pose.y - cloud.y) < 0.01, `place, step ${index}`);
      assert.ok(Math.abs(pose.squash - cloud.squash) < 0.003, `squash, step ${index}`);
    }
  });
}

/** Every x that is drawn of a throw to the right, which playback shows `behindS` later. */
function drawnPath({ behindS, hertz, guessErrorS, trueSpeed = 900 }) {
  const start = { x: 200, y: HOME.y };
  const truth = new Flight(start, { x: trueSpeed, y: 0 }, HOME.y);
  const toss = new OwnThrow(new Flight(start, { x: 900, y: 0 }, HOME.y), 10 + guessErrorS);
  const path = [];
  for (let time = 10 - behindS; time < 14; time += 1 / hertz) {
    const played = { ...truth.at(time - 10), holder: time < 10 ? 7 : null };
    const events = [{ kind: "throw", time: 10 + 1 / 60 }].filter((event) => event.time <= time);
    const tossed = toss.isLevel ? undefined : toss.advance(played, { time, events }, 1 / hertz);
    path.push((tossed?.pose ?? played).x);
  }
  assert.ok(toss.isLevel, "playback catches up");
  return path;
}

test("a throw never goes back or leaps, at any delay, screen rate or error in our guess", () => {
  for (const behindS of [0.1, 0.4, 0.9]) {
    for (const hertz of [20, 60, 240]) {
      for (const error of [{ guessErrorS: -0.15 }, { guessErrorS: 0.05, trueSpeed: 850 }]) {
        const path = drawnPath({ behindS, hertz, ...error });
        const speeds = path.slice(1).map((x, index) => (x - path[index]) * hertz);
        const conditions = JSON.stringify({ behindS, hertz, ...error });
        assert.ok(speeds[0] > 700, `it leaves the hand at once: ${conditions}`);
        assert.ok(Math.min(...speeds) > 0 && Math.max(...speeds) < 1000, conditions);
      }
    }
  }
});
