// A scene's other files: the images and models that it shows, and the scenes that it extends.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { BLUE_JPEG, folderWith, GREEN_WEBP, glb, png, svg } from "../support/artwork.js";
import { startNode, visit } from "../support/cluster.js";
import { meadowd, outputOf, run, scratch, startDaemon, until } from "../support/daemon.js";
import { startNats } from "../support/nats.js";
import { recordingsIn } from "../support/recordings.js";
import { joinAsJson } from "../support/viewer.js";

const RED = png([[[255, 0, 0, 255]]]);
const BLUE = png([[[0, 0, 255, 255]]]);
const MIB = 1024 * 1024;

const showing = (src, shape = "image") =>
  `{"parts": [\n{"shape": "${shape}",\n "src": ${JSON.stringify(src)}}]}`;
const check = (cwd, ...args) => run(meadowd, ["check", ...args], { cwd });
const get = (daemon, path) => fetch(new URL(path, daemon.url));
const bytesAt = async (daemon, path) => Buffer.from(await (await get(daemon, path)).arrayBuffer());
const sceneSeenBy = async (daemon, viewer) =>
  (await get(daemon, viewer.hellos.at(-1).scene)).json();
const fileSeenBy = async (daemon, viewer) =>
  bytesAt(daemon, (await sceneSeenBy(daemon, viewer)).parts[0].src);
const model = (change) => glb({ change });

const BAD_IMAGES = [
  ["", /is empty/],
  ["GIF89a", /is not an SVG, PNG, JPEG or WebP/],
  [RED.subarray(0, -14), /is damaged: it is cut short/],
  [Buffer.from(RED).fill(7, 42, 44), /is damaged: a checksum is wrong/],
  [png([[[0, 0, 0, 0]]], [9000, 10]), /9000 x 10 pixels, and the limit is 8192/],
  [BLUE_JPEG.subarray(0, -4), /is damaged: it is cut short/],
  [GREEN_WEBP.subarray(0, -4), /is damaged: it is cut short/],
  [svg("\n<g>"), /is damaged.* line 2: mismatched tag/],
  ["<html></html>", /is not an SVG/],
  [svg("<g/>".repeat(20_000)), /the limit is 20,000 elements/],
  [Buffer.concat([RED, Buffer.alloc(4 * MIB)]), /is too large: the limit is 4194304 bytes/],
];

const BAD_MODELS = [
  [RED, /is not a binary glTF/],
  [glb().subarray(0, -8), /is damaged: it is cut short/],
  [
    model((it) => (it.extensionsRequired = ["EXT_meshopt_compression"])),
    /needs EXT_meshopt_compression/,
  ],
  [model((it) => (it.buffers[0].uri = "fox.bin")), /needs "fox.bin"/],
  [model((it) => (it.accessors[0].count = 5)), /an accessor lies outside/],
  [model((it) => (it.nodes[0].children = [0])), /its nodes are no tree/],
  [model((it) => (it.nodes[0].mesh = 3)), /one of its meshes that is missing/],
  [model((it) => (it.meshes[0].primitives[0].mode = 1)), /only points or lines/],
  [glb({ texture: RED.subarray(0, 40) }), /has a texture that is damaged/],
];

