/** Keeps one page load from counting as several visits, however often it connects to a room. */

import type { Epoch } from "../link/epoch";

/** The server counts a connection that has lasted this long. */
const STAY_MS = 5000;

export class Visit {
  readonly #countedIn = new Set<string>();
  #stay?: { readonly room: string; readonly sinceMs: number };

  /** A connection has a new epoch. Returns whether the server must be told to `resume`. */
  begin(room: string, { state }: Epoch): boolean {
    this.#note();
    this.#stay ??= { room, sinceMs: performance.now() };
    return this.#countedIn.has(room) && state.visits !== undefined;
  }

  /** The connection is over. */
  end(): void {
    this.#note();
    this.#stay = undefined;
  }

  #note(): void {
    const stay = this.#stay;
    if (stay && performance.now() - stay.sinceMs >= STAY_MS) this.#countedIn.add(stay.room);
  }
}
