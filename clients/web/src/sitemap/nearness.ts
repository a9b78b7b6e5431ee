/** How near one path is to another, as a person who mistyped it or followed an old link would judge. */

/** A name that is less alike than this is some other page's. */
const LEAST_LIKENESS = 0.66;
/** How much a page's name counts, beside the folders that it is in. */
const NAME_WEIGHT = 0.75;
/** A section that the missing page would be in ranks below any page with a like name. */
const SECTION_NEARNESS = 0.4;
const SHORTEST_BEGINNING = 4;
/** Only this much of a name is compared letter by letter. */
const MOST_LETTERS = 80;

export interface Place {
  readonly folders: readonly string[];
  readonly name: string;
  readonly words: readonly string[];
}

/** Leaves out what people get wrong without noticing: case, accents, escapes, marks and endings. */
export function placeOf(path: string): Place {
  const parts = decoded(path)
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize()
    .toLowerCase()
    .replace(/(\/index)?\.(html?|php|aspx?|jsp)$/, "")
    .split("/")
    .map((part) => part.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])
    .filter((words) => words.length > 0);
  const words = parts.pop() ?? [];
  return { folders: parts.map((each) => each.join("")), name: words.join(""), words };
}

/** Each run of escapes by itself, so that a stray percent sign spoils nothing else. */
function decoded(path: string): string {
  return path.replace(/(%[\da-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run);
    } catch {
      return run;
    }
  });
}

/** From 0, for a page that is not near, to 1. */
export function nearness(missing: Place, page: Place): number {
  if (!missing.name || !page.name) return 0;
  const [wanted, offered] = [missing, page].map(({ folders, name }) => [...folders, name]);
  if (wanted.join("") === offered.join("")) return 1;
  const names = Math.max(
    spelling(missing.name, page.name),
    overlap(missing.words, page.words),
    beginning(missing, page),
  );
  if (names >= LEAST_LIKENESS) {
    const folders = Math.max(
      overlap(missing.folders, page.folders),
      spelling(missing.folders.join("/"), page.folders.join("/")),
    );
    // A number or a letter or two says nothing by itself: /blog/2 is not near /shop/2.
    const isVague = /^(\d+|[a-z]{1,2})$/.test(missing.name);
    if (!isVague || folders >= LEAST_LIKENESS)
      return NAME_WEIGHT * names + (1 - NAME_WEIGHT) * folders;
  }
  const isSection = offered.every((part, at) => part === missing.folders[at]);
  return isSection ? (SECTION_NEARNESS * offered.length) / missing.folders.length : 0;
}

/** The share of the two lists that is in both. */
function overlap(one: readonly string[], other: readonly string[]): number {
  const shared = [...new Set(one)].filter((word) => other.includes(word)).length;
  return shared && (2 * shared) / (one.length + other.length);
}

/** For a link that was cut short, or a name that has lost its last words. */
function beginning({ name: wanted, words }: Place, page: Place): number {
  const isCut = page.name.startsWith(wanted);
  const isShortened = page.words.every((word, at) => word === words[at]);
  const [least, most] = [wanted.length, page.name.length].sort((a, b) => a - b);
  if (least < SHORTEST_BEGINNING || !(isCut || isShortened)) return 0;
  return LEAST_LIKENESS + ((1 - LEAST_LIKENESS) * least) / most;
}

/** The share of letters that need no edit, where a swap is one edit; or 0 if that is too few. */
function spelling(first: string, second: string): number {
  if (first === second) return 1;
  const [one, other] = [first, second].map((text) => text.slice(0, MOST_LETTERS));
  const longest = Math.max(one.length, other.length);
  const mostEdits = longest * (1 - LEAST_LIKENESS);
  if (Math.abs(one.length - other.length) > mostEdits) return 0;
  let older: number[] = [];
  let last = Array.from({ length: other.length + 1 }, (_, j) => j);
  for (let i = 1; i <= one.length; i++) {
    const row = [i];
    for (let j = 1; j <= other.length; j++) {
      const isSwap = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
      const change = isSwap ? older[j - 2] + 1 : longest;
      const step = last[j - 1] + (one[i - 1] === other[j - 1] ? 0 : 1);
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, step, change);
    }
    if (Math.min(...row) > mostEdits) return 0;
    [older, last] = [last, row];
  }
  return 1 - last[other.length] / longest;
}
