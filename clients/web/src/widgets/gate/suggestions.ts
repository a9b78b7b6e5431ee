/** Links to the pages that a lost visitor may have meant. Loaded only for a missing page with a sitemap. */

import { findNearPages } from "../../sitemap/search";
import { add, setText } from "../../ui/dom";
import type { Strings } from "../../ui/strings";
import { readablePath } from "./addresses";
import style from "./suggestions.css";

/** Adds them to `parent`, if there are any, until `signal` says to take them away. */
export async function suggest(
  parent: HTMLElement,
  strings: Strings,
  sitemap: string,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return;
  const address = new URL(sitemap || "/sitemap.xml", document.baseURI);
  const pages = await findNearPages(address, new URL(location.href), signal);
  if (signal.aborted || pages.length === 0) return;

  const root = parent.getRootNode() as ShadowRoot;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  const list = add(parent, "nav", "suggestions", { part: "suggestions" });
  const heading = add(list, "span", "", { "aria-hidden": "true" });
  strings.label(list, "suggestions");
  strings.watch(() => setText(heading, strings.get("suggestions")));
  for (const { href, pathname, search } of pages) {
    const words = add(add(list, "a", "pill", { href }), "span", "address");
    add(words, "bdi", "", { dir: "ltr" }).append(readablePath(pathname + search));
  }
  signal.addEventListener("abort", () => {
    list.remove();
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
  });
}
