// A static site on nginx with the installed configuration, of which only addresses and paths change.

import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { atEnd, root, start, until } from "./daemon.js";
import { install, openScratch } from "./install.js";
import { makeCertificate } from "./nats_keys.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export function substitute(file, replacements) {
  let text = readFileSync(file, "utf8");
  for (const [shipped, ours] of Object.entries(replacements)) {
    assert.ok(text.includes(shipped), `${file} has no "${shipped}"`);
    text = text.replaceAll(shipped, ours);
  }
  writeFileSync(file, text);
}

/** What the distribution's nginx.conf would give: one process, that writes only under its prefix. */
const mainFor = (site) => `daemon off; master_process off; pid nginx.pid;
events { worker_connections 1000; multi_accept on; }
http {
  access_log off;
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path temp;`).join("")}
  include ${site};
}`;

/** Runs nginx with the server blocks in the file `site`. */
export async function runNginx(t, prefix, site) {
  const main = join(prefix, "nginx.conf");
  writeFileSync(main, mainFor(site));
  const nginx = start("nginx", ["-p", prefix, "-c", main, "-e", "stderr"]);
  atEnd(t, () => nginx.stop());
  await until(() => {
    if (nginx.over) throw new Error(`nginx did not start:\n${nginx.stderr}`);
    return existsSync(join(prefix, "nginx.pid")); // written once it listens
  }, "nginx to listen");
}

/** Serves a home page over HTTPS, in front of the daemon at `daemonPort`. */
export async function startNginx(t, daemonPort, { policy, hasCache = true } = {}) {
  const prefix = await install(t);
  const at = (path) => join(prefix, path);
  mkdirSync(at("site"));
  writeFileSync(at("site/index.html"), "<h1>The site's home</h1>");
  const { certificate, key } = await makeCertificate(t, "IP:127.0.0.1");

  const port = await freePort();
  substitute(at("share/meadow/nginx/meadow.conf"), { ":8404": `:${daemonPort}` });
  substitute(at("share/meadow/nginx/cache.conf"), { "/var/cache/": `${prefix}/` });
  substitute(at("share/meadow/nginx/site.conf"), {
    ...(!hasCache && { [`include ${at("share/meadow/nginx/cache.conf")};`]: "" }),
    "listen 80": `listen unix:${at("plain")}`,
    "listen 443": `listen 127.0.0.1:${port}`,
    "[::]:80": `unix:${at("plain6")}`, // not every machine has IPv6
    "[::]:443": `unix:${at("secure6")}`,
    "/etc/ssl/certs/example.org.pem": certificate,
    "/etc/ssl/private/example.org.key": key,
    "/var/www/html": at("site"),
    ...(policy && { "root ": `add_header Content-Security-Policy "${policy}" always; root ` }),
  });

  await runNginx(t, prefix, "share/meadow/nginx/site.conf");
  return { url: `https://127.0.0.1:${port}/`, port, plainSocket: at("plain") };
}

/** The cluster's balancer, over HTTPS, in front of three nodes. `trust` is for a client's options. */
export async function startBalancer(t, nodes) {
  const [port, prefix] = [await freePort(), openScratch(t)];
  const { certificate, key } = await makeCertificate(t, "IP:127.0.0.1");
  const file = join(prefix, "cluster.conf");
  copyFileSync(join(root, "deploy/nginx/cluster.conf"), file);
  substitute(file, {
    ...Object.fromEntries(nodes.map((it, i) => [`10.0.0.${i + 1}:8404`, `127.0.0.1:${it.port}`])),
    "listen 443": `listen 127.0.0.1:${port}`,
    "/etc/ssl/certs/example.org.pem": certificate,
    "/etc/ssl/private/example.org.key": key,
    "/var/cache/": `${prefix}/`,
  });
  await runNginx(t, prefix, file);
  return { url: `https://127.0.0.1:${port}/`, port, trust: { ca: readFileSync(certificate) } };
}
