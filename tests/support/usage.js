// What a program from daemon.js's `start` is using, as Linux's /proc tells it.

import { readdirSync, readFileSync } from "node:fs";

/** In user code and in the kernel, over the threads that it has now. */
export function cpuSeconds({ child }) {
  const tasks = `/proc/${child.pid}/task`;
  const ran = (task) => Number.parseInt(readFileSync(`${tasks}/${task}/schedstat`, "utf8"), 10);
  return readdirSync(tasks).reduce((sum, task) => sum + ran(task) / 1e9, 0);
}

export function residentBytes({ child }) {
  return readFileSync(`/proc/${child.pid}/smaps_rollup`, "utf8").match(/^Rss:\s*(\d+)/m)[1] * 1024;
}

/** By write(): to files, and a few bytes to wake a thread. What is sent to viewers is not in it. */
export function writtenBytes({ child }) {
  return Number(readFileSync(`/proc/${child.pid}/io`, "utf8").match(/^wchar: (\d+)/m)[1]);
}

export function openDescriptors({ child }) {
  return readdirSync(`/proc/${child.pid}/fd`).length;
}

/** Such readings are noisy, so figures are medians. */
export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
