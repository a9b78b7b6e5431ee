/**
 * `import "meadow-scene"` brings each `<meadow-scene server="...">` of the document to life. The code
 * that draws comes from that daemon, because it has to know all that the daemon's scenes can hold.
 * Where there is no document, importing this does nothing.
 */

import type { SceneEvents, SceneMembers } from "../src/element/interface";
import { backoffMs } from "../src/link/backoff";
import { afresh } from "../src/link/download";
import { rootOf } from "../src/link/server_root";

export type { SceneEvents, Trouble } from "../src/element/interface";
export type { Catalogue } from "../src/ui/strings";
export type { JsonEvent, JsonInput, JsonState } from "../src/wire/json_form";

const NAME = "meadow-scene";

export type MeadowSceneEventMap = {
  [Type in keyof SceneEvents]: CustomEvent<SceneEvents[Type]>;
};

export interface MeadowSceneElement extends HTMLElement, SceneMembers {
  scene: string | null;
  room: string | null;
  server: string | null;
  home: string | null;
  controls: string | null;
  poster: string | null;
  addEventListener: Listening & HTMLElement["addEventListener"];
  removeEventListener: Listening & HTMLElement["removeEventListener"];
}

type Listening = <Type extends keyof MeadowSceneEventMap>(
  type: Type,
  listener: (event: MeadowSceneEventMap[Type]) => void,
  options?: boolean | AddEventListenerOptions,
) => void;

declare global {
  interface HTMLElementTagNameMap {
    "meadow-scene": MeadowSceneElement;
  }
}

const asked = new Set<string>();

/**
 * Defines the element from the daemon at `server`, which becomes the default of that attribute. It
 * keeps trying while the daemon is down. An element in a shadow root needs this call.
 */
export async function load(server: string): Promise<void> {
  if (typeof document === "undefined") return;
  const root = rootOf(server, document.baseURI);
  if (!root) throw new TypeError(`${NAME}: "${server}" is not an http(s) or ws(s) address`);
  if (!asked.has(root.href)) fetchElement(`${root.href}embed.js`, 0);
  asked.add(root.href);
  await customElements.whenDefined(NAME);
}

function fetchElement(script: string, failures: number): void {
  if (customElements.get(NAME)) return;
  const address = failures > 0 ? afresh(script) : script;
  import(/* @vite-ignore */ /* webpackIgnore: true */ address).catch(() => {
    if (failures === 0) console.warn(`${NAME}: unreachable: cannot load ${script}`);
    setTimeout(fetchElement, backoffMs(failures, Math.random()), script, failures + 1);
  });
}

function watchForElements(): void {
  const seen = new Set<string>();
  const look = () => {
    for (const element of document.querySelectorAll(`${NAME}[server]`)) {
      const server = element.getAttribute("server") ?? "";
      if (server && !seen.has(server)) load(server).catch((error) => console.warn(error.message));
      seen.add(server);
    }
  };
  const observer = new MutationObserver(look);
  observer.observe(document, { childList: true, subtree: true, attributeFilter: ["server"] });
  customElements.whenDefined(NAME).then(() => observer.disconnect());
  look();
}

if (typeof document !== "undefined") watchForElements();
