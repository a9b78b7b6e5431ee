/** Gathers inputs into at most 30 messages a second. The first after a rest leaves at once. */

import { type Input, writeInputs } from "../wire/input";

const INTERVAL_MS = 34;
/** Keeps a message well under the server's limit on its size. */
const MOST_INPUTS = 48;

export class Outbox {
  readonly #send: (message: Uint8Array) => void;
  #waiting: Input[] = [];
  #resting = false;

  constructor(send: (message: Uint8Array) => void) {
    this.#send = send;
  }

  add(inputs: readonly Input[]): void {
    this.#waiting.push(...inputs);
    if (!this.#resting) this.#flush();
  }

  /** Sends what is waiting now, as the connection is about to close. */
  empty(): void {
    while (this.#waiting.length > 0) this.#flush();
  }

  #flush(): void {
    this.#resting = this.#waiting.length > 0;
    if (!this.#resting) return;
    this.#send(writeInputs(this.#waiting.splice(0, MOST_INPUTS)));
    setTimeout(() => this.#flush(), INTERVAL_MS);
  }
}
