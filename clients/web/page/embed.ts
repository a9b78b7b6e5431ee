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

function loadElement(cut: string, failures = 0): void {
  loadFile({ root, version: VERSION }, cut, (address) => import(address)).catch(() =>
    setTimeout(loadElement, backoffMs(failures, Math.random()), cut, failures + 1),
  );
}

function preload(path: string, link: Partial<HTMLLinkElement>): void {
  const href = root + path;
  document.head.append(
    Object.assign(document.createElement("link"), link, { href, crossOrigin: "" }),
  );
}

/** The cut of the element's code that suits a scene. bundler/scripts.js lists them. */
function cutFor(scene: string | null, isOverlay: boolean): string {
  if (scene === "meadow" || scene === "strip") return `element-${scene}`;
  return scene === "fireflies" || isOverlay ? "element-bare" : "element";
}

/** Asks for a scene and its view beside the element's code, if they are about to be needed. */
function loadFor(element: Element): void {
  const isOverlay = element.hasAttribute("overlay");
  const name = element.getAttribute("scene") ?? (isOverlay ? "fireflies" : null);
  loadElement(cutFor(name, isOverlay));
  if (!source || !name || element.matches("[server], :defined")) return;
  if (!isOverlay && element.getBoundingClientRect().top > innerHeight) return;
  preload(`scenes/${encodeURIComponent(name)}.json`, { rel: "preload", as: "fetch" });
  if (VIEWS.includes(name)) preload(`assets/view-${name}-${VERSION}.js`, { rel: "modulepreload" });
}

/** Waits for the page's first element, or for the end of a page that has none yet. */
function begin(): void {
  const element = document.querySelector("meadow-scene");
  if (!element && document.readyState === "loading") return;
  parsing.disconnect();
  document.removeEventListener("readystatechange", begin);
  if (element) loadFor(element);
  else loadElement("element-bare");
}

const parsing = new MutationObserver(begin);
parsing.observe(document, { childList: true, subtree: true });
document.addEventListener("readystatechange", begin);
begin();
