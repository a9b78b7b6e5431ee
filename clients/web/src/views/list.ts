/** Every view that a scene can ask for. */

import type { CreateView } from "../drawing/view";
import type { Scene } from "../world/generated";

/** Each is a chunk of its own, so that only the meadow pays for three.js. */
export const VIEWS: Readonly<Record<Scene["view"], () => Promise<{ createView: CreateView }>>> = {
  meadow: () => import("./meadow/index"),
  404: () => import("./lake/index"),
};

/** Starts fetching a shipped scene's view, so that it arrives while the socket is being opened. */
export function preloadView(scene: string): void {
  if (scene === "meadow" || scene === "404") VIEWS[scene]().catch(() => {}); // a later load reports it
}