describe("a scene's files", { concurrency: 3 }, () => {
  test("a damaged, oversized or unsupported one is refused at its line", async (t) => {
    const cases = [
      ...BAD_IMAGES.map((each) => ["image", ...each]),
      ...BAD_MODELS.map((each) => ["model", ...each]),
    ];
    for (const [shape, file, why] of cases) {
      const folder = folderWith(t, { "s.json": showing("file", shape), file });
      const { status, stderr } = await check(folder, "s.json");
      assert.equal(status, 1, String(why));
      assert.match(stderr, /^s\.json:3: error: parts\[0\]\.src: file [^\n]*\n$/);
      assert.match(stderr, why);
    }
  });

  test("no path leads out of the scene's folder, by a link or otherwise", async (t) => {
    const folder = folderWith(t, {
      "../secret.png": RED,
      "../scenes2/a.png": RED,
      "art/a.png": RED,
    });
    symlinkSync("../secret.png", join(folder, "link.png"));
    symlinkSync("..", join(folder, "up"));
    symlinkSync("art/a.png", join(folder, "inner.png"));
    execFileSync("mkfifo", [join(folder, "pipe.png")]);
    const outside = /leads outside the scene's folder/;
    for (const [path, why] of [
      ["../secret.png", outside],
      ["../scenes2/a.png", outside],
      ["link.png", outside],
      ["up/secret.png", outside],
      [join(folder, "art/a.png"), /must be a path within the scene's folder/],
      ["https://example.org/a.png", /must be a path within the scene's folder/],
      ["./none.png", /cannot read .*none\.png: No such file/],
      ["pipe.png", /is not an ordinary file/],
    ]) {
      for (const scene of [showing(path), `{\n\n"extends": ${JSON.stringify(path)}}`]) {
        writeFileSync(join(folder, "s.json"), scene);
        const { stderr } = await check(folder, "s.json");
        assert.match(stderr, /^s\.json:3: error: /);
        assert.match(stderr, why);
      }
    }
    for (const path of ["inner.png", "art\\a.png", "./art/../art/a.png"]) {
      writeFileSync(join(folder, "s.json"), showing(path));
      assert.equal((await check(folder, "s.json")).status, 0, path);
    }
  });

  test("all of them together have a limit", async (t) => {
    const large = Buffer.concat([RED, Buffer.alloc(3.5 * MIB)]);
    const files = Object.fromEntries([..."abcde"].map((name) => [name, large]));
    const parts = Object.keys(files).map((src) => ({ shape: "image", src }));
    const { stderr } = await check(folderWith(t, { ...files, "s.json": { parts } }), "s.json");
    assert.match(stderr, /^s\.json:1: error: parts\[4\]\.src: e brings .* limit of 16 MiB\n$/);
  });

  test("a mistake in an extended file is told at that file's own line", async (t) => {
    const folder = folderWith(t, {
      "s.json": '{"extends": "sub/base.json",\n"parts": [{"colour": "#fff"}]}',
      "sub/base.json": '{"extends": "meadow", "parts": [{},\n\n{"size": 3}]}',
      "a.json": '{"extends": "b.json"}',
      "b.json": '{\n"extends": "./a.json"}',
      "c.json": '{"extends": "broken.json"}',
      "broken.json": '{\n\n\n"name" 1}',
    });
    const { stderr } = await check(folder, "s.json", "a.json", "c.json");
    assert.deepEqual(stderr.match(/^\S+ error: [^:,]+/gm), [
      "s.json:2: error: parts[0].colour",
      "sub/base.json:3: error: parts[1].size",
      "b.json:2: error: extends",
      "broken.json:4: error: expected a colon after the key",
    ]);
    assert.match(stderr, /makes a circle: a\.json would extend itself/);
  });

  test("the canonical form needs no other file, and reads back to itself", async (t) => {
    const folder = folderWith(t, {
      "s.json": {
        extends: "sub/base.json",
        parts: [{ use: "logo" }, { shape: "model", src: "m.glb" }],
      },
      "sub/base.json": { prefabs: { logo: { shape: "image", src: "a.png" } } },
      "sub/a.png": RED,
      "m.glb": glb(),
    });
    const { stdout } = await check(folder, "--canonical", "s.json");
    const { parts, assets } = JSON.parse(stdout);
    assert.deepEqual(
      parts.map(({ src }) => Buffer.from(assets[src], "base64")),
      [RED, glb()],
    );
    const again = await check(folderWith(t, { "s.json": stdout }), "--canonical", "s.json");
    assert.equal(again.stdout, stdout);
  });

  test("each is served by its hash, and an SVG in a sandbox", async (t) => {
    const files = {
      s: svg("<script>alert(1)</script>"),
      p: RED,
      j: BLUE_JPEG,
      w: GREEN_WEBP,
      m: glb(),
    };
    const types = ["image/svg+xml", "image/png", "image/jpeg", "image/webp", "model/gltf-binary"];
    const parts = Object.keys(files).map((src) => ({
      shape: src === "m" ? "model" : "image",
      src,
    }));
    const folder = folderWith(t, { ...files, "s.json": { parts } });
    const daemon = await startDaemon(t, [join(folder, "s.json")]);
    const scene = await sceneSeenBy(daemon, await joinAsJson(t, daemon.socketUrl()));
    assert.equal(scene.assets, undefined);
    for (const [at, { src }] of scene.parts.entries()) {
      const { headers } = await get(daemon, src);
      assert.equal(headers.get("content-type"), types[at]);
      assert.match(headers.get("cache-control"), /immutable/);
      assert.equal(headers.get("access-control-allow-origin"), "*");
      assert.deepEqual(await bytesAt(daemon, src), Buffer.from(Object.values(files)[at]));
    }
    const { headers } = await get(daemon, scene.parts[0].src);
    assert.match(headers.get("content-security-policy"), /sandbox;.*default-src 'none'/);
    assert.equal((await get(daemon, "p")).status, 404);
    const whole = await (await get(daemon, "scenes/s.json")).json();
    assert.equal(Object.keys(whole.assets).length, 5);
  });

  test("saving any of them reloads the scene, and a bad one leaves it running", async (t) => {
    const folder = folderWith(t, {
      "s.json": { extends: "sub/base.json" },
      "sub/base.json": showing("art/a.png"),
      "sub/art/a.png": RED,
    });
    const daemon = await startDaemon(t, ["--scenes", folder]);
    const viewer = await joinAsJson(t, daemon.socketUrl("scene=s"));
    const save = (name, contents) => writeFileSync(join(folder, name), contents);
    const reloads = async (name, contents) => {
      const seen = viewer.hellos.length;
      save(name, contents);
      await until(() => viewer.hellos.length > seen, `a reload for ${name}`);
      return fileSeenBy(daemon, viewer);
    };
    assert.deepEqual(await reloads("sub/art/a.png", BLUE), BLUE);

    save("sub/art/a.png", RED.subarray(0, 30));
    await until(() => /base\.json:3: .*a\.png is damaged/.test(daemon.stderr), "the mistake");
    save("sub/base.json", showing("art/new.png"));
    await until(() => /base\.json:3: .*cannot read .*new\.png/.test(daemon.stderr), "the next");
    assert.deepEqual(await fileSeenBy(daemon, viewer), BLUE);
    assert.deepEqual(await reloads("sub/art/new.png", RED), RED);
  });

  test("a recording has them, once the folder is gone", async (t) => {
    const folder = folderWith(t, { "s.json": showing("a.png"), "a.png": RED });
    const recordings = scratch(t);
    const live = await startDaemon(t, [join(folder, "s.json"), "--record", recordings]);
    await (await joinAsJson(t, live.socketUrl())).nextState(({ step }) => step > 20);
    await live.stop();
    rmSync(folder, { recursive: true });
    const [recording] = recordingsIn(recordings);
    await outputOf(meadowd, ["replay", recording, "--verify"]);
    const replay = await startDaemon(t, ["replay", recording]);
    assert.deepEqual(await fileSeenBy(replay, await joinAsJson(t, replay.socketUrl())), RED);
  });

  test("a node of a cluster serves the owner's, though it lacks them", async (t) => {
    const large = Buffer.concat([RED, Buffer.alloc(1.5 * MIB, 1)]); // more than one message holds
    const nats = await startNats(t);
    const scene = { ...JSON.parse(showing("a")), assets: { a: large.toString("base64") } };
    const [owner, other] = await Promise.all([startNode(t, nats, { scene }), startNode(t, nats)]);
    await visit(t, owner);
    assert.ok(large.equals(await fileSeenBy(other, await visit(t, other))));
  });

  test("meadowd new writes a good scene, and never over a file", async (t) => {
    const cwd = folderWith(t, { "mine.json": "mine" });
    await outputOf(meadowd, ["new", "fresh.json"], { cwd });
    assert.deepEqual(await check(cwd, "fresh.json").then((it) => [it.status, it.stderr]), [0, ""]);
    const { status, stderr } = await run(meadowd, ["new", "mine.json"], { cwd });
    assert.equal(status, 1);
    assert.match(stderr, /already exists/);
    assert.equal(execFileSync("cat", ["mine.json"], { cwd, encoding: "utf8" }), "mine");
  });
});
