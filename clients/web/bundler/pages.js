// Writes the template of the daemon's own page in each language of the catalogue.

import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ui = fileURLToPath(new URL("../src/ui", import.meta.url));

const PATH = '<bdi dir="ltr">{{path}}{{#:no-path}}[[thisAddress]]{{/}}</bdi>';

const asHtml = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

async function importSource(path) {
  const { outputFiles } = await build({ entryPoints: [path], format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

/** `[[KEY]]` is a string of the catalogue. `preload(name)` gives the tag that fetches a script early. */
async function translate(template, language, preload) {
  const isEnglish = language === "en";
  const source = isEnglish ? "english.ts" : `languages/${language}.ts`;
  const { ENGLISH, STRINGS = ENGLISH, PAGE } = await importSource(join(ui, source));
  const words = { ...STRINGS, ...PAGE, language, direction: language === "ar" ? "rtl" : "ltr" };
  const fill = (html) =>
    html.replace(/\[\[(\w+)\]\]/g, (_, key) => {
      if (typeof words[key] !== "string") throw new Error(`${source} has no string "${key}"`);
      return asHtml(words[key]).replace("{path}", () => fill(PATH));
    });
  return fill(
    template.replace("[[strings]]", isEnglish ? "" : preload(`ui_languages_${language}`)),
  );
}

/** Each page by its name among the daemon's assets: page.html, page-de.html and so on. */
export function translatePage(template, preload) {
  const languages = readdirSync(join(ui, "languages")).map((file) => basename(file, ".ts"));
  return Promise.all(
    ["en", ...languages].map(async (language) => [
      language === "en" ? "page.html" : `page-${language}.html`,
      await translate(template, language, preload),
    ]),
  );
}
