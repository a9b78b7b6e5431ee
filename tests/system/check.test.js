import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { meadowd, root, run, scratch } from "../support/daemon.js";

const EXAMPLES = join(root, "deploy/scenes/examples");

/** Runs meadowd in a folder that holds `files`. */
function runWith(t, files, args) {
  const cwd = scratch(t);
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
  return run(meadowd, args, { cwd });
}

test("the shipped scenes, the examples and the manual's scenes have no mistake or warning", async (t) => {
  const pages = [
    "guide/make-a-scene",
    "reference/shapes",
    "reference/animation",
    "reference/scatter",
  ];
  const manual = pages.map((page) => readFileSync(join(root, `docs/${page}.md`), "utf8")).join("");
  const blocks = [...manual.matchAll(/```json\n([^`]*)```/g)].map(([, text], i) => [
    `${i}.json`,
    text,
  ]);
  assert.ok(blocks.length > 0);
  const examples = readdirSync(EXAMPLES).map((name) => join(EXAMPLES, name));
  const names = ["meadow", "404", ...examples, ...blocks.map(([name]) => name)];
  const { status, stdout, stderr } = await runWith(t, Object.fromEntries(blocks), [
    "check",
    ...names,
  ]);
  assert.deepEqual([status, stderr], [0, ""]);
  assert.equal(stdout.match(/: ok /g).length, names.length);
});

test("a scene saved by Notepad is the same scene", async (t) => {
  const clean = readFileSync(join(EXAMPLES, "clearing.json"), "utf8");
  const edited = clean
    .replace(/"\w+":/g, (key) => key.toUpperCase())
    .replace(/: ([\d.]+)/g, ': "$1"')
    .replaceAll(" }", ", }")
    .replaceAll("\n", " // note\r\n");
  const files = { clean, saved: Buffer.from(`\ufeff${edited}`, "utf16le") };
  const { status, stdout } = await runWith(t, files, ["check", "--canonical", "clean", "saved"]);
  const [first, second] = stdout.split("\n");
  assert.equal(status, 0);
  assert.equal(second, first);
});

test("check goes on to every file, and exits with 1 if any has a mistake", async (t) => {
  const files = { "bad.json": '{\n"parts": [{"shape": "shpere"}]}', "good.json": "{}" };
  const { status, stdout, stderr } = await runWith(t, files, [
    "check",
    "bad.json",
    "gone.json",
    ".",
    "good.json",
  ]);
  assert.equal(status, 1);
  assert.equal(stdout, "good.json: ok (0 parts, 0 rhythms)\n");
  assert.match(stderr, /^bad\.json:2: error: parts\[0\]\.shape: .*did you mean "sphere"/);
  assert.match(stderr, /^gone\.json: error: cannot read it/m);
  assert.match(stderr, /^\.: error: cannot read it/m);
});

test("a warning is printed and does not fail", async (t) => {
  const files = { dim: '{"parts": [{"animation": {"glow": 1}}]}' };
  const { status, stderr } = await runWith(t, files, ["check", "dim"]);
  assert.equal(status, 0);
  assert.match(stderr, /^dim:1: warning: /);
});

test("each limit's refusal names the flag that raises it", async (t) => {
  const text =
    '{"rhythms": {"a": {"period": 1}, "b": {"period": 1}}, "parts": [{"children": [{}]}]}';
  const needs = { "scene-bytes": text.length, nesting: 2, parts: 2, rhythms: 2 };
  for (const [name, need] of Object.entries(needs)) {
    const check = (limit) => runWith(t, { text }, ["check", "text", `--max-${name}=${limit}`]);
    const refused = await check(need - 1);
    assert.equal(refused.status, 1);
    assert.ok(refused.stderr.includes(`--max-${name}`), refused.stderr);
    assert.equal((await check(need)).status, 0);
  }
});

test("a file is preferred to the shipped scene of its name, but a folder is not", async (t) => {
  const cwd = scratch(t);
  writeFileSync(join(cwd, "meadow"), '{"name": "Mine"}');
  mkdirSync(join(cwd, "404"));
  const { stdout } = await run(meadowd, ["check", "--canonical", "meadow", "404"], { cwd });
  const [mine, shipped] = stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual([mine.name, shipped.view], ["Mine", "404"]);
});

test("pose refuses wrong usage with 2, and an unknown scene with 1", async () => {
  for (const args of [
    ["check"],
    ["pose"],
    ["pose", "404", "--at", "soon"],
    ["pose", "404", "404"],
  ]) {
    assert.equal((await run(meadowd, args)).status, 2, `${args}`);
  }
  const { status, stdout, stderr } = await run(meadowd, ["pose", "medow"]);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /shipped scenes: meadow, 404, strip, fireflies/);
});
