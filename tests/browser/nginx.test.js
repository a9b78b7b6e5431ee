// A static site behind a real nginx, with the shipped configuration.

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { join } from "node:path";
import { it } from "node:test";
import { root, scratch, startDaemon } from "../support/daemon.js";
import { freePort, startNginx } from "../support/nginx.js";
import { inBrowser, live, waitFor } from "../support/page.js";
import { joinAsJson } from "../support/viewer.js";

const MISSING = "blog/2020/gone.html?from=feed";
const CONFIG = ["--config", join(root, "deploy/service/config.json")];

/** With the service's settings, less its folders. */
function startService(t, flags = []) {
  return startDaemon(t, [...CONFIG, "--scenes", scratch(t), "--state", scratch(t), ...flags]);
}

inBrowser("behind nginx", (open) => {
  async function visit(t, url) {
    const statuses = {};
    const prepare = (page) =>
      page.on("response", (response) => {
        statuses[response.url()] = response.status();
      });
    const page = await open(t, url, { ignoreHTTPSErrors: true, landscape: true, prepare });
    return { page, status: statuses[url] };
  }

  it("a missing page answers 404, and shows the world that others are in", async (t) => {
    // With another site as the only origin allowed, ours gets in only if its Host is passed on.
    const daemon = await startService(t, ["--allow-origin", "https://example.org"]);
    const site = await startNginx(t, daemon.port);
    const { page, status } = await visit(t, site.url + MISSING);
    assert.equal(status, 404);
    assert.ok((await live(page)).moment.state.rope);
    await waitFor(page, ({ view }) => view.cuts > 0, "the lake to be painted");
    assert.equal(await page.locator("meadow-scene > main").isVisible(), false);

    const other = await joinAsJson(t, daemon.socketUrl("scene=404"));
    await other.nextState(({ viewers }) => viewers === 2, "the page's visitor to be counted");
    other.send({ type: "pointer", phase: "move", x: 300, y: 200, t: 0 });
    await waitFor(page, ({ moment }) => moment.state.pointers.some(Boolean), "the other's pointer");

    await page.getByRole("link", { name: "Go home" }).click();
    await page.getByText("The site's home").waitFor();
    await daemon.stop();
  });

  it("with the daemon down, it still answers 404 and shows the way home", async (t) => {
    const daemon = await startDaemon(t);
    const site = await startNginx(t, daemon.port);
    await daemon.stop();
    const { page, status } = await visit(t, site.url + MISSING);
    assert.equal(status, 404);
    assert.ok(await page.getByRole("heading", { name: "Page not found" }).isVisible());
    await page.getByRole("link", { name: "Go home" }).click();
    await page.getByText("The site's home").waitFor();
  });

  it("under default-src 'self' it has its style, and the scene once the daemon is up", async (t) => {
    const port = await freePort();
    const site = await startNginx(t, port, { policy: "default-src 'self'" });
    const page = await open(t, site.url + MISSING, { ignoreHTTPSErrors: true });
    const position = (element) => getComputedStyle(element).position;
    assert.equal(await page.locator("meadow-scene").evaluate(position), "fixed");
    const daemon = await startDaemon(t, ["--listen", `127.0.0.1:${port}`]);
    await live(page);
    await daemon.stop();
  });

  it("each visitor is limited by their own address, whatever they claim", async (t) => {
    const daemon = await startService(t, ["--limit-loopback", "--max-viewers-per-address", "1"]);
    const site = await startNginx(t, daemon.port);
    const joinFrom = (localAddress, headers) =>
      joinAsJson(t, `wss://127.0.0.1:${site.port}/meadow/ws`, {
        localAddress,
        headers,
        rejectUnauthorized: false,
      });
    await joinFrom("127.0.0.2");
    await joinFrom("127.0.0.3");
    await assert.rejects(joinFrom("127.0.0.2", { "X-Forwarded-For": "192.0.2.1" }), /429/);
    await daemon.stop();
  });

  it("plain HTTP is sent on to HTTPS", async (t) => {
    const site = await startNginx(t, (await startDaemon(t)).port);
    const asked = { socketPath: site.plainSocket, path: "/a?b", headers: { Host: "example.org" } };
    const [answer] = await once(get({ ...asked, agent: false }), "response");
    answer.resume();
    assert.deepEqual(
      [answer.statusCode, answer.headers.location],
      [301, "https://example.org/a?b"],
    );
  });
});
