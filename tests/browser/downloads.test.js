// A page gets its scene in the end, whatever became of its first requests.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { root, until } from "../support/daemon.js";
import { BARE_SCENE, inBrowser, live, serveScene, waitFor } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { startSite } from "../support/site.js";

const REAL = { landscape: true };

const embedFrom = (server, attributes = "") =>
  `<script src="${server}embed.js" async></script><meadow-scene ${attributes}></meadow-scene>`;

/** True for the first request of each kind of file. */
function firstOf(...kinds) {
  const left = new Set(kinds);
  return (path) => left.delete(kinds.find((kind) => path.includes(kind)));
}

inBrowser("downloads", (open) => {
  for (const worker of ["on", "off"]) {
    it(`the element, the scene and the view each come after failing (worker ${worker})`, async (t) => {
      const relay = await startRelay(t, (await serveScene(t, BARE_SCENE)).port);
      relay.refuses = firstOf("/element-", "/scene-", "/view-");
      const site = await startSite(t, { "/": embedFrom(relay.url, `worker="${worker}"`) });
      const { view } = await live(await open(t, site, REAL));
      assert.equal(view.thread, worker === "on" ? "worker" : "page");
      assert.equal(relay.served.filter(({ path }) => /assets.*retry/.test(path)).length, 3);
    });
  }

  it("a download that hangs is overtaken by another", async (t) => {
    const relay = await startRelay(t, (await serveScene(t, BARE_SCENE)).port);
    relay.holds = firstOf("/view-");
    await live(await open(t, await startSite(t, { "/": embedFrom(relay.url) }), REAL));
    assert.equal(relay.held.length, 1);
  });

  it("with the owner's loader, a page opened while the daemon is down gets its scene", async (t) => {
    const relay = await startRelay(t, (await serveScene(t, BARE_SCENE)).port);
    let refusals = 0;
    relay.refuses = () => ++refusals;
    const { host } = new URL(relay.url);
    const policy = `default-src 'none'; script-src 'self' ${host}; connect-src ${host} ws://${host}`;
    const loader = `<script src="/loader.js" data-embed="${relay.url}embed.js" async></script>`;
    const files = {
      "/": embedFrom(relay.url) + loader,
      "/loader.js": readFileSync(join(root, "deploy/nginx/loader.js")),
    };
    const page = await open(t, await startSite(t, files, { policy }), REAL);
    await until(() => refusals >= 2, "the loader's own first try");
    relay.refuses = undefined;
    await live(page);
  });

  it("an open page loads another view after an upgrade has renamed every file", async (t) => {
    const relay = await startRelay(t, (await serveScene(t, {})).port);
    const site = await startSite(t, { "/": embedFrom(relay.url, 'scene="trial"') });
    const page = await open(t, site, REAL);
    await live(page);
    const [, version] = relay.served.map(({ path }) => path.match(/element-(\w+)/)).find(Boolean);
    relay.renames = [version, "f".repeat(version.length)];
    await page.locator("meadow-scene").evaluate((it) => it.setAttribute("scene", "404"));
    await waitFor(page, ({ view }) => view.cuts > 0, "the lake");
    assert.ok(relay.served.some(({ path }) => path.includes("view-404-ffff")));
  });
});
