// meadow-bot against a server that goes wrong on demand: a load client is worth only as much as
// the faults that it finds.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { meadowBot, run, scratch, start, until } from "../support/daemon.js";
import { delta, hello, keyframe, startMockDaemon } from "../support/mock_daemon.js";
import { makeCertificate } from "../support/nats_keys.js";

const VIEWERS = 3;

const bot = (...args) => run(meadowBot, args);

async function load(mock, ...flags) {
  const size = ["--viewers", `${VIEWERS}`, "--seconds", "1"];
  const { status, stdout } = await bot("load", mock.url, ...size, "--json", ...flags);
  return { status, ...JSON.parse(stdout) };
}

async function assertFails(args, status, message) {
  const ended = await bot(...args);
  assert.match(ended.stderr, message);
  assert.equal(ended.status, status, ended.stderr);
}

async function selfSigned(t, name) {
  const { certificate: file, key } = await makeCertificate(t, name);
  return { file, key: readFileSync(key), cert: readFileSync(file) };
}

describe("load", { concurrency: true }, () => {
  test("frames that come eight at a time are late but not lost", async (t) => {
    const batch = (frame) => Array.from({ length: 8 }, (_, i) => delta(frame - 7 + i));
    const mock = await startMockDaemon(t, (frame) => (frame % 8 ? [] : batch(frame)));
    const report = await load(mock, "--grace", "30");
    assert.equal(report.status, 0);
    assert.ok(report.frames_expected >= VIEWERS * 20);
    assert.equal(report.frames_received, report.frames_expected);
    assert.ok(report.frame_delay_ms.max >= 200);
    assert.equal(report.bytes_per_frame, delta(1).length);
  });

  test("a keyframe that skips four frames loses four frames", async (t) => {
    const mock = await startMockDaemon(t, (frame) => {
      if (frame === 7) return [keyframe(frame)];
      return frame >= 3 && frame < 7 ? [] : [delta(frame)];
    });
    const report = await load(mock, "--grace", "30");
    assert.equal(report.frames_lost, VIEWERS * 4);
    assert.equal(report.status, 1);
  });

  test("a missing delta is a gap, even to viewers that do not decode", async (t) => {
    const mock = await startMockDaemon(t, (frame) => (frame === 5 ? [] : [delta(frame)]));
    const report = await load(mock, "--check", "0", "--seconds", "60");
    assert.deepEqual([report.status, report.gaps, report.checked_viewers], [1, VIEWERS, 0]);
  });

  test("a bad checksum is found by each viewer in the sample", async (t) => {
    const mock = await startMockDaemon(t, (frame) => [delta(frame, { damaged: frame === 5 })]);
    const report = await load(mock, "--check", "2", "--grace", "30");
    assert.deepEqual([report.status, report.checksum_failures, report.checked_viewers], [1, 2, 2]);
  });

  test("a server that falls silent still owes its frames", async (t) => {
    const mock = await startMockDaemon(t, (frame) => (frame > 2 ? [] : [delta(frame)]));
    const report = await load(mock, "--grace", "0.2");
    assert.ok(report.frames_lost >= VIEWERS * 18, `${report.frames_lost} lost`);
    assert.equal(report.status, 1);
  });

  test("a new hello that takes the step back is no loss", async (t) => {
    const mock = await startMockDaemon(t, (frame) => {
      if (frame === 6) return [hello(2), keyframe(1)];
      return [delta(frame < 6 ? frame : frame - 5)];
    });
    assert.equal((await load(mock, "--grace", "30")).status, 0);
  });

  test("a bot that is kept from running says that it is the bottleneck", async (t) => {
    const mock = await startMockDaemon(t);
    const flags = ["--viewers", "1", "--seconds", "60", "--json"];
    const loading = start(meadowBot, ["load", mock.url, ...flags]);
    t.after(() => loading.stop());
    await until(() => loading.stderr.includes("1 of 1 viewers"), "progress");
    let pauses = 0;
    const timer = setInterval(() => loading.child.kill(pauses++ % 2 ? "SIGCONT" : "SIGSTOP"), 60);
    await until(() => pauses > 20, "ten pauses");
    clearInterval(timer);
    const { stdout, stderr } = await loading.stop("SIGINT");
    assert.equal(JSON.parse(stdout).bot.bottleneck, true);
    assert.match(stderr, /the bot was the bottleneck/);
  });

  test("it raises its descriptor limit, and says when it cannot", async (t) => {
    const mock = await startMockDaemon(t);
    const flags = ["load", mock.url, "--viewers", "60", "--seconds", "0.1", "--grace", "30"];
    const under = (limit) =>
      run("sh", ["-c", `ulimit ${limit}; exec "$0" "$@"`, meadowBot, ...flags]);
    assert.match((await under("-Sn 40")).stdout, /60 of 60 connected/);
    assert.match((await under("-n 40")).stderr, /allows only 8 viewers/);
  });
});

