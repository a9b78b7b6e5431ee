// Builds the actor of docs/internals/adding-an-actor.md from that page's code blocks.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, outputOf, root, run, scratch, scratchFile } from "../support/daemon.js";
import { importTypeScript } from "../support/typescript.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const page = read("docs/internals/adding-an-actor.md");
const blocks = (language) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(
    ([, code]) => code,
  );

async function succeed(program, args) {
  const { status, stdout, stderr } = await run(program, args);
  assert.equal(status, 0, stdout + stderr);
}

async function buildServer() {
  const [actor, line] = blocks("c");
  const list = read("server/world/actor_kinds.c").replace("    /* end */", (end) => line + end);
  writeFileSync(join(build, "tests/system/buoy.c"), actor);
  writeFileSync(join(build, "tests/system/actor_kinds.c"), list);
  await succeed("cmake", ["--build", build, "--target", "meadowd-example"]);
  return join(build, "meadowd-example");
}

/** Adds the painter to a copy of the client, checks its types, and imports the list. */
async function buildPainters(t) {
  const [painter, line] = blocks("ts");
  const copy = scratch(t);
  cpSync(join(root, "clients/web/src"), copy, { recursive: true });
  const list = join(copy, "views/lake/actors/list.ts");
  writeFileSync(join(copy, "views/lake/actors/buoy.ts"), painter);
  appendFileSync(list, line);
  const project = { extends: join(root, "clients/web/tsconfig.json"), include: [list] };
  writeFileSync(join(copy, "tsconfig.json"), JSON.stringify(project));
  await succeed(join(root, "clients/web/node_modules/.bin/tsc"), ["-p", copy]);
  return Object.values(await importTypeScript(list));
}

test("the manual's buoy needs its C file, its painter and a line in each list", async (t) => {
  const meadowd = await buildServer();
  const file = scratchFile(t, "buoys.json", blocks("json")[0]);
  const printed = await outputOf(meadowd, ["simulate", file, "--seconds", "1", "--every", "60"]);
  const state = JSON.parse(printed.trim().split("\n").at(-1));
  // A quarter of a period in, the breeze lifts each by its own x: 40 stage units are a metre.
  const heightAt = (x) => 930 + 4 * Math.sin(2 * Math.PI * (1 / 4 - x / 40 / 30));
  assert.ok(Math.abs(state.buoy.y - heightAt(1100)) < 1e-6, printed);
  assert.ok(Math.abs(state.far_buoy.y - heightAt(1400)) < 1e-6, printed);

  const scene = JSON.parse(await outputOf(meadowd, ["check", "--canonical", file]));
  const { actorsOf, Pen } = await importTypeScript("world/cast.ts", "views/lake/paper/pen.ts");
  const hulls = [];
  const ellipse = (x, y, radius) => radius > 10 && hulls.push([x, y]);
  const canvas = new Proxy({ ellipse }, { get: (known, name) => known[name] ?? (() => {}) });
  for (const { painter, settings, stateIn } of actorsOf(scene, await buildPainters(t))) {
    painter.afloat({ pen: new Pen(canvas, 1) }, stateIn(state), settings);
  }
  assert.deepEqual(hulls, [
    [1100, state.buoy.y],
    [1400, state.far_buoy.y],
  ]);
});
