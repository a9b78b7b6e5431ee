// What deploy/ ships for a cluster, with only addresses and paths changed.

import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  epochOf,
  GLADE,
  roomsOwned,
  startNode,
  untilCount,
  untilHealth,
  untilOneWorld,
  visit,
} from "../support/cluster.js";
import { atEnd, build, root, scratch, start, until } from "../support/daemon.js";
import { readMetrics } from "../support/metrics.js";
import { startNats } from "../support/nats.js";
import { makeCertificate } from "../support/nats_keys.js";
import { freePort, runNginx, substitute } from "../support/nginx.js";
import { joinAsJson } from "../support/viewer.js";

function adapt(t, shipped, replacements) {
  const file = join(scratch(t), "adapted.conf");
  copyFileSync(join(root, "deploy", shipped), file);
  substitute(file, replacements);
  return file;
}

const isRunning = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

/** Three servers with TLS and a password, as the shipped file has them. */
async function startNatsCluster(t, keys) {
  const routePorts = await Promise.all([freePort(), freePort(), freePort()]);
  const routes = routePorts.map((port, i) => [
    `nats-${i + 1}.example.org:6222`,
    `127.0.0.1:${port}`,
  ]);
  const startOne = async (routePort, i) => {
    const file = adapt(t, "nats/nats.conf", {
      ...Object.fromEntries(routes),
      "0.0.0.0:4222": '"127.0.0.1:-1"',
      "0.0.0.0:6222": `127.0.0.1:${routePort}`,
      "/var/lib/nats": `"${scratch(t)}"`,
      "/etc/nats/server.pem": `"${keys.certificate}"`,
      "/etc/nats/server.key": `"${keys.key}"`,
      "/etc/nats/ca.pem": `"${keys.certificate}"`,
    });
    const env = { ...process.env, SERVER_NAME: `nats-${i + 1}`, MEADOW_PASSWORD: "hunter2" };
    const server = start("nats-server", ["-c", file], { env });
    atEnd(t, () => server.stop("SIGKILL"));
    [, server.address] = await until(() => {
      if (server.over) throw new Error(`nats-server did not start:\n${server.stderr}`);
      return server.stderr.match(/client connections on (\S+)/);
    }, "nats-server to listen");
    return server;
  };
  return Promise.all(routePorts.map(startOne));
}

describe("the shipped cluster", { concurrency: 3 }, () => {
  it("starts with one command, outlives a node, and stops whole on Ctrl-C", async (t) => {
    const env = { ...process.env, MEADOW_BUILD: build };
    const script = start(join(root, "deploy/cluster"), ["--port", "0", "--workers", "1"], { env });
    t.after(() => script.stop());
    await until(() => script.stdout.includes("Ctrl-C") || script.over, "three nodes");
    const urls = [...script.stdout.matchAll(/listening on http(\S+)/g)].map((it) => `ws${it[1]}ws`);
    const pids = [...script.stdout.matchAll(/process (\d+)/g)].map((it) => Number(it[1]));
    assert.deepEqual([urls.length, pids.length], [3, 4], script.stderr);

    const viewers = [];
    for (const url of urls) viewers.push(await joinAsJson(t, url));
    await untilCount(viewers, 3);
    process.kill(pids[1]);
    await untilOneWorld(viewers.slice(1), 1);

    assert.equal((await script.stop("SIGINT")).status, 0, script.stderr);
    assert.deepEqual(pids.filter(isRunning), []);
  });

  it("is balanced by nginx, which finds a scene that only some nodes have", async (t) => {
    const nats = await startNats(t);
    const scenes = [1, 2, 3].map((n) => ({ ...GLADE, name: `Copy ${n}` }));
    const nodes = await Promise.all(scenes.map((scene) => startNode(t, nats, { scene })));
    const keys = await makeCertificate(t, "IP:127.0.0.1");
    const port = await freePort();
    const file = adapt(t, "nginx/cluster.conf", {
      ...Object.fromEntries(nodes.map((it, i) => [`10.0.0.${i + 1}:8404`, `127.0.0.1:${it.port}`])),
      "listen 443": `listen 127.0.0.1:${port}`,
      "/etc/ssl/certs/example.org.pem": keys.certificate,
      "/etc/ssl/private/example.org.key": keys.key,
    });
    await runNginx(t, scratch(t), file);
    const trust = { ca: readFileSync(keys.certificate) };
    const enter = () => joinAsJson(t, `wss://127.0.0.1:${port}/ws`, trust);

    const viewers = [await enter()];
    for (const _ of nodes) {
      const [response] = await once(
        get(`https://127.0.0.1:${port}/${viewers[0].hellos[0].scene}`, trust),
        "response",
      );
      assert.equal(response.resume().statusCode, 200);
    }
    viewers.push(await enter(), await enter());
    await untilCount(viewers, 3);
    const rooms = (await Promise.all(nodes.map(readMetrics))).map((it) => it.rooms);
    assert.deepEqual(rooms, [1, 1, 1]);

    await nodes[(await roomsOwned(nodes)).indexOf(1)].stop();
    await until(() => viewers[0].closed, "the owner's viewer to be sent away");
    viewers[0] = await enter();
    await untilOneWorld(viewers, 1);
  });

  it("outlives one of three NATS servers, and then its owner", async (t) => {
    const keys = await makeCertificate(t, "IP:127.0.0.1");
    const servers = await startNatsCluster(t, keys);
    const url = servers.map((server) => `tls://meadow:hunter2@${server.address}`).join();
    const args = ["--nats-ca", keys.certificate, "--nats-replicas", "3"];
    const nodes = await Promise.all([1, 2].map(() => startNode(t, { url }, { args })));
    await Promise.all(nodes.map((node) => untilHealth(node, "ok")));
    const viewers = [await visit(t, nodes[0]), await visit(t, nodes[1])];
    await untilOneWorld(viewers);

    const [, inUse] = [...nodes[0].stderr.matchAll(/by NATS at (\S+)/g)].at(-1);
    await servers.find((server) => server.address === inUse).stop("SIGKILL");
    await until(async () => (await readMetrics(nodes[0])).cluster_outages_total > 0, "the loss");
    const { step } = viewers[1].states.at(-1);
    await viewers[1].nextState((state) => state.step > step + 180, "more than a lease of frames");
    await untilOneWorld(viewers);

    const owner = (await roomsOwned(nodes)).indexOf(1);
    const epoch = epochOf(viewers[0]);
    await nodes[owner].stop();
    await untilOneWorld([viewers[1 - owner]], epoch);
    assert.ok(viewers[1 - owner].states.at(-1).step > step + 180);
    for (const node of nodes) assert.doesNotMatch(node.stderr, /Not Permitted/i);
  });
});
