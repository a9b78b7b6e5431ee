import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { describe, it } from "node:test";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { meadowd, run, scratch, startDaemon } from "../support/daemon.js";
import { METRICS, metricsUrl, readMetrics, untilMetric } from "../support/metrics.js";
import {
  ask,
  connect,
  HANDSHAKE,
  join,
  knock,
  requestText,
  responseOn,
  verdict,
} from "../support/raw.js";

const attribute = (page, name) => String(page.body).match(`<meadow-scene[^>]* ${name}="(.*?)"`)[1];
const scriptOf = (page) => String(page.body).match(/<script[^>]* src="(.*?)"/)[1];

describe("the routes", { concurrency: 4 }, () => {
  it("the page names its scene and room, under a strict policy", async (t) => {
    const daemon = await startDaemon(t);
    const front = await ask(t, daemon, "/?utm=1&room=");
    assert.equal(front.status, 200);
    assert.deepEqual(
      ["scene", "room", "home"].map((name) => attribute(front, name)),
      ["meadow", "main", "/"],
    );
    assert.match(
      front.headers["content-security-policy"],
      /default-src 'none'; script-src 'self';/,
    );
    const chosen = await ask(t, daemon, "/?room=a-1&scene=404");
    assert.equal(chosen.status, 200);
    assert.deepEqual([attribute(chosen, "scene"), attribute(chosen, "room")], ["404", "a-1"]);
    assert.equal(String((await ask(t, daemon, "/healthz")).body), "ok");
  });

  it("anything else is the 404 world, whose files load at any depth and under any prefix", async (t) => {
    const daemon = await startDaemon(t);
    const lost = [
      "/x",
      "/x/",
      "/x/y/z?q=/1",
      "/?scene=none",
      "/page.html",
      "/page-de.html",
      "/assets/x.js",
      "/scenes/x.json",
      "/metrics",
    ];
    for (const path of lost) {
      const page = await ask(t, daemon, path);
      assert.deepEqual([page.status, attribute(page, "scene")], [404, "404"], path);
      const script = new URL(scriptOf(page), `http://localhost/a/b${path}`).pathname;
      assert.match(script, /^\/a\/b\/assets\//, path);
      assert.equal((await ask(t, daemon, script.slice("/a/b".length))).status, 200);
    }
  });

  it("the 404 world's files also load where a proxy has merged doubled slashes", async (t) => {
    const daemon = await startDaemon(t);
    const page = await ask(t, daemon, "/x/assets/y");
    const script = await fetch(new URL(scriptOf(page), `${daemon.url}x//assets///y`));
    assert.equal(script.status, 200);
    assert.match(new URL(script.url).pathname, /^\/assets\//);
    await script.arrayBuffer();
  });

  it("the page is in the most wanted language that there is", async (t) => {
    const daemon = await startDaemon(t);
    const pageIn = (wish, path = "/") => ask(t, daemon, path, { "Accept-Language": wish });
    for (const [wish, language] of [
      ["de-CH", "de"],
      ["it, FR-ca;q=0.8, en;q=0.7", "fr"],
      ["en;q=0.5, ja ; Q=0.501", "ja"],
      ["en-GB, de", "en"],
      ["pt, es", "pt"],
      ["zh-Hant-TW;q=1.000, *;q=0.1", "zh"],
      ["*, de;q=0.5", "en"],
      ["de;q=0, fr;q=1.5, ja;q=x, deu, ../x,,;, es;q=0.001", "es"],
      ["tlh", "en"],
    ]) {
      const { body, headers } = await pageIn(wish);
      assert.match(String(body), new RegExp(`<html lang="${language}" dir="ltr">`), wish);
      assert.equal(headers.vary, "Accept-Language");
    }
    const german = String((await pageIn("de", "/weg")).body);
    assert.match(german, /<title>Seite nicht gefunden<.*Unter <bdi[^>]*>\/weg<.*JavaScript nötig/s);
    assert.doesNotMatch(german, /\[\[|\{\{/);
    assert.match(String((await pageIn("ar")).body), /<html lang="ar" dir="rtl">/);
  });

  it("a missing page says so, and names its path as text", async (t) => {
    const daemon = await startDaemon(t);
    const named = async (path, headers) => {
      const page = String((await ask(t, daemon, path, headers)).body);
      assert.match(page, /<title>Page not found<\/title>.*<h1>Page not found<\/h1>/s);
      return page.match(/There is nothing at <bdi[^>]*>(.*?)<\/bdi>/)[1];
    };
    assert.equal(await named("/caf%C3%A9/50%-off?q=1"), "/café/50%-off");
    assert.equal(await named("/%3Cb%3E&{{home}}"), "/&#60;b&#62;&#38;{{home}}");
    assert.equal(await named(`/${"%C3%A9".repeat(500)}end`), `&hellip;${"é".repeat(98)}end`);
    assert.equal(await named("/x", { "Meadow-Root": "/a/" }), "/a/x");
    assert.equal(await named("/x", { "Meadow-Root": "//other.example/" }), "/x");
    assert.match(String((await ask(t, daemon, "/")).body), /<title>Meadow<\/title>/);
  });

  it("a stranger's text is never markup, a header or a log line, and the operator's is escaped", async (t) => {
    const daemon = await startDaemon(t, ["--home", '/?a="<b>"&c', "--log-level", "debug"]);
    assert.equal(attribute(await ask(t, daemon, "/"), "home"), "/?a=&#34;&#60;b&#62;&#34;&#38;c");
    const text = encodeURIComponent('"><i>\r\nforged: 1');
    for (const path of [`/${text}`, `/?scene=${text}`, `/?room=${text}`, `/ws?room=${text}`]) {
      for (const headers of [{}, { ...HANDSHAKE, Origin: "forged" }]) {
        const answer = await ask(t, daemon, path, headers);
        assert.doesNotMatch(JSON.stringify(answer.headers), /forged/);
        assert.doesNotMatch(String(answer.body), /<i>|\nforged/);
      }
    }
    assert.doesNotMatch(daemon.stderr, /forged/);
  });

  it("files come in the best encoding that is accepted", async (t) => {
    const daemon = await startDaemon(t);
    const plain = await ask(t, daemon, "/embed.js");
    const script = `/${scriptOf(await ask(t, daemon, "/")).slice(2)}`;
    assert.match((await ask(t, daemon, script)).headers["cache-control"], /immutable/);
    assert.match(plain.headers["content-type"], /javascript/);
    assert.equal(plain.headers["access-control-allow-origin"], "*");
    assert.equal(plain.headers.vary, "Accept-Encoding");
    const decoders = { br: brotliDecompressSync, gzip: gunzipSync };
    const choices = {
      "gzip, deflate, br": "br",
      "GZIP;q=0.5, br;q=0": "gzip",
      "*": "br",
      "*, br;q=0.0": "gzip",
      zstd: undefined,
    };
    for (const [accepted, encoding] of Object.entries(choices)) {
      const { headers, body } = await ask(t, daemon, "/embed.js", { "Accept-Encoding": accepted });
      assert.equal(headers["content-encoding"], encoding, accepted);
      assert.equal(Number(headers["content-length"]), body.length);
      assert.deepEqual(encoding ? decoders[encoding](body) : body, plain.body);
    }
  });

  it("embed.js is revalidated by its tag", async (t) => {
    const daemon = await startDaemon(t);
    const { headers } = await ask(t, daemon, "/embed.js");
    assert.equal(headers["cache-control"], "no-cache");
    const again = await ask(t, daemon, "/embed.js", { "If-None-Match": `"old", ${headers.etag}` });
    assert.deepEqual([again.status, again.body.length], [304, 0]);
    assert.equal(again.headers["access-control-allow-origin"], "*");
    assert.equal((await ask(t, daemon, "/embed.js", { "If-None-Match": '"old"' })).status, 200);
  });

  it("a big scene arrives whole, by its name and by the address in hello", async (t) => {
    const file = joinPath(scratch(t), "big.v2.json");
    const parts = Array.from({ length: 5000 }, (_, i) => ({
      name: `stone ${i}`,
      position: [i / 50, 0, 0],
    }));
    writeFileSync(file, JSON.stringify({ parts }));
    const daemon = await startDaemon(t, [file]);
    const named = await ask(t, daemon, "/scenes/big.v2.json");
    assert.equal(JSON.parse(named.body).parts.length, 5000);
    const { scene } = (await join(t, daemon)).of("hello")[0];
    const fixed = await ask(t, daemon, `/${scene}`, { "Accept-Encoding": "gzip" });
    assert.match(fixed.headers["cache-control"], /immutable/);
    assert.equal(fixed.headers["access-control-allow-origin"], "*");
    assert.ok(gunzipSync(fixed.body).equals(named.body));
  });

  it("HEAD has GET's headers and no body, and other methods are refused", async (t) => {
    const daemon = await startDaemon(t);
    for (const path of ["/", "/embed.js", "/healthz", "/x", "/ws"]) {
      const [get, head] = [await ask(t, daemon, path), await ask(t, daemon, path, {}, "HEAD")];
      head.headers.date = get.headers.date;
      assert.deepEqual([head.status, head.headers, head.body.length], [get.status, get.headers, 0]);
    }
    for (const method of ["POST", "PUT", "DELETE", "OPTIONS", "PATCH"]) {
      const answer = await ask(t, daemon, "/", {}, method);
      assert.deepEqual(
        [...verdict(answer), answer.headers.allow],
        [405, "method_not_allowed", "GET, HEAD"],
      );
    }
  });

  it("a request may come a byte at a time, and with a site's big cookies", async (t) => {
    const daemon = await startDaemon(t);
    const socket = await connect(t, daemon);
    for (const character of requestText("/healthz", { Connection: "close" })) {
      await new Promise((resolve) => socket.write(character, resolve));
    }
    assert.equal((await responseOn(socket)).status, 200);
    assert.equal((await ask(t, daemon, "/", { Cookie: "c".repeat(12_000) })).status, 200);
  });

  it("an offer of HTTP/2 is answered in HTTP/1.1", async (t) => {
    const daemon = await startDaemon(t);
    const offer = {
      Connection: "Upgrade, HTTP2-Settings",
      Upgrade: "h2c",
      "HTTP2-Settings": "AAMAAABk",
    };
    assert.equal((await ask(t, daemon, "/healthz", offer)).status, 200);
    assert.deepEqual(verdict(await ask(t, daemon, "/ws", offer)), [426, "upgrade_required"]);
    const socket = await connect(t, daemon);
    socket.write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
    assert.ok(((await responseOn(socket))?.status ?? 400) >= 400);
  });

  it("a handshake that cannot be met is refused with the reason", async (t) => {
    const daemon = await startDaemon(t);
    const cases = [
      [{ query: "scene=none" }, 404, "unknown_scene"],
      [{ query: `scene=${"s".repeat(200)}` }, 404, "unknown_scene"],
      [{ query: "room=a.b" }, 400, "invalid_room"],
      [{ headers: { "Sec-WebSocket-Protocol": "meadow.v9" } }, 400, "unknown_subprotocol"],
      [{ headers: { "Sec-WebSocket-Version": 8 } }, 400, "bad_handshake"],
      [{ headers: { "Sec-WebSocket-Key": null } }, 400, "bad_handshake"],
    ];
    for (const [options, status, name] of cases) {
      const { response } = await knock(t, daemon, options);
      assert.deepEqual(verdict(response), [status, name]);
      assert.match(String(response.body), new RegExp(`^${name}: `));
    }
    assert.equal((await ask(t, daemon, "/elsewhere", HANDSHAKE)).status, 404);
  });

  it("a port in use is an error that says so, and a bad address is wrong usage", async (t) => {
    const taken = `127.0.0.1:${(await startDaemon(t)).port}`;
    for (const flags of [
      ["--listen", taken],
      ["--listen", "127.0.0.1:0", "--metrics", taken],
    ]) {
      const { status, stdout, stderr } = await run(meadowd, flags);
      assert.deepEqual([status, stdout], [1, ""]);
      assert.match(stderr, new RegExp(`${taken}: address already in use`));
    }
    for (const flag of ["--listen", "--metrics", "--exempt", "--trust-proxy", "--allow-origin"]) {
      const { status, stderr } = await run(meadowd, [flag, "nowhere"]);
      assert.equal(status, 2);
      assert.match(stderr, new RegExp(`${flag}: "nowhere" is not`));
    }
  });

  it("the metrics count viewers, traffic, closes and refusals", async (t) => {
    const daemon = await startDaemon(t, [...METRICS, "--workers", "2"]);
    const [stays, goes] = [await join(t, daemon, { json: true }), await join(t, daemon)];
    await knock(t, daemon, { query: "room=a.b" });
    goes.send({ type: "dance" });
    await untilMetric(daemon, 'closes_total{reason="malformed_message"}', 1);
    await stays.moreFrames(2);
    const sent = stays.frames.length + goes.frames.length;
    const read = await readMetrics(daemon);
    assert.deepEqual([read.viewers, read.json_viewers, read.joins_total], [1, 1, 2]);
    assert.equal(read['refusals_total{reason="invalid_room"}'], 1);
    assert.equal(read['pace{worker="1"}'], 1);
    assert.ok(read.sent_frames_total >= sent && read.sent_bytes_total > 1000);
    assert.ok(read.fanout_seconds_count > 0);
    assert.equal(read['fanout_seconds_bucket{le="+Inf"}'], read.fanout_seconds_count);
    assert.equal((await fetch(new URL("/", await metricsUrl(daemon)))).status, 404);
  });
});
