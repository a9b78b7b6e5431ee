// What deploy/ ships for a cluster, with only addresses and paths changed.

import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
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
import { marksOf, PLOT, plant } from "../support/garden.js";
import { readMetrics } from "../support/metrics.js";
import { startNats } from "../support/nats.js";
import { makeCertificate } from "../support/nats_keys.js";
import { freePort, startBalancer, substitute } from "../support/nginx.js";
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

/** The server that has most lately logged its election, by the date that follows its process id. */
function leaderOfLeases(servers) {
  const electedAt = ({ stderr }) =>
    [...stderr.matchAll(/\] (.*) \[INF\] .*new stream leader .*meadow-leases/g)].at(-1)?.[1] ?? "";
  return servers.reduce((a, b) => (electedAt(a) > electedAt(b) ? a : b));
}

describe("the shipped cluster", { concurrency: 4 }, () => {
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
    const { port, trust } = await startBalancer(t, nodes);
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

  it("takes every viewer back through nginx during a rolling restart", async (t) => {
    const nats = await startNats(t);
    const startAt = (port) => startNode(t, nats, { args: ["--listen", `127.0.0.1:${port}`] });
    const nodes = await Promise.all([0, 0, 0].map(startAt));
    const { port, trust } = await startBalancer(t, nodes);
    let viewers = [];
    const fillUpTo = async (count) => {
      viewers = viewers.filter((viewer) => !viewer.closed);
      while (viewers.length < count) {
        viewers.push(await joinAsJson(t, `wss://127.0.0.1:${port}/ws`, trust));
      }
      await untilCount(viewers, count);
    };

    await fillUpTo(9);
    for (const [i, node] of nodes.entries()) {
      const left = (await readMetrics(node)).viewers;
      await node.stop();
      await until(() => viewers.filter((it) => it.closed).length === left, "its viewers to go");
      await fillUpTo(9);
      nodes[i] = await startAt(node.port);
    }
    await fillUpTo(15);
    const counts = (await Promise.all(nodes.map(readMetrics))).map((it) => it.viewers);
    assert.deepEqual(counts, [5, 5, 5]);
  });

  it("outlives the leader of three NATS servers with its world, and then its owner", async (t) => {
    const keys = await makeCertificate(t, "IP:127.0.0.1");
    const servers = await startNatsCluster(t, keys);
    const url = servers.map((server) => `tls://meadow:hunter2@${server.address}`).join();
    const args = ["--nats-ca", keys.certificate, "--nats-replicas", "3"];
    const nodes = await Promise.all([1, 2].map(() => startNode(t, { url }, { scene: PLOT, args })));
    await Promise.all(nodes.map((node) => untilHealth(node, "ok")));
    const viewers = [await visit(t, nodes[0]), await visit(t, nodes[1])];
    await untilOneWorld(viewers);
    await plant(viewers[1]);

    const [leader, epoch] = [leaderOfLeases(servers), epochOf(viewers[0])];
    await leader.stop("SIGKILL");
    await until(
      async () => {
        const owners = (await roomsOwned(nodes)).reduce((a, b) => a + b);
        assert.ok(owners <= 1);
        return leaderOfLeases(servers) !== leader && owners === 1 && epochOf(viewers[0]) > epoch;
      },
      "an owner after the election",
      60_000,
    );
    await untilOneWorld(viewers, epoch);
    for (const viewer of viewers) {
      assert.equal(marksOf(viewer), 1);
      assert.ok(viewer.states.every((it, i, all) => i === 0 || it.step >= all[i - 1].step));
    }

    const owner = (await roomsOwned(nodes)).indexOf(1);
    const [later, other] = [epochOf(viewers[0]), viewers[1 - owner]];
    await nodes[owner].stop();
    await untilOneWorld([other], later);
    assert.equal(marksOf(other), 1);
    for (const node of nodes) assert.doesNotMatch(node.stderr, /Not Permitted/i);
  });
});
