// Runs the programs under test. MEADOW_BUILD names another build folder, such as a sanitized one.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const build = resolve(root, process.env.MEADOW_BUILD ?? "build");
export const meadowd = join(build, "meadowd");
export const meadowBot = join(build, "meadow-bot");

// Debian keeps servers off a user's PATH, and deploy/setup unpacks those that are not installed.
process.env.PATH = [process.env.PATH, "/usr/sbin", join(root, "build/tools")].join(delimiter);

/** Waits until `condition` gives something truthy, and returns that. */
export async function until(condition, what, timeoutMs = 30_000) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const result = await condition();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`timed out waiting for ${what}`);
    await sleep(20);
  }
}

const endingsOf = new WeakMap();

/** Like `t.after`, but last first, and one that fails does not keep the rest from running. */
export function atEnd(t, ending) {
  if (!endingsOf.has(t)) {
    endingsOf.set(t, []);
    t.after(async () => {
      const errors = [];
      for (const each of endingsOf.get(t).reverse()) await each().catch((it) => errors.push(it));
      if (errors.length) throw errors[0];
    });
  }
  endingsOf.get(t).push(ending);
}

/** A folder that is removed when the test ends. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "meadow-"));
  atEnd(t, () => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Such a folder's one file. */
export function scratchFile(t, name, contents) {
  const path = join(scratch(t), name);
  writeFileSync(path, contents);
  return path;
}

/** Starts a program and gathers its output. `ended` gives `{status, signal, stdout, stderr}`. */
export function start(program, args, options = {}) {
  const child = spawn(program, args, { cwd: root, stdio: ["ignore", "pipe", "pipe"], ...options });
  const running = { child, stdout: "", stderr: "", over: false };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      running[name] += text;
    });
  }
  running.ended = once(child, "close").then(([status, signal]) => {
    running.over = true;
    return { status, signal, stdout: running.stdout, stderr: running.stderr };
  });
  running.stop = (signal = "SIGTERM") => {
    child.kill("SIGCONT"); // first: sent later, it can hang LeakSanitizer as that stops the threads
    child.kill(signal);
    return running.ended;
  };
  return running;
}

/** Runs a program to its end. */
export function run(program, args, options = {}) {
  return start(program, args, { timeout: 120_000, ...options }).ended;
}

/** The standard output of a program that must succeed. */
export async function outputOf(program, args, options) {
  const { status, stdout, stderr } = await run(program, args, options);
  assert.equal(status, 0, `${program} ${args.join(" ")}:\n${stdout}${stderr}`);
  return stdout;
}

/**
 * Starts `meadowd` with `args`, on a free port unless they name one, and waits until it listens.
 * If it is still running when the test ends it is stopped, and must exit cleanly: that is how a
 * sanitizer's report fails a test. `limits` is for the shell's `ulimit`, such as "-n 64".
 */
export async function startDaemon(t, args = [], { limits, installed, ...options } = {}) {
  const listen = args.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const command = args[0] === "replay" ? [] : ["serve"];
  const shell = limits ? ["sh", "-c", `ulimit ${limits} && exec "$@"`, "sh"] : [];
  const [program, ...words] = [...shell, installed ?? meadowd, ...command, ...args, ...listen];
  const daemon = start(program, words, options);
  atEnd(t, async () => {
    if (daemon.child.killed) return daemon.stop("SIGKILL");
    const { status, signal, stderr } = await daemon.stop();
    if (status !== 0) throw new Error(`meadowd ended with ${status ?? signal}:\n${stderr}`);
  });
  const [, url] = await until(() => {
    if (daemon.over) throw new Error(`meadowd did not start:\n${daemon.stderr}`);
    return daemon.stdout.match(/listening on (\S+)\n/);
  }, "meadowd to listen");
  daemon.url = url;
  daemon.port = Number(new URL(url).port);
  daemon.socketUrl = (query = "") => `${url.replace(/^http/, "ws")}ws${query && `?${query}`}`;
  return daemon;
}