describe("connecting", { concurrency: true }, () => {
  test("watch keeps a prefix and a query, answers pings, and closes politely", async (t) => {
    const mock = await startMockDaemon(t, (frame, socket) => {
      socket.ping(`${frame}`);
      return [Buffer.from([99]), delta(frame)];
    });
    const watching = start(meadowBot, ["watch", `${mock.url}a/b/?scene=404&room=x#top`]);
    t.after(() => watching.stop());
    await until(() => mock.pongs.includes("2"), "a pong");
    const { status, stdout } = await watching.stop("SIGINT");
    assert.equal(status, 0);
    assert.deepEqual(mock.requests, ["/a/b/ws?scene=404&room=x"]);
    const second = { type: "state", step: 3, time: 0.05, viewers: 0, events: [] };
    assert.deepEqual(JSON.parse(stdout.split("\n")[1]), second);
    await until(() => mock.closeCodes[0] === 1000, "a normal close");
  });

  test("watch fails on a bad checksum, and on a close, with the reason", async (t) => {
    const damaged = await startMockDaemon(t, (frame) => [delta(frame, { damaged: true })]);
    await assertFails(["watch", damaged.url], 1, /bad stream: .*checksum/);
    const closing = await startMockDaemon(t, (_, socket) => socket.close(1001, "bye\x1b") ?? []);
    await assertFails(["watch", closing.url], 1, /closed by the server: bye\? \(code 1001\)/);
  });

  test("watch ends quietly when its reader has seen enough", async (t) => {
    const mock = await startMockDaemon(t);
    const script = 'set -o pipefail; "$0" watch "$1" | head -n 1';
    const { status, stderr } = await run("bash", ["-c", script, meadowBot, mock.url]);
    assert.deepEqual([status, stderr], [0, ""]);
  });

  const hasIpv6 = Object.values(networkInterfaces())
    .flat()
    .some(({ address }) => address === "::1");
  test("an IPv6 address works", { skip: !hasIpv6 && "no ::1 here" }, async (t) => {
    const mock = await startMockDaemon(t, undefined, { host: "::1" });
    assert.equal((await bot("watch", mock.url, "--seconds", "0")).status, 0);
  });

  test("a certificate must be trusted and name the host, unless told otherwise", async (t) => {
    const tls = await selfSigned(t, "DNS:localhost");
    const mock = await startMockDaemon(t, undefined, { tls });
    const byName = `wss://localhost:${mock.port}/ws`;
    await assertFails(["watch", byName], 1, /not trusted: self.signed.*--ca/);
    await assertFails(["watch", mock.url, "--ca", tls.file], 1, /not trusted: IP address mismatch/);
    await assertFails(["watch", byName, "--ca", "missing.pem"], 1, /cannot read .*missing.pem/);
    await assertFails(["watch", `http://127.0.0.1:${mock.port}`], 1, /https:\/\//);
    assert.equal((await bot("watch", mock.url, "--insecure", "--seconds", "0")).status, 0);
    assert.equal((await load({ url: byName }, "--ca", tls.file, "--grace", "30")).status, 0);
  });

  test("another kind of server, or none, is one clear error", async (t) => {
    const server = createServer((_, response) => response.writeHead(404).end());
    t.after(() => server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const place = `127.0.0.1:${server.address().port}`;
    await assertFails(["watch", place], 1, /refused \(HTTP 404\); is that where/);
    await assertFails(["watch", `https://${place}`], 1, /TLS failed.*use http:/);
    await new Promise((closed) => server.close(closed));
    await assertFails(["load", place, "--viewers", "50"], 1, /^[^\n]*connection refused\n$/);
  });

  test("a wrong answer to the handshake is named, without its control characters", async (t) => {
    const upgrade = "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n";
    for (const [answer, message] of [
      ["SSH-2.0-other\r\n\r\n", /https:\/\//],
      ["Server: other\r\n\r\n", /not HTTP/],
      ["HTTP/1.0 404 Not Found\r\n\r\n", /refused \(HTTP 404\)/],
      ["", /hung up before any answer/],
      [`${upgrade}Sec-WebSocket-Accept: x\r\n\r\n`, /Accept is wrong/],
      ["HTTP/1.1 503 Busy\r\nMeadow-Reason: full\x1b[2J\r\n\r\n", /full\?\[2J \(HTTP 503\)/],
      ["HTTP/1.1 302 Found\r\nLocation: /other\r\n\r\n", /refused \(HTTP 302\)/],
    ]) {
      const server = createTcpServer((peer) => {
        peer.on("error", () => {}).once("data", () => peer.end(answer));
      });
      t.after(() => server.close());
      await once(server.listen(0, "127.0.0.1"), "listening");
      await assertFails(["watch", `127.0.0.1:${server.address().port}`], 1, message);
    }
  });

  test("a message in fragments, or longer than one read, arrives whole", async (t) => {
    const mock = await startMockDaemon(t, (frame, socket) => {
      if (frame > 1) return [delta(frame)];
      socket.send(Buffer.concat([hello(2), Buffer.alloc(9000, " ")]));
      socket.send(keyframe(1).subarray(0, 5), { fin: false });
      return [keyframe(1).subarray(5)];
    });
    const { status, stdout } = await bot("watch", mock.url, "--seconds", "0.5");
    assert.equal(status, 0);
    assert.match(stdout, /"step":3,/);
  });

  test("wrong usage exits 2 and a bad script exits 1, before any connection", async (t) => {
    const mock = await startMockDaemon(t);
    await assertFails([], 2, /usage/);
    await assertFails(["dance"], 2, /not a command/);
    await assertFails(["watch", "ftp://127.0.0.1"], 2, /must start with/);
    await assertFails(["load", mock.url], 2, /--viewers/);
    await assertFails(["load", mock.url, "--viewers", "2", "--active", "3"], 2, /more than/);
    const script = join(scratch(t), "bad.jsonl");
    writeFileSync(script, '{"at": 0, "type": "pet"}\n{"at": 1, "type": "poke"}\n');
    await assertFails(["play", mock.url, script], 1, /bad.jsonl:2/);
    assert.deepEqual(mock.requests, []);
    assert.match((await bot("--version")).stdout, /^meadow-bot \d+\.\d+\.\d+\n$/);
    assert.match((await bot("load", "--help")).stdout, /--churn/);
  });
});
