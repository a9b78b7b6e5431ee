/** What the server sends, other than frames. */

import type { Layout } from "./layout";

export const SUBPROTOCOL = "meadow.v1";
export const STEPS_PER_SECOND = 60;

/** The first byte of a message. */
export const HELLO = 1;
export const KEYFRAME = 2;
export const DELTA = 3;
export const CHECKED_DELTA = 4;
export const PONG = 5;
export const PACE = 6;

export interface Hello {
  readonly viewer: number;
  readonly rate: number;
  readonly epoch: number;
  /** Relative to the server's root. */
  readonly scene: string;
  readonly geography: unknown;
  readonly home?: string;
  readonly layout: Layout;
}

export interface Pong {
  readonly sentMs: number;
  /** The room's clock, in seconds. */
  readonly time: number;
  readonly epoch: number;
}

export function viewOf(message: Uint8Array): DataView {
  return new DataView(message.buffer, message.byteOffset, message.byteLength);
}

export function readHello(message: Uint8Array): Hello {
  return JSON.parse(new TextDecoder().decode(message.subarray(1)));
}

export function readPong(message: Uint8Array): Pong {
  const view = viewOf(message);
  return {
    sentMs: view.getFloat64(1, true),
    time: view.getFloat64(9, true),
    epoch: view.getUint32(17, true),
  };
}
