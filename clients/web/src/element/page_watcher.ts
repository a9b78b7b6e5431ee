/** Watches what the page and the device do around an element, until `signal` says to stop. */

import { watchLanguage } from "./page_language";

export interface PageConditions {
  /** False when it is scrolled away or not displayed, and while the page is in the history cache. */
  readonly onScreen: boolean;
  /** The tab is in the background. */
  readonly hidden: boolean;
  readonly prefersStillness: boolean;
}

export interface PageListener {
  /** Also called when the network returns. */
  changed(conditions: PageConditions): void;
  /** In CSS pixels. Also called when the pixel ratio changes. */
  resized(width: number, height: number): void;
  /** The page may have another address or language, with no new load. */
  navigated(): void;
}

export function watchPage(host: HTMLElement, signal: AbortSignal, listener: PageListener): void {
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  let intersects = false;
  let cached = false;
  const report = () =>
    listener.changed({
      onScreen: intersects && !cached,
      hidden: document.hidden,
      prefersStillness: stillness.matches,
    });
  const notePageTransition = ({ type }: Event) => {
    cached = type === "pagehide"; // an open socket would keep the page out of the cache
    report();
  };
  const measure = () => listener.resized(host.clientWidth, host.clientHeight);

  // Moving to another monitor changes the ratio and nothing else.
  const watchPixelRatio = () => {
    const ratio = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    for (const react of [measure, watchPixelRatio]) {
      ratio.addEventListener("change", react, { signal, once: true });
    }
  };

  const intersection = new IntersectionObserver((entries) => {
    intersects = entries[entries.length - 1].isIntersecting;
    report();
  });
  for (const observer of [intersection, new ResizeObserver(measure)]) {
    observer.observe(host);
    signal.addEventListener("abort", () => observer.disconnect());
  }
  watchLanguage(host, signal, listener.navigated);
  const navigation: EventTarget | undefined = Reflect.get(window, "navigation");
  navigation?.addEventListener("currententrychange", listener.navigated, { signal });
  addEventListener("popstate", listener.navigated, { signal });
  watchPixelRatio();
  stillness.addEventListener("change", report, { signal });
  document.addEventListener("visibilitychange", report, { signal });
  addEventListener("online", report, { signal });
  addEventListener("pagehide", notePageTransition, { signal });
  addEventListener("pageshow", notePageTransition, { signal });
}
