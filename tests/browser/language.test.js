// The element in other languages.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BARE_SCENE, inBrowser, live, serveScene } from "../support/page.js";
import { startSite } from "../support/site.js";

/** Everything in the element that a visitor could read or hear. */
function wordsOf(element) {
  return [...element.shadowRoot.querySelectorAll(".frame *")].flatMap((node) => [
    ...["aria-label", "aria-valuetext", "title"].map((name) => node.getAttribute(name) ?? ""),
    node.childElementCount ? "" : node.textContent,
  ]);
}

inBrowser("languages", (open) => {
  test("it follows the nearest lang, from within a shadow root, with every string", async (t) => {
    const cast = { ...BARE_SCENE.cast, gate: {}, garden: {}, fireflies: {} };
    const daemon = await serveScene(t, { ...BARE_SCENE, name: "湖", cast });
    const site = await startSite(t, {
      "/": `<!doctype html><html lang="fr"><script src="${daemon.url}embed.js"></script>
        <main lang="de"><div><template shadowrootmode="open">
        <meadow-scene inspect missing></meadow-scene></template></div></main>`,
    });
    const loaded = new Set();
    const note = (request) => loaded.add(request.url().match(/languages_(\w+)/)?.[1]);
    const page = await open(t, site, { prepare: (page) => page.on("request", note) });
    const speak = (lang) =>
      page.locator("main").evaluate((it, lang) => it.setAttribute("lang", lang), lang);
    const home = (name) => page.getByRole("link", { name }).boundingBox();

    assert.ok((await home("Zur Startseite")).x < 50);
    await speak("ar");
    assert.ok((await home("إلى الصفحة الرئيسية")).x > 200, "it is mirrored");
    assert.equal(await page.locator(".frame").getAttribute("lang"), "ar");
    await speak("zh-CN");
    await home("返回首页");
    await page.getByText("夏", { exact: true }).waitFor(); // written with the next picture
    const words = await page.locator("meadow-scene").evaluate(wordsOf);
    assert.ok(words.filter(Boolean).length > 20);
    assert.deepEqual(
      words.filter((text) => /[a-z]{3}/.test(text)),
      [],
    );
    assert.deepEqual([...loaded].filter(Boolean), ["de", "ar", "zh"]);
  });

  test("the daemon's page is in the browser's language", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url, { locale: "ja-JP" });
    await live(page);
    await page.getByRole("button", { name: "一時停止" }).waitFor();
  });
});
