// The daemon goes on when its log, its disk or its scene files are in trouble, and says so.

import assert from "node:assert/strict";
import { once } from "node:events";
import { linkSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { describe, it } from "node:test";
import { visit } from "../support/cluster.js";
import {
  atEnd,
  build,
  outputOf,
  scratch,
  scratchFile,
  startDaemon,
  until,
} from "../support/daemon.js";
import { METRICS, readMetrics } from "../support/metrics.js";
import { residentBytes } from "../support/usage.js";

const glade = (count) => JSON.stringify({ cast: { fireflies: { count }, cloud: {} } });
const untilFireflies = (viewer, count) =>
  viewer.nextState((state) => state.fireflies.length === count, `${count} fireflies`, 10_000);

/** A daemon whose standard error is full, and is not being read. */
async function startUnread(t) {
  const file = scratchFile(t, "glade.json", glade(3));
  const daemon = await startDaemon(t, [file, ...METRICS]);
  const viewer = await visit(t, daemon);
  daemon.child.stderr.pause();
  atEnd(t, async () => daemon.child.stderr.resume());
  const rhythms = Object.fromEntries([..."abcdefghijklmnopqrst"].map((it) => [it, { period: 0 }]));
  let saves = 0;
  await until(async () => {
    writeFileSync(file, JSON.stringify({ name: `${saves++}`, rhythms }));
    for (let i = 0; i < 20; i++) daemon.child.kill("SIGHUP");
    const frozen = once(AbortSignal.timeout(15_000), "abort");
    const metrics = await Promise.race([readMetrics(daemon), frozen.then(() => null)]);
    assert.ok(metrics, "the daemon has frozen");
    return metrics.log_dropped_lines_total > 0;
  }, "lines to be dropped");
  return { daemon, viewer };
}

describe("the daemon keeps going", { concurrency: 4 }, () => {
  it("when nobody reads its log, and later says how much it dropped", async (t) => {
    const { daemon, viewer } = await startUnread(t);
    await viewer.nextState();
    daemon.child.stderr.resume();
    await until(() => /warning \d+ lines were dropped/.test(daemon.stderr), "the count");
  });

  it("and stops when told to, though its log is still not read", async (t) => {
    const { daemon } = await startUnread(t);
    daemon.child.kill("SIGTERM");
    await until(() => daemon.child.exitCode === 0, "the exit");
    daemon.child.stderr.resume();
  });

  it("but is not healthy while its worlds stand still", async (t) => {
    const folder = scratch(t);
    const daemon = await startDaemon(t, ["--state", folder]);
    await visit(t, daemon);
    const health = async () => (await fetch(`${daemon.url}healthz`)).status;

    // Reading a pipe that nobody writes to hangs, as a dead disk would.
    const pipe = join(folder, "meadow.stuck.checkpoint");
    await outputOf("mkfifo", [pipe]);
    const stuck = visit(t, daemon, "room=stuck");
    try {
      await until(async () => (await health()) === 503, "the stall to show", 10_000);
    } finally {
      await (await open(pipe, "w")).close();
    }
    await stuck;
    await until(async () => (await health()) === 200, "the recovery");
  });

  it("and exits with 1 if any room was not saved, not only the last", async (t) => {
    const folder = scratch(t);
    const daemon = await startDaemon(t, ["--state", folder, "--checkpoint-every=3600"]);
    mkdirSync(join(folder, "meadow.a.checkpoint.new"));
    for (const room of "ab") await (await visit(t, daemon, `room=${room}`)).nextState();
    const { status, stderr } = await daemon.stop();
    assert.equal(status, 1);
    assert.match(stderr, /last checkpoints could not be written/);
  });

  it("with a scene that is a link, wherever that leads", async (t) => {
    const [folder, elsewhere] = [scratch(t), scratch(t)];
    const at = (name) => join(elsewhere, name);
    for (const name of ["real", "twin", "named"]) writeFileSync(at(name), glade(3));
    symlinkSync("real", at("step"));
    symlinkSync(at("step"), join(folder, "soft.json"));
    symlinkSync(at("later"), join(folder, "dangling.json"));
    linkSync(at("twin"), join(folder, "hard.json"));
    const named = join(scratch(t), "named.json");
    symlinkSync(at("named"), named);
    const daemon = await startDaemon(t, [named, "--scenes", folder]);

    for (const [scene, target] of Object.entries({ soft: "real", hard: "twin", named: "named" })) {
      const viewer = await visit(t, daemon, `scene=${scene}`);
      writeFileSync(at(target), glade(4));
      await untilFireflies(viewer, 4);
    }
    const viewer = await visit(t, daemon, "scene=soft");
    writeFileSync(at("draft"), glade(5));
    renameSync(at("draft"), at("real"));
    await untilFireflies(viewer, 5);
    writeFileSync(at("later"), glade(6));
    await until(() => daemon.stderr.includes("scene dangling is loaded"), "the late file");
  });

  for (const how of ["in a folder", "by name"]) {
    it(`with the last good version of a scene ${how}, across a restart`, async (t) => {
      const folder = scratch(t);
      const file = join(folder, "glade.json");
      const args = [...(how === "by name" ? [file] : ["--scenes", folder]), "--state", scratch(t)];
      writeFileSync(file, glade(3));
      await (await startDaemon(t, args)).stop();
      writeFileSync(file, glade("many"));

      const daemon = await startDaemon(t, args);
      assert.match(daemon.stderr, /error .*glade\.json:1:.*\n.* as it was before the mistake/);
      await untilFireflies(await visit(t, daemon, "scene=glade"), 3);
      writeFileSync(file, glade(3));
      await until(() => daemon.stderr.includes("glade.json is mended"), "the good news");
    });
  }

  // A sanitizer's allocator keeps what is freed.
  const skip = process.platform !== "linux" || /san$/.test(build);
  it("and gives back the memory that a huge, refused scene took", { skip }, async (t) => {
    const file = scratchFile(t, "glade.json", glade(3));
    const daemon = await startDaemon(t, [file]);
    const atStart = residentBytes(daemon);
    for (const part of ['{"size":1},', '{"colr":1},']) {
      const refusals = () => daemon.stderr.split("stays as it was").length;
      const before = refusals();
      writeFileSync(`${file}.new`, `{"parts":[${part.repeat(750_000)}{}]}`);
      renameSync(`${file}.new`, file);
      await until(() => refusals() > before, "the refusal", 60_000);
    }
    await until(() => residentBytes(daemon) < 2 * atStart, "the memory to return");
  });

  it("but not with a scene whose file was removed", async (t) => {
    const folder = scratch(t);
    const file = join(folder, "glade.json");
    const args = ["--scenes", folder, "--state", scratch(t)];
    writeFileSync(file, glade(3));
    const first = await startDaemon(t, args);
    rmSync(file);
    await until(() => first.stderr.includes("is gone"), "the removal");
    await first.stop();
    writeFileSync(file, "{");
    const daemon = await startDaemon(t, args);
    await until(() => daemon.stderr.includes("scene glade is not served"), "the complaint");
  });
});
