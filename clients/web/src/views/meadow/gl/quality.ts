/** Chooses how much to draw from how long frames take. It is given the times, and has no clock. */

export interface Quality {
  /** The most pixels that the canvas may have, in millions. */
  readonly megapixels: number;
  /** The share of the grass that moves. Below 1, the rest is in a still picture behind it. */
  readonly grass: number;
  /** Whether the water's reflection is drawn whole in every frame, or only what moves in it. */
  readonly liveMirror: boolean;
}

/** From the best to the cheapest. Blades cost more than pixels, and are missed less. */
export const LEVELS: readonly Quality[] = [
  { megapixels: 9, grass: 1, liveMirror: true },
  { megapixels: 3.7, grass: 1, liveMirror: false },
  { megapixels: 2.1, grass: 0.7, liveMirror: false },
  { megapixels: 1.3, grass: 0.45, liveMirror: false },
  { megapixels: 1.3, grass: 0.26, liveMirror: false },
  { megapixels: 1, grass: 0.18, liveMirror: false },
  { megapixels: 0.73, grass: 0.11, liveMirror: false },
  { megapixels: 0.5, grass: 0.06, liveMirror: false },
];

const SOFTWARE_LEVEL = 4;
/** Slower than this, it draws less. It leaves room above 20 frames a second, and it is slower
 * than a screen that is held to 30 to save power. */
const SLOW_MS = 44;
/** Faster than this, it tries drawing more. */
const FAST_MS = 33.5;
/** About how many times longer a frame takes than at the next cheaper level. */
const STEP_COST = 1.3;
const MOST_STEPS_AT_ONCE = 3;
/** Frames are judged in batches that last at least this long and have at least this many. */
const BATCH_MS = 700;
const BATCH_FRAMES = 4;
/** The first frames compile shaders and paint what is kept, and say nothing about the rest. */
const WARM_UP_FRAMES = 4;
/** A level that was too slow is not tried again for this long, and then for twice as long. */
const FIRST_BAN_MS = 20_000;

/** The mean without the slowest few, so that a hiccup or a return from sleep counts for nothing. */
function typical(times: readonly number[]): number {
  const kept = [...times].sort((a, b) => a - b).slice(0, Math.ceil(0.85 * times.length - 0.5));
  return kept.reduce((all, time) => all + time, 0) / kept.length;
}

export class QualityController {
  level: number;
  private batch: number[] = [];
  private batchMs = 0;
  private frames = 0;
  private banLeftMs = 0;
  private nextBanMs = FIRST_BAN_MS;

  constructor(isSoftware: boolean) {
    this.level = isSoftware ? SOFTWARE_LEVEL : 0;
  }

  /** Takes the time that the last frame took. */
  record(frameMs: number): void {
    if (++this.frames <= WARM_UP_FRAMES) return;
    this.batch.push(frameMs);
    this.batchMs += frameMs;
    if (this.batchMs < BATCH_MS || this.batch.length < BATCH_FRAMES) return;
    const time = typical(this.batch);
    this.banLeftMs -= time * this.batch.length;
    this.batch = [];
    this.batchMs = 0;
    if (time > SLOW_MS) this.lower(time);
    else if (time < FAST_MS && this.banLeftMs <= 0) this.level = Math.max(0, this.level - 1);
  }

  private lower(time: number): void {
    const steps = Math.ceil(Math.log(time / SLOW_MS) / Math.log(STEP_COST));
    this.level = Math.min(LEVELS.length - 1, this.level + Math.min(steps, MOST_STEPS_AT_ONCE));
    if (this.banLeftMs > 0) return;
    this.banLeftMs = this.nextBanMs;
    this.nextBanMs *= 2;
  }
}
