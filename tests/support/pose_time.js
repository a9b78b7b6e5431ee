// The time that parts are posed at, for tests that choose the moment themselves.

/** The moment `clock` of a run in which the scene was never edited. */
export function timeAt(rhythms, clock) {
  const phases = Object.entries(rhythms).map(([name, { period, phase }]) => [
    name,
    (2 * Math.PI * (clock % period)) / period + phase,
  ]);
  return { clock, phases: Object.fromEntries(phases) };
}
