// Whole sites to compare: Meadow, and Bun and nginx serving the very same bytes.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { outputOf, until } from "../support/daemon.js";
import { freePort } from "../support/nginx.js";
import { recordQuietMeadow } from "./motion.js";
import { startMeadow } from "./servers.js";
import { download, enter } from "./visitor.js";

const KEPT_HEADERS = ["content-type", "content-encoding", "cache-control", "etag", "vary"];

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

async function makeCertificate(rig) {
  const [certificate, key] = ["site.pem", "site.key"].map((name) => join(rig.scratchFolder, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench";
  await outputOf("openssl", [...request.split(" "), "-out", certificate, "-keyout", key]);
  return { certificate, key };
}

/** Saves the page, the files that it names and the scene, as they go to a browser. */
export async function copySite(rig) {
  const { deltaBytes } = await rig.once(recordQuietMeadow);
  return rig.trial("copying the site", async () => {
    const { url } = await startMeadow(rig);
    const page = String((await download(url, { encoding: "identity" })).body);
    const named = [...page.matchAll(/ (?:src|href)="\.(\/.+?)"/g)].map(([, path]) => path);
    const files = [];
    for (const path of new Set(["/", ...named, "/scenes/meadow.json"])) {
      const { headers, body } = await download(new URL(path, url).href);
      const file = join(rig.scratchFolder, "site", path === "/" ? "index.html" : path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, body);
      const kept = Object.entries(headers).filter(([name]) => KEPT_HEADERS.includes(name));
      files.push({ path, file, size: body.length, headers: Object.fromEntries(kept) });
    }
    const { socket, messages } = await enter(url);
    socket.terminate();
    const greetingBytes = messages.map((message) => message.length);
    return { files, greetingBytes, frameBytes: Math.round(deltaBytes) };
  });
}

const withRoom = (server) =>
  Object.assign(server, {
    hasRoom: true,
    sinkFlags: ["--subprotocol", "meadow.v1", "--insecure"],
    seat: () => "/ws",
  });

export async function startMeadowSite(rig, _site, isSecure, flags = []) {
  const tls = isSecure && (await rig.once(makeCertificate));
  const secure = tls ? ["--tls-cert", tls.certificate, "--tls-key", tls.key] : [];
  return withRoom(await startMeadow(rig, [...secure, ...flags]));
}

/** With `site.batch`, it puts so many frames in each write. */
export async function startBunSite(rig, site, isSecure) {
  const file = join(rig.scratchFolder, "site.json");
  const tls = isSecure ? await rig.once(makeCertificate) : undefined;
  writeFileSync(file, JSON.stringify({ ...site, tls }));
  const bun = here("node_modules/.bin/bun");
  return withRoom(await rig.startServer(bun, [here("peers/bun_site.js"), file]));
}

/** It has no room, so its visitors only fetch the files. */
export async function startNginxSite(rig, _site, isSecure) {
  const [port, folder] = [await freePort(), rig.scratchFolder];
  const { certificate, key } = await rig.once(makeCertificate);
  const uses = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid ${port}.pid; events {}
    http {
      access_log off; sendfile on; open_file_cache max=64; root site;
      ${uses.map((use) => `${use}_temp_path temp;`).join(" ")}
      ssl_protocols TLSv1.3; ssl_certificate ${certificate}; ssl_certificate_key ${key};
      server { listen 127.0.0.1:${port} ${isSecure ? "ssl" : ""}; }
    }`,
  );
  const server = rig.start("server", "nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  await until(() => {
    if (server.over) throw new Error(`nginx did not start:\n${server.stderr}`);
    return existsSync(join(folder, `${port}.pid`)); // written once it listens
  }, "nginx to listen");
  return Object.assign(server, { url: `http${isSecure ? "s" : ""}://127.0.0.1:${port}/` });
}
