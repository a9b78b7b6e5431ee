// The gallery, and what axe-core makes of it and of the daemon's other pages.

import assert from "node:assert/strict";
import { it } from "node:test";
import axe from "axe-core";
import { startDaemon } from "../support/daemon.js";
import { inBrowser, live } from "../support/page.js";
import { startSite } from "../support/site.js";

const DESK = { width: 1000, height: 600 };
const PHONE = { width: 360, height: 640 };

/** By all of axe-core's default rules, its best practices among them. */
async function faultsOf(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => window.axe.run());
  assert.ok(passes.length > 10, "axe-core saw the page");
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`),
  );
}

inBrowser("the daemon's pages", (open) => {
  it("under a prefix, the front page leads to a gallery whose examples all run", async (t) => {
    const { port } = await startDaemon(t);
    const site = await startSite(t, {}, { mount: { prefix: "/m/", port } });
    const page = await open(t, `${site}m/`, { viewport: { width: 1000, height: 2800 } });
    await page.getByRole("link", { name: "Gallery" }).click();
    await page.getByText(`<script src="${site}m/embed.js" async></script>`).waitFor();
    const examples = page.locator("section:has(meadow-scene)");
    assert.equal(await examples.count(), 5);
    for (const [index, example] of (await examples.all()).entries()) {
      await live(page, index);
      const scene = await example.locator("meadow-scene").getAttribute("scene");
      assert.ok(
        (await example.locator("pre").textContent()).startsWith(`<meadow-scene scene="${scene}"`),
      );
    }
    await page.getByRole("button", { name: "Push the cloud" }).click();
    await page.waitForFunction(() => document.querySelector("[scene=meadow]").state.cloud.x > 850);
    await page.getByLabel("Let them out").check();
    assert.equal((await page.locator("[overlay]").boundingBox()).height, 2800);
    assert.deepEqual(await faultsOf(page), []);
  });

  it("axe-core finds no fault in the meadow, the 404 page or the gallery", async (t) => {
    const daemon = await startDaemon(t);
    const page = await open(t, "about:blank", { reducedMotion: "reduce" });
    const faults = [];
    for (const path of ["", "nothing/here", "gallery"]) {
      await page.setViewportSize(DESK);
      await page.goto(daemon.url + path);
      await live(page);
      faults.push(...(await faultsOf(page)));
      await page.setViewportSize(PHONE);
      faults.push(...(await faultsOf(page)));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    }
    assert.deepEqual(faults, []);
  });
});
