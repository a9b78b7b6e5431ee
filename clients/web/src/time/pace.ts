/**
 * How many frames to expect at a time. A busy server batches them for a viewer who has been idle for
 * 5 s, and says so only as it starts. Playback takes seconds to drop back that far without stalling,
 * so a viewer who has been paced before starts to drop back soon after each input.
 */

const PREPARE_FROM_MS = 1000;
/** If batches have not begun by now, the server is no longer busy. */
const PREPARE_UNTIL_MS = 6500;

export class Pace {
  /** What the server last said. */
  frames = 1;
  #idleFrames = 1;
  #inputAtMs = Number.NEGATIVE_INFINITY;

  noteInput(nowMs: number): void {
    this.#inputAtMs = nowMs;
  }

  /** What to be ready for. To be asked at each picture. */
  expected(nowMs: number): number {
    const idleMs = nowMs - this.#inputAtMs;
    if (this.frames > 1 || idleMs > PREPARE_UNTIL_MS) this.#idleFrames = this.frames;
    return idleMs > PREPARE_FROM_MS ? this.#idleFrames : this.frames;
  }
}
