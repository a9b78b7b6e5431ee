// Reaching NATS: URLs, credentials and TLS, right and wrong.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { startNode, untilCount, untilHealth, visit } from "../support/cluster.js";
import { meadowd, run, scratch, scratchFile } from "../support/daemon.js";
import { metricsUrl } from "../support/metrics.js";
import { natsClient, startNats, startTongueTiedNats } from "../support/nats.js";
import { makeCertificate, makeOperator } from "../support/nats_keys.js";

const SECRET = "hunter2";

/** Checks that `serve` exits with `status` and says `message`, and that it tells no secret. */
async function assertRefuses(args, status, message, secret = SECRET) {
  const ended = await run(meadowd, ["serve", "--listen", "127.0.0.1:0", ...args], {
    timeout: 20_000,
  });
  assert.equal(ended.status, status, ended.stderr);
  assert.match(ended.stderr, message);
  assert.ok(!(ended.stdout + ended.stderr).includes(secret), ended.stderr);
}

/** Checks that a node steps a room, and tells no secret even when it loses NATS. */
async function assertWorks(t, nats, url, args = [], secret = SECRET) {
  const node = await startNode(t, { url }, { args: [...args, "--log-level", "debug"] });
  await untilCount([await visit(t, node)], 1);
  await nats.stop();
  await untilHealth(node, "degraded");
  const metrics = await (await fetch(await metricsUrl(node))).text();
  assert.equal((await node.stop()).status, 0, node.stderr);
  assert.ok(!(node.stdout + node.stderr + metrics).includes(secret), node.stderr);
}

