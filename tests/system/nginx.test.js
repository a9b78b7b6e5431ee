// Odd addresses behind a real nginx, with the shipped configurations.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { root, startDaemon } from "../support/daemon.js";
import { openScratch } from "../support/install.js";
import { makeCertificate } from "../support/nats_keys.js";
import { freePort, runNginx, startNginx, substitute } from "../support/nginx.js";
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
async function get(t, site, path) {
  const socket = await connect(t, site);
  socket.write(requestText(path).replace("HTTP/1.1", "HTTP/1.0"));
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
    const [daemon, port, prefix] = [await startDaemon(t), await freePort(), openScratch(t)];
    const { certificate, key } = await makeCertificate(t, "IP:127.0.0.1");
    const file = join(prefix, "cluster.conf");
    copyFileSync(join(root, "deploy/nginx/cluster.conf"), file);
    const nodes = [1, 2, 3].map((node) => [`10.0.0.${node}:8404`, `127.0.0.1:${daemon.port}`]);
    substitute(file, {
      ...Object.fromEntries(nodes),
      "listen 443": `listen 127.0.0.1:${port}`,
      "/etc/ssl/certs/example.org.pem": certificate,
      "/etc/ssl/private/example.org.key": key,
    });
    await runNginx(t, prefix, file);
    await assertEachLeadsHome(t, { url: "https:", port }, ODD);
  });
});
