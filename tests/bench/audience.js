// Viewers who only receive, by way of sink.c, and what it costs a server to have them.

import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { build, until } from "../support/daemon.js";
import { cpuSeconds, residentBytes } from "../support/usage.js";

const JOINING_AT_ONCE = 250; // within every server's listen backlog
const SETTLE_MS = 1000;

/** For the sink's --reply: a viewer who says this gets no more frames. */
export const HIDE_TAB = String.fromCharCode(5, 1, 2);

export class Audience {
  #server;
  #sink;
  #answers;
  size = 0;

  constructor(rig, server, most) {
    const args = [server.url, "--most", `${most}`, ...server.sinkFlags];
    this.#server = server;
    this.#sink = rig.start("load", join(build, "bench_sink"), args, { stdio: "pipe" });
    this.#answers = createInterface({ input: this.#sink.child.stdout })[Symbol.asyncIterator]();
  }

  async #count() {
    this.#sink.child.stdin.write("count\n");
    const counts = JSON.parse((await this.#answers.next()).value);
    if (counts.ended > 0) throw new Error(`a viewer was lost: ${this.#sink.stderr}`);
    return {
      ...counts,
      serverCpu: cpuSeconds(this.#server),
      sinkCpu: cpuSeconds(this.#sink),
    };
  }

  /** Joins viewers until there are `size`, and lets the server settle. */
  async growTo(size) {
    while (this.size < size) {
      const length = Math.min(JOINING_AT_ONCE, size - this.size);
      const seats = await Promise.all(Array.from({ length }, () => this.#server.seat(this.size++)));
      this.#sink.child.stdin.write(`${seats.join("\n")}\n`);
      await until(async () => (await this.#count()).joined === this.size, "viewers to join");
    }
    await sleep(size > 1 ? SETTLE_MS : SETTLE_MS / 4);
  }

  /** Every viewer goes at once, with no Close. */
  leave() {
    return this.#sink.stop("SIGKILL");
  }

  async measure(seconds) {
    const before = await this.#count();
    await sleep(seconds * 1000);
    const after = await this.#count();
    const gained = (key) => after[key] - before[key];
    return {
      cpuMicros: (gained("serverCpu") / gained("messages")) * 1e6,
      bytes: gained("bytes") / gained("messages"),
      rate: gained("messages") / gained("time") / this.size,
      framesPerRead: gained("messages") / gained("reads"),
      serverShare: gained("serverCpu") / gained("time"),
      sinkShare: gained("sinkCpu") / gained("time"),
    };
  }
}

/** One steady window with `rig.viewers` viewers. `viewerBytes` is what each after the first adds. */
export async function measureFanOut(rig, server) {
  const audience = new Audience(rig, server, rig.viewers);
  await audience.growTo(1);
  const aloneBytes = residentBytes(server);
  await audience.growTo(rig.viewers);
  const window = await audience.measure(rig.seconds);
  const viewerBytes = (residentBytes(server) - aloneBytes) / (rig.viewers - 1);
  return { ...window, viewerBytes, audience };
}
