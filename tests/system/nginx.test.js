// Odd addresses and assets behind a real nginx, with the shipped configurations.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { startDaemon } from "../support/daemon.js";
import { startBalancer, startNginx } from "../support/nginx.js";
import { connect, requestText, responseOn } from "../support/raw.js";

const ODD = [
  "/sale/50%-off",
  "/search?q=100%",
  `/search?${Array.from({ length: 200 }, (_, i) => `p${i}=${i}`).join("&")}`,
  `/long?q=${"x".repeat(10_000)}`,
  "/x?room=our room",
  "/a%2Fb/c",
  `/a${"/".repeat(60)}b`,
];

/** In HTTP/1.0, so that no body comes in chunks. */
async function get(t, site, path, headers) {
  const socket = await connect(t, site);
  socket.write(requestText(path, headers).replace("HTTP/1.1", "HTTP/1.0"));
  return responseOn(socket);
}

async function assertEachLeadsHome(t, site, paths) {
  for (const path of paths) {
    const what = path.slice(0, 40);
    const page = await get(t, site, path);
    assert.ok([400, 404, 414].includes(page.status), what);
    assert.match(String(page.body), /<h1>Page not found<\/h1>.*<a href="\/">Go home<\/a>/s, what);
    for (const [, file] of String(page.body).matchAll(/ (?:src|href)="([^"]+\.(?:js|css))"/g)) {
      const { pathname } = new URL(file, `https://site.example${path}`);
      assert.equal((await get(t, site, pathname)).status, 200, `${file} at ${what}`);
    }
  }
}

describe("behind nginx, any address leads home", { concurrency: true }, () => {
  it("on a site, and under the daemon's prefix", async (t) => {
    const site = await startNginx(t, (await startDaemon(t)).port);
    await assertEachLeadsHome(t, site, [...ODD, ...ODD.map((path) => `/meadow${path}`)]);
    const named = async (path) =>
      String((await get(t, site, path)).body).match(/<bdi[^>]*>(.*?)<\/bdi>/)[1];
    assert.equal(await named("/sale/50%-off?q=1"), "/sale/50%-off");
    assert.equal(await named("/<b>"), "/&lt;b&gt;");
    assert.equal(await named("/meadow/gone"), "/meadow/gone");
    assert.equal((await get(t, site, "/meadow/?room=our%20room")).status, 200);
  });

  it("on a cluster's balancer", async (t) => {
    const daemon = await startDaemon(t);
    await assertEachLeadsHome(t, await startBalancer(t, [daemon, daemon, daemon]), ODD);
  });
});

describe("nginx keeps the assets", { concurrency: true }, () => {
  /** Fetches an asset in two encodings, stops the daemon, and gives the statuses that follow. */
  async function statusesWithout(t, daemon, site, prefix) {
    const [asset] = (await (await fetch(daemon.url)).text()).match(/assets\/[\w.-]+\.js/);
    const getBoth = async () => [
      await get(t, site, prefix + asset, { "Accept-Encoding": "br" }),
      await get(t, site, prefix + asset),
    ];
    const before = await getBoth();
    assert.deepEqual(
      before.map((it) => [it.status, it.headers["content-encoding"]]),
      [
        [200, "br"],
        [200, undefined],
      ],
    );
    await daemon.stop();
    const after = await getBoth();
    for (const [i, { status, body }] of after.entries()) {
      if (status === 200) assert.deepEqual(body, before[i].body);
    }
    return [...after, await get(t, site, `${prefix}embed.js`)].map((it) => it.status);
  }

  it("of a site", async (t) => {
    const daemon = await startDaemon(t);
    const site = await startNginx(t, daemon.port);
    assert.deepEqual(await statusesWithout(t, daemon, site, "/meadow/"), [200, 200, 502]);
  });

  it("of a cluster", async (t) => {
    const daemon = await startDaemon(t);
    const site = await startBalancer(t, [daemon, daemon, daemon]);
    assert.deepEqual(await statusesWithout(t, daemon, site, "/"), [200, 200, 502]);
  });

  it("or passes them on, for a site that has meadow.conf alone", async (t) => {
    const daemon = await startDaemon(t);
    const site = await startNginx(t, daemon.port, { hasCache: false });
    assert.deepEqual(await statusesWithout(t, daemon, site, "/meadow/"), [502, 502, 502]);
  });
});
