// The shipped weather script, between a mock of MET Norway's service and a real daemon.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { consoleLink, startPlot, TOKEN } from "../support/api.js";
import { visit } from "../support/cluster.js";
import { build, root, run, scratch } from "../support/daemon.js";
import { install } from "../support/install.js";

const HOUR_MS = 3600_000;
const MODIFIED = "Sat, 01 Jan 2000 10:00:00 GMT";

/** Hours around now. Only the present one has `symbol`. */
function forecastOf(symbol) {
  const timeseries = [-1.5, -0.5, 0.5].map((hours) => ({
    time: new Date(Date.now() + hours * HOUR_MS).toISOString().replace(/\.\d+/, ""),
    data: { next_1_hours: { summary: { symbol_code: hours === -0.5 ? symbol : "cloudy" } } },
  }));
  return JSON.stringify({ type: "Feature", properties: { timeseries } });
}

/** `update(answer, settings)` runs the script, and the mock gives `{status, body, freshMs}`. */
async function startRecipe(t) {
  const requests = [];
  let next;
  const mock = createServer(({ url, headers }, reply) => {
    requests.push({ url, headers });
    const { status = 200, body = "", freshMs = 0, hangsUp } = next;
    if (hangsUp) return reply.destroy();
    const Expires = new Date(Date.now() + freshMs).toUTCString();
    const content = status !== 304 && { "Last-Modified": MODIFIED, "Content-Encoding": "gzip" };
    return reply.writeHead(status, { Expires, ...content }).end(gzipSync(body));
  });
  await once(mock.listen(0, "127.0.0.1"), "listening");
  t.after(() => mock.close());

  const daemon = await startPlot(t);
  const env = {
    PATH: build + delimiter + process.env.PATH,
    FORECAST_URL: `http://127.0.0.1:${mock.address().port}/compact`,
    CACHE_DIRECTORY: scratch(t),
    MEADOW_ADMIN: await consoleLink(daemon),
    MEADOW_ADMIN_TOKEN: TOKEN,
    SCENE: "plot",
    LATITUDE: "-33.8688197",
    LONGITUDE: "151",
    CONTACT: "owner@example.org",
  };
  const update = async (answer, settings) => {
    next = answer;
    const script = join(root, "deploy/weather/met-norway");
    const ran = await run(script, [], { env: { ...env, ...settings } });
    return {
      ...ran,
      set: ran.stdout
        .match(/^kind +(\w+)\nintensity +(\S+)/)
        ?.slice(1)
        .join(" "),
    };
  };
  return { daemon, requests, update };
}

describe("the weather recipe", { concurrency: 3 }, () => {
  it("names itself, asks no more often than it may, and sets the weather", async (t) => {
    const { daemon, requests, update } = await startRecipe(t);
    assert.equal((await update({ body: forecastOf("heavysnow") })).set, "snow 1");
    await (await visit(t, daemon)).nextState((state) => state.sky.weather === "snow");
    assert.equal((await update({ status: 304, freshMs: HOUR_MS })).set, "snow 1");
    assert.equal((await update({ status: 500 })).set, "snow 1");
    assert.deepEqual(
      requests.map((it) => it.headers["if-modified-since"]),
      [undefined, MODIFIED],
    );
    assert.equal(requests[0].url, "/compact?lat=-33.8688&lon=151");
    assert.equal(requests[0].headers["user-agent"], "meadow-weather/1 owner@example.org");
  });

  it("reads each family of symbols, and warns of a version that is going", async (t) => {
    const { update } = await startRecipe(t);
    for (const [symbol, weather] of Object.entries({
      partlycloudy_night: "clear 0.6",
      lightrainshowers_day: "rain 0.3",
      sleet: "rain 0.6",
      lightssnowshowersandthunder_polartwilight: "storm 0.3",
      fog: "fog 0.6",
    })) {
      const { set, stderr } = await update({ status: 203, body: forecastOf(symbol) });
      assert.equal(set, weather);
      assert.match(stderr, /will be withdrawn/);
    }
  });

  it("changes nothing after errors and empty answers, or goes by its last forecast", async (t) => {
    const { update } = await startRecipe(t);
    const bad = [
      { status: 429, body: forecastOf("rain") },
      { hangsUp: true },
      ...["", "<html>", '{"properties": {"timeseries": []}}', forecastOf()].map((body) => ({
        body,
      })),
    ];
    for (const answer of bad) {
      const { status, set, stderr } = await update(answer);
      assert.deepEqual([status, set], [1, undefined]);
      assert.match(stderr, /the weather is left as it is/);
    }
    await update({ body: forecastOf("fog") });
    for (const answer of bad) assert.equal((await update(answer)).set, "fog 0.6");
  });

  it("asks nothing until it has a contact and a place", async (t) => {
    const { requests, update } = await startRecipe(t);
    for (const [name, value] of Object.entries({
      CONTACT: "",
      LATITUDE: "52,5",
      LONGITUDE: "13E",
    })) {
      assert.match((await update({}, { [name]: value })).stderr, new RegExp(`set ${name} `));
    }
    assert.deepEqual(requests, []);
  });

  it("has units in which systemd finds nothing wrong", async (t) => {
    const units = join(await install(t), "lib/systemd/system");
    const files = ["service", "timer"].map((kind) => join(units, `meadow-weather.${kind}`));
    const { status, stderr } = await run("systemd-analyze", ["verify", "--man=no", ...files]);
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stderr, /meadow-weather/);
  });
});
