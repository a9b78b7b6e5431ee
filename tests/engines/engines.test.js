// What must work in every engine, tried in Firefox and WebKit. tests/browser does it all in Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/daemon.js";
import { onScreen, serveScene } from "../support/page.js";
import { startSite } from "../support/site.js";
import { joinAsJson } from "../support/viewer.js";
import { startFirefox, startWebKit } from "../support/webdriver.js";

const VIEWS = ["404", "meadow"];
const SIZE = { width: 480, height: 300 };
const CLOUD = { x: 300, y: 300 };
const GATE = { x: 800, y: 440 };
const SCENE = { view: "404", cast: { gate: {}, cloud: { home: [CLOUD.x, CLOUD.y] } } };

const SITE_FILES = {
  "/": "<h1>Home</h1>",
  // The element takes its size from a flex row, and only the picture shows.
  "/site.css": `body { margin: 0; display: flex; width: ${SIZE.width}px }
    meadow-scene::part(count), meadow-scene::part(lost) { display: none }`,
  "/watch.js": `window.faults = [];
    addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) => {
      if (!blockedURI.endsWith("/favicon.ico")) faults.push([violatedDirective, blockedURI]);
    });
    addEventListener("error", (it) => faults.push(it.message));
    addEventListener("unhandledrejection", (it) => faults.push(String(it.reason)));`,
};

const pageWith = (server, scene) =>
  `<!doctype html><link rel="stylesheet" href="/site.css"><script src="/watch.js"></script>
   <script src="${server}embed.js" async></script>
   <meadow-scene scene="${scene}" home="/" controls=""></meadow-scene>`;

function siteFor(server) {
  const pages = [...VIEWS, "strip", "trial"].map((scene) => [`/${scene}`, pageWith(server, scene)]);
  return { ...SITE_FILES, ...Object.fromEntries(pages) };
}

/** Runs in a page: the share of a screenshot's pixels that differ plainly from one to their left. */
async function shareOfEdges({ png, width, height }) {
  const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const isEdge = (value, at) => at % 4 === 1 && Math.abs(value - data[at - 16]) > 12;
  return data.filter(isEdge).length / (width * height);
}

/** Runs in a page. The drivers cannot time their events, and a busy machine would slow a flick. */
function stampEventsEvenly() {
  let nowMs = performance.now();
  const stamp = (event) => {
    nowMs += 16;
    Object.defineProperty(event, "timeStamp", { value: nowMs });
  };
  for (const phase of ["down", "move", "up"]) addEventListener(`pointer${phase}`, stamp, true);
}

const moveTo = ({ x, y }) => ({
  type: "pointerMove",
  x: Math.round(x),
  y: Math.round(y),
  duration: 0,
});
const [DOWN, UP] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));

for (const [engine, startBrowser] of [
  ["Firefox", startFirefox],
  ["WebKit", startWebKit],
]) {
  test(`in ${engine}`, async (t) => {
    const daemon = await serveScene(t, SCENE);
    const { host } = new URL(daemon.url);
    const policy = `default-src 'none'; style-src 'self'; script-src 'self' ${host}; connect-src ${host} ws://${host}; require-trusted-types-for 'script'`;
    const strict = await startSite(t, siteFor(daemon.url), { policy });
    const browser = await startBrowser(t);

    const read = () => browser.evaluate(() => document.querySelector("meadow-scene").readout);
    const visit = async (url) => {
      await browser.goto(url);
      const drawn = (readout) => readout?.status === "live" && readout.pictures > 2 && readout;
      return until(async () => drawn(await read()), `pictures at ${url}`, 60_000);
    };
    /** A bare sky has no edges, and the cloud's outline is a hundredth of the picture at most. */
    const showsLandscape = () =>
      until(async () => {
        const picture = { png: await browser.screenshot(), ...SIZE };
        return (await browser.evaluate(shareOfEdges, picture)) > 0.04;
      }, "a landscape");

    for (const view of VIEWS) {
      await t.test(
        `the ${view} view draws from another origin, under the strict policy`,
        async () => {
          const { viewport } = await visit(strict + view);
          assert.deepEqual({ width: viewport.width, height: viewport.height }, SIZE);
          await showsLandscape();
          // The policy allows no worker, which a page can learn only by asking for one.
          assert.deepEqual(await browser.evaluate(() => window.faults), [["worker-src", "blob"]]);
        },
      );
    }

    await t.test("a flick throws the cloud, and a click on the gate leads home", async () => {
      const observer = await joinAsJson(t, daemon.socketUrl());
      const readout = await visit(`${strict}trial`);
      await browser.evaluate(stampEventsEvenly);
      const { x, y } = onScreen(readout, CLOUD);
      const path = [1, 2, 3].map((step) => moveTo({ x, y: y + 8 * step }));
      await browser.mouse([moveTo({ x, y }), DOWN, ...path, UP]);
      const isThrow = ({ kind, vy }) => kind === "throw" && vy > 0;
      await until(() => observer.states.some(({ events }) => events.some(isThrow)), "a throw");
      await browser.mouse([moveTo(onScreen(await read(), GATE)), DOWN, UP]);
      const address = () => browser.evaluate(() => location.href).catch(() => "leaving");
      await until(async () => (await address()) === strict, "home");
    });

    await t.test(
      "each view draws after its downloads have failed, where a worker is allowed",
      async () => {
        const failed = new Set();
        const fails = (path) => /^\/assets\//.test(path) && !failed.has(path) && failed.add(path);
        const mount = { prefix: "/scenes/", port: daemon.port, fails };
        const site = await startSite(t, siteFor(mount.prefix), { mount });
        for (const name of [...VIEWS, "strip"]) {
          const failuresBefore = failed.size;
          const { view } = await visit(site + name);
          assert.ok(failed.size > failuresBefore);
          await showsLandscape();
          if (name === "meadow")
            assert.ok(view.triangles > 0, "it has WebGL, on one thread or the other");
          else assert.equal(view.thread, "worker");
          assert.deepEqual(await browser.evaluate(() => window.faults), []);
        }
      },
    );
  });
}
