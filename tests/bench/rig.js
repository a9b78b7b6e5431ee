// The two cores, and the programs that run on them: the server under test on one, and on the other
// the load and the benchmark itself.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { meadowBot, start, until } from "../support/daemon.js";

function allowedCores() {
  const [, list] = readFileSync("/proc/self/status", "utf8").match(/Cpus_allowed_list:\s*(\S+)/);
  const ends = list.split(/[,-]/);
  if (ends.length < 2) throw new Error("the benchmark needs two cores");
  return { server: ends[0], load: ends.at(-1), both: `${ends[0]},${ends.at(-1)}` };
}

export class Rig {
  #cores = allowedCores();
  #running = new Set();
  #shared = new Map();

  /** `settings` holds the command line's `viewers`, `crowd`, `rounds`, `seconds` and `release`. */
  constructor(settings, scratchFolder) {
    Object.assign(this, settings, { scratchFolder });
    execFileSync("taskset", ["-apc", this.#cores.load, `${process.pid}`]);
  }

  /** Starts a program on the "server" or the "load" core, or "both". It runs until the trial ends. */
  start(core, program, args, options = {}) {
    const running = start("taskset", ["-c", this.#cores[core], program, ...args], options);
    this.#running.add(running);
    return running;
  }

  /** Starts a server, and waits until it prints its `url`. */
  async startServer(program, args, core = "server") {
    const server = this.start(core, program, args);
    [, server.url] = await until(() => {
      if (server.over) throw new Error(`${program} did not start:\n${server.stderr}`);
      return server.stdout.match(/listening on (\S+)\n/);
    }, `${program} to listen`);
    return server;
  }

  /** Runs `meadow-bot load`, with `flags` such as `{viewers: 100}`, and gives its report. */
  async load(url, flags) {
    const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, `${value}`]);
    const bot = this.start("load", meadowBot, ["load", url, "--json", "--quiet", ...args]);
    const { stdout, stderr } = await bot.ended;
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** Ends every program, in the order of starting: a server goes before its load can trouble it. */
  async stopAll() {
    const running = [...this.#running];
    this.#running.clear();
    await Promise.all(running.map((each) => each.stop("SIGKILL")));
  }

  async trial(name, measure) {
    console.error(`  ${name}`);
    try {
      return await measure();
    } finally {
      await this.stopAll();
    }
  }

  /**
   * Runs each of `trials`, `{name: measure}`, once in every round, each round starting one further
   * on, so that a slow minute on the machine falls on all alike. Gives `{name: [result, ...]}`.
   */
  async interleave(trials) {
    const names = Object.keys(trials);
    const results = Object.fromEntries(names.map((name) => [name, []]));
    for (let round = 0; round < this.rounds; round++) {
      for (let i = 0; i < names.length; i++) {
        const name = names[(round + i) % names.length];
        results[name].push(await this.trial(`round ${round + 1}: ${name}`, trials[name]));
      }
    }
    return results;
  }

  /** What `measure(rig)` gives, measured once however many sections ask. */
  once(measure) {
    if (!this.#shared.has(measure)) this.#shared.set(measure, measure(this));
    return this.#shared.get(measure);
  }
}
