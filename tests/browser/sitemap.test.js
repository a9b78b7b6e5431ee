// The pages that the 404 world suggests.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BARE_SCENE, inBrowser, live, serveScene } from "../support/page.js";
import { startSite } from "../support/site.js";

/** Notes the most addresses that the page reads in one task, which does not depend on its speed. */
function countWork() {
  let count = 0;
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    count = 0;
  };
  window.mostAtOnce = 0;
  window.URL = class extends URL {
    constructor(...parts) {
      super(...parts);
      if (count++ === 0) port2.postMessage(null);
      window.mostAtOnce = Math.max(window.mostAtOnce, count);
    }
  };
}

inBrowser("a sitemap", (open) => {
  test("of 50,000 entries is read in short tasks after the picture, and gives real links", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const paths = Array.from({ length: 49_999 }, (_, at) => `/shop/linen-shirt-in-blue-${at}`);
    const entries = [...paths, "/%E8%8C%B6/teapots"].map(
      (path) => `<url><loc>https://site.example${path}</loc><lastmod>2026-01-01</lastmod></url>`,
    );
    const site = await startSite(t, {
      "/sitemap.xml": `<urlset>${entries.join("\n")}</urlset>`,
      "/%E8%8C%B6/teapots": "<h1>Teapots</h1>",
      404: `<!doctype html><script src="${daemon.url}embed.js"></script><meadow-scene sitemap></meadow-scene>`,
    });
    let picturesAtRequest;
    const prepare = async (page) => {
      await page.addInitScript(countWork);
      await page.route("**/sitemap.xml", async (route) => {
        picturesAtRequest = await page
          .locator("meadow-scene")
          .evaluate((it) => it.readout.pictures);
        await route.continue();
      });
    };
    const page = await open(t, `${site}茶/teapost`, { prepare });
    await live(page);
    const links = page.getByRole("navigation", { name: "Perhaps you meant" }).getByRole("link");
    await links.waitFor();
    assert.deepEqual(await links.allTextContents(), ["/茶/teapots"]);
    assert.ok(picturesAtRequest > 0);
    const mostAtOnce = await page.evaluate(() => window.mostAtOnce);
    assert.ok(mostAtOnce > 0 && mostAtOnce < 10_000, `${mostAtOnce} entries in one task`);

    const name = (sitemap) =>
      page
        .locator("meadow-scene")
        .evaluate((it, text) => it.setAttribute("sitemap", text), sitemap);
    const warning = page.waitForEvent("console", (line) => line.text().includes("is left out"));
    await name("/none.xml");
    await warning;
    assert.equal(await links.count(), 0);
    await name("/sitemap.xml");
    await links.click();
    await page.getByRole("heading", { name: "Teapots" }).waitFor();
  });
});
