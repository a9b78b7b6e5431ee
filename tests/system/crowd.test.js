// A seeded crowd that joins, leaves, hides, stalls and misbehaves. Every state that any of them
// decodes must be the server's own, which its recording gives and simulating again confirms.
// CROWD_SECONDS and CROWD_SEED make a longer or another run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import WebSocket from "ws";
import { seededRandom } from "../support/chance.js";
import { meadowd, run, scratch, startDaemon } from "../support/daemon.js";
import { join } from "../support/raw.js";
import { recordingsIn } from "../support/recordings.js";
import { importTypeScript } from "../support/typescript.js";

const { Decoder } = await importTypeScript("wire/decoder.ts");

const SEED = Number(process.env.CROWD_SEED ?? 1);
const FRAMES = 20 * Number(process.env.CROWD_SECONDS ?? 6);
const PLACES = 40;
const ROOMS = ["scene=meadow&room=a", "scene=404&room=b"];

/** Follows one stream of binary messages, and hands on each state as text. */
function follower(onState) {
  let decoder;
  return (message) => {
    if (message[0] === 1) {
      const { layout, rate } = JSON.parse(message.subarray(1));
      decoder = new Decoder(layout, rate);
    } else if (message[0] <= 4) {
      const { step, slots } = decoder.read(message);
      onState(step, slots.join(), message[0] === 2);
    }
  };
}

/** The server's states by step, read from the records of hellos and frames. */
function recordedStates(path) {
  const states = new Map();
  const follow = follower((step, state) => states.set(step, state));
  const bytes = readFileSync(path);
  for (let at = 21; at < bytes.length; at += 5 + bytes.readUInt32LE(at + 1)) {
    const content = bytes.subarray(at + 5, at + 5 + bytes.readUInt32LE(at + 1));
    const type = String.fromCharCode(bytes[at]);
    if (type === "H") follow(Buffer.concat([Buffer.of(1), content]));
    if (type === "F") follow(content);
  }
  return states;
}

function deeds(random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const wild = () => pick([0, -1e9, 1e300, 2000 * random(), 1000 * random()]);
  const say = (make) => (socket) => socket.send(JSON.stringify(make()));
  const phases = ["down", "move", "move", "up", "cancel", "leave"];
  const point = say(() => ({
    type: "pointer",
    phase: pick(phases),
    x: wild(),
    y: wild(),
    t: wild(),
  }));
  const usual = [
    point,
    point,
    say(() => ({ type: "pointer", phase: "down", x: 800, y: pick([300, 440]), seen_step: 1 })),
    say(() => ({ type: "tilt", beta: wild(), gamma: wild(), angle: wild() })),
    say(() => ({ type: "nudge", x: wild(), y: wild() })),
    say(() => ({ type: "focus", target: "gate", on: random() < 0.5 })),
    say(() => ({ type: "viewer", hidden: random() < 0.3, reduced_motion: random() < 0.2 })),
    (socket) => socket.resume(),
  ];
  const rare = [
    (socket) => socket.pause(),
    say(() => ({ type: "ping", step: 1 })),
    (socket) => socket.close(),
    (socket) => socket.terminate(),
    (socket) => socket.send(Buffer.from([pick([0, 1, 99]), 200])),
    (socket) => socket.send(Buffer.alloc(5000, 4)),
  ];
  return (socket) => pick(random() < 0.1 ? rare : usual)(socket);
}

test(`every state that a restless crowd decodes is the server's (seed ${SEED})`, async (t) => {
  const folder = scratch(t);
  const args = [
    "--record",
    folder,
    "--workers=2",
    "--pace=4",
    "--idle-after=200",
    `--seed=${SEED}`,
  ];
  const daemon = await startDaemon(t, args);
  const [steady] = await Promise.all(ROOMS.map((query) => join(t, daemon, { query })));
  const decoded = ROOMS.map(() => new Map());
  const tally = { joins: 0, keyframes: 0, states: 0 };

  function arrive(room) {
    const socket = new WebSocket(daemon.socketUrl(ROOMS[room]), "meadow.v1").on("error", () => {});
    tally.joins++;
    const note = (step, state, isKeyframe) => {
      assert.equal(state, decoded[room].get(step) ?? state, `two viewers differ at step ${step}`);
      decoded[room].set(step, state);
      tally.states++;
      tally.keyframes += isKeyframe;
    };
    return socket.on("message", follower(note));
  }

  const random = seededRandom(SEED);
  const act = deeds(random);
  const crowd = Array.from({ length: PLACES }, (_, place) => arrive(place % 2));
  t.after(() => crowd.map((socket) => socket.terminate()));
  for (let frame = 0; frame < FRAMES; frame++) {
    steady.send({ type: "pet" });
    await steady.moreFrames(1);
    for (const [place, socket] of crowd.entries()) {
      if (socket.readyState === WebSocket.CLOSED) crowd[place] = arrive(place % 2);
      if (socket.readyState === WebSocket.OPEN && random() < 0.3) act(socket);
    }
  }
  assert.equal((await daemon.stop()).status, 0);

  assert.deepEqual(steady.gaps, []);
  assert.ok(tally.joins > PLACES && tally.keyframes > tally.joins, JSON.stringify(tally));
  assert.ok(tally.states > 5 * FRAMES, JSON.stringify(tally));
  for (const path of recordingsIn(folder)) {
    const { status, stderr } = await run(meadowd, ["replay", "--verify", path]);
    assert.equal(status, 0, stderr);
    const truth = recordedStates(path);
    for (const [step, state] of decoded[path.includes("/meadow.a.") ? 0 : 1]) {
      assert.equal(state, truth.get(step), `step ${step}`);
    }
  }
  assert.equal(recordingsIn(folder).length, ROOMS.length);
});
