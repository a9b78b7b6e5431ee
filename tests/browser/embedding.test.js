// What <meadow-scene> promises to the page that it is put in.

import assert from "node:assert/strict";
import { it } from "node:test";
import { startDaemon, until } from "../support/daemon.js";
import * as scene from "../support/page.js";
import { startProxy } from "../support/proxy.js";
import { startSite } from "../support/site.js";
import { joinAsJson } from "../support/viewer.js";

const { BARE_SCENE, live, read, serveScene, waitFor } = scene;

const FALLBACK = "<meadow-scene><p>Nothing here.</p></meadow-scene>";

/** A site whose front page loads the script from `server`, and then has `body`. */
function siteWith(t, server, body) {
  return startSite(t, { "/": `<!doctype html><script src="${server}embed.js"></script>${body}` });
}

const viewersAre = (observer, count) =>
  observer.nextState(({ viewers }) => viewers === count, `${count} viewers`);

const onElement = (page, act, argument) => page.locator("meadow-scene").evaluate(act, argument);

scene.inBrowser("embedded", (open) => {
  for (const [type, view, worker] of [
    ["text/javascript", "404", "off"],
    ["module", "meadow", ""],
  ]) {
    it(`as ${type} from another origin, the ${view} view obeys a strict policy`, async (t) => {
      const daemon = await serveScene(t, { ...BARE_SCENE, view });
      const { host } = new URL(daemon.url);
      const policy = `default-src 'none'; script-src ${host}; connect-src ${host} ws://${host}; require-trusted-types-for 'script'`;
      const html = `<script type="${type}" src="${daemon.url}embed.js"></script>
        <meadow-scene worker="${worker}"><p>Nothing here.</p></meadow-scene>`;
      const site = await startSite(t, { 404: html }, { policy });
      const watch = `window.violations = [];
        addEventListener("securitypolicyviolation", (it) => violations.push(it.blockedURI))`;
      const page = await open(t, `${site}x/y/z?q=1`, {
        landscape: true,
        prepare: (it) => it.addInitScript(watch),
      });
      await waitFor(page, ({ pictures }) => pictures > 2, "pictures");
      // A page can learn that it may not have a worker only by asking for one.
      const refusals = worker === "off" ? [] : ["blob"];
      assert.deepEqual(await page.evaluate(() => window.violations), refusals);
      assert.ok(await page.getByText("Nothing here.").isHidden());
      assert.equal(
        await page.locator(".cloud").evaluate((it) => getComputedStyle(it).cursor),
        "grab",
      );
    });
  }

  it("under a path prefix, both the element and the daemon's own pages work", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const files = { 404: `<script src="/a/b/embed.js"></script>${FALLBACK}` };
    const mount = { prefix: "/a/b/", port: daemon.port };
    const site = await startSite(t, files, { mount, policy: "default-src 'self'" });
    const page = await open(t, `${site}x/y/z?q=1`);
    await live(page);
    for (const path of ["a/b/", "a/b/x/y/z?q=1"]) {
      await page.goto(site + path);
      await live(page);
    }
  });

  it("several to a page keep their own rooms and servers, and follow their attributes", async (t) => {
    const [daemon, other] = [await serveScene(t, BARE_SCENE), await serveScene(t, BARE_SCENE)];
    const rooms = [daemon.socketUrl("room=a"), daemon.socketUrl("room=b"), other.socketUrl()];
    const [inA, inB, elsewhere] = await Promise.all(rooms.map((url) => joinAsJson(t, url)));
    const body = `<style>meadow-scene { width: 200px; float: left }</style>
      <script type="module" src="${other.url}embed.js"></script>
      <meadow-scene room="a"></meadow-scene><meadow-scene room="b"></meadow-scene>`;
    const prepare = (page) =>
      page.route(`${other.url}embed.js`, async (route) => {
        await page.waitForFunction(() => customElements.get("meadow-scene"));
        await route.continue();
      });
    const page = await open(t, await siteWith(t, daemon.url, body), { prepare });
    await Promise.all([live(page, 0), live(page, 1), viewersAre(inA, 2), viewersAre(inB, 2)]);

    await page.evaluate(
      (server) => {
        const [first, second] = document.querySelectorAll("meadow-scene");
        first.room = "b";
        second.setAttribute("server", server);
        second.removeAttribute("room");
      },
      other.url.slice(0, -1),
    );
    await Promise.all([viewersAre(inA, 1), viewersAre(elsewhere, 2), live(page, 0), live(page, 1)]);
    await viewersAre(inB, 2);
  });

  it("it connects only while on screen, tells the page, and cleans up when removed", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const proxy = await startProxy(t, daemon.port);
    const observer = await joinAsJson(t, daemon.socketUrl());
    const body = `<div style="height: 2000px"></div><meadow-scene server="${proxy.url}"></meadow-scene>
      <script>
        heard = [];
        for (const type of ["connect", "viewers"]) addEventListener(type, (it) => heard.push(it.detail));
      </script>`;
    const page = await open(t, await siteWith(t, daemon.url, body));
    await until(async () => (await read(page)).status === "idle", "the element");
    await observer.nextState(({ step }) => step > observer.states[0].step + 30);
    assert.equal(proxy.accepted, 0);

    await page.evaluate(() => scrollTo(0, 2000));
    const { viewer } = await live(page);
    await page.waitForFunction(() => window.heard.at(-1)?.count === 2);
    assert.equal(await page.evaluate(() => window.heard[0].viewer), viewer);
    await page.evaluate(() => scrollTo(0, 0));
    await viewersAre(observer, 1);
    await page.evaluate(() => scrollTo(0, 2000));
    await live(page);

    const element = await page.locator("meadow-scene").elementHandle();
    await element.evaluate((it) => it.remove());
    await viewersAre(observer, 1);
    assert.equal(await element.evaluate((it) => it.shadowRoot.querySelector("canvas")), null);
    await element.evaluate((it) => document.body.append(it));
    await page.evaluate(() => scrollTo(0, 2000));
    await live(page);
  });

  it("it leaves the host's styles, scrolling and keys alone", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const body = `<style>canvas, button { display: none } body { font-size: 60px }</style>
      ${FALLBACK}<p class="cloud" style="height: 2000px">Text</p>`;
    const page = await open(t, await siteWith(t, daemon.url, body), { hasTouch: true });
    await live(page);
    assert.ok(await page.locator(".view canvas").first().isVisible());
    const style = (selector, name) =>
      page.locator(selector).evaluate((it, key) => getComputedStyle(it)[key], name);
    assert.equal(await style("p.cloud", "cursor"), "auto");
    assert.equal(await style(".count", "fontSize"), "13px");

    const finger = await scene.handIn(page, "touch");
    const swipe = () => finger.down({ x: 60, y: 200 }).then(() => finger.sweep({ y: -80 }));
    const wheel = () => page.mouse.move(60, 150).then(() => page.mouse.wheel(0, 20));
    for (const scroll of [wheel, () => page.keyboard.press("ArrowDown"), swipe]) {
      const before = await page.evaluate(() => scrollY);
      await scroll();
      await page.waitForFunction((y) => scrollY >= y + 20 * (y ? 2 : 1), before);
    }
  });

  it("its children show when the daemon is down or full, or scripts are off", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE, ["--max-viewers", "1"]);
    const occupant = await joinAsJson(t, daemon.socketUrl());
    const site = await siteWith(t, daemon.url, FALLBACK);
    const showsFallback = (page) => page.getByText("Nothing here.").isVisible();
    assert.ok(await showsFallback(await open(t, site, { javaScriptEnabled: false })));

    let refusals = 0;
    const count = (page) => page.on("websocket", (it) => it.on("close", () => refusals++));
    const page = await open(t, site, { prepare: count });
    await until(() => refusals > 0, "a refusal");
    assert.ok(await showsFallback(page));
    occupant.socket.close();
    await live(page);
    assert.ok(!(await showsFallback(page)));

    await onElement(page, (it) => it.setAttribute("scene", "no-such-scene"));
    await page.getByText("Nothing here.").waitFor();
    await daemon.stop();
    await page.reload();
    assert.ok(await showsFallback(page));
  });

  it("a new pixel ratio, with no resize, makes even a still picture sharp again", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url, { reducedMotion: "reduce" });
    await live(page);
    const pixels = () => page.locator(".face").evaluate((canvas) => canvas.width);
    const before = await pixels();
    const session = await page.context().newCDPSession(page);
    const monitor = { ...scene.SMALL, deviceScaleFactor: 2, mobile: false };
    await session.send("Emulation.setDeviceMetricsOverride", monitor);
    // Unlike a real monitor, emulation does not by itself make media queries be looked at again.
    await page.emulateMedia({ media: "screen" });
    await waitFor(page, ({ viewport }) => viewport.pixelRatio === 2, "a sharper picture");
    assert.equal(await pixels(), 2 * before);
  });

  it("?inspect gives the pointer to the view, and not to the world", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, `${daemon.url}?inspect`);
    await live(page);
    const heard = await page.locator(".view").evaluateHandle((host) => {
      const types = new Set();
      for (const type of ["pointerdown", "pointermove", "pointerup"]) {
        host.addEventListener(type, () => types.add(type));
      }
      return types;
    });
    const hand = await scene.handIn(page);
    await hand.down({ x: 100, y: 200 });
    await hand.sweep({ x: 50, release: true });
    const { step } = await read(page);
    const { moment } = await waitFor(page, (now) => now.moment.time * 60 > step + 12, "frames");
    assert.equal(await heard.evaluate((types) => types.size), 3);
    assert.deepEqual(moment.state.pointers, []);
  });

  it("the controls fade when the pointer rests, and return for the keyboard", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url, { prepare: (it) => it.clock.install() });
    await live(page);
    const opacityIs = (wanted) => async () =>
      (await page.locator(".controls").evaluate((it) => getComputedStyle(it).opacity)) === wanted;
    await page.clock.fastForward(3000);
    await until(opacityIs("0"), "the controls to fade");
    await page.getByRole("button", { name: "Pause" }).press("Tab");
    await until(opacityIs("1"), "the controls to return");
  });

  it("the controls copy the link and switch the scene, and ?debug adds its panel", async (t) => {
    const daemon = await startDaemon(t);
    const permissions = ["clipboard-read", "clipboard-write"];
    const options = { permissions, landscape: true, viewport: { width: 320, height: 200 } };
    const page = await open(t, `${daemon.url}?scene=404&room=ours&debug`, options);
    await live(page);
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByText("Link copied").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(link, `${daemon.url}?scene=404&room=ours`);
    await page.getByText(/round trip.*bytes\/s.*playback delay.*step.*checksum/s).waitFor();

    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("button", { name: "Switch scene" }).click();
    await page.waitForURL(/\/\?room=ours/); // the default scene needs no name
    await waitFor(page, ({ moment }) => !moment.state.gate, "the meadow");
    assert.ok(await page.getByRole("link", { name: "Go home" }).isHidden());
  });
});

scene.inBrowser(
  "with the back-forward cache",
  (open) => {
    it("a page that is left and returned to has one socket, and leaves no ghost", async (t) => {
      const daemon = await serveScene(t, BARE_SCENE);
      const observer = await joinAsJson(t, daemon.socketUrl());
      const away = await startSite(t, { "/": "<h1>Elsewhere</h1>" });
      const page = await open(t, await siteWith(t, daemon.url, FALLBACK));
      const { viewer } = await live(page);
      const session = await page.context().newCDPSession(page);
      const run = (expression) => session.send("Runtime.evaluate", { expression });
      await run(`window.kept = true; location = "${away}"`);
      await viewersAre(observer, 1);
      await page.waitForURL(away);
      await run("history.back()");
      await viewersAre(observer, 2);
      const rejoined = `kept && document.querySelector("meadow-scene").readout.viewer > ${viewer}`;
      await until(async () => (await run(rejoined)).result.value, "the same page to rejoin");
      assert.equal((await observer.nextState()).viewers, 2);
    });
  },
  [],
  { ignoreDefaultArgs: ["--disable-back-forward-cache"] },
);
