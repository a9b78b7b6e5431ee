// A site on a real Caddy, with the installed Caddyfile, of which only addresses and paths change.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { atEnd, start, startDaemon, until } from "../support/daemon.js";
import { install } from "../support/install.js";
import { freePort, substitute } from "../support/nginx.js";
import { knock, verdict } from "../support/raw.js";
import { joinAsJson } from "../support/viewer.js";

/** It has no admin endpoint, asks nobody for a certificate, and writes only under its prefix. */
const ALONE = "{\nadmin off\nauto_https off\ndefault_bind 127.0.0.1\n}\n";

async function startCaddy(t, daemonPort) {
  const [prefix, port] = [await install(t), await freePort()];
  const [file, folder] = [join(prefix, "share/meadow/caddy/Caddyfile"), join(prefix, "site")];
  mkdirSync(folder);
  writeFileSync(join(folder, "index.html"), "<h1>The site's home</h1>");
  substitute(file, {
    "# A whole static site": `${ALONE}#`,
    "example.org {": `http://127.0.0.1:${port} {`,
    ":8404": `:${daemonPort}`,
    "/var/www/html": folder,
  });
  const env = { PATH: process.env.PATH, HOME: prefix };
  const caddy = start("caddy", ["run", "--adapter", "caddyfile", "--config", file], { env });
  atEnd(t, () => caddy.stop());
  await until(() => {
    if (caddy.over) throw new Error(`Caddy did not start:\n${caddy.stderr}`);
    return caddy.stderr.includes("serving initial configuration");
  }, "Caddy to listen");
  return { url: `http://127.0.0.1:${port}/`, port };
}

async function assertLeadsHome(site, path, hasDaemon) {
  const answer = await fetch(site.url + path);
  const page = await answer.text();
  assert.equal(answer.status, 404, path);
  assert.match(page, /<h1>Page not found<\/h1>.*<a href="\/">Go home<\/a>/s, path);
  for (const [, file] of page.matchAll(/ (?:src|href)="([^"]+\.(?:js|css))"/g)) {
    const { status } = await fetch(new URL(file, answer.url));
    assert.equal(status, hasDaemon || !file.endsWith("embed.js") ? 200 : 502, `${file} at ${path}`);
  }
}

it("behind Caddy, missing pages are the 404 world, and viewers keep their addresses", async (t) => {
  const limits = ["--limit-loopback", "--max-viewers-per-address=1", "--trust-proxy=127.0.0.1"];
  const daemon = await startDaemon(t, [...limits, "--allow-origin=https://example.org"]);
  const site = await startCaddy(t, daemon.port);
  assert.match(await (await fetch(site.url)).text(), /The site's home/);
  for (const path of ["gone", "a/b//c?q=100%", "404.css", "meadow/gone/too"]) {
    await assertLeadsHome(site, path, true);
  }

  const origin = new URL(site.url).origin;
  const viewer = await joinAsJson(t, `ws://127.0.0.1:${site.port}/meadow/ws?scene=404`, { origin });
  await viewer.nextState((state) => state.viewers === 1);
  const headers = { "X-Forwarded-For": "192.0.2.1" };
  assert.equal((await knock(t, daemon, { headers })).response.status, 101);
  const claimed = await fetch(`${site.url}meadow/ws`, {
    headers: { "X-Forwarded-For": "192.0.2.2" },
  });
  const { status } = claimed;
  assert.deepEqual(verdict({ status, headers: Object.fromEntries(claimed.headers) }), [
    429,
    "address_viewers",
  ]);

  await daemon.stop();
  await assertLeadsHome(site, "gone", false);
});
