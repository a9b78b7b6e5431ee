import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { meadowd, outputOf, run, scratch, startDaemon, until } from "../support/daemon.js";
import { METRICS, readMetrics, untilMetric } from "../support/metrics.js";
import {
  ask,
  closeFrame,
  connect,
  frame,
  join,
  knock,
  OPCODE,
  responseOn,
  verdict,
} from "../support/raw.js";
import { openDescriptors } from "../support/usage.js";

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

  it("a home's /56 has twice one address's share, and a site's /48 eight times", (t) => {
    const enter = (network, i) => from(`2001:db8:${network}::1`, { query: `room=r${i}` });
    const homes = Array.from({ length: 6 }, (_, i) => [enter(`0:${i + 1}00`, i + 2), ADMITTED]);
    return expectVerdicts(
      t,
      [...BEHIND_PROXY, "--max-rooms-per-address", "1"],
      [
        [enter("0:1", 0), ADMITTED],
        [enter("0:2", 1), ADMITTED],
        [enter("0:ff", 2), [429, "address_rooms"]],
        [enter("0:ff", 1), ADMITTED],
        ...homes,
        [enter("0:ff00", 8), [429, "address_rooms"]],
        [enter("1:0", 8), ADMITTED],
      ],
    );
  });

  it("one address cannot pass through room after room, but may go back, or to main", async (t) => {
    const daemon = await startDaemon(t, [...BEHIND_PROXY, ...METRICS, "--log-level", "debug"]);
    const pass = async (address, room) => {
      const viewer = await knock(t, daemon, from(address, { query: `room=${room}` }));
      viewer.socket.destroy();
      await untilMetric(daemon, "viewers", 0);
      return verdict(viewer.response);
    };
    for (let i = 0; i < 30; i++) assert.deepEqual(await pass("192.0.2.1", `r${i}`), ADMITTED);
    assert.deepEqual(await pass("192.0.2.1", "more"), [429, "address_new_rooms"]);
    assert.deepEqual(await pass("192.0.2.1", "r29"), ADMITTED);
    assert.deepEqual(await pass("192.0.2.1", "main"), ADMITTED);
    assert.deepEqual(await pass("192.0.2.2", "more"), ADMITTED);
    assert.doesNotMatch(daemon.stderr, /192\.0\.2/);
  });

  it("one address plants ten times a day in a room, and nothing kept holds it", async (t) => {
    const kept = scratch(t);
    const folders = ["--state", `${kept}/state`, "--record", `${kept}/record`];
    const daemon = await startDaemon(t, [...BEHIND_PROXY, ...folders, "--log-level", "debug"]);
    let x = 0;
    async function plant(address, query, tries = 1) {
      const viewer = await join(t, daemon, from(address, { json: true, query }));
      const answers = () =>
        viewer.frames
          .flatMap(({ events }) => events ?? [])
          .filter(
            (event) => /^plant/.test(event.kind) && event.viewer === viewer.of("hello")[0].viewer,
          );
      x += 60;
      for (let i = 1; i <= tries; i++) {
        viewer.send({ type: "plant", x: 300 + x, y: 820 });
        await until(() => answers().length === i, "the garden's answer");
      }
      viewer.socket.write(closeFrame(1000));
      await viewer.closing();
      return answers().map(({ kind, why }) => why ?? kind);
    }
    assert.deepEqual(await plant("192.0.2.1", "", 2), ["planted", "too_soon"]);
    for (let i = 1; i < 10; i++) assert.deepEqual(await plant("192.0.2.1"), ["planted"]);
    assert.deepEqual(await plant("192.0.2.1"), ["daily_limit"]);
    assert.deepEqual(await plant("192.0.2.1", "room=other"), ["planted"]);
    assert.deepEqual(await plant("192.0.2.2"), ["planted"]);
    await daemon.stop();
    const files = (await outputOf("find", [kept, "-type", "f"])).trim().split("\n");
    assert.ok(files.length >= 3);
    for (const bytes of [Buffer.from(daemon.stderr), ...files.map((file) => readFileSync(file))]) {
      assert.ok(!bytes.includes("192.0.2") && !bytes.includes(Buffer.from([192, 0, 2, 1])));
    }
  });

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

  it("origins are compared as origins, whose usual port may be left out", (t) => {
    const page = (Origin, Host = "meadow.example") => ({ headers: { Origin, Host } });
    const REFUSED = [403, "origin_not_allowed"];
    return expectVerdicts(
      t,
      ["--allow-origin", "HTTPS://Listed.example:443/,http://[::1]:80"],
      [
        [page("https://site.example", "site.example:443"), ADMITTED],
        [page("http://site.example", "Site.example:80"), ADMITTED],
        [page("https://listed.example"), ADMITTED],
        [page("http://[::1]"), ADMITTED],
        [page("http://site.example", "site.example:443"), REFUSED],
        [page("https://site.example:8443", "site.example"), REFUSED],
        [page("http://listed.example"), REFUSED],
        [page("https://listed.example:80"), REFUSED],
        [page("null", "null"), REFUSED],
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

  it("a viewer who needs a new context of libwebsockets waits for its descriptors", {
    skip: process.platform !== "linux",
  }, async (t) => {
    const daemon = await startDaemon(t, ["--workers", "1"]);
    const allow = (most) => run("prlimit", [`--pid=${daemon.child.pid}`, `--nofile=${most}:`]);
    const [first] = await Promise.all(Array.from({ length: 256 }, () => join(t, daemon)));
    await allow(openDescriptors(daemon) + 2); // its socket, and half of a context
    assert.deepEqual(await tryJoining(t, daemon), [503, "out_of_descriptors"]);
    await allow(1024);
    await (await join(t, daemon)).moreFrames(2);
    assert.deepEqual(first.gaps, []);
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
