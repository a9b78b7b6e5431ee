// HTTP itself: odd addresses, faulty requests, and connections that carry several.

import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, it } from "node:test";
import { startDaemon, until } from "../support/daemon.js";
import { METRICS, metricsUrl, readMetrics, untilMetric } from "../support/metrics.js";
import {
  ask,
  connect,
  frame,
  HANDSHAKE,
  join,
  knock,
  OPCODE,
  requestText,
  responseOn,
  responsesOn,
  verdict,
} from "../support/raw.js";

const scriptOf = (page) => String(page.body).match(/<script[^>]* src="(.*?)"/)[1];

async function send(t, daemon, text) {
  const socket = await connect(t, daemon);
  socket.write(text);
  return responseOn(socket);
}

function assertLeadsHome(page, status, what) {
  assert.deepEqual([page?.status, page?.headers["content-type"]], [status, HTML], what);
  assert.match(String(page.body), /<a href="\/">Go home<\/a>/, what);
}

const HTML = "text/html; charset=utf-8";
const MANY_PARAMETERS = Array.from({ length: 500 }, (_, i) => `p${i}=${i}`).join("&");

for (const flags of [[], ["--lan"]]) {
  describe(flags.length ? "HTTPS" : "HTTP", { concurrency: 4 }, () => {
    it("any address gets our page, whose files load under a proxy's prefix", async (t) => {
      const daemon = await startDaemon(t, flags);
      const odd = [
        "/sale/50%-off",
        "/search?q=100%",
        "/%",
        "/%zz/%4",
        "/%00/%ff",
        "/café/日本",
        "/a%2Fb%2fc",
        "/a/..%2F..%2Fb",
        `/a${"/".repeat(60)}b`,
        `/search?${MANY_PARAMETERS}`,
        "/a;b=c/d?e?f",
        "/{}|^[]",
      ];
      for (const path of odd) {
        const page = await ask(t, daemon, path);
        assertLeadsHome(page, 404, path);
        const script = new URL(scriptOf(page), `http://localhost/prefix${path}`).pathname;
        assert.match(script, /^\/prefix\/assets\/[^/]+$/, path);
      }
      for (const [query, room] of [
        ["room=our%20room", "our room"],
        ["room=our+room", "our room"],
        ["room=100%", "100%"],
        [`${MANY_PARAMETERS}&room=last`, "last"],
      ]) {
        const page = await ask(t, daemon, `/?${query}`);
        assertLeadsHome(page, 200, query);
        assert.ok(String(page.body).includes(` room="${room}"`), query);
      }
      await join(t, daemon, { query: `${MANY_PARAMETERS}&q=100%` });
    });

    it("a faulty request gets our page too, and its reason", async (t) => {
      const daemon = await startDaemon(t, flags);
      const big = "x".repeat(40_000);
      const smuggling = { "Content-Length": 3, "Transfer-Encoding": "chunked" };
      for (const [text, status, name] of [
        [requestText("/?room=our room"), 400, "bad_request"],
        [requestText("/", { "Bad\tName": 1 }), 400, "bad_request"],
        [requestText("/", smuggling), 400, "bad_request"],
        [requestText(`/?q=${big}`), 431, "headers_too_big"],
        [requestText("/", { Cookie: big }), 431, "headers_too_big"],
        [requestText("/", {}, "BREW"), 405, "method_not_allowed"],
        [
          requestText("/form", { "Content-Length": 40_000 }, "POST") + big,
          405,
          "method_not_allowed",
        ],
      ]) {
        const page = await send(t, daemon, text);
        assertLeadsHome(page, status, text.slice(0, 60));
        assert.deepEqual(verdict(page), [status, name]);
      }
    });

    it("health is served however a checker asks, with the date", async (t) => {
      const daemon = await startDaemon(t, flags);
      for (const text of [
        requestText("http://localhost/healthz", { Connection: "close" }),
        requestText("//x/..//%68ealthz", { Connection: "close" }),
        requestText("/healthz", { Connection: "Upgrade", Upgrade: "other" }),
        "OPTIONS /healthz HTTP/1.0\r\n\r\n",
      ]) {
        const { status, body, headers } = await send(t, daemon, text);
        assert.deepEqual([status, String(body)], [200, "ok"], text);
        assert.equal(new Date(headers.date).toUTCString(), headers.date);
        assert.ok(Math.abs(new Date(headers.date) - Date.now()) < 600_000);
      }
    });

    it("one connection carries many requests in order, and may then become a viewer", async (t) => {
      const daemon = await startDaemon(t, [...flags, ...METRICS]);
      const socket = await connect(t, daemon);
      const answers = responsesOn(socket);
      const paths = Array(40).fill(["/healthz", "/x", "/embed.js", "/scenes/meadow.json"]).flat();
      socket.write(paths.map((path) => requestText(path)).join(""));
      await until(() => answers.length === paths.length, "every answer");
      assert.deepEqual(
        answers.map(({ status }) => status),
        paths.map((path) => (path === "/x" ? 404 : 200)),
      );
      assert.ok(answers.every(({ body }, i) => body.equals(answers[i % 4].body)));
      const early = frame(OPCODE.text, '{"type": "ping", "t": 7}');
      const viewer = await join(t, daemon, { socket: socket.removeAllListeners("data"), early });
      assert.equal((await until(() => viewer.of("pong")[0], "the pong")).t, 7);
      assert.equal((await readMetrics(daemon)).connections_total, 1);
    });

    it("a body is never taken for a request", async (t) => {
      const daemon = await startDaemon(t, flags);
      const hidden = requestText("/healthz");
      const chunked = `${hidden.length.toString(16)}\r\n${hidden}\r\n0\r\n\r\n`;
      for (const text of [
        requestText("/x", { "Content-Length": hidden.length }) + hidden,
        requestText("/x", { "Transfer-Encoding": "chunked" }) + chunked,
      ]) {
        const socket = await connect(t, daemon);
        const answers = responsesOn(socket);
        socket.write(text);
        await once(socket, "close");
        assert.deepEqual(
          answers.map(({ status, headers }) => [status, headers.connection]),
          [[404, "close"]],
        );
      }
    });

    it("an odd handshake is met, or refused with the reason", async (t) => {
      const daemon = await startDaemon(t, flags);
      for (const headers of [
        { Connection: "close" },
        { Connection: null },
        { "Sec-WebSocket-Key": "k".repeat(200) },
      ]) {
        const { response } = await knock(t, daemon, { headers });
        assert.deepEqual(verdict(response ?? { headers: {} }), [400, "bad_handshake"]);
      }
      const offers = [...Array(30).fill("something.else"), HANDSHAKE["Sec-WebSocket-Protocol"]];
      const { response } = await join(t, daemon, {
        headers: { Connection: "keep-alive, Upgrade", "Sec-WebSocket-Protocol": offers },
      });
      assert.equal(response.headers["sec-websocket-protocol"], "meadow.v1");
    });

    it("a Close with half a code is a protocol error", async (t) => {
      const viewer = await join(t, await startDaemon(t, flags), { answers: false });
      viewer.socket.write(frame(OPCODE.close, [3]));
      assert.deepEqual(await viewer.closing(), [1002, "protocol_error"]);
      await until(() => viewer.socket.ended, "the end");
      assert.equal(viewer.afterClose, 0);
    });
  });
}

