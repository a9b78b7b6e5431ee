/**
 * Served as /embed.js: it loads the element, and keeps trying. It must parse both as a classic script
 * and as a module, so it cannot use import.meta.
 */

import { backoffMs } from "../src/link/backoff";
import { loadFile } from "../src/link/download";

/** The bundler defines these. */
declare const VERSION: string;
declare const VIEWS: readonly string[];

/** A classic script from another origin has no base address to import from, and a module has one. */
const source = (document.currentScript as HTMLScriptElement | null)?.src;
const root = source ? new URL(".", source).href : "./";

function loadElement(failures: number): void {
  loadFile({ root, version: VERSION }, "element", (address) => import(address)).catch(() =>
    setTimeout(loadElement, backoffMs(failures, Math.random()), failures + 1),
  );
}

function preload(path: string, link: Partial<HTMLLinkElement>): void {
  const href = root + path;
  document.head.append(
    Object.assign(document.createElement("link"), link, { href, crossOrigin: "" }),
  );
}

/** Asks for a scene and its view beside the element's code, if they are about to be needed. */
function preloadFirstScene(): void {
  const element = document.querySelector("meadow-scene[scene]:not([server], :defined)");
  if (!element || element.getBoundingClientRect().top > innerHeight) return;
  const name = element.getAttribute("scene") ?? "";
  preload(`scenes/${encodeURIComponent(name)}.json`, { rel: "preload", as: "fetch" });
  if (VIEWS.includes(name)) preload(`assets/view-${name}-${VERSION}.js`, { rel: "modulepreload" });
}

loadElement(0);
if (source) {
  if (document.readyState === "loading")
    document.addEventListener("DOMContentLoaded", preloadFirstScene);
  else preloadFirstScene();
}
