/** What a page may rely on in `<meadow-scene>`. The npm package's types are made from this. */

import type { Catalogue } from "../ui/strings";
import type { JsonEvent, JsonInput, JsonState } from "../wire/json_form";

/** A name to act on, and words for a person. */
export interface Trouble {
  readonly reason: string;
  readonly detail: string;
}

/** The `detail` of each event. */
export interface SceneEvents {
  /** It has joined a room, or rejoined one. `name` is the scene's. */
  connect: { readonly viewer: number; readonly name?: string; readonly room: string };
  disconnect: Trouble;
  /** It cannot join. */
  error: Trouble;
  world: JsonEvent;
  /** The 404 view has named a missing path. */
  missing: { readonly path: string; readonly referrer: string };
  viewers: { readonly count: number };
  /** This visitor has gone through the gate. Cancel it to stay on the page. */
  enter: { readonly home: string };
}

export interface SceneMembers {
  /** The newest frame in the protocol's JSON form, or null with no connection. */
  readonly state: JsonState | null;
  get strings(): Catalogue;
  set strings(strings: Catalogue | null);
  /** Returns false if there is no connection, and throws a `TypeError` if the input is not valid. */
  send(input: JsonInput): boolean;
}
