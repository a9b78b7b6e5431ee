/** One WebSocket to a room, from its opening to its end. */

import { Pace } from "../time/pace";
import { type Input, writeInputs } from "../wire/input";
import * as wire from "../wire/message";
import { Epoch } from "./epoch";
import { Outbox } from "./outbox";

const PING_MS = 5000;
/** Whenever the clock is in doubt, a few pings follow one another closely. */
const QUICK_PINGS = 5;
const QUICK_PING_MS = 200;
/** With no answer to this many slow pings, and no frame, the connection is dead. */
const MOST_UNANSWERED = 2;

export interface ConnectionListener {
  /** `epoch` has a new frame: perhaps its first. */
  frame(epoch: Epoch): void;
  /** `reason` is the server's, such as "shutting_down: ...", or ours, or "". */
  ended(reason: string): void;
}

/** What the server must know about this viewer. */
export interface Presence {
  readonly reduced_motion: boolean;
  readonly hidden: boolean;
}

export class Connection {
  bytes = 0;
  readonly #socket: WebSocket;
  readonly #listener: ConnectionListener;
  readonly #outbox = new Outbox((message) => this.#write(message));
  readonly #pace = new Pace();
  #presence: Presence;
  #epoch?: Epoch;
  #pingTimer?: number;
  #quickPings = 0;
  #unanswered = 0;

  constructor(address: URL, presence: Presence, listener: ConnectionListener) {
    this.#listener = listener;
    this.#presence = presence;
    this.#socket = new WebSocket(address, wire.SUBPROTOCOL);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => this.announce(this.#presence);
    this.#socket.onclose = ({ reason }) => this.#end(reason);
    this.#socket.onmessage = ({ data }) => this.#receive(new Uint8Array(data));
    this.#ping(); // which also bounds the wait for the handshake
  }

  send(inputs: readonly Input[]): void {
    this.#pace.noteInput(performance.now());
    this.#outbox.add(inputs);
  }

  /** It skips the outbox, whose timer may not run for a minute in a hidden tab. */
  announce(presence: Presence): void {
    this.#presence = presence;
    this.#write(writeInputs([{ type: "viewer", ...presence }]));
    if (presence.hidden) clearTimeout(this.#pingTimer);
    else this.#askTheTime();
  }

  /** Closes it, and tells nobody. */
  close(): void {
    clearTimeout(this.#pingTimer);
    this.#outbox.empty();
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }

  #end(reason: string): void {
    this.close();
    this.#listener.ended(reason);
  }

  #write(message: Uint8Array): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(message);
  }

  #receive(message: Uint8Array): void {
    this.bytes += message.length;
    this.#unanswered = 0;
    let advanced: Epoch | undefined;
    try {
      advanced = this.#read(message, performance.now());
    } catch (fault) {
      this.#end(`the stream cannot be followed: ${(fault as Error).message}`);
    }
    if (advanced) this.#listener.frame(advanced);
  }

  /** Returns the epoch, if the message was one of its frames. */
  #read(message: Uint8Array, nowMs: number): Epoch | undefined {
    const epoch = this.#epoch;
    switch (message[0]) {
      case wire.HELLO:
        this.#epoch = new Epoch(wire.readHello(message), this.#pace, epoch);
        break;
      case wire.PACE:
        this.#pace.frames = message[1];
        break;
      case wire.PONG: {
        const { time, sentMs, epoch: number } = wire.readPong(message);
        if (epoch?.frame && epoch.hello.epoch === number) epoch.clock.notePong(time, sentMs, nowMs);
        break;
      }
      case wire.KEYFRAME:
      case wire.DELTA:
      case wire.CHECKED_DELTA: {
        if (!epoch) throw new Error("no hello");
        const wasSure = !epoch.frame || epoch.clock.confirmed;
        epoch.read(message, nowMs);
        if (wasSure && !epoch.clock.confirmed) this.#askTheTime();
        return epoch;
      }
    }
    return undefined;
  }

  #askTheTime(): void {
    this.#quickPings = QUICK_PINGS;
    this.#unanswered = 0;
    this.#ping();
  }

  #ping(): void {
    clearTimeout(this.#pingTimer);
    if (this.#presence.hidden) return;
    const isQuick = this.#quickPings-- > 0;
    if (!isQuick && this.#unanswered++ === MOST_UNANSWERED) {
      this.#end("the server has fallen silent");
      return;
    }
    // A tab that has just returned holds an old step, but a keyframe is already on its way.
    const step = isQuick ? 0 : (this.#epoch?.frame?.step ?? 0);
    this.#write(writeInputs([{ type: "ping", t: performance.now(), step }]));
    this.#pingTimer = setTimeout(() => this.#ping(), isQuick ? QUICK_PING_MS : PING_MS);
  }
}
