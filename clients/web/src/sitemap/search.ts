/** Finds the pages of a site that are nearest to a missing one. docs/reference/sitemap.md has the rules. */

import { nearness, type Place, placeOf } from "./nearness";
import { SitemapReader } from "./reader";

const MOST_OFFERED = 3;
/** What is this much less near than the best would only distract from it. */
const MOST_GAP = 0.3;
/** For one search in all. At any of them it ends with what it has found. */
const MOST_FILES = 50;
const MOST_ENTRIES = 200_000;
const MOST_CHARACTERS = 50 * 2 ** 20;
const MOST_MS = 30_000;
const MOST_ADDRESS = 2048;
/** The page gets its thread back this often. */
const SPELL_MS = 8;
const PIECE = 16_384;

interface Candidate {
  /** With its query. */
  readonly path: string;
  readonly nearness: number;
}

/** The best few that are listed under the page's own host, and under any other. */
interface Findings {
  own?: Candidate[];
  other?: Candidate[];
}

/** Gives addresses on the origin of `missing`, nearest first. It never rejects. */
export async function findNearPages(
  sitemap: URL,
  missing: URL,
  signal: AbortSignal,
): Promise<URL[]> {
  const { own, other = [] } = await new Search(sitemap, missing, signal).run();
  // A site that is reached by a second name, or is being tried out, lists only its usual host.
  const best = own ?? other;
  return best
    .filter((each) => each.nearness >= best[0].nearness - MOST_GAP)
    .map(({ path }) => new URL(missing.origin + path));
}

class Search {
  readonly #files: Set<string>;
  readonly #missing: URL;
  readonly #place: Place;
  readonly #signal: AbortSignal;
  readonly #spent = new AbortController();
  #entries = 0;
  #characters = 0;
  #pauseAtMs = 0;

  constructor(sitemap: URL, missing: URL, signal: AbortSignal) {
    this.#files = new Set([sitemap.href]);
    this.#missing = missing;
    this.#place = placeOf(missing.pathname.slice(-MOST_ADDRESS));
    this.#signal = signal;
  }

  async run(): Promise<Findings> {
    const stop = () => this.#spent.abort();
    const timer = setTimeout(stop, MOST_MS);
    this.#signal.addEventListener("abort", stop, { signal: this.#spent.signal });
    let findings: Findings = {};
    for (const file of this.#files) {
      const withFile = { ...findings };
      try {
        await this.#read(file, withFile);
        findings = withFile;
      } catch (error) {
        if (this.#spent.signal.aborted) findings = withFile;
        else console.warn(`meadow-scene: the sitemap ${file} is left out: ${error}`);
      }
      if (this.#spent.signal.aborted) break;
    }
    clearTimeout(timer);
    stop();
    return findings;
  }

  async #read(file: string, findings: Findings): Promise<void> {
    const reader = new SitemapReader();
    const note = async (addresses: readonly string[]) => {
      for (const address of addresses) {
        if (++this.#entries > MOST_ENTRIES) this.#spent.abort();
        await this.#breathe();
        const url = webAddress(address, file);
        if (url && !reader.isIndex) this.#weigh(url, findings);
        else if (url && this.#files.size < MOST_FILES)
          this.#files.add(new URL(file).origin + pathOf(url));
      }
    };
    for await (const piece of piecesOf(file, this.#spent.signal)) {
      this.#characters += piece.length;
      if (this.#characters > MOST_CHARACTERS) this.#spent.abort();
      await this.#breathe();
      await note(reader.add(piece));
    }
    await note(reader.end());
  }

  /** Throws once the search is over. */
  async #breathe(): Promise<void> {
    this.#spent.signal.throwIfAborted();
    if (performance.now() < this.#pauseAtMs) return;
    await new Promise((resolve) => setTimeout(resolve));
    this.#pauseAtMs = performance.now() + SPELL_MS;
  }

  #weigh(url: URL, findings: Findings): void {
    const list = url.host === this.#missing.host ? "own" : "other";
    const best = findings[list] ?? [];
    const found = { path: pathOf(url), nearness: nearness(this.#place, placeOf(url.pathname)) };
    const isListed = best.some(({ path }) => path === found.path);
    const isNews = found.nearness > 0 && !isListed && url.pathname !== this.#missing.pathname;
    findings[list] = isNews
      ? [...best, found].sort((a, b) => b.nearness - a.nearness).slice(0, MOST_OFFERED)
      : best;
  }
}

const pathOf = ({ pathname, search }: URL) => pathname + search;

function webAddress(address: string, base: string): URL | undefined {
  try {
    const url = new URL(address, base);
    return address.length <= MOST_ADDRESS && /^https?:$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** The file's text, unpacked if it is a gzip file, in pieces that are quick to read. */
async function* piecesOf(file: string, signal: AbortSignal): AsyncGenerator<string> {
  const { ok, status, body, headers } = await fetch(file, { signal, priority: "low" });
  if (!ok || !body) throw new Error(`its status is ${status}`);
  const isPacked =
    /\.gz$/.test(new URL(file).pathname) && !/xml|text/.test(headers.get("Content-Type") ?? "");
  const bytes = isPacked ? body.pipeThrough(new DecompressionStream("gzip")) : body;
  const chunks = bytes.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let chunk = await chunks.read(); !chunk.done; chunk = await chunks.read()) {
      for (let at = 0; at < chunk.value.length; at += PIECE)
        yield chunk.value.slice(at, at + PIECE);
    }
  } finally {
    chunks.cancel().catch(() => {}); // it has failed already, if this does
  }
}
