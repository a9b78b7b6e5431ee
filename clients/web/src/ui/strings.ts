/** Looks strings up in the catalogues that are in use, and fills in their values. */

import { ENGLISH } from "./english";

export type StringKey = keyof typeof ENGLISH;
type Plural = { readonly [Category in Intl.LDMLPluralRule]?: string } & { readonly other: string };
export type Catalogue = { readonly [Key in StringKey]?: string | Plural };
/** A number is written in the string's language, and `count` also chooses the plural form. */
export type Values = Readonly<Record<string, string | number>>;

export class Strings {
  #language = "en";
  #catalogue: Catalogue = {};
  readonly #watchers: (() => void)[] = [];

  /** From now on `catalogue`, which is in `language`, comes first. What it lacks stays English. */
  use(language: string, catalogue: Catalogue): void {
    this.#language = isLanguageTag(language) ? language : "en";
    this.#catalogue = catalogue;
    for (const watcher of this.#watchers) watcher();
  }

  get(key: StringKey, values: Values = {}): string {
    const own = this.#catalogue[key];
    const isUsable = typeof own === "string" || typeof own?.other === "string";
    const entry: string | Plural = isUsable ? own : ENGLISH[key];
    const language = isUsable ? this.#language : "en";
    const text =
      typeof entry === "string"
        ? entry
        : (entry[new Intl.PluralRules(language).select(Number(values.count))] ?? entry.other);
    return text.replace(/\{(\w+)\}/g, (whole, name) =>
      Object.hasOwn(values, name) ? values[name].toLocaleString(language) : whole,
    );
  }

  /** Calls `write` now, and again whenever the strings change. */
  watch(write: () => void): void {
    this.#watchers.push(write);
    write();
  }

  /** Gives `element` its accessible name, for good. */
  label(element: Element, key: StringKey): void {
    this.watch(() => element.setAttribute("aria-label", this.get(key)));
  }
}

/** Pages say `lang=""` and `lang="en_US"`, at which `Intl` throws. */
function isLanguageTag(text: string): boolean {
  try {
    return Intl.getCanonicalLocales(text).length > 0;
  } catch {
    return false;
  }
}
