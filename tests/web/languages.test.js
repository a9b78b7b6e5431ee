// The translations, against the English catalogue and each language's plural rules.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { ENGLISH, PAGE, Strings } = await importTypeScript("ui/english.ts", "ui/strings.ts");
const folder = new URL("../../clients/web/src/ui/languages", import.meta.url);

const valuesOf = (entry) => ((entry.other ?? entry).match(/\{\w+\}/g) ?? []).sort();

for (const language of readdirSync(folder).map((file) => basename(file, ".ts"))) {
  test(`${language} has every string, with its values and plural forms, and is loaded`, async () => {
    const own = await importTypeScript(`ui/languages/${language}.ts`);
    const rules = new Intl.PluralRules(language);
    const forms = new Set(Array.from({ length: 200 }, (_, at) => rules.select(at + 1)));
    for (const [english, translated] of [
      [ENGLISH, own.STRINGS],
      [PAGE, own.PAGE],
    ]) {
      assert.deepEqual(Object.keys(translated).sort(), Object.keys(english).sort());
      for (const [key, entry] of Object.entries(translated)) {
        assert.deepEqual(valuesOf(entry), valuesOf(english[key]), key);
        if (!entry.other && !english[key].other) continue;
        assert.deepEqual(new Set(entry.other ? Object.keys(entry) : ["other"]), forms, key);
      }
    }
    const strings = new Strings();
    await strings.use(language, {});
    assert.deepEqual([strings.language, strings.get("goHome")], [language, own.STRINGS.goHome]);
  });
}

test("a region chooses the numbers, and a page's own strings come first", async () => {
  const strings = new Strings();
  await strings.use("DE_at", { pause: "Halt" });
  assert.deepEqual([strings.get("pause"), strings.get("sound")], ["Halt", "Ton"]);
  await strings.use("de", {});
  assert.equal(strings.get("visitsToday", { count: 1234 }), "1.234 Besuche heute");
  await strings.use("ar-EG", {});
  const counts = [2, 3].map((count) => strings.get("visitsToday", { count }));
  assert.deepEqual(counts, ["زيارتان اليوم", "٣ زيارات اليوم"]);
});

test("a translation that comes late does not displace the language that is now wanted", async () => {
  const strings = new Strings();
  await Promise.all([strings.use("ar", {}), strings.use("it", {})]);
  assert.deepEqual([strings.language, strings.isRightToLeft], ["en", false]);
  assert.equal(strings.get("goHome"), "Go home");
});
