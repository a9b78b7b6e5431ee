// The frame clock of the JavaScript peers. setInterval would be unfair to them: it drifts, in Bun
// by as long as the sending takes.

const FRAME_MS = 50;
const JOIN_PAUSE_MS = 300;

/** Calls `tick` 20 times a second, or as often as it can. */
export function startClock(tick) {
  let dueMs = performance.now();
  let pausedUntilMs = 0;
  const next = () => {
    dueMs = Math.max(dueMs + FRAME_MS, performance.now());
    if (dueMs > pausedUntilMs) tick();
    setTimeout(next, Math.max(dueMs - performance.now(), 0));
  };
  setTimeout(next);
  return {
    /** A peer near its limit would take minutes to let a crowd in, and joining is not measured. */
    pauseForJoin() {
      pausedUntilMs = performance.now() + JOIN_PAUSE_MS;
    },
  };
}
