/** The panel that `?debug` adds. */

import { add } from "../ui/dom";
import type { Diagnostics } from "./diagnostics";

const REFRESH_MS = 1000;

/** It stays until `signal` aborts. */
export function showDebugPanel(
  frame: HTMLElement,
  read: () => Diagnostics,
  signal: AbortSignal,
): void {
  if (signal.aborted) return;
  const panel = add(frame, "pre", "debug");
  let before = read();
  let beforeMs = performance.now();
  const timer = setInterval(() => {
    const now = read();
    const elapsedS = (performance.now() - beforeMs) / 1000;
    const lines = Object.entries(facts(now, before, elapsedS));
    panel.textContent = lines.map(([name, value]) => `${name.padEnd(16)}${value}`).join("\n");
    before = now;
    beforeMs = performance.now();
  }, REFRESH_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    panel.remove();
  });
}

function facts(now: Diagnostics, before: Diagnostics, elapsedS: number) {
  const { status, moment, roundTripMs = 0, checksum = 0 } = now;
  if (!moment) return { status };
  const perSecond = (key: "bytes" | "pictures") =>
    Math.round(Math.max(0, (now[key] ?? 0) - (before[key] ?? 0)) / elapsedS);
  return {
    status,
    "round trip": `${Math.round(roundTripMs)} ms`,
    "bytes/s": perSecond("bytes"),
    "playback delay": `${Math.round((moment.clock - moment.time) * 1000)} ms`,
    step: now.step,
    checksum: checksum.toString(16).padStart(8, "0"),
    "pictures/s": perSecond("pictures"),
    ...now.view,
  };
}
