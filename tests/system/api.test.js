// The owner's API: its description, who may call it, and what it does with bad requests.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { ADMIN, ask, consoleLink, SIGNED, startPlot, TOKEN } from "../support/api.js";
import { idOf, visit } from "../support/cluster.js";
import { meadowd, root, run, scratchFile, startDaemon, until } from "../support/daemon.js";
import { metricsUrl } from "../support/metrics.js";
import * as raw from "../support/raw.js";

const readSource = (path) => readFileSync(join(root, path), "utf8");
const DESCRIPTION = JSON.parse(readSource("protocol/openapi.json"));
const ORDER = "rooms/plot/main/cues/order";
const LISTEN = ["--admin", "127.0.0.1:0"];

const follow = (item) =>
  item?.$ref
    ?.split("/")
    .slice(1)
    .reduce((at, key) => at[key], DESCRIPTION) ?? item;
const schemaOf = (part) => follow(follow(part)?.content["application/json"].schema);

const OPERATIONS = Object.entries(DESCRIPTION.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    path,
    method: method.toUpperCase(),
    query: (operation.parameters ?? []).map(follow).filter((it) => it.in === "query"),
  })),
);

const fillIn = (path, id = 1) =>
  path
    .replace("{scene}/{room}", "plot/main")
    .replace("{scene}", "plot")
    .replace("cues/{name}", "cues/order")
    .replace("{name}", "orders")
    .replace("{id}", id);

function assertFits(value, given, where) {
  const schema = follow(given);
  const isOfType = { integer: Number.isInteger, array: Array.isArray }[schema.type];
  assert.ok(isOfType?.(value) ?? typeof value === schema.type, `${where} is ${schema.type}`);
  for (const item of schema.items ? value : []) assertFits(item, schema.items, `${where}[]`);
  for (const key of schema.required ?? []) assert.ok(key in value, `${where} has ${key}`);
  for (const [key, member] of schema.properties ? Object.entries(value) : []) {
    if (key in schema.properties) assertFits(member, schema.properties[key], `${where}.${key}`);
    else assert.ok(schema.additionalProperties, `${where}.${key} is described`);
  }
}

const ordersIn = async (daemon) => (await ask(daemon, "GET", "rooms/plot/main")).body.values.orders;

/** With headers that fetch() will not send. */
async function askRaw(t, daemon, path, headers, method) {
  const { port } = new URL(await consoleLink(daemon));
  return raw.ask(t, { url: "http:", port: Number(port) }, path, headers, method);
}

describe("the API's description", { concurrency: true }, () => {
  it("has the routes of the code, with their parameters and fields", () => {
    const rows = readSource("server/admin/api_call.c").matchAll(
      /\{METHOD_(\w+), "([^"]+)",(.*?)\},\n/gs,
    );
    const inCode = [...rows].map(([, method, path, rest]) =>
      [method, path.replace("{rooms}", "{room}"), ...(rest.match(/(?<=")\w+(?=")/g) ?? [])].join(
        " ",
      ),
    );
    const described = OPERATIONS.map(({ method, path, query, requestBody }) => {
      const fields = Object.keys(schemaOf(requestBody)?.properties ?? {});
      return [method, path, ...query.map((it) => it.name), ...fields].join(" ");
    });
    assert.deepEqual(described, inCode);
  });

  it("is served, and each of its examples gets the answer that it describes", async (t) => {
    const daemon = await startPlot(t);
    const id = idOf(await visit(t, daemon));
    assert.deepEqual((await ask(daemon, "GET", "openapi.json")).body, DESCRIPTION);
    for (const { method, path, query, requestBody, responses } of OPERATIONS) {
      const search = new URLSearchParams(query.map((it) => [it.name, it.example]));
      const target = `${fillIn(path, id).slice("/api/".length)}?${search}`;
      const body = requestBody?.content["application/json"].example;
      const answer = await ask(daemon, method, target, { body });
      assert.equal(answer.status, 200, `${method} ${path}: ${answer.body.detail}`);
      assertFits(answer.body, schemaOf(responses[200]), path);

      const refusal = await ask(daemon, method, target, { body, headers: {} });
      assert.equal(refusal.status, 401, `${method} ${path} without a token`);
      assertFits(refusal.body, schemaOf(responses.default), path);
    }
  });
});

