// The element among a page's own layout, keys, direction and address.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { root, until } from "../support/daemon.js";
import * as scene from "../support/page.js";
import { startSite } from "../support/site.js";

const { BARE_SCENE, assertNear, handIn, live, onScreen, serveScene, waitFor } = scene;

const PHONE = { viewport: { width: 390, height: 600 } };
const ELEMENT = "<meadow-scene></meadow-scene>";

const pageWith = (daemon, body) =>
  `<!doctype html><meta charset="utf-8"><body style="margin: 0"><script src="${daemon.url}embed.js"></script>${body}`;

scene.inBrowser("in a host's page", (open) => {
  it("it is as wide as its parent in any ordinary layout, and at any height", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const parents = [
      "display: block",
      "display: flex",
      "display: flex; align-items: center; justify-content: center",
      "display: flex; flex-direction: column; align-items: center",
      "display: grid",
      "display: grid; place-items: center",
      "display: grid; place-content: center",
    ];
    const shrinking = ["display: inline-block", "display: table", "float: left"];
    const within = (own) => (parent) =>
      `<div style="${parent}"><meadow-scene style="${own}"></meadow-scene></div>`;
    const boxes = [
      ...parents.map(within("height: 400px")),
      ...[...parents, ...shrinking].map(within("")),
    ];
    const site = await startSite(t, { "/": pageWith(daemon, boxes.join("")) });
    const page = await open(t, site, PHONE);
    await live(page);
    const sizes = await page
      .locator("meadow-scene")
      .evaluateAll((all) => all.map((it) => `${it.offsetWidth} x ${it.offsetHeight}`));
    assert.deepEqual(
      sizes,
      boxes.map((box) => (box.includes("400px") ? "390 x 400" : "390 x 244")),
    );
  });

  it("the README's snippet shifts nothing", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const [, snippet] = readFileSync(join(root, "README.md"), "utf8").match(/```html\n(.*?)```/s);
    const article = `<!doctype html><div>Above</div>${snippet}<div>Below</div>`;
    const html = article.replaceAll("https://meadow.example.org/", daemon.url);
    const painted = () => performance.getEntriesByType("paint").length > 0;
    const prepare = (page) =>
      page.route(/embed\.js/, (route) =>
        page.waitForFunction(painted).then(() => route.continue()),
      );
    const page = await open(t, await startSite(t, { "/": html }), { ...PHONE, prepare });
    await waitFor(page, ({ pictures }) => pictures > 5, "pictures");
    const shifts = await page.evaluate(() => {
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type: "layout-shift", buffered: true });
      return observer.takeRecords().map(({ value }) => value);
    });
    assert.deepEqual(shifts, []);
  });

  it("its keys scroll the page after a throw, a click, and once it is out of sight", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const html = pageWith(daemon, `${ELEMENT}<p style="height: 9000px">Text</p>`);
    const page = await open(t, await startSite(t, { "/": html }));
    const scrolls = async (key) => {
      const before = await page.evaluate(() => scrollY);
      await page.keyboard.press(key);
      await page.waitForFunction((y) => scrollY >= y + 30, before, { timeout: 10_000 });
    };
    const hand = await handIn(page);
    await hand.down(onScreen(await live(page), { x: 800, y: 300 }));
    await hand.sweep({ x: 30, release: true });
    await scrolls("ArrowDown");
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("button", { name: "The cloud" }).focus();
    await page.evaluate(() => scrollTo(0, 1000));
    await waitFor(page, ({ status }) => status === "idle", "it to leave");
    await scrolls("ArrowDown");
    await page.getByRole("button", { name: "Play" }).click();
    await scrolls("Space");
  });

  it("a pause outlasts a move, and Play does not blank the picture", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, await startSite(t, { "/": pageWith(daemon, `${ELEMENT}<div>`) }));
    const { viewer } = await live(page);
    const frame = page.locator(".frame");
    const fades = () => frame.evaluate((it) => it.getAnimations().length);
    await until(async () => (await fades()) === 0, "the picture to have come in");
    await page.getByRole("button", { name: "Pause" }).click();
    await page.locator("meadow-scene").evaluate((it) => document.querySelector("div").append(it));
    assert.equal((await live(page)).viewer, viewer, "it keeps its connection too");
    const fadesAfterPlay = await page.getByRole("button", { name: "Play" }).evaluate((play) => {
      play.click();
      return play.closest(".frame").getAnimations().length;
    });
    assert.equal(fadesAfterPlay, 0);
  });

  it("only a page that is missing is called so, to the visitor and once to the page", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const listen = `<script>heard = []; addEventListener("missing", (it) => heard.push(it.detail))</script>`;
    const site = await startSite(t, {
      "/article.html": pageWith(daemon, listen + ELEMENT),
      "/routed": pageWith(daemon, `${listen}<meadow-scene missing></meadow-scene>`),
      404: pageWith(daemon, listen + ELEMENT),
    });
    const page = await open(t, `${site}article.html`);
    const told = async () => {
      await live(page);
      await page.getByRole("button", { name: "Pause" }).press("Enter");
      return [await page.locator(".path").textContent(), await page.evaluate(() => window.heard)];
    };
    assert.deepEqual(await told(), ["", []]);
    for (const path of ["/gone", "/routed"]) {
      const referrer = `${site}article.html`;
      await page.goto(new URL(path, site).href, { referer: referrer });
      assert.deepEqual(await told(), [`Nothing at ${path}`, [{ path, referrer }]]);
    }
  });

  it("a long path keeps its end, and a right-to-left page gets a mirrored layout", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const site = await startSite(t, { 404: pageWith(daemon, ELEMENT) });
    const page = await open(t, `${site}${"a-long-folder/".repeat(12)}the-end.html`, PHONE);
    await live(page);
    const assertEndIsSeen = async () => {
      const { end, box } = await page.locator(".path").evaluate((path) => {
        const texts = document.createTreeWalker(path, NodeFilter.SHOW_TEXT);
        while (!texts.nextNode().data.endsWith(".html"));
        const range = new Range();
        range.selectNodeContents(texts.currentNode);
        range.setStart(texts.currentNode, texts.currentNode.length - "the-end.html".length);
        return { end: range.getBoundingClientRect(), box: path.getBoundingClientRect() };
      });
      const isInside = end.left >= box.left && end.right <= box.right + 1;
      assert.ok(isInside && end.bottom <= box.bottom + 1 && box.right <= 390 && box.left >= 0);
    };
    const boxesOf = () =>
      Promise.all([".home", ".count", ".controls"].map((it) => page.locator(it).boundingBox()));
    await page.locator(".count:not(:empty)").waitFor();
    await assertEndIsSeen();
    const before = await boxesOf();
    await page.evaluate(() => document.documentElement.setAttribute("dir", "rtl"));
    await assertEndIsSeen();
    for (const [index, { x, width }] of (await boxesOf()).entries()) {
      assertNear(390 - x - width, before[index].x, 1, "the distance from the right");
    }
  });

  it("the switch goes round to the site's own scene, and keeps the room and the address", async (t) => {
    const daemon = await serveScene(t, { ...BARE_SCENE, name: "Ours" });
    const page = await open(t, `${daemon.url}?scene=404&room=attic`);
    const press = async () => {
      const joined = page.evaluateHandle(() => [
        new Promise((done) => addEventListener("connect", (it) => done(it.detail))),
      ]);
      const waiting = await joined;
      await page.getByRole("button", { name: "Switch scene" }).press("Enter");
      return waiting.evaluate(([detail]) => detail);
    };
    await live(page);
    const round = [await press(), await press()];
    assert.ok(round.some(({ name }) => name === "Ours"));
    assert.ok(round.every(({ room }) => room === "attic"));
    assert.equal(new URL(page.url()).searchParams.get("room"), "attic");

    await page.goto(`${daemon.url}gone?q=1`);
    await live(page);
    await press();
    assert.equal(page.url(), `${daemon.url}gone?q=1`);
  });
});
