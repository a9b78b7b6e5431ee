// deploy/setup and deploy/run, in a tree of their own, with stand-ins for the programs they call.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, it } from "node:test";
import { visit } from "../support/cluster.js";
import { meadowd, root, run, scratch, start, until } from "../support/daemon.js";

const writeScript = (path, body) => writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });

function copyOfTree(t, script) {
  const tree = scratch(t);
  for (const folder of ["deploy", "build", "bin"]) mkdirSync(join(tree, folder));
  cpSync(join(root, "deploy", script), join(tree, "deploy", script));
  return tree;
}

describe("setting up", { concurrency: 3 }, () => {
  it("never asks bash to refuse unset variables, as 3.2 takes an empty array for one", () => {
    for (const script of ["setup", "run", "cluster"]) {
      const text = readFileSync(join(root, "deploy", script), "utf8");
      assert.doesNotMatch(text, /^\s*set (-\w*u|.*nounset)/m, script);
    }
  });

  for (const [how, pkgConfig] of [
    ["installed", "[ $1 = --exists ] || echo 4.0.20"],
    ["on offer", "exit 1"],
  ]) {
    it(`names the releases that are too old, when libwebsockets 4.0 is ${how}`, async (t) => {
      const tree = copyOfTree(t, "setup");
      writeScript(join(tree, "bin/pkg-config"), pkgConfig);
      writeScript(join(tree, "bin/apt-cache"), "echo '  Candidate: 4.0.20-2ubuntu1'");
      for (const name of ["apt-get", "sudo", "cmake"])
        writeScript(join(tree, "bin", name), "exit 9");
      const env = { ...process.env, PATH: join(tree, "bin") + delimiter + process.env.PATH };
      const { status, stderr } = await run(join(tree, "deploy/setup"), [], { env });
      assert.equal(status, 1);
      assert.match(
        stderr,
        /^Meadow needs libwebsockets 4\.1 .* 4\.0\.20.* Ubuntu 22\.04 are too old/,
      );
    });
  }

  it("deploy/run keeps the worlds outside build/, unless told otherwise", async (t) => {
    const tree = copyOfTree(t, "run");
    writeScript(join(tree, "deploy/setup"), "");
    symlinkSync(meadowd, join(tree, "build/meadowd"));
    const serve = async (...args) => {
      const daemon = start(join(tree, "deploy/run"), ["--listen", "127.0.0.1:0", ...args]);
      t.after(() => daemon.stop());
      const [, url] = await until(
        () => daemon.stdout.match(/listening on http(\S+)\n/),
        "the address",
      );
      await visit(t, { socketUrl: () => `ws${url}ws` });
      return daemon;
    };
    const first = await serve();
    const second = await serve();
    assert.match(
      (await second.stop()).stderr,
      /in use by another meadowd; the worlds will not be kept/,
    );
    for (const { stdout } of [first, second]) {
      assert.match(stdout, /console on http:\/\/127\.0\.0\.1:\d+\/#token=\w{48}\n/);
    }
    assert.ok((await first.stop()).stderr.includes(`the worlds are kept in ${tree}/.state`));
    assert.ok(existsSync(join(tree, ".state/meadow.main.checkpoint")));

    const state = scratch(t);
    writeFileSync(join(tree, "config.json"), JSON.stringify({ state }));
    await (await serve("--config", join(tree, "config.json"))).stop();
    assert.ok(existsSync(join(state, "meadow.main.checkpoint")));
  });
});
