/** The addresses that the 404 world shows: where home is, and what was missing. */

/** The first of `wishes` that is a web address, made absolute. Any other kind could run a script. */
export function chooseHome(wishes: readonly (string | null | undefined)[], base: string): string {
  for (const wish of [...wishes, "/"]) {
    try {
      const { href, protocol } = new URL(wish || "none:", base);
      if (protocol === "http:" || protocol === "https:") return href;
    } catch {
      // It is no address at all: try the next.
    }
  }
  return "/";
}

/** Readable in any script, but with blanks left encoded, so that a link cannot make it a message. */
export function readablePath(path: string): string {
  try {
    return decodeURI(path).replace(/[\s\p{C}]/gu, encodeURIComponent);
  } catch {
    return path;
  }
}

/** Whether the server said that this page is missing. Safari does not tell. */
export function wasNotFound(): boolean {
  const [load] = performance.getEntriesByType("navigation");
  const status: unknown = load && Reflect.get(load, "responseStatus");
  return (status === 404 || status === 410) && new URL(load.name).pathname === location.pathname;
}
