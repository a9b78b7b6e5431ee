/** The language of an element's place in its page, even from within other shadow roots. */

/** The element, and the host of each shadow root that it is in. */
function chainOf(element: Element): Element[] {
  const root = element.getRootNode();
  return [element, ...(root instanceof ShadowRoot ? chainOf(root.host) : [])];
}

export function languageOf(element: Element): string {
  const nearest = chainOf(element).map((each) => each.closest("[lang]"));
  return nearest.find(Boolean)?.getAttribute("lang") ?? "";
}

/** Calls `changed` whenever it may have, until `signal` says to stop. */
export function watchLanguage(element: Element, signal: AbortSignal, changed: () => void): void {
  const observer = new MutationObserver(changed);
  for (const each of chainOf(element)) {
    observer.observe(each.getRootNode(), { attributeFilter: ["lang"], subtree: true });
  }
  signal.addEventListener("abort", () => observer.disconnect());
}
