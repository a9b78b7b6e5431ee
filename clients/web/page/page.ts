/** The daemon's own page: the element fills the window, and the address bar keeps up with it. */

import { DEFAULT_ROOT } from "../src/element/embed";

const element = document.querySelector("meadow-scene") as HTMLElement;
const heading = document.createElement("h1");
const query = new URLSearchParams(location.search);
const isMissing = location.pathname !== DEFAULT_ROOT.pathname;
let scene = element.getAttribute("scene") ?? "";

for (const flag of ["debug", "inspect"]) element.toggleAttribute(flag, query.has(flag));
element.toggleAttribute("missing", isMissing);
element.setAttribute("controls", "default switch");

element.addEventListener("connect", (event) => {
  if (!isMissing) document.title = (event as CustomEvent).detail.name || "Meadow";
  heading.textContent = document.title;
  element.before(heading);
  // A missing address stays in the bar, for the visitor to mend.
  if (isMissing || scene === (element.getAttribute("scene") ?? "")) return;
  scene = element.getAttribute("scene") ?? "";
  if (scene) query.set("scene", scene);
  else query.delete("scene");
  history.replaceState(null, "", new URL(String(query) ? `?${query}` : "", DEFAULT_ROOT));
});
