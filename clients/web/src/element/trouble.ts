/** Tells a page's author why there is no scene. */

import { type Address, routeTo } from "../link/link";
import type { Trouble } from "./interface";

const ASK_MS = 5000;
const UNREACHABLE = "unreachable";

/** Reads the server's "name: words". Any other text is given the name `otherwise`. */
export function readTrouble(text: string, otherwise: string): Trouble {
  const [, reason = otherwise, detail = text] = /^([a-z_]+): (.*)/.exec(text) ?? [];
  return { reason, detail };
}

/** Reports why one room cannot be joined: each reason once, however often it is tried. */
export class TroubleReporter {
  readonly #report: (trouble: Trouble) => void;
  #last?: string;
  #asking?: AbortController;

  constructor(report: (trouble: Trouble) => void) {
    this.#report = report;
  }

  /** An attempt has failed, for the reason in `text` if that is known. */
  async note(text: string, address: Address): Promise<void> {
    if (text) {
      this.#tell(readTrouble(text, "failed"));
      return;
    }
    // A server that is refusing a crowd has no need of a second request from each of them.
    if (this.#asking || (this.#last && this.#last !== UNREACHABLE)) return;
    const asking = new AbortController();
    this.#asking = asking;
    setTimeout(() => asking.abort(), ASK_MS);
    const trouble = await askWhy(address, asking.signal);
    if (this.#asking !== asking) return;
    this.#asking = undefined;
    this.#tell(trouble);
  }

  /** The room has been joined, or is no longer wanted. */
  forget(): void {
    this.#asking?.abort();
    this.#asking = this.#last = undefined;
  }

  #tell(trouble: Trouble): void {
    if (trouble.reason !== this.#last) this.#report(trouble);
    this.#last = trouble.reason;
  }
}

/** A browser hides the answer to a refused handshake, but a plain request gets the same one. */
async function askWhy(address: Address, signal: AbortSignal): Promise<Trouble> {
  const url = routeTo(address, "ws");
  const silence = { reason: UNREACHABLE, detail: `no Meadow server answers at ${url}` };
  try {
    const answer = await fetch(url, { signal, cache: "no-store" });
    const { reason, detail } = readTrouble(await answer.text(), UNREACHABLE);
    if (reason === UNREACHABLE) return silence;
    if (reason !== "upgrade_required") return { reason, detail: `${detail} (${url})` };
    return { reason: "socket_blocked", detail: `${url} answers, but no WebSocket reached it` };
  } catch {
    return silence;
  }
}
