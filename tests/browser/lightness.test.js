// What the element costs a page: its thread, its files, its memory, and its time before a picture.

import assert from "node:assert/strict";
import { it } from "node:test";
import { watchCanvases } from "../support/canvases.js";
import { startDaemon, until } from "../support/daemon.js";
import { pictureOf } from "../support/easel.js";
import { BARE_SCENE, inBrowser, live, read, serveScene, waitFor } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { startSite } from "../support/site.js";

const TRUSTED = "require-trusted-types-for 'script'; trusted-types meadow-scene";
const RED_POSTER = `<svg xmlns="http://www.w3.org/2000/svg" width="16" height="10"><path d="M0 0h16v10H0z" fill="red"/></svg>`;
const GREEN_SKY = { zenith: "#00ff00", middle: "#00ff00", horizon: "#00ff00" };

const pageWith = (server, body) =>
  `<!doctype html><body style="margin: 0"><script src="${server}embed.js"></script>${body}`;

const isView = (path) => path.includes("/view-");

inBrowser("lightness", (open) => {
  it("a view is drawn in a worker wherever the page's policy allows one", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const { host } = new URL(daemon.url);
    const documented = `default-src 'none'; script-src ${host}; connect-src ${host} ws://${host}`;
    const cases = [
      [daemon.url, undefined, "worker"],
      [daemon.url, `${documented}; worker-src blob:; ${TRUSTED}`, "worker"],
      [daemon.url, documented, "page"],
      ["/m/", `default-src 'self'; ${TRUSTED}`, "worker"],
      ["/m/", "default-src 'self'; worker-src 'none'", "page"],
      ["/m/", "require-trusted-types-for 'script'; trusted-types theirs", "page"],
    ];
    const page = await open(t, "about:blank", { landscape: true });
    for (const [server, policy, thread] of cases) {
      const files = {
        "/": `<script src="${server}embed.js"></script><meadow-scene></meadow-scene>`,
      };
      await page.goto(
        await startSite(t, files, { policy, mount: { prefix: "/m/", port: daemon.port } }),
      );
      const { view } = await waitFor(
        page,
        ({ pictures }) => pictures > 1,
        `pictures under ${policy}`,
      );
      assert.equal(view.thread, thread, policy);
    }
  });

  for (const [what, address, mostBytes] of [
    ["missing", "no/such/page", 70_000],
    ["meadow", "", 190_000],
  ]) {
    it(`the ${what} page is at most five files and ${mostBytes} bytes, all named by the page`, async (t) => {
      const relay = await startRelay(t, (await startDaemon(t)).port);
      const page = await open(t, relay.url + address, { landscape: true });
      await live(page);
      // By the time of a hint every widget has drawn, and has fetched whatever it lacks.
      await page.mouse.move(240, 250);
      await page.locator(".hint:not(:empty)").waitFor();
      const [{ path: front }, ...files] = relay.served;
      const bytes = relay.served.reduce((all, file) => all + file.bytes, 0);
      const list = relay.served.map((file) => `${file.path} ${file.bytes}`).join(", ");
      t.diagnostic(`${bytes} bytes: ${list}`);
      assert.ok(relay.served.length <= 5, list);
      assert.ok(bytes <= mostBytes, list);
      const html = await (await fetch(new URL(front, relay.url))).text();
      for (const { path } of files)
        assert.ok(html.includes(path.slice(1)), `${path} waits for another file`);
    });
  }

  it("embed.js asks for the element, the scene and its view together", async (t) => {
    const relay = await startRelay(t, (await startDaemon(t)).port);
    relay.holds = (path) => path !== "/embed.js";
    const html = pageWith(relay.url, `<meadow-scene scene="404"></meadow-scene>`);
    const page = await open(t, "about:blank", { landscape: true });
    await page.goto(await startSite(t, { "/": html }), { waitUntil: "commit" });
    await until(() => relay.held.length === 3, "three requests at once");
    relay.release();
    await live(page);
    assert.equal(relay.served.length, 4, JSON.stringify(relay.served));
  });

  it("the scene's sky or the poster shows until the picture comes, and nothing shifts", async (t) => {
    const daemon = await serveScene(t, { sky: GREEN_SKY });
    const relay = await startRelay(t, daemon.port);
    relay.holds = isView;
    const body = `<style>meadow-scene { float: left; width: 200px; height: 120px }</style>
      <meadow-scene scene="trial"></meadow-scene>
      <meadow-scene scene="trial" poster="/a (1).svg"></meadow-scene><p style="clear: both">Text</p>`;
    const site = await startSite(t, { "/": pageWith(relay.url, body), "/a%20(1).svg": RED_POSTER });
    const page = await open(t, site, { landscape: true });
    await until(async () => {
      const { at } = await pictureOf(page);
      return `${at(100, 20)} ${at(300, 20)}` === "0,255,0 255,0,0";
    }, "the sky and the poster");
    assert.equal((await read(page)).pictures, undefined);
    relay.release();
    await live(page, 1);
    await page.locator(".placeholder").last().waitFor({ state: "hidden" });
    const shifts = await page.evaluate(() => {
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type: "layout-shift", buffered: true });
      return observer.takeRecords().length;
    });
    assert.equal(shifts, 0);
  });

  it("the meadow builds only what its window can show, and the rest if that widens", async (t) => {
    const scatter = { count: 3, ring: [9, 10], arc: [0.8, 0.85] };
    const parts = [{ color: "#ff0000", emissive: 1, position: [0, 1, 0], scatter }];
    const camera = { position: [0, 1, 0], target: [0, 1, -9], fov: 40 };
    const daemon = await serveScene(t, { camera, parts, ground: { tufts: 0 } });
    const page = await open(t, daemon.url, { landscape: true, reducedMotion: "reduce" });
    await live(page);
    await page.setViewportSize({ width: 400, height: 100 });
    await until(async () => {
      const [red, green] = (await pictureOf(page)).at(348, 50);
      return red > 200 && green < 100;
    }, "the parts at the far right");
    await until(async () => (await page.locator(".view").count()) === 1, "the old view to go");
  });

  it("under data saver an untouched page soon draws less often", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const save = `Object.defineProperty(navigator, "connection", { value: { saveData: true } })`;
    const page = await open(t, daemon.url, { prepare: (it) => it.addInitScript(save) });
    const start = await live(page);
    const first = await waitFor(page, (it) => it.drawnAtMs > start.drawnAtMs + 1500, "a rest");
    const last = await waitFor(page, (it) => it.pictures >= first.pictures + 10, "ten more");
    assert.ok((last.drawnAtMs - first.drawnAtMs) / (last.pictures - first.pictures) >= 49);
  });

  it("of 18 meadows down a page, those off the screen hold nothing, and the first comes back", async (t) => {
    const daemon = await serveScene(t, {
      ground: { color: "#ff0000", patches: "#ff0000", tufts: 0 },
    });
    const element = `<meadow-scene worker="off" style="width: 96px; height: 60px; margin-bottom: 100px"></meadow-scene>`;
    const site = await startSite(t, { "/": pageWith(daemon.url, element.repeat(18)) });
    const options = { viewport: { width: 120, height: 80 }, reducedMotion: "reduce" };
    const page = await open(t, site, { landscape: true, ...options });
    const visit = async (index) => {
      await page.evaluate((top) => scrollTo(0, top), 160 * index);
      await live(page, index);
    };
    await page.addStyleTag({ content: "::part(controls), ::part(count) { display: none }" });
    for (let index = 0; index < 18; index++) await visit(index);
    await until(
      async () => (await page.locator(".view").count()) === 1,
      "the others to be given up",
    );
    await visit(0);
    await until(async () => {
      const [red, green] = (await pictureOf(page)).at(48, 55);
      return red > 2 * green;
    }, "its ground");
  });

  it("the 404 view makes under 64 MB of canvases on a phone, either way up", async (t) => {
    const daemon = await startDaemon(t);
    const body = `<meadow-scene scene="404" worker="off" style="height: 100vh"></meadow-scene>`;
    const site = await startSite(t, { "/": pageWith(daemon.url, body) });
    for (const viewport of [
      { width: 390, height: 844 },
      { width: 932, height: 430 },
    ]) {
      const prepare = (it) => it.addInitScript(watchCanvases);
      const phone = { viewport, deviceScaleFactor: 3, reducedMotion: "reduce" };
      const page = await open(t, site, { landscape: true, prepare, ...phone });
      await live(page);
      const bytes = await page.evaluate(() => window.canvasBytes());
      t.diagnostic(`${bytes} bytes at ${viewport.width} x ${viewport.height}`);
      assert.ok(bytes > 10e6 && bytes < 64e6, `${bytes} bytes`);
      await page.close();
    }
  });
});
