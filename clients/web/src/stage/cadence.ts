/** How often to draw: at every frame for someone who is using the page, and less often otherwise. */

/** After so long without a touch, pictures are at least so far apart. */
const RESTS = [
  { afterMs: 300_000, gapMs: 100 },
  { afterMs: 30_000, gapMs: 50 },
  { afterMs: 0, gapMs: 0 },
];
/** Under data saver, the page counts as untouched this much sooner. */
const SAVER_HASTE = 30;
const TOUCHES = ["pointermove", "pointerdown", "keydown", "wheel", "scroll"];

/** The least time from one picture to the next. */
export function gapMs(untouchedMs: number, savesData: boolean): number {
  const restedMs = untouchedMs * (savesData ? SAVER_HASTE : 1);
  return RESTS.find(({ afterMs }) => restedMs >= afterMs)?.gapMs ?? 0;
}

export class Cadence {
  #touchedAtMs = performance.now();

  constructor(signal: AbortSignal) {
    const options = { signal, capture: true, passive: true };
    for (const type of TOUCHES) addEventListener(type, () => this.touch(), options);
  }

  get gapMs(): number {
    const { connection } = navigator as { connection?: { saveData?: boolean } };
    return gapMs(performance.now() - this.#touchedAtMs, connection?.saveData ?? false);
  }

  touch(): void {
    this.#touchedAtMs = performance.now();
  }
}
