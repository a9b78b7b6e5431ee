/** Spreads a change of `facing`, which the server makes in one step, over a moment. */

import { smooth } from "../../../math/numbers";

export class Turning {
  private facing?: number;
  private turnedAt = Number.NEGATIVE_INFINITY;
  private seenAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly seconds: number) {}

  /** What to multiply its width by: -1 as it begins to turn, and 1 once it has. */
  at(time: number, facing: number): number {
    const isWatched = time >= this.seenAt && time - this.seenAt < this.seconds;
    if (!isWatched) this.turnedAt = Number.NEGATIVE_INFINITY;
    else if (facing !== this.facing) this.turnedAt = this.seenAt;
    this.facing = facing;
    this.seenAt = time;
    return 2 * smooth(0, this.seconds, time - this.turnedAt) - 1;
  }
}
