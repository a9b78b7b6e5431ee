/** Looks strings up in the catalogues that are in use, and fills in their values. */

import { ENGLISH, type Plural, type StringKey, type Translation } from "./english";

export type { StringKey };
export type Catalogue = { readonly [Key in StringKey]?: string | Plural };
/** A number is written in the string's language, and `count` also chooses the plural form. */
export type Values = Readonly<Record<string, string | number>>;

const TRANSLATIONS = new Map<string, () => Promise<{ STRINGS: Translation }>>([
  ["ar", () => import("./languages/ar")],
  ["de", () => import("./languages/de")],
  ["es", () => import("./languages/es")],
  ["fr", () => import("./languages/fr")],
  ["ja", () => import("./languages/ja")],
  ["pt", () => import("./languages/pt")],
  ["zh", () => import("./languages/zh")],
]);

export class Strings {
  #locale = new Intl.Locale("en");
  #replacements: Catalogue = {};
  readonly #loaded = new Map<string, Translation>();
  readonly #watchers: (() => void)[] = [];

  /** The language that most of the strings are now in. */
  get language(): string {
    const isOwn = this.#translation || Object.keys(this.#replacements).length > 0;
    return isOwn ? this.#locale.baseName : "en";
  }

  get isRightToLeft(): boolean {
    return this.#translation !== undefined && this.#locale.language === "ar";
  }

  get #translation(): Translation | undefined {
    return this.#loaded.get(this.#locale.language);
  }

  /**
   * From now on `replacements`, which are in `language`, come first, and then our translation, once
   * it has loaded. What both lack stays English.
   */
  async use(language: string, replacements: Catalogue): Promise<void> {
    this.#locale = readLocale(language);
    this.#replacements = replacements;
    this.#announce();
    const code = this.#locale.language;
    const load = TRANSLATIONS.get(code);
    if (!load || this.#translation) return;
    try {
      this.#loaded.set(code, (await load()).STRINGS);
    } catch (error) {
      console.warn(`meadow-scene: no strings for "${code}": ${error}`);
    }
    this.#announce();
  }

  get(key: StringKey, values: Values = {}): string {
    const own = [this.#replacements[key], this.#translation?.[key]].find(
      (it) => typeof it === "string" || typeof it?.other === "string",
    );
    const entry: string | Plural = own ?? ENGLISH[key];
    const language = own === undefined ? "en" : String(this.#locale);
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

  #announce(): void {
    for (const watcher of this.#watchers) watcher();
  }
}

/** Pages say `lang=""` and `lang="pt_BR"`, at which `Intl` throws. */
function readLocale(text: string): Intl.Locale {
  try {
    return new Intl.Locale(text.trim().replaceAll("_", "-"));
  } catch {
    return new Intl.Locale("en");
  }
}
