/** Stays in one room for as long as it is wanted, through any number of connections. */

import type { Input } from "../wire/input";
import { backoffMs } from "./backoff";
import { Connection, type ConnectionListener, type Presence } from "./connection";

/** A connection that lasts this long starts the back-off afresh. */
const STEADY_MS = 5000;
/** Firefox holds each socket back for longer after each that failed, up to a minute. So from this
 * many in a row, none is opened until the daemon has answered a plain request. */
const MISSES_BEFORE_PROBING = 2;
const PROBE_PATIENCE_MS = 10_000;
/** After the site's owner has closed the connection. */
const SENT_AWAY_MS = 60_000;
/** What a proxy answers for a daemon that is down. */
const DOWN = [502, 503, 504];

export interface Address {
  /** The server's root, ending in a slash. */
  readonly root: URL;
  /** Null leaves the choice to the server. */
  readonly scene: string | null;
  readonly room: string | null;
}

/** `route` on the server, with the scene and the room as its query. */
export function routeTo({ root, scene, room }: Address, route: string): URL {
  const url = new URL(route, root);
  if (scene) url.searchParams.set("scene", scene);
  if (room) url.searchParams.set("room", room);
  return url;
}

function isAnswering(root: URL, signal: AbortSignal): Promise<boolean> {
  return fetch(new URL("healthz", root), { signal, cache: "no-store" }).then(
    ({ status }) => !DOWN.includes(status),
    () => false,
  );
}

export class Link {
  readonly address: Address;
  readonly #listener: ConnectionListener;
  #presence: Presence;
  #connection?: Connection;
  #probe?: AbortController;
  /** Whether frames are coming. */
  #live = false;
  #failures = 0;
  /** Attempts in a row that brought no frame. */
  #misses = 0;
  #liveSinceMs = 0;
  #retryTimer?: number;

  constructor(address: Address, presence: Presence, listener: ConnectionListener) {
    this.address = address;
    this.#presence = presence;
    this.#listener = listener;
    this.#retryTimer = setTimeout(() => this.hurry()); // so that the listener is never called from here
  }

  /** Received on this connection. */
  get bytes(): number {
    return this.#connection?.bytes ?? 0;
  }

  send(...inputs: Input[]): void {
    if (this.#live) this.#connection?.send(inputs);
  }

  announce(presence: Presence): void {
    const isNews = JSON.stringify(presence) !== JSON.stringify(this.#presence);
    this.#presence = presence;
    if (isNews) this.#connection?.announce(presence); // the server takes any input for activity
    this.hurry();
  }

  /** Connects now, unless it is connected or nobody is looking. */
  hurry(): void {
    if (this.#connection || this.#probe || this.#presence.hidden) return;
    clearTimeout(this.#retryTimer);
    if (this.#misses < MISSES_BEFORE_PROBING) this.#connect();
    else this.#connectIfUp();
  }

  async #connectIfUp(): Promise<void> {
    const probe = new AbortController();
    this.#probe = probe;
    const timer = setTimeout(() => probe.abort(), PROBE_PATIENCE_MS);
    const isUp = await isAnswering(this.address.root, probe.signal);
    clearTimeout(timer);
    if (this.#probe !== probe) return;
    this.#probe = undefined;
    if (isUp) this.#connect();
    else this.fail("");
  }

  #connect(): void {
    const address = routeTo(this.address, "ws");
    address.protocol = address.protocol.replace("http", "ws");
    try {
      this.#connection = new Connection(address, this.#presence, {
        frame: (epoch) => {
          if (!this.#live) this.#liveSinceMs = performance.now();
          this.#live = true;
          this.#listener.frame(epoch);
        },
        ended: (reason) => this.fail(reason),
      });
    } catch (refusal) {
      this.fail(String(refusal)); // such as an insecure server under a secure page
    }
  }

  /** Gives this connection up, and tries again later. */
  fail(reason: string): void {
    if (this.#live && performance.now() - this.#liveSinceMs > STEADY_MS) this.#failures = 0;
    this.#misses = this.#live ? 0 : this.#misses + 1;
    this.close();
    const isUnwelcome = /^(sent_away|banned):/.test(reason);
    const waitMs = isUnwelcome ? SENT_AWAY_MS : backoffMs(this.#failures++, Math.random());
    this.#retryTimer = setTimeout(() => this.hurry(), waitMs);
    this.#listener.ended(reason);
  }

  close(): void {
    clearTimeout(this.#retryTimer);
    this.#connection?.close();
    this.#probe?.abort();
    this.#connection = this.#probe = undefined;
    this.#live = false;
  }
}