describe("the API's guards", { concurrency: 3 }, () => {
  it("is off unless asked for, and no route is on the public listener", async (t) => {
    assert.doesNotMatch((await startDaemon(t)).stdout, /console/);
    const daemon = await startPlot(t);
    const paths = [...OPERATIONS, { method: "GET", path: "/console.js" }];
    for (const { method, path } of paths) {
      const { status } = await raw.ask(t, daemon, fillIn(path), SIGNED, method);
      assert.equal(status, method === "GET" ? 404 : 405, path);
    }
    assert.equal(await ordersIn(daemon), 0);
  });

  it("takes its token from a variable, or from a file however that was saved", async (t) => {
    const saved = [
      `${TOKEN}\n`,
      `\ufeff${TOKEN}\r\n`,
      Buffer.from(`\ufeff${TOKEN}\r\n`, "utf16le"),
    ];
    const daemons = [
      startDaemon(t, LISTEN, { env: { ...process.env, MEADOW_ADMIN_TOKEN: TOKEN } }),
      ...saved.map((it) =>
        startDaemon(t, [...LISTEN, "--admin-token-file", scratchFile(t, "t", it)]),
      ),
    ];
    for (const daemon of await Promise.all(daemons)) {
      assert.equal((await ask(daemon, "GET", "rooms")).status, 200);
      assert.ok(!daemon.stdout.includes(TOKEN));
    }
  });

  it("does not start with a token that is empty, has a space, or is missing", async (t) => {
    const files = ["\n", "secret words"].map((text) => scratchFile(t, "token", text));
    for (const file of [...files, `${files[0]}.gone`]) {
      const flags = ["--listen", "127.0.0.1:0", ...LISTEN, "--admin-token-file", file];
      const { status, stderr } = await run(meadowd, flags);
      assert.equal(status, 1);
      assert.match(stderr, /--admin-token-file: /);
      assert.doesNotMatch(stderr, /secret/);
    }
  });

  it("prints a token of its own once, and puts none in a log, a metric or a query", async (t) => {
    const daemon = await startPlot(t, ["--log-level=debug"], LISTEN);
    const [, token] = (await consoleLink(daemon)).match(/^[^?]*\/#token=([0-9a-f]{48})$/);
    const headers = { Authorization: `bearer ${token}` };
    const answers = await Promise.all([
      ask(daemon, "GET", "metrics", { headers }),
      ask(daemon, "GET", `rooms?token=${token}`, { headers: {} }),
      ask(daemon, "GET", `rooms?token=${token}`, { headers }),
      ask(daemon, "GET", "rooms", { headers: { Authorization: `Bearer ${token}0` } }),
    ]);
    assert.deepEqual(
      answers.map((it) => it.status),
      [200, 401, 400, 401],
    );
    const metrics = await (await fetch(await metricsUrl(daemon))).text();
    const { stdout, stderr } = await daemon.stop();
    assert.match(stderr, /called with a wrong token/);
    assert.equal([stdout, stderr, metrics, JSON.stringify(answers)].join().split(token).length, 2);
  });

  it("compares digests in constant time, and makes wrong tokens wait, not the owner", async (t) => {
    assert.match(readSource("server/admin/token.c"), /return CRYPTO_memcmp\(ours, theirs/);
    const daemon = await startPlot(t);
    const startMs = performance.now();
    const guesses = [TOKEN.slice(0, -1), `${TOKEN}x`, TOKEN.toUpperCase(), ""].map(
      async (guess) => {
        const headers = { Authorization: `Bearer ${guess}` };
        const { status, body } = await ask(daemon, "POST", ORDER, { headers });
        assert.deepEqual([status, body.error], [401, "wrong_token"]);
        assert.ok(performance.now() - startMs > 950);
      },
    );
    assert.equal(await ordersIn(daemon), 0);
    await Promise.all(guesses);
  });

  it("tries only so many guesses a second, even of one who does not wait for answers", async (t) => {
    const daemon = await startPlot(t);
    const admin = { url: "http:", port: Number(new URL(await consoleLink(daemon)).port) };
    const startMs = performance.now();
    for (let guess = 0; guess < 200; guess++) {
      const socket = await raw.connect(t, admin);
      socket.end(raw.requestText("/api/rooms", { Authorization: `Bearer ${guess}` }));
    }
    assert.equal(await ordersIn(daemon), 0);
    assert.ok(performance.now() - startMs > 950);
  });

  it("stops cleanly while a wrong token waits", async (t) => {
    const daemon = await startPlot(t);
    const guess = askRaw(t, daemon, "/api/rooms", { Authorization: "Bearer no" });
    await until(() => daemon.stderr.includes("wrong token"), "the guess");
    assert.equal((await daemon.stop()).status, 0);
    await guess;
  });

  it("refuses other origins, and names that were pointed at it", async (t) => {
    const daemon = await startPlot(t, ["--admin-host", "one.example,Two.example"]);
    const verdictOn = async (headers, path = `/api/${ORDER}`, method = "POST") => {
      const answer = await askRaw(t, daemon, path, { ...SIGNED, ...headers }, method);
      assert.deepEqual(
        Object.keys(answer.headers).filter((it) => /^access-control/.test(it)),
        [],
      );
      return answer.status === 200 ? "ok" : JSON.parse(answer.body).error;
    };
    for (const Origin of ["https://other.example", "null", "http://localhost:8404"]) {
      assert.equal(await verdictOn({ Origin }), "origin_not_allowed");
      assert.equal(await verdictOn({ Origin }, "/api/rooms", "OPTIONS"), "origin_not_allowed");
    }
    for (const Host of ["other.example:8405", "127.0.0.1.example", "localhost.example", null]) {
      assert.equal(await verdictOn({ Host, Origin: `http://${Host}` }), "host_not_allowed");
      assert.equal(await verdictOn({ Host }, "/", "GET"), "host_not_allowed");
    }
    assert.equal(await ordersIn(daemon), 0);
    for (const Host of ["localhost:9", "[::1]:9", "192.0.2.1", "two.example"]) {
      assert.equal(await verdictOn({ Host, Origin: `https://${Host}` }), "ok");
    }
    const { headers } = await askRaw(t, daemon, "/");
    assert.match(headers["content-security-policy"], /script-src 'self';.*frame-ancestors 'none'/);
  });

  it("names the field of a bad request, and changes nothing", async (t) => {
    const daemon = await startPlot(t);
    const [VALUE, WEATHER] = ["rooms/plot/main/values/orders", "scenes/plot/weather"];
    for (const [method, path, body, status, detail] of [
      ["PUT", VALUE, "", 400, /^value: must be a whole number/],
      ["PUT", VALUE, '{"value": "7"}', 400, /^value: /],
      ["PUT", VALUE, '{"value": 1.5}', 400, /^value: /],
      ["PUT", VALUE, '{"value": 1e999}', 400, /^value: /],
      ["PUT", VALUE, '{"value": 1, "value": 2}', 400, /^value: is given twice/],
      ["PUT", VALUE, '{"value": 7, "by": 1}', 400, /^by: is unknown; this route takes value$/],
      ["PUT", VALUE, "{value: 7}", 400, /^body: /],
      ["PUT", VALUE, "[".repeat(4000), 400, /^body: /],
      ["PUT", VALUE, `{"value": 7}${" ".repeat(5000)}`, 413, /^body: is over 4096 bytes/],
      ["PUT", WEATHER, '{"kind": "hail"}', 400, /^kind: must be clear, /],
      ["PUT", WEATHER, '{"kind": "rain", "intensity": 60}', 400, /^intensity: /],
      ["PUT", WEATHER, '{"kind": "rain", "seconds": -1}', 400, /^seconds: /],
      ["POST", ORDER, '{"<b>": 1}', 400, /^a key: is unknown/],
      ["POST", "rooms/plot/a%20b/cues/order", "", 400, /^room: /],
      ["POST", "rooms/plot/main/cues/Order", "", 400, /^name: /],
      ["POST", "rooms/plot/main/cues/other", "", 404, /no cue named other/],
      ["DELETE", "rooms/plot/*", "", 400, /^room: /],
      ["DELETE", "rooms/plot/main/viewers/1?ban=", "", 400, /^ban: /],
      ["DELETE", "rooms/plot/main/viewers/1?bann=5", "", 400, /^bann: /],
      ["DELETE", "rooms/plot/main/viewers/1?ban=5", "", 404, /no such viewer/],
      ["GET", "rooms?limit=0", undefined, 400, /^limit: /],
      ["GET", ORDER, undefined, 405, /takes POST/],
      ["GET", "room", undefined, 404, /no such route/],
    ]) {
      const answer = await ask(daemon, method, path, { body });
      assert.equal(answer.status, status, `${method} ${path} ${body?.slice(0, 40)}`);
      assert.match(answer.body.detail, detail);
    }
    const { body: state } = await ask(daemon, "GET", "rooms/plot/main");
    assert.deepEqual([state.values.orders, state.sky.weather], [0, "clear"]);
  });

  it("says why its port cannot be had, or under --default-admin picks another", async (t) => {
    const { host } = new URL(await consoleLink(await startDaemon(t, ADMIN)));
    const { status, stderr } = await run(meadowd, ["--listen", "127.0.0.1:0", "--admin", host]);
    assert.equal(status, 1);
    assert.ok(stderr.includes(`cannot listen on ${host}`));
    const second = await startDaemon(t, ["--default-admin", host]);
    assert.notEqual(new URL(await consoleLink(second)).host, host);
  });
});
