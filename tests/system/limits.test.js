import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { meadowd, run, startDaemon, until } from "../support/daemon.js";
import { METRICS, readMetrics, untilMetric } from "../support/metrics.js";
import { ask, connect, frame, join, knock, OPCODE, responseOn, verdict } from "../support/raw.js";

const BEHIND_PROXY = ["--trust-proxy", "127.0.0.1"];
const ADMITTED = [101, undefined];

const from = (address, options) => ({ ...options, headers: { "X-Forwarded-For": address } });
const tryJoining = async (t, daemon, options) =>
  verdict((await knock(t, daemon, options)).response);

/** Makes each attempt in turn, and keeps those that get in. */
async function expectVerdicts(t, flags, attempts) {
  const daemon = await startDaemon(t, flags);
  for (const [options, expected] of attempts) {
    assert.deepEqual(await tryJoining(t, daemon, options), expected, JSON.stringify(options));
  }
}

describe("the limits", { concurrency: 6 }, () => {
  it("a silent viewer is closed, and one that answers pings is not", async (t) => {
    const daemon = await startDaemon(t, ["--silence-timeout", "2"]);
    const [alive, silent] = [await join(t, daemon), await join(t, daemon, { answers: false })];
    assert.deepEqual(await silent.closing(), [4000, "silent"]);
    await until(() => silent.socket.ended, "its eviction");
    assert.equal(alive.closed, null);
  });

  it("a request that does not finish is timed out, however it trickles", async (t) => {
    const daemon = await startDaemon(t, ["--handshake-timeout", "1", ...METRICS]);
    const [mute, trickling] = [await connect(t, daemon), await connect(t, daemon)];
    trickling.resume().write("GET /");
    await until(() => trickling.ended || !trickling.write("x"), "the end of the trickle");
    assert.deepEqual(verdict(await responseOn(mute)), [408, "handshake_timeout"]);
    await untilMetric(daemon, 'refusals_total{reason="handshake_timeout"}', 2);
  });

  it("viewers are limited across workers, and a place that is given up can be taken", async (t) => {
    const daemon = await startDaemon(t, ["--max-viewers", "2", "--workers", "3", ...METRICS]);
    const [first] = [await join(t, daemon), await join(t, daemon)];
    assert.deepEqual(await tryJoining(t, daemon), [503, "too_many_viewers"]);
    assert.equal((await ask(t, daemon, "/")).status, 200);
    first.socket.destroy();
    await untilMetric(daemon, "viewers", 1);
    assert.deepEqual(await tryJoining(t, daemon), ADMITTED);
  });

  it("JSON viewers have few places", (t) =>
    expectVerdicts(
      t,
      ["--max-json-viewers", "1"],
      [
        [{ json: true }, ADMITTED],
        [{ json: true }, [503, "too_many_json_viewers"]],
        [{ headers: { "Sec-WebSocket-Protocol": null } }, [503, "too_many_json_viewers"]],
        [{}, ADMITTED],
      ],
    ));

  it("one address has few viewers, counting IPv6 by /64 and sparing the exempt", (t) =>
    expectVerdicts(
      t,
      [...BEHIND_PROXY, "--max-viewers-per-address", "1", "--exempt", "203.0.113.0/24"],
      [
        [from("192.0.2.1"), ADMITTED],
        [from("192.0.2.1"), [429, "address_viewers"]],
        [from("127.0.0.1, 198.51.100.7, 192.0.2.1"), [429, "address_viewers"]],
        [from(["203.0.113.5", "192.0.2.1"]), [429, "address_viewers"]],
        [from("192.0.2.2"), ADMITTED],
        [from("2001:db8::1"), ADMITTED],
        [from("2001:db8::2:2"), [429, "address_viewers"]],
        [from("2001:db8:0:1::1"), ADMITTED],
        [from("203.0.113.5"), ADMITTED],
        [from("203.0.113.5"), ADMITTED],
        [{}, ADMITTED],
        [{}, ADMITTED],
      ],
    ));

  it("without --trust-proxy, a forwarded address is ignored", (t) =>
    expectVerdicts(
      t,
      ["--limit-loopback", "--max-viewers-per-address", "1"],
      [
        [from("192.0.2.1"), ADMITTED],
        [from("192.0.2.2"), [429, "address_viewers"]],
      ],
    ));

  it("one address cannot use up the JSON places", (t) =>
    expectVerdicts(
      t,
      [...BEHIND_PROXY, "--max-json-viewers-per-address", "1"],
      [
        [from("192.0.2.1", { json: true }), ADMITTED],
        [from("192.0.2.1", { json: true }), [429, "address_json_viewers"]],
        [from("192.0.2.1"), ADMITTED],
        [from("192.0.2.2", { json: true }), ADMITTED],
      ],
    ));

  it("one address cannot use up the rooms", (t) =>
    expectVerdicts(
      t,
      [...BEHIND_PROXY, "--max-rooms-per-address", "2"],
      [
        [from("192.0.2.1"), ADMITTED],
        [from("192.0.2.1", { query: "room=b" }), ADMITTED],
        [from("192.0.2.1", { query: "room=c" }), [429, "address_rooms"]],
        [from("192.0.2.1", { query: "room=b&scene=404" }), [429, "address_rooms"]],
        [from("192.0.2.1", { query: "room=main" }), ADMITTED],
        [from("192.0.2.2", { query: "room=c" }), ADMITTED],
      ],
    ));

  it("a room's name has a greatest length", async (t) => {
    for (const [flags, most] of [
      [[], 64],
      [["--max-room-name", "5"], 5],
    ]) {
      await expectVerdicts(t, flags, [
        [{ query: `room=${"r".repeat(most)}` }, ADMITTED],
        [{ query: `room=${"r".repeat(most + 1)}` }, [400, "invalid_room"]],
      ]);
    }
  });

  it("a room past the limit closes its viewers", async (t) => {
    const daemon = await startDaemon(t, ["--max-rooms", "1"]);
    await join(t, daemon);
    const late = await knock(t, daemon, { query: "room=other" });
    assert.deepEqual(await late.closing(), [4002, "too_many_rooms"]);
  });

  it("any origin may join, unless some are listed", async (t) => {
    const page = (Origin) => ({ headers: { Origin } });
    await expectVerdicts(t, [], [[page("https://other.example"), ADMITTED]]);
    await expectVerdicts(
      t,
      ["--allow-origin", "https://site.example"],
      [
        [page("https://site.example"), ADMITTED],
        [page("http://localhost"), ADMITTED],
        [page(null), ADMITTED],
        [page("https://other.example"), [403, "origin_not_allowed"]],
      ],
    );
  });

  for (const [flags, expected] of [
    [
      ["--max-requests", "3"],
      [503, "too_many_requests"],
    ],
    [
      ["--max-requests-per-address", "3", "--limit-loopback"],
      [429, "address_requests"],
    ],
  ]) {
    it(`half-open connections are bounded by ${flags[0]}, and viewers are not among them`, async (t) => {
      const daemon = await startDaemon(t, [...flags, ...METRICS]);
      await join(t, daemon);
      const open = [await connect(t, daemon), await connect(t, daemon), await connect(t, daemon)];
      assert.deepEqual(verdict(await responseOn(await connect(t, daemon))), expected);
      open[0].destroy();
      await untilMetric(daemon, "requests", 2);
      await join(t, daemon);
    });
  }

  it("a message has a greatest size, whole, in fragments or merely announced", async (t) => {
    for (const [flags, most] of [
      [[], 4096],
      [["--max-message-bytes", "100"], 100],
    ]) {
      const daemon = await startDaemon(t, flags);
      const ping = '{"type": "ping", "t": 1}'.padEnd(most);
      const oversized = [
        frame(OPCODE.text, `${ping} `),
        Buffer.concat([
          frame(OPCODE.text, ping, { final: false }),
          frame(OPCODE.continuation, " "),
        ]),
        frame(OPCODE.binary, "x", { size: 2 ** 40 }),
      ];
      for (const bytes of oversized) {
        const viewer = await join(t, daemon, { answers: false });
        viewer.socket.write(Buffer.concat([frame(OPCODE.text, ping), bytes]));
        assert.deepEqual(await viewer.closing(), [1009, "message_too_big"]);
        assert.equal(viewer.of("pong").length, 1);
      }
    }
  });

  it("messages have a rate and a burst, which packing inputs together does not dodge", async (t) => {
    const daemon = await startDaemon(t, ["--max-message-rate", "1", "--max-message-burst", "20"]);
    const pets = (count) => Array(count).fill(frame(OPCODE.binary, [4]));
    const within = await join(t, daemon);
    within.socket.write(Buffer.concat(pets(19)));
    within.send({ type: "ping", t: 1 });
    await within.next("pong");
    const floods = [
      pets(25),
      [frame(OPCODE.binary, Buffer.alloc(1000, 4))],
      Array(25).fill(frame(OPCODE.pong, "x")),
      [OPCODE.text, ...Array(25).fill(OPCODE.continuation)].map((opcode) =>
        frame(opcode, "", { final: false }),
      ),
    ];
    for (const flood of floods) {
      const viewer = await join(t, daemon);
      viewer.socket.write(Buffer.concat(flood));
      assert.deepEqual(await viewer.closing(), [1008, "too_many_messages"]);
    }
    assert.equal(within.closed, null);
  });

  it("a low soft limit on descriptors is raised", async (t) => {
    const daemon = await startDaemon(t, [...METRICS, "--max-viewers", "500"], { limits: "-Sn 64" });
    assert.equal((await readMetrics(daemon)).viewer_limit, 500);
    await Promise.all(Array.from({ length: 100 }, () => join(t, daemon)));
  });

  it("under a tiny hard limit it serves what it can, and refuses the rest by name", async (t) => {
    const daemon = await startDaemon(t, METRICS, { limits: "-n 64" });
    const most = (await readMetrics(daemon)).viewer_limit;
    assert.match(daemon.stderr, new RegExp(`64 descriptors allows ${most} viewers`));
    const viewers = [];
    while (viewers.length < most) viewers.push(await join(t, daemon));
    assert.deepEqual(await tryJoining(t, daemon), [503, "too_many_viewers"]);
    for (let i = 0; i < 10; i++) await connect(t, daemon);
    assert.deepEqual(verdict(await responseOn(await connect(t, daemon))), [
      503,
      "out_of_descriptors",
    ]);
    await viewers[0].moreFrames(2);
    const hopeless = await run("sh", [
      "-c",
      'ulimit -n 24 && exec "$0" --listen 127.0.0.1:0',
      meadowd,
    ]);
    assert.equal(hopeless.status, 1);
    assert.match(hopeless.stderr, /24 descriptors is too low/);
  });

  it("when descriptors run out unforeseen, each connection is still refused at once", {
    skip: process.platform !== "linux",
  }, async (t) => {
    const daemon = await startDaemon(t, ["--workers", "1"]);
    const viewer = await join(t, daemon);
    assert.equal((await run("prlimit", [`--pid=${daemon.child.pid}`, "--nofile=48:"])).status, 0);
    const sockets = [];
    while (sockets.length < 60) sockets.push(await connect(t, daemon));
    assert.deepEqual(verdict(await responseOn(sockets.at(-1))), [503, "out_of_descriptors"]);
    for (const socket of sockets) socket.destroy();
    await until(async () => (await ask(t, daemon, "/healthz"))?.status === 200, "recovery");
    assert.deepEqual(viewer.gaps, []);
  });
});
