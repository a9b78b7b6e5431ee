/** Lets a long job stop now and then, so that the page around it, and the old picture, go on. */

import { clamp } from "../math/numbers";

const SHORTEST_SLICE_MS = 30;
/** Work goes on for this many times as long as the last pause took, which bounds what they cost. */
const WORK_PER_PAUSE = 5;
const LONGEST_SLICE_MS = 300;

/** To be awaited often. It rejects once the job is no longer wanted. */
export type TimeSlicer = () => Promise<void>;

/** Unlike a timer, a message is not held back in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export function createTimeSlicer(signal: AbortSignal): TimeSlicer {
  let pauseAtMs = performance.now() + SHORTEST_SLICE_MS;
  return async () => {
    const startMs = performance.now();
    if (startMs < pauseAtMs) return;
    await nextTask();
    signal.throwIfAborted();
    const endMs = performance.now();
    pauseAtMs =
      endMs + clamp(WORK_PER_PAUSE * (endMs - startMs), SHORTEST_SLICE_MS, LONGEST_SLICE_MS);
  };
}
