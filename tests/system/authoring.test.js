// Editing a scene while people watch it.

import assert from "node:assert/strict";
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { scratch, startDaemon, until } from "../support/daemon.js";
import { joinAsJson } from "../support/viewer.js";

const TURN = 2 * Math.PI;

const glade = (period, count = 3) =>
  JSON.stringify({ rhythms: { breeze: { period } }, cast: { fireflies: { count }, cloud: {} } });

async function watchGlade(t) {
  const folder = scratch(t);
  const file = join(folder, "glade.json");
  writeFileSync(file, glade(7));
  const daemon = await startDaemon(t, ["--scenes", folder]);
  return { folder, file, daemon, viewer: await joinAsJson(t, daemon.socketUrl("scene=glade")) };
}

const status = async (daemon, path) => (await fetch(new URL(path, daemon.url))).status;
const withFireflies = (count) => (state) => state.fireflies.length === count;

/** Between the two states the breeze kept a period from `shortest` to `longest`. */
function assertTurned(from, to, shortest, longest) {
  const turned = (to.rhythms.breeze.phase - from.rhythms.breeze.phase + TURN) % TURN;
  const [most, least] = [shortest, longest].map(
    (period) => (TURN * (to.time - from.time)) / period,
  );
  assert.ok(turned > least - 2e-5 && turned < most + 2e-5, `${turned} in ${least} to ${most}`);
}

describe("authoring", { concurrency: 4 }, () => {
  test("a save reaches viewers with no jump in the breeze, and the cloud stays held", async (t) => {
    const { file, daemon, viewer } = await watchGlade(t);
    viewer.send({ type: "pointer", phase: "down", x: 800, y: 300, t: 0 });
    const { cloud } = await viewer.nextState((state) => state.cloud.holder && state.step > 30);
    writeFileSync(file, glade(2, 5));
    await viewer.nextState(withFireflies(5), "the new scene");

    const at = viewer.states.findIndex(withFireflies(5));
    const [before, after] = viewer.states.slice(at - 1);
    const later = await viewer.nextState();
    assertTurned(before, after, 2, 7);
    assertTurned(after, later, 2, 2);
    assert.equal(after.fireflies[2].phi, before.fireflies[2].phi);
    assert.deepEqual([later.viewers, later.cloud.holder], [1, cloud.holder]);

    const [first, second] = viewer.hellos;
    assert.deepEqual([second.epoch, second.viewer], [first.epoch + 1, first.viewer]);
    const served = await (await fetch(new URL(second.scene, daemon.url))).json();
    assert.equal(served.rhythms.breeze.period, 2);
  });

  test("an editor that saves by renaming is followed, save after save", async (t) => {
    const { folder, file, viewer } = await watchGlade(t);
    for (const count of [4, 5]) {
      writeFileSync(join(folder, ".glade.json.swp"), glade(7, count));
      renameSync(file, `${file}~`);
      renameSync(join(folder, ".glade.json.swp"), file);
      await viewer.nextState(withFireflies(count), `${count} fireflies`);
    }
  });

  test("a bad save is logged and changes nothing, and the next good one is taken", async (t) => {
    const { file, daemon, viewer } = await watchGlade(t);
    writeFileSync(file, glade(0));
    await until(() => daemon.stderr.includes("stays as it was"), "the complaint");
    assert.match(daemon.stderr, /error \S*glade\.json:1: rhythms\.breeze\.period/);
    await viewer.nextState();
    assert.equal(viewer.hellos.length, 1);
    writeFileSync(file, glade(7, 9));
    await viewer.nextState(withFireflies(9), "the mended scene");
  });

  test("a new file is served, and a removed one is withdrawn from newcomers alone", async (t) => {
    const { folder, file, daemon, viewer } = await watchGlade(t);
    writeFileSync(join(folder, "dell.json"), glade(3));
    await until(async () => (await status(daemon, "scenes/dell.json")) === 200, "the new scene");
    rmSync(file);
    await until(async () => (await status(daemon, "scenes/glade.json")) === 404, "the removal");
    await viewer.nextState();
    assert.equal(await status(daemon, viewer.hellos[0].scene), 200);
  });

  test("a folder that is deleted and made again is followed again", async (t) => {
    const { folder, file, daemon, viewer } = await watchGlade(t);
    rmSync(folder, { recursive: true });
    await until(() => daemon.stderr.includes("cannot read the folder"), "the complaint");
    mkdirSync(folder);
    for (const count of [4, 5]) {
      writeFileSync(file, glade(7, count));
      await viewer.nextState(withFireflies(count), `${count} fireflies`);
    }
  });

  test("a folder that is a link is followed to its next release", async (t) => {
    const site = scratch(t);
    const release = (name, count) => {
      mkdirSync(join(site, name));
      writeFileSync(join(site, name, "glade.json"), glade(7, count));
      symlinkSync(name, join(site, "next"));
      renameSync(join(site, "next"), join(site, "current"));
    };
    release("first", 3);
    const daemon = await startDaemon(t, ["--scenes", join(site, "current/")]);
    const viewer = await joinAsJson(t, daemon.socketUrl("scene=glade"));
    release("second", 4);
    await viewer.nextState(withFireflies(4), "the second release");
    writeFileSync(join(site, "second/glade.json"), glade(7, 5));
    await viewer.nextState(withFireflies(5), "an edit to it");
  });

  test("a named file is followed whatever its suffix, even if its folder goes", async (t) => {
    const folder = scratch(t);
    const file = join(folder, "glade.jsonc");
    writeFileSync(file, glade(7));
    const daemon = await startDaemon(t, [file]);
    const viewer = await joinAsJson(t, daemon.socketUrl());
    writeFileSync(file, glade(7, 4));
    await viewer.nextState(withFireflies(4), "the edit");
    rmSync(folder, { recursive: true });
    await until(() => daemon.stderr.includes("stays as it was"), "the complaint");
    mkdirSync(folder);
    writeFileSync(file, glade(7, 5));
    await viewer.nextState(withFireflies(5), "the file's return");
  });

  test("a bad file in the folder does not keep the daemon from starting", async (t) => {
    const folder = scratch(t);
    writeFileSync(join(folder, "broken.json"), "{");
    writeFileSync(join(folder, "scene.schema.json"), '{"type": "object"}');
    const daemon = await startDaemon(t, ["--scenes", folder]);
    await until(() => daemon.stderr.includes("scene broken is not served"), "the complaint");
    assert.doesNotMatch(daemon.stderr, /schema/);
    assert.equal(await status(daemon, "scenes/meadow.json"), 200);
  });

  test("SIGHUP finds an edit that no watcher can see", async (t) => {
    const folder = scratch(t);
    const target = join(folder, "elsewhere", "real.json");
    mkdirSync(join(folder, "elsewhere"));
    writeFileSync(target, glade(7));
    symlinkSync(target, join(folder, "glade.json"));
    const daemon = await startDaemon(t, [join(folder, "glade.json")]);
    const viewer = await joinAsJson(t, daemon.socketUrl());
    writeFileSync(target, glade(7, 6));
    daemon.child.kill("SIGHUP");
    await viewer.nextState(withFireflies(6), "the new scene");
  });
});
