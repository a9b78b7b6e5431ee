// Objects as a program meets them: the manual's example, the framing camera, and a cluster.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startCluster, untilOneWorld } from "../support/cluster.js";
import { meadowd, outputOf, root, scratchFile, startDaemon, until } from "../support/daemon.js";
import { importTypeScript } from "../support/typescript.js";
import { joinAsJson } from "../support/viewer.js";

const page = readFileSync(join(root, "docs/guide/objects.md"), "utf8");
const [, EXAMPLE] = page.match(/```json\n(.*?)```/s);
const [, SCRIPT] = page.match(/<<'END'\n(.*?)END/s);

test("the manual's script switches the lamp, scores, and gives the owner's commands", async (t) => {
  const [scene, script] = [scratchFile(t, "play.json", EXAMPLE), scratchFile(t, "s.jsonl", SCRIPT)];
  const output = await outputOf(meadowd, ["simulate", scene, "--script", script, "--every", "120"]);
  const states = output.trimEnd().split("\n").map(JSON.parse);
  assert.deepEqual(
    states.slice(0, 3).map(({ values }) => values.goals),
    [1, 7, 8],
  );
  assert.deepEqual(states[0].objects.lamp, { on: false });
});

test("the server frames a scene that has no camera just as the browser does", async (t) => {
  const { defaultCamera, placeParts } = await importTypeScript(
    "views/meadow/space/default_camera.ts",
    "views/meadow/space/scatter.ts",
  );
  const field = { count: 300, area: [30, 12], bias: 0.4, variation: { lean: 0.4 } };
  const tower = { size: [1, 9, 2], position: [4, 4, -2], rotation: [0.2, 1, 0.1] };
  for (const others of [
    [{ shape: "blade", size: [0.1, 2, 0.1], position: [1, 1, 0], scatter: field }],
    [{ shape: "group", position: [0, 1, 3], rotation: [0, 0.5, 0], children: [tower] }],
    [{ shape: "rock", scatter: { count: 9, ring: [3, 8] } }],
  ]) {
    const file = scratchFile(t, "s.json", JSON.stringify({ parts: [{ id: "a" }, ...others] }));
    const daemon = await startDaemon(t, [file]);
    const [hello] = (await joinAsJson(t, daemon.socketUrl())).hellos;
    const { parts } = await (await fetch(daemon.url + hello.scene)).json();
    const numbersOf = ({ position, target, fov }) => [...position, ...target, fov];
    const theirs = numbersOf(hello.geography.objects.camera);
    numbersOf(defaultCamera(placeParts(parts))).forEach((ours, at) => {
      assert.ok(Math.abs(ours - theirs[at]) < 1e-6, `${ours} is not ${theirs[at]}`);
    });
  }
});

test("a goal is shared across a cluster and outlives its owner, and a viewer cannot fire a cue", async (t) => {
  const { nodes, viewers } = await startCluster(t, 2, { scene: JSON.parse(EXAMPLE) });
  const [first, second] = viewers;
  second.send({ type: "activate", target: "lamp" });
  for (let push = 0; push < 2; push++) second.send({ type: "nudge", target: "ball", x: 1 });
  const hasScored = ({ values, objects }) => values.goals === 1 && !objects.lamp.on;
  await first.nextState(hasScored, "the goal");
  const { epoch } = second.hellos.at(-1);
  await nodes[0].stop();
  await untilOneWorld([second], epoch);
  await second.nextState(hasScored, "the score under the new owner");

  second.send({ type: "cue", name: "goal" });
  await until(() => second.closed, "the refusal");
  assert.match(second.closed.reason, /^malformed_message/);
});