describe("reaching NATS", { concurrency: 6 }, () => {
  for (const stage of ["sign-in", "TLS handshake"]) {
    it(`tries again when the server falls silent in the ${stage}`, async (t) => {
      const keys = stage === "sign-in" ? null : await makeCertificate(t, "IP:127.0.0.1");
      const url = await startTongueTiedNats(t, await startNats(t, ["-js", ...(keys?.serve ?? [])]));
      const node = await startNode(
        t,
        { url },
        { args: keys ? ["--nats-ca", keys.certificate] : [] },
      );
      await untilHealth(node, "ok");
      assert.match(node.stderr, /cannot reach NATS at \S+ no answer/);
    });
  }

  it("refuses wrong usage without repeating a secret", async () => {
    const url = `nats://me:${SECRET}@127.0.0.1`;
    for (const [args, message] of [
      [["--nats", `http://me:${SECRET}@127.0.0.1`], /neither nats:\/\/ nor tls:\/\//],
      [["--nats", `nats://me:${SECRET}`], /its port is not a number/],
      [["--nats", `nats://me:${SECRET}@`], /its host is missing/],
      [[`--natz=${url}`], /unknown flag --natz; did you mean --nats\?/],
      [["--nats", url, url], /a FILE cannot be a URL/],
      [["--nats", url, "--nats-token", SECRET], /one way/],
      [["--nats", url, "--nats-cert", "x"], /go together/],
      [["--nats", url, "--nats-prefix", "a.b"], /--nats-prefix takes/],
      [["--nats-token", SECRET], /no --nats URL/],
    ]) {
      await assertRefuses(args, 2, message);
    }
  });

  it("does not repeat a secret from a mistaken configuration file", async (t) => {
    for (const [text, message] of [
      [`{"nats": nats://me:${SECRET}@127.0.0.1}`, /:1: error: expected a comma/],
      [`{"nats-token": "a\\q${SECRET}"}`, /:1: error: expected the escape/],
      [`{"nats-token": ${SECRET}}`, /:1: error: nats-token: must be in double quotes/],
    ]) {
      await assertRefuses(["--config", scratchFile(t, "file", text)], 1, message);
    }
  });

  it("says once that nothing listens, then that JetStream is off, and recovers", async (t) => {
    const nats = await startNats(t, []);
    const early = await startNode(t, nats);
    assert.match(early.stderr, /JetStream is not enabled \(start nats-server with -js\)/);
    await untilHealth(early, "degraded");
    await nats.stop();
    const late = await startNode(t, nats);
    const viewers = [await visit(t, early), await visit(t, late)];
    await nats.restart({ newArgs: ["-js"] });
    await untilCount(viewers, 2);
    assert.equal(late.stderr.match(/cannot reach NATS at \S+ .* nothing listens there/g).length, 1);
  });

  it("goes on to the next server of a list", async (t) => {
    const [dead, nats] = [await startNats(t), await startNats(t)];
    await dead.stop();
    await assertWorks(t, nats, `${dead.url},${nats.url}`);
  });

  it("will not use a bucket whose leases would never lapse", async (t) => {
    const nats = await startNats(t);
    const stream = { name: "KV_meadow-leases", subjects: ["$KV.meadow-leases.>"] };
    const client = await natsClient(t, nats);
    await client.request(`$JS.API.STREAM.CREATE.${stream.name}`, JSON.stringify(stream));
    const node = await startNode(t, nats);
    assert.match(node.stderr, /the bucket meadow-leases must keep its keys for 2500 ms/);
    await client.request(`$JS.API.STREAM.DELETE.${stream.name}`);
    await untilHealth(node, "ok");
  });

  it("signs in with a password", async (t) => {
    const nats = await startNats(t, ["-js", "--user", "me", "--pass", `${SECRET},@/"\\`]);
    const as = (credentials) => nats.url.replace("//", `//${credentials}@`);
    await assertRefuses(["--nats", as(`me:${SECRET}`)], 1, /rejects our credentials/);
    await assertRefuses(["--nats", nats.url], 1, /rejects our credentials/);
    await assertWorks(t, nats, as(`me:${SECRET}%2C@/"\\`));
  });

  it("signs in with a token", async (t) => {
    const nats = await startNats(t, ["-js", "--auth", SECRET]);
    await assertRefuses(["--nats", nats.url, "--nats-token", `${SECRET}x`], 1, /rejects our/);
    await assertWorks(t, nats, nats.url, ["--nats-token", SECRET]);
    await nats.restart();
    await assertWorks(t, nats, nats.url.replace("//", `//${SECRET}@`));
  });

  it("signs in with a .creds file", async (t) => {
    const [ours, theirs] = [makeOperator(), makeOperator()];
    const nats = await startNats(t, ["-js", "-c", scratchFile(t, "file", ours.configuration)]);
    const using = (file) => ["--nats", nats.url, "--nats-creds", file];
    await assertRefuses(using(scratchFile(t, "file", theirs.creds)), 1, /rejects our/, theirs.seed);
    await assertRefuses(using(join(scratch(t), "none")), 1, /--nats-creds: .*none/);
    await assertRefuses(using(scratchFile(t, "file", SECRET)), 1, /--nats-creds: /);
    await assertWorks(
      t,
      nats,
      nats.url,
      using(scratchFile(t, "file", ours.creds)).slice(2),
      ours.seed,
    );
  });

  it("speaks TLS, with a client certificate", async (t) => {
    const server = await makeCertificate(t, "IP:127.0.0.1");
    const client = await makeCertificate(t, "DNS:node");
    const verify = ["--tlsverify", "--tlscacert", client.certificate];
    const nats = await startNats(t, ["-js", ...server.serve, ...verify]);
    const url = nats.url.replace("nats:", "tls:");
    const trust = ["--nats-ca", server.certificate];
    const show = ["--nats-cert", client.certificate, "--nats-key", client.key];
    await assertRefuses(["--nats", url, ...show], 1, /TLS with NATS .* fails/);
    await assertRefuses(["--nats", url, ...trust], 1, /TLS with NATS .* fails/);
    await assertRefuses(["--nats", url, "--nats-ca", client.key], 1, /--nats-ca: /);
    await assertWorks(t, nats, url, [...trust, ...show]);
  });

  it("refuses a certificate for another host, and a server without TLS", async (t) => {
    const other = await makeCertificate(t, "DNS:other.example");
    const wrong = await startNats(t, ["-js", ...other.serve]);
    await assertRefuses(["--nats", wrong.url, "--nats-ca", other.certificate], 1, /mismatch/);
    const plain = await startNats(t);
    await assertRefuses(["--nats", plain.url.replace("nats:", "tls:")], 1, /does not offer TLS/);
  });
});