describe("keep-alive", { concurrency: true }, () => {
  it("idle connections take at most half the places, and not for long", async (t) => {
    const daemon = await startDaemon(t, ["--max-requests", "6", ...METRICS]);
    const kept = [];
    for (let i = 0; i < 10; i++) {
      const socket = await connect(t, daemon);
      const answers = responsesOn(socket);
      socket.write(requestText("/healthz"));
      const { status, headers } = await until(() => answers[0], "the answer");
      assert.equal(status, 200);
      if (headers.connection !== "close") kept.push(socket);
      else await until(async () => (await readMetrics(daemon)).requests <= 3, "its close");
    }
    assert.ok(kept.length > 0);
    await untilMetric(daemon, "requests", 0);
    assert.equal((await readMetrics(daemon))['refusals_total{reason="handshake_timeout"}'], 0);
  });

  it("the metrics' listener has it too, and outlasts clients that never ask", async (t) => {
    const url = await metricsUrl(await startDaemon(t, METRICS));
    const listener = { url, port: Number(new URL(url).port) };
    for (let i = 0; i < 20; i++) await connect(t, listener);
    const socket = await connect(t, listener);
    const answers = responsesOn(socket);
    socket.write(requestText("/metrics") + requestText("/x") + requestText("/metrics", {}, "PUT"));
    await until(() => answers.length === 3, "three answers");
    assert.deepEqual(
      answers.map(({ status }) => status),
      [200, 404, 405],
    );
  });
});

it("a page of any origin can ask why its socket was refused", async (t) => {
  const flags = ["--allow-origin", "https://site.example", "--max-viewers", "1"];
  const daemon = await startDaemon(t, flags);
  const why = async (query, Origin) => {
    const answer = await ask(t, daemon, `/ws?${query}`, { Origin });
    assert.equal(answer.headers["access-control-allow-origin"], "*");
    return String(answer.body).split(":")[0];
  };
  assert.equal(await why("scene=none"), "unknown_scene");
  assert.equal(await why("room=a.b"), "invalid_room");
  assert.equal(await why("", "https://other.example"), "origin_not_allowed");
  assert.equal(await why("", "https://site.example"), "upgrade_required");
  await join(t, daemon);
  assert.equal(await why(""), "too_many_viewers");
});
