// What `cmake --install` and the Debian package put on a machine.

import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { build, outputOf, root, run, startDaemon } from "../support/daemon.js";
import { install, openScratch } from "../support/install.js";

const NOBODY = { uid: 65534, gid: 65534 };
const UNIT = "lib/systemd/system/meadow.service";

/** A sanitized build is not what anyone installs. */
const skip = /^MEADOW_SANITIZE:STRING=./m.test(readFileSync(join(build, "CMakeCache.txt"), "utf8"));

const readText = (...path) => readFileSync(join(...path), "utf8");

/** Runs the installed daemon and bot outside the checkout, and never as root. */
async function assertServesBothScenes(t, prefix, flags) {
  const cwd = openScratch(t);
  chmodSync(cwd, 0o777);
  const user = { cwd, env: {}, ...(process.getuid() === 0 && NOBODY) };
  const installed = join(prefix, "bin/meadowd");
  const daemon = await startDaemon(t, [...flags, "--state", "state"], { installed, ...user });

  for (const [scene, path, status] of [
    ["meadow", "", 200],
    ["404", "no/such/page", 404],
  ]) {
    const page = await fetch(daemon.url + path);
    assert.equal(page.status, status);
    const html = await page.text();
    assert.match(html, new RegExp(`<meadow-scene scene="${scene}"`));
    const script = await fetch(new URL(html.match(/<script [^>]*src="(.+?)"/)[1], page.url));
    assert.match(script.headers.get("content-type"), /javascript/);

    const watch = ["watch", `${daemon.url}?scene=${scene}`, "--seconds", "0.1"];
    const [first] = (await outputOf(join(prefix, "bin/meadow-bot"), watch, user)).split("\n");
    assert.equal("rope" in JSON.parse(first), scene === "404");
  }
  assert.equal((await daemon.stop()).status, 0);
  assert.ok(existsSync(join(cwd, "state/404.main.checkpoint")));
}

describe("cmake --install", { concurrency: true, skip }, () => {
  it("the unit's own command serves both scenes, as a user who is not root", async (t) => {
    const prefix = await install(t);
    const [program, command, ...flags] = readText(prefix, UNIT)
      .match(/^ExecStart=(.+)/m)[1]
      .split(" ");
    assert.deepEqual([program, command], [join(prefix, "bin/meadowd"), "serve"]);
    await assertServesBothScenes(t, prefix, flags);
  });

  it("installing again keeps the operator's settings", async (t) => {
    const prefix = await install(t);
    writeFileSync(join(prefix, "etc/meadow/config.json"), '{"rate": 30}');
    await install(t, prefix);
    assert.equal(readText(prefix, "etc/meadow/config.json"), '{"rate": 30}');
  });

  it("systemd finds nothing wrong with the unit, and little exposed", async (t) => {
    const prefix = await install(t);
    const env = { ...process.env, MANPATH: join(prefix, "share/man") };
    const { status, stderr } = await run("systemd-analyze", ["verify", join(prefix, UNIT)], {
      env,
    });
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stderr, /meadow\.service/); // an unknown key is only a warning
    const mostExposure = "--threshold=15"; // of 100
    await outputOf("systemd-analyze", [
      "security",
      "--offline=true",
      mostExposure,
      join(prefix, UNIT),
    ]);
  });

  it("each manual page has every flag of its program, with its meaning", async (t) => {
    const prefix = await install(t);
    const env = { PATH: process.env.PATH, MANWIDTH: "400", LC_ALL: "C" };
    const squeeze = (text) => text.replaceAll("`", "").replace(/\s+/g, " ").trim();
    for (const [program, commands] of Object.entries({
      meadowd: ["serve", "check", "pose", "simulate", "replay", "ctl"],
      "meadow-bot": ["watch", "play", "load"],
    })) {
      const page = await run("man", ["--warnings", "-M", join(prefix, "share/man"), program], {
        env,
      });
      assert.deepEqual([page.status, page.stderr], [0, ""]);
      for (const command of commands) {
        const help = await outputOf(join(prefix, "bin", program), [command, "--help"]);
        for (const flag of help.match(/^ {2}--.*(\n {8}.*)*/gm)) {
          assert.ok(squeeze(page.stdout).includes(squeeze(flag)), `${program} lacks ${flag}`);
        }
      }
    }
  });

  it("the Debian package names its dependencies, and its daemon serves both scenes", async (t) => {
    const folder = openScratch(t);
    await outputOf("cpack", ["-B", folder], { cwd: build });
    const deb = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith(".deb")),
    );

    const depends = await outputOf("dpkg-deb", ["--field", deb, "Depends"]);
    assert.match(depends, /libwebsockets-evlib-uv/);
    for (const name of [
      "c",
      "cjson",
      "gnutls",
      "http-parser",
      "nats",
      "qrencode",
      "ssl",
      "uv",
      "websockets",
    ]) {
      assert.match(depends, new RegExp(`\\blib${name}\\d\\S* \\(>= `));
    }
    assert.doesNotMatch(depends, /node|-dev|cmocka/);

    const listing = (await outputOf("dpkg-deb", ["--contents", deb])).trim().split("\n");
    const isProper = /^(d.{9}|-.{4}-..-.|l.{9}) root\/root .* \.\/(etc|usr)\/(?!local|etc)/;
    assert.deepEqual(
      listing.filter((line) => !isProper.test(line)),
      [],
    );

    const tree = join(folder, "tree");
    mkdirSync(tree);
    await outputOf("dpkg-deb", ["--raw-extract", deb, tree]);
    for (const path of [
      "etc/meadow/scenes",
      "usr/share/doc/meadow/LICENSE.three.js",
      "usr/share/doc/meadow/docs/guide/operate.md",
      "usr/share/doc/meadow/deploy/scenes/scene.schema.json",
      "usr/share/man/man1/meadowd.1.gz",
      "usr/share/meadow/nginx/404.html",
      "usr/share/meadow/scenes/examples/clearing.json",
      "usr/share/meadow/scripts/toss.jsonl",
    ]) {
      assert.ok(existsSync(join(tree, path)), path);
    }
    for (const [packed, source] of [
      [`usr/${UNIT}`, "service/meadow.service"],
      ["etc/meadow/config.json", "service/config.json"],
      ["usr/share/meadow/nginx/meadow.conf", "nginx/meadow.conf"],
    ]) {
      assert.equal(readText(tree, packed), readText(root, "deploy", source));
    }
    assert.equal(readText(tree, "DEBIAN/conffiles"), "/etc/meadow/config.json\n");
    assert.match(await outputOf("file", [join(tree, "usr/bin/meadowd")]), /, stripped/);

    const etc = join(tree, "etc/meadow");
    const flags = ["--config", join(etc, "config.json"), "--scenes", join(etc, "scenes")];
    await assertServesBothScenes(t, join(tree, "usr"), flags);
  });
});
