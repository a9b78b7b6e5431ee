/** Downloads scene files. */

import type { Scene } from "../world/generated";
import { afresh, persist } from "./download";

export interface SceneFile {
  readonly scene: Scene;
  /** Its `ETag`, which holds the address that a `hello` would give for it. */
  readonly tag: string;
}

async function read(address: string, signal?: AbortSignal): Promise<SceneFile> {
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return { scene: await response.json(), tag: response.headers.get("ETag") ?? "" };
}

/** The scene that a `hello` names. */
export function fetchScene(address: URL, signal: AbortSignal): Promise<SceneFile> {
  return persist((isRetry) => read(isRetry ? afresh(address.href) : address.href, signal));
}

/** What a `hello` is likely to name, asked for while the socket is still being opened. */
export function guessScene(root: URL, name: string): Promise<SceneFile | undefined> {
  const address = new URL(`scenes/${encodeURIComponent(name)}.json`, root);
  return read(address.href).catch(() => undefined); // the socket's refusal says why
}
