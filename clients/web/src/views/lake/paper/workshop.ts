/** Keeps the sheets of one picture in the light of the hour, a little work at a time. */

import type { Context2D } from "../../../drawing/canvas";
import type { TimeSlicer } from "../../../drawing/time_slicer";
import { type Inks, inksApart } from "../light/inks";
import { type Area, Sheet, type SheetPainter } from "./sheet";

/** A sheet whose colours are this far out is cut again. */
const STALE = 0.016;
/** Light that changes this much between two pictures has jumped, and there is nothing to hide. */
const JUMP = 0.1;
/** A rest follows each step of the work, this many times as long as the step took. */
const REST_PER_WORK = 12;
/** A flush costs a copy of the sheet, so a first cut goes on for this long between two. */
const BATCH_MS = 6;

export class Workshop {
  /** The one that has waited longest is first. */
  private readonly sheets: Sheet[] = [];
  /** Those that are yet to be cut for the first time, until the first picture. */
  private blanks?: Sheet[] = [];
  private work?: Iterator<number>;
  private restMs = 0;
  private isTidy = true;
  private isHurried = false;

  /** `scale` is pixels to the stage unit. */
  constructor(
    readonly scale: number,
    public inks: Inks,
    private readonly dusk: Inks,
  ) {}

  /** A sheet that follows the light. `paint` is called again and again, so it must keep nothing. */
  lit(area: Area, paint: SheetPainter): Sheet {
    const sheet = this.add(new Sheet(area, this.scale, this.inks, paint));
    this.sheets.push(sheet);
    return sheet;
  }

  /** A sheet of something that shines, which is cut once, in the colours of dusk. */
  shining(area: Area, paint: SheetPainter): Sheet {
    return this.add(new Sheet(area, this.scale, this.dusk, paint));
  }

  /** Cuts the sheets so far in short spells. Otherwise the first picture does so at one go. */
  async prepare(screen: Context2D, yieldIfDue: TimeSlicer): Promise<void> {
    for (const sheet of this.blanks?.splice(0) ?? []) {
      const steps = sheet.cutFirst();
      for (let isDone = false; !isDone; await yieldIfDue()) {
        const endMs = performance.now() + BATCH_MS;
        while (!isDone && performance.now() < endMs) isDone = steps.next().done ?? false;
        sheet.flush(screen);
      }
    }
  }

  /** Precedes each picture on `screen`. A still one, whose `frameMs` is 0, waits for every sheet. */
  follow(inks: Inks, frameMs: number, screen: Context2D): void {
    for (const sheet of this.blanks ?? []) Array.from(sheet.cutFirst());
    this.blanks = undefined;
    const hasJumped = inks !== this.inks && inksApart(inks, this.inks) > JUMP;
    this.isTidy &&= inks === this.inks;
    this.inks = inks;
    this.isHurried = frameMs === 0 || hasJumped;
    if (this.isHurried) {
      do this.step();
      while (this.work);
      return;
    }
    this.restMs -= frameMs;
    if (this.restMs > 0) return;
    const startMs = performance.now();
    const pauseMs = this.step(screen);
    // What a rest overran counts toward the next, or a slow screen would leave the work behind.
    const overrunMs = Math.max(this.restMs, -frameMs);
    this.restMs = Math.max(pauseMs, REST_PER_WORK * (performance.now() - startMs) + overrunMs);
  }

  private add(sheet: Sheet): Sheet {
    if (this.blanks) this.blanks.push(sheet);
    else Array.from(sheet.cutFirst());
    return sheet;
  }

  private step(screen?: Context2D): number {
    if (!this.isTidy) this.work ??= this.recutAll();
    const { done, value = 0 } = this.work?.next() ?? {};
    if (done) this.work = undefined;
    if (screen && !done) this.sheets.at(-1)?.flush(screen);
    return value;
  }

  /** Only one sheet is ever being cut, which bounds the memory. */
  private *recutAll(): Generator<number> {
    for (;;) {
      const at = this.sheets.findIndex(({ inks }) => inksApart(inks, this.inks) > STALE);
      if (at < 0) break;
      const [sheet] = this.sheets.splice(at, 1);
      this.sheets.push(sheet);
      yield* sheet.recut(this.inks, () => !this.isHurried);
    }
    this.isTidy = true;
  }
}
