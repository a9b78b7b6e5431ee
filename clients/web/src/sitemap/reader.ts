/**
 * Reads the addresses in a sitemap piece by piece, as it arrives. `DOMParser` would take a large one
 * in a single long task, and a page's Trusted Types may forbid it.
 */

/** No tag, comment or address is longer. */
const MOST_TOKEN = 65_536;
const MOST_DEPTH = 32;
/** A comment or a declaration; character data; a tag; or text. */
const TOKEN =
  /<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>]*>|<!\[CDATA\[(.*?)]]>|<(\/?)([\w:.-]+)(?:[\s/](?:"[^"]*"|'[^']*'|[^<>"'])*)?>|([^<]+)(?=<)/sy;
const ENTITIES: Readonly<Record<string, string>> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  apos: "'",
};

export class SitemapReader {
  /** Whether the addresses are of other sitemaps. */
  isIndex = false;
  #format?: "xml" | "lines";
  #rest = "";
  #location = "";
  #hasEnded = false;
  readonly #open: string[] = [];

  /** Returns the addresses that `text` completes. Throws if this is no sitemap. */
  add(text: string): string[] {
    this.#rest += text;
    const first = this.#rest.trimStart()[0];
    if (first) this.#format ??= first === "<" ? "xml" : "lines";
    const found = this.#format === "lines" ? this.#takeLines() : this.#takeTokens();
    if (this.#rest.length > MOST_TOKEN) throw new Error("it is not well formed");
    return found;
  }

  /** Returns the last addresses. Throws if the sitemap was cut short. */
  end(): string[] {
    if (this.#format === "lines") return this.add("\n");
    if (!this.#hasEnded) throw new Error("it ends too soon");
    return [];
  }

  #takeLines(): string[] {
    const lines = this.#rest.split("\n");
    this.#rest = lines.pop() ?? "";
    const found = lines.map((line) => line.trim()).filter(Boolean);
    if (!found.every((line) => /^https?:/i.test(line))) throw new Error("it is not a sitemap");
    return found;
  }

  #takeTokens(): string[] {
    const found: string[] = [];
    const tokens = new RegExp(TOKEN);
    let taken = 0;
    for (let token = tokens.exec(this.#rest); token; token = tokens.exec(this.#rest)) {
      const [whole, data, slash, name, text] = token;
      taken = tokens.lastIndex;
      if (name && !slash) this.#enter(name);
      if (name && (slash || whole.endsWith("/>"))) {
        if (this.#isInLocation) found.push(this.#location.trim());
        this.#leave(name);
      } else if (this.#isInLocation) {
        this.#location += data ?? unescaped(text ?? "");
        if (this.#location.length > MOST_TOKEN) throw new Error("an address has no end");
      }
    }
    this.#rest = this.#rest.slice(taken);
    return found.filter(Boolean);
  }

  /** An image's or a video's `loc` lies deeper. */
  get #isInLocation(): boolean {
    return this.#open.length === 3 && /(^|:)loc$/.test(this.#open[2]);
  }

  #enter(name: string): void {
    if (this.#open.length === 0) {
      this.isIndex = /(^|:)sitemapindex$/.test(name);
      if (!this.isIndex && !/(^|:)urlset$/.test(name)) throw new Error("it is not a sitemap");
    }
    if (this.#open.push(name) > MOST_DEPTH) throw new Error("it is nested too deeply");
    this.#location = "";
  }

  #leave(name: string): void {
    if (this.#open.pop() !== name) throw new Error(`</${name}> is out of place`);
    this.#hasEnded = this.#open.length === 0;
  }
}

/** A bare ampersand, which is a common slip, stays as it is. */
function unescaped(text: string): string {
  return text.replace(/&(?:(amp|lt|gt|quot|apos)|#(\d+|x[\da-fA-F]+));/g, (_, name, number) =>
    name ? ENTITIES[name] : String.fromCodePoint(Number(`0${number}`)),
  );
}
