/** Reads a daemon's address as people write it: http(s), ws(s) or relative, with or without a slash. */

export function rootOf(server: string, base?: string): URL | undefined {
  try {
    const root = new URL(server.replace(/^ws(s?):/i, "http$1:"), base);
    root.search = root.hash = "";
    if (!root.pathname.endsWith("/")) root.pathname += "/";
    return /^https?:$/.test(root.protocol) ? root : undefined;
  } catch {
    return undefined;
  }
}
