/** How a mark looks, which every viewer works out alike from its place and its date. */

import type { GardenRow, Scene, State, WorldEvent } from "./generated";

export type MarkKind = GardenRow["kind"];

const HOUR = 60;
const DAY = 24 * HOUR;
const LIFE = 30 * DAY;

/** Each runs from 0 to 1, but for the times. */
export interface Growth {
  /** Since it was planted, if this viewer saw that happen; otherwise infinite. */
  readonly freshS: number;
  readonly ageDays: number;
  /** Whole within the hour. */
  readonly bud: number;
  /** Whole by the next morning. */
  readonly bloom: number;
  /** It falls to 0 in the last two days. */
  readonly vigour: number;
}

export function markKindOf({ view }: Scene): MarkKind {
  return view === "404" ? "lantern" : "flower";
}

/** The moment, with any newer marks that the page has told of. */
export function withNewestMarks<Now extends { state: State; local?: Pick<State, "garden"> }>(
  now: Now,
): Now {
  const garden = now.local?.garden;
  return garden ? { ...now, state: { ...now.state, garden }, events: [] } : now;
}

/** A key for a mark's own chance. It is the same wherever the mark is in the list. */
export function seedOf({ x, y, planted }: GardenRow): number {
  return (planted * 4099 + x * 64 + y) | 0;
}

export function growthOf(
  mark: GardenRow,
  now: { readonly state: State; readonly time: number; readonly events: readonly WorldEvent[] },
): Growth {
  const minutes = (now.state.garden_calendar?.start ?? 0) + now.time / 60 - mark.planted;
  const share = (from: number, to: number) =>
    Math.min(1, Math.max(0, (minutes - from) / (to - from)));
  const planting =
    minutes < 3
      ? now.events.find((it) => it.kind === "planted" && it.x === mark.x && it.y === mark.y)
      : undefined;
  return {
    freshS: planting ? now.time - planting.time : Number.POSITIVE_INFINITY,
    ageDays: Math.max(0, minutes / DAY),
    bud: share(10, 50),
    bloom: share(2 * HOUR, 9 * HOUR),
    vigour: share(LIFE, LIFE - 2 * DAY),
  };
}
