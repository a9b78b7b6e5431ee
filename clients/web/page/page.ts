/** The daemon's own page: the element fills the window, and the address bar keeps up with it. */

import { DEFAULT_ROOT } from "../src/element/embed";
import { preloadView } from "../src/views/list";

const element = document.querySelector("meadow-scene") as HTMLElement;
const query = new URLSearchParams(location.search);
let scene = element.getAttribute("scene") ?? "";

preloadView(scene);
for (const flag of ["debug", "inspect"]) element.toggleAttribute(flag, query.has(flag));

element.addEventListener("connect", (event) => {
  document.title = (event as CustomEvent).detail.name || "Meadow";
  if (scene === element.getAttribute("scene")) return;
  scene = element.getAttribute("scene") ?? "";
  query.set("scene", scene);
  history.replaceState(null, "", new URL(`?${query}`, DEFAULT_ROOT));
});
