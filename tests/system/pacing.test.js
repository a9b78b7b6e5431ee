import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { startDaemon, until } from "../support/daemon.js";
import { METRICS, readMetrics } from "../support/metrics.js";
import { join } from "../support/raw.js";

const paces = (viewer) => viewer.of("pace").map(({ frames }) => frames);
const untilPaces = (viewer, count) => until(() => paces(viewer).length >= count, "a pace message");

/** The frames that end a read, and so a write, since the last pace message. */
function batchEnds(viewer) {
  const since = viewer.of("pace").at(-1).chunk;
  return viewer.frames.filter(({ chunk }, i, all) => chunk > since && chunk !== all[i + 1]?.chunk);
}

describe("pacing", { concurrency: true }, () => {
  for (const path of ["direct", "callback"]) {
    it(`idle viewers get every frame in staggered batches, on the ${path} path`, async (t) => {
      const flags = ["--pace", "4", "--idle-after", "200", "--workers", "1", "--write-path", path];
      const daemon = await startDaemon(t, [...flags, ...METRICS]);
      const viewers = await Promise.all([1, 2, 3, 4].map(() => join(t, daemon)));
      await Promise.all(viewers.map((viewer) => untilPaces(viewer, 1)));
      const before = await readMetrics(daemon);
      await viewers[0].moreFrames(32);
      const after = await readMetrics(daemon);
      const [frames, writes] = ["sent_frames_total", "writes_total"].map(
        (name) => after[name] - before[name],
      );
      assert.ok(frames / writes > 3.5, `${frames} frames in ${writes} writes`);
      assert.equal(after.paced_viewers, 4);
      const phases = new Set();
      for (const viewer of viewers) {
        assert.deepEqual([paces(viewer), viewer.gaps], [[4], []]);
        const ends = batchEnds(viewer).map(({ step }) => step % 12);
        phases.add(ends.sort()[ends.length >> 1]); // the usual one: a busy machine makes some late
      }
      assert.ok(phases.size >= 3, `batches end at the steps ${[...phases]}`);
    });
  }

  it("an input ends the wait, and a ping neither waits nor counts as one", async (t) => {
    const viewer = await join(t, await startDaemon(t, ["--pace", "8", "--idle-after", "300"]));
    await untilPaces(viewer, 1);
    for (let i = 0; i < 5; i++) {
      viewer.send({ type: "ping", t: i });
      await until(() => viewer.of("pong")[i], "a pong");
    }
    const batches = new Set(viewer.frames.map(({ chunk }) => chunk));
    assert.ok(
      viewer.of("pong").some(({ chunk }) => !batches.has(chunk)),
      "a pong came by itself",
    );
    assert.deepEqual(paces(viewer), [8]);
    viewer.send({ type: "pet" });
    await untilPaces(viewer, 3);
    assert.deepEqual([paces(viewer), viewer.gaps], [[8, 1, 8], []]);
  });

  it("a viewer that keeps moving is never paced", async (t) => {
    const daemon = await startDaemon(t, ["--pace", "2", "--idle-after", "1500"]);
    const [busy, idle] = [await join(t, daemon), await join(t, daemon, { json: true })];
    await until(() => {
      busy.send({ type: "pointer", phase: "move", x: Math.random() * 1600, y: 500 });
      return paces(idle).length && idle.frames.length > 40;
    }, "the other to be paced");
    assert.deepEqual([paces(busy), paces(idle), idle.gaps], [[], [2], []]);
  });

  it("at ten frames a second a batch is at most four, to stay within 350 ms", async (t) => {
    const viewer = await join(
      t,
      await startDaemon(t, ["--pace", "8", "--rate", "10", "--idle-after", "1"]),
    );
    await untilPaces(viewer, 1);
    assert.deepEqual(paces(viewer), [4]);
  });

  it("with headroom, auto paces nobody", async (t) => {
    const viewer = await join(t, await startDaemon(t, ["--idle-after", "1"]));
    await viewer.moreFrames(30);
    assert.deepEqual(paces(viewer), []);
  });
});
