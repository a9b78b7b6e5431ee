/** `meadow-scene/client`: a viewer with no DOM, for Node. It uses the element's own link and decoder. */

import type { Trouble } from "../src/element/interface";
import { roomName } from "../src/element/room_name";
import { readTrouble, TroubleReporter } from "../src/element/trouble";
import type { Epoch } from "../src/link/epoch";
import { type Address, Link } from "../src/link/link";
import { rootOf } from "../src/link/server_root";
import type { JsonEvent, JsonInput, JsonState } from "../src/wire/json_form";
import { eventAsJson, inputFromJson, stateAsJson } from "../src/wire/json_form";

export type { JsonEvent, JsonInput, JsonState, Trouble };

export interface RoomEvents {
  /** Each frame. */
  state: JsonState;
  /** Each event of the world, once. */
  world: JsonEvent;
  /** The connection is lost, and it is trying to join again. */
  disconnect: Trouble;
  /** It has joined again. */
  connect: { readonly viewer: number };
}

export interface Room {
  /** This connection's id, or null with no connection. */
  readonly viewer: number | null;
  /** The newest frame, or null with no connection. */
  readonly state: JsonState | null;
  /** Returns false if there is no connection, and throws a `TypeError` if the input is not valid. */
  send(input: JsonInput): boolean;
  /** Returns a function that stops the listening. */
  on<Type extends keyof RoomEvents>(
    type: Type,
    listener: (detail: RoomEvents[Type]) => void,
  ): () => void;
  close(): void;
}

export class JoinError extends Error {
  override readonly name = "JoinError";
  /** Such as `unreachable` or `unknown_scene`. */
  readonly reason: string;

  constructor({ reason, detail }: Trouble) {
    super(`${reason}: ${detail}`);
    this.reason = reason;
  }
}

/**
 * Resolves with the first frame, or rejects with a `JoinError`. From then on it joins again by
 * itself, until it is closed. `scene` and `room` mean what the element's attributes do.
 */
export function join(
  server: string,
  { scene, room }: { scene?: string; room?: string } = {},
): Promise<Room> {
  return new Promise((resolve, reject) => {
    const root = rootOf(server);
    const detail = `"${server}" is not an http(s) or ws(s) address`;
    if (!root) throw new JoinError({ reason: "bad_server", detail });
    const address = { root, scene: scene ?? null, room: roomName(room ?? null, "/") };
    new JoinedRoom(address, resolve, (trouble) => reject(new JoinError(trouble)));
  });
}

class JoinedRoom implements Room {
  readonly #link: Link;
  readonly #listeners = new Set<{ type: string; listener: (detail: never) => void }>();
  #epoch?: Epoch;

  constructor(address: Address, joined: (room: Room) => void, refused: (why: Trouble) => void) {
    let hasJoined = false;
    const presence = { hidden: false, reduced_motion: false };
    this.#link = new Link(address, presence, {
      frame: (epoch) => {
        hasJoined = true;
        joined(this);
        this.#receive(epoch);
      },
      ended: (reason) => {
        if (hasJoined) return this.#lose(reason);
        this.close();
        new TroubleReporter(refused).note(reason, address);
      },
    });
  }

  get viewer(): number | null {
    return this.#epoch?.hello.viewer ?? null;
  }

  get state(): JsonState | null {
    return this.#epoch ? stateAsJson(this.#epoch.hello.layout, this.#epoch.frame) : null;
  }

  send(input: JsonInput): boolean {
    this.#link.send(inputFromJson(input, performance.now()));
    return this.#epoch !== undefined;
  }

  on(type: string, listener: (detail: never) => void): () => void {
    const entry = { type, listener };
    this.#listeners.add(entry);
    return () => this.#listeners.delete(entry);
  }

  close(): void {
    this.#link.close();
    this.#epoch = undefined;
  }

  #receive(epoch: Epoch): void {
    const isNewConnection = !this.#epoch;
    this.#epoch = epoch;
    if (isNewConnection) {
      if (epoch.state.visits) this.#link.send({ type: "resume" }); // a script is no visit
      this.#emit("connect", { viewer: epoch.hello.viewer });
    }
    this.#emit("state", stateAsJson(epoch.hello.layout, epoch.frame));
    for (const event of epoch.frame.events) this.#emit("world", eventAsJson(event));
  }

  #lose(reason: string): void {
    if (!this.#epoch) return;
    this.#epoch = undefined;
    this.#emit("disconnect", readTrouble(reason || "the connection was lost", "lost"));
  }

  #emit<Type extends keyof RoomEvents>(type: Type, detail: RoomEvents[Type]): void {
    for (const each of [...this.#listeners]) if (each.type === type) each.listener(detail as never);
  }
}
