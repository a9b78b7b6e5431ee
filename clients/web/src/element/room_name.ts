/** Turns any text into a room's name, by the rule in docs/reference/element.md. */

const PLAIN_NAME = /^[\w-]{1,64}$/;
/** Enough of the text for an owner to tell rooms apart, in a name of at most 32 characters. */
const MOST_READABLE = 15;
const FNV_BASIS = 0xcbf29ce484222325n;
const FNV_PRIME = 0x100000001b3n;

/** `path` is the page's own. No text leaves the choice to the server. */
export function roomName(text: string | null, path: string): string | null {
  if (!text || PLAIN_NAME.test(text)) return text || null;
  const whole = text.replaceAll("{path}", () => decoded(path)).normalize();
  const readable = (whole.match(/\w+/g) ?? ["room"]).join("-").slice(0, MOST_READABLE);
  return `${readable}-${hash(whole)}`;
}

/** Links spell one path with and without escapes. */
function decoded(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

/** FNV-1a. The browser's own digests are missing from pages that are not secure. */
function hash(text: string): string {
  let sum = FNV_BASIS;
  for (const byte of new TextEncoder().encode(text)) {
    sum = BigInt.asUintN(64, (sum ^ BigInt(byte)) * FNV_PRIME);
  }
  return sum.toString(16).padStart(16, "0");
}
