import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { describe, it, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { meadowd, scratchFile, startDaemon, until } from "../support/daemon.js";
import { METRICS, readMetrics, untilMetric } from "../support/metrics.js";
import { connect, frame, HANDSHAKE, join, knock, OPCODE, requestText } from "../support/raw.js";

const ON_LINUX = { skip: process.platform !== "linux" };

function sceneFile(t, scene) {
  return scratchFile(t, "test.json", JSON.stringify(scene));
}

/** Flags for a scene whose JSON frames cost little to make, and fill the kernel's buffers fast. */
function wordy(t) {
  const names = Array.from({ length: 64 }, (_, i) => `rhythm ${i}`.padEnd(47, "-"));
  const rhythms = Object.fromEntries(names.map((name) => [name, { period: 7 }]));
  return [sceneFile(t, { rhythms }), "--rate", "60", "--workers", "1", ...METRICS];
}

function noise(seed, size) {
  return createHash("shake256", { outputLength: size }).update(seed).digest();
}

/** How often the process's threads have been given a core. */
function wakings({ child }) {
  const tasks = `/proc/${child.pid}/task`;
  const turns = (id) => Number(readFileSync(`${tasks}/${id}/schedstat`, "utf8").split(" ")[2]);
  return readdirSync(tasks).reduce((total, id) => total + turns(id), 0);
}

describe("slow readers", { concurrency: true }, () => {
  for (const flags of [
    ["--write-path", "direct"],
    ["--write-path", "callback"],
    ["--write-path", "direct", "--lan"],
  ]) {
    it(`one that stalls costs nothing, then skips ahead in whole frames (${flags.join(" ")})`, async (t) => {
      const daemon = await startDaemon(t, [...wordy(t), ...flags]);
      const [stalled, witness] = [await join(t, daemon, { json: true }), await join(t, daemon)];
      stalled.socket.pause();
      const sent = async () => (await readMetrics(daemon)).sent_bytes_total;
      const atPause = await sent();
      await until(async () => {
        const before = await sent();
        await witness.moreFrames(20);
        return (await sent()) - before < 5000;
      }, "writes to the stalled reader to stop");
      assert.ok((await sent()) - atPause < 2_000_000, "the kernel's own buffer takes 4 MB");
      await witness.moreFrames(125);
      const now = witness.step;
      stalled.socket.resume();
      await until(() => stalled.step > now + 6, "it to catch up");
      assert.equal(stalled.gaps.length, 1);
      assert.ok(stalled.gaps[0].step >= now);
      assert.equal((await readMetrics(daemon)).resyncs_total, 1);
      assert.deepEqual(witness.gaps, []);
    });

    it(`one that talks but never reads is evicted (${flags.join(" ")})`, async (t) => {
      // Were this process kept off the cores for the whole timeout, the reason would be "silent".
      const daemon = await startDaemon(t, [...wordy(t), ...flags, "--silence-timeout", "4"]);
      const deaf = await knock(t, daemon, { json: true });
      deaf.socket.pause();
      const talking = setInterval(() => deaf.send({ type: "pet" }), 200).unref();
      t.after(() => clearInterval(talking));
      await untilMetric(daemon, 'closes_total{reason="stalled"}', 1);
      await untilMetric(daemon, "requests", 0);
    });
  }

  it("a download that stalls is dropped, even if its peer goes on sending", async (t) => {
    const parts = Array.from({ length: 5000 }, (_, i) => ({
      name: `stone ${i}`.padEnd(47, "-"),
      position: [i / 7e3, 0, 0],
    }));
    const daemon = await startDaemon(t, [
      sceneFile(t, { parts }),
      ...METRICS,
      "--silence-timeout",
      "4",
    ]);
    const [quiet, noisy] = [await connect(t, daemon), await connect(t, daemon)];
    for (const socket of [quiet, noisy]) {
      socket.write(requestText("/scenes/test.json").repeat(100));
    }
    await until(async () => (await readMetrics(daemon)).http_responses_total >= 2, "two answers");
    noisy.write("more");
    await untilMetric(daemon, "requests", 0);
    assert.ok(
      (await readMetrics(daemon)).sent_bytes_total < 2_000_000,
      "the kernel would take 8 MB",
    );
  });
});

async function amidBadPeers(t, flags) {
  const seed = process.env.MEADOW_TEST_SEED ?? String(Date.now());
  t.diagnostic(`MEADOW_TEST_SEED=${seed}`);
  const daemon = await startDaemon(t, ["--workers", "1", ...METRICS, ...flags]);
  const witness = await join(t, daemon);
  const repeated = (bytes, count) => Buffer.concat(Array(count).fill(bytes));
  const handshake = Buffer.from(requestText("/ws", HANDSHAKE));
  const asViewer = (bytes) => Buffer.concat([handshake, bytes]);
  const mischief = [
    () => asViewer(Buffer.alloc(0)),
    (random) => handshake.subarray(0, random[0] % handshake.length),
    (random) => random,
    (random) => Buffer.from(handshake).fill(random[0], random[1] % 150, (random[1] % 150) + 2),
    (random) => asViewer(random),
    (random) => asViewer(frame(random[0] % 16, random.subarray(2, random[1]))),
    () => asViewer(repeated(frame(OPCODE.binary, [4]), 3000)),
    () => asViewer(repeated(frame(OPCODE.ping, "x"), 3000)),
    () => asViewer(frame(OPCODE.binary, Buffer.alloc(100_000))),
    () =>
      asViewer(
        Buffer.concat([
          frame(OPCODE.text, "[", { final: false }),
          repeated(frame(OPCODE.continuation, "[", { final: false }), 5000),
        ]),
      ),
    () => repeated(Buffer.from(requestText("/embed.js")), 50),
    () => Buffer.from(requestText("/", { "Content-Length": 10 ** 9 }, "POST")),
    () => Buffer.from(requestText("/", { Upgrade: "other", Connection: "Upgrade" })),
  ];
  const sockets = [];
  for (let round = 0; round < 20; round++) {
    for (const [kind, make] of mischief.entries()) {
      sockets.push(await connect(t, daemon));
      sockets.at(-1).write(make(noise(`${seed}/${round}/${kind}`, 2000)));
    }
    await witness.moreFrames(1);
  }
  await join(t, daemon).then((late) => late.socket.destroy());
  for (const socket of sockets) socket.destroy();
  await untilMetric(daemon, "requests", 0);
  await untilMetric(daemon, "viewers", 1);
  await witness.moreFrames(2);
  assert.deepEqual([witness.gaps, witness.closed], [[], null]);
}

test("a well-behaved viewer loses no frame amid every kind of bad peer", (t) =>
  amidBadPeers(t, []));
test("nor does one over TLS", (t) => amidBadPeers(t, ["--lan"]));

test("two thousand viewers join at once, and join again, while another loses no frame", async (t) => {
  const daemon = await startDaemon(t, [sceneFile(t, {}), ...METRICS, "--rate", "10"]);
  const witness = await join(t, daemon);
  for (let wave = 1; wave <= 2; wave++) {
    const crowd = await Promise.all(
      Array.from({ length: 2000 }, () => connect({ after() {} }, daemon)),
    );
    try {
      for (const socket of crowd) socket.write(requestText("/ws", HANDSHAKE));
      await untilMetric(daemon, "joins_total", 1 + wave * 2000);
      await untilMetric(daemon, "viewers", 2001);
    } finally {
      for (const socket of crowd) socket.destroy();
    }
  }
  await untilMetric(daemon, "viewers", 1);
  await witness.moreFrames(2);
  assert.deepEqual(witness.gaps, []);
});

test("once its viewers have gone, the daemon does not so much as wake", ON_LINUX, async (t) => {
  const daemon = await startDaemon(t, ["--room-linger", "0"]);
  (await join(t, daemon)).socket.destroy();
  const threadSanitizer = readFileSync(meadowd).includes("__tsan_init");
  if (threadSanitizer) return t.skip("the sanitizer has a thread of its own");
  await until(
    async () => {
      const before = wakings(daemon);
      await sleep(1100);
      return wakings(daemon) === before;
    },
    "a quiet second",
    10_000,
  );
});
