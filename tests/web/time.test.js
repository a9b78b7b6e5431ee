// The shared clock, playback and the rhythms, on made-up time.

import assert from "node:assert/strict";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { Clock, Pace, Playback, phasesAhead, easeFrom } = await importTypeScript(
  "time/clock.ts",
  "time/pace.ts",
  "time/playback.ts",
  "time/rhythms.ts",
);

const DAY_S = 86_400;
const FRAME_MS = 50;
const PICTURE_MS = 10;

function assertNear(actual, expected, slack) {
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not ${expected} +- ${slack}`);
}

/** A ping sent at `sentMs` to a room whose clock is `roomS(ms)`. */
function ping(clock, roomS, sentMs, outMs, backMs) {
  clock.notePong(roomS(sentMs + outMs), sentMs, sentMs + outMs + backMs);
}

test("the clock finds a room that is 400 days ahead, whatever the delay", () => {
  const roomS = (ms) => 400 * DAY_S + ms / 1000;
  for (const delayMs of [1, 40, 300]) {
    const clock = new Clock();
    clock.noteFrame(roomS(0), delayMs);
    ping(clock, roomS, delayMs, delayMs, delayMs);
    assertNear(clock.at(4000), roomS(4000), 0.001);
  }
});

test("one slow answer does not move the clock", () => {
  const roomS = (ms) => 7 + ms / 1000;
  const clock = new Clock();
  ping(clock, roomS, 0, 10, 10);
  ping(clock, roomS, 5000, 10, 700);
  assertNear(clock.at(9000), roomS(9000), 0.001);
});

test("the clock follows a crystal that is a thousandth off, and never runs backward", () => {
  for (const pace of [0.999, 1.001]) {
    const roomS = (ms) => (ms / 1000) * pace;
    const clock = new Clock();
    let last = Number.NEGATIVE_INFINITY;
    for (let ms = 0; ms < 600_000; ms += FRAME_MS) {
      if (ms % 5000 === 0) ping(clock, roomS, ms - 20, 10, 10);
      clock.noteFrame(roomS(ms - 10), ms);
      assert.ok(clock.at(ms) > last);
      last = clock.at(ms);
      assertNear(last, roomS(ms), 0.03);
    }
  }
});

test("after a sleep that stopped our own clock, one frame puts it right and asks for a pong", () => {
  const clock = new Clock();
  ping(clock, (ms) => ms / 1000, 0, 10, 10);
  assert.ok(clock.confirmed);
  clock.noteFrame(3600, 1000);
  assertNear(clock.at(1000), 3600, 0.001);
  assert.ok(!clock.confirmed);
});

test("the clock goes back with a room that has lost time", () => {
  const clock = new Clock();
  ping(clock, (ms) => ms / 1000, 0, 10, 10);
  ping(clock, (ms) => ms / 1000 - 3, 5000, 10, 10);
  assertNear(clock.at(6000), 3, 0.001);
});

test("a reload leaves the clock where it was, and a new world does not", () => {
  const earlier = new Clock();
  ping(earlier, (ms) => 50 + ms / 1000, 0, 100, 100);
  const [reloaded, restarted] = [new Clock(earlier), new Clock(earlier)];
  reloaded.noteFrame(50.9, 1000);
  restarted.noteFrame(0, 1000);
  assertNear(reloaded.at(1000), earlier.at(1000), 1e-9);
  assertNear(restarted.at(1000), 0, 1e-9);
});

/**
 * Plays 20 s of a room whose frame n arrives at `arrivalMs(n)`, and returns every picture. The
 * server tells of `paceAt(n)` just after frame n - 1, and the viewer acts at frame `inputAt`.
 */
function watch(arrivalMs, { paceAt = () => 1, inputAt, looks = () => true } = {}) {
  const pace = new Pace();
  const playback = new Playback(1000 / FRAME_MS, pace);
  const pictures = [];
  for (let ms = 0, next = 0; ms < 20_000; ms += PICTURE_MS) {
    for (; arrivalMs(next) <= ms; next++) {
      if (next === inputAt) pace.noteInput(ms);
      const time = (next * FRAME_MS) / 1000;
      playback.add({ time, events: next === 100 ? [{ kind: "bite", time }] : [] }, ms);
      pace.frames = paceAt(next + 1);
    }
    if (next === 0 || !looks(ms)) continue;
    const position = playback.play(ms);
    const speed = ((position.time - pictures.at(-1)?.time) * 1000) / PICTURE_MS;
    pictures.push({ ...position, ms, speed, behindMs: ms - position.time * 1000 });
  }
  return pictures;
}

/** Frames arrive in batches of `paceAt(frame)`, each at the time of its last. */
function watchBatches(paceAt, inputAt) {
  const lastOfBatch = (frame) => frame + paceAt(frame) - 1 - (frame % paceAt(frame));
  return watch((frame) => lastOfBatch(frame) * FRAME_MS, { paceAt, inputAt });
}

function assertSmooth(pictures, fromMs) {
  for (const { ms, speed } of pictures.filter((picture) => picture.ms >= fromMs)) {
    assert.ok(speed > 0.899 && speed < 1.251, `ran at ${speed} times at ${ms} ms`);
  }
}

test("playback settles two frames behind the newest, between the right pair of frames", () => {
  const pictures = watch((frame) => frame * FRAME_MS + 70);
  assertSmooth(pictures, 200);
  assertNear(pictures.at(-1).behindMs, 70 + 2 * FRAME_MS, 1);
  for (const { time, from, to, share } of pictures) {
    assert.ok(share >= 0 && share < 1);
    assertNear(from.time + (to.time - from.time) * share, time, 1e-9);
  }
});

test("playback hangs back for jitter and then never runs dry", () => {
  const pictures = watch((frame) => frame * FRAME_MS + ((frame * 37) % 19) * 10);
  assertSmooth(pictures, 3000);
  assert.ok(pictures.at(-1).behindMs > 180 + FRAME_MS - 10);
});

test("batches of eight frames play evenly, and playback closes up when they stop", () => {
  const pictures = watchBatches((frame) => (frame < 200 ? 8 : 1));
  assertSmooth(pictures, 1500);
  assertNear(pictures.find(({ ms }) => ms === 9000).behindMs, 9 * FRAME_MS, 5);
  assertNear(pictures.at(-1).behindMs, 2 * FRAME_MS, 1);
});

test("batches that begin with no warning slow playback for a moment, and never stop it", () => {
  for (const [frames, slowest] of [
    [2, 0.75],
    [4, 0.4],
    [8, 0.2],
  ]) {
    const pictures = watchBatches((frame) => (frame < 80 ? 1 : frames));
    const least = Math.min(...pictures.slice(50).map(({ speed }) => speed));
    assert.ok(least > slowest, `at a pace of ${frames} it ran at ${least} times`);
    assertSmooth(pictures, (80 + 2 * frames) * FRAME_MS);
  }
});

test("a viewer who was paced before is ready when the batches resume after an input", () => {
  const paceAt = (frame) => (frame >= 80 && frame < 184 ? 1 : 8);
  assertSmooth(watchBatches(paceAt, 79), 1500);

  const pace = new Pace();
  pace.frames = 8;
  pace.expected(0);
  pace.noteInput(30_000);
  pace.frames = 1;
  const expected = [30_500, 33_000, 40_000].map((ms) => pace.expected(ms));
  assert.deepEqual(expected, [1, 8, 1], "it stops waiting for batches that do not come");
});

test("frames that waited for a blocked page are not taken for jitter", () => {
  const isBlocked = (ms) => ms > 5000 && ms < 5600;
  const arrivalMs = (frame) => (isBlocked(frame * FRAME_MS) ? 5600 : frame * FRAME_MS);
  const pictures = watch(arrivalMs, { looks: (ms) => !isBlocked(ms) });
  assertNear(pictures.find(({ ms }) => ms === 7000).behindMs, 2 * FRAME_MS, 1);
});

test("a stall under a second is made up gradually, and a longer one by a jump", () => {
  const stalled = (stallMs) => (frame) =>
    frame < 100 ? frame * FRAME_MS : Math.max(frame * FRAME_MS, 5000 + stallMs);
  assertSmooth(watch(stalled(800)), 5800);
  assert.ok(watch(stalled(3000)).find(({ ms }) => ms === 8000).behindMs < 600);
});

test("playback that was paused resumes at the present", () => {
  const pictures = watch((frame) => frame * FRAME_MS, { looks: (ms) => ms < 2000 || ms >= 9000 });
  assertNear(pictures.find(({ ms }) => ms === 9000).behindMs, 2 * FRAME_MS, 1);
});

test("an event shows when playback reaches it, and for four seconds", () => {
  const times = watch((frame) => frame * FRAME_MS)
    .filter(({ events }) => events.length > 0)
    .map(({ time }) => time);
  assertNear(times[0], 5.005, 0.006);
  assertNear(times.at(-1), 8.995, 0.006);
});

test("a rhythm goes on from its last known phase for as long as it must", () => {
  const scene = { rhythms: { breeze: { period: 8 } } };
  assertNear(phasesAhead(scene, { breeze: 1 }, 2).breeze, 1 + Math.PI / 2, 1e-9);
  assertNear(phasesAhead(scene, { breeze: 1 }, 400 * DAY_S + 4).breeze, 1 + Math.PI, 1e-6);
});

test("a rhythm eases over to a new world's phase, the short way round", () => {
  const to = { breeze: 0.1, fresh: 2 };
  const ease = easeFrom({ breeze: 2 * Math.PI - 0.1 }, to, 1000);
  assertNear(ease(to, 1000).breeze, -0.1, 1e-9);
  assertNear(ease(to, 1000).fresh, 2, 1e-9);
  assertNear(ease(to, 4000).breeze, 0.1, 1e-4);
});

test("a new rhythm may have a name that every object has", () => {
  const scene = { rhythms: { constructor: { period: 4 } } };
  const phases = phasesAhead(scene, {}, 1);
  assertNear(phases.constructor, Math.PI / 2, 1e-9);
  assertNear(easeFrom({}, phases, 0)(phases, 0).constructor, Math.PI / 2, 1e-9);
});
