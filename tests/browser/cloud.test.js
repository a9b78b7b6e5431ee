// The cloud in a mouse's hand and under the keyboard, near the server and far from it.

import assert from "node:assert/strict";
import { it } from "node:test";
import * as scene from "../support/page.js";
import { startProxy } from "../support/proxy.js";
import { joinAsJson } from "../support/viewer.js";

const { BARE_SCENE, assertNear, film, handIn, live, onScreen, read, serveScene, waitFor } = scene;

const HOME = { x: 800, y: 300 };
const UNITS_PER_PIXEL = 1000 / scene.SMALL.height;

/** Takes the cloud by its middle, and returns the hand. */
async function grab(page) {
  const hand = await handIn(page);
  const readout = await live(page);
  await hand.down(onScreen(readout, readout.cloud));
  return hand;
}

/** Where the page has really put the cloud's element. */
async function drawnCentre(page) {
  const { x, y, width, height } = await page.locator(".cloud").boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

const eventsOf = (viewer, kind) =>
  viewer.states.flatMap(({ events }) => events).filter((event) => event.kind === kind);

scene.inBrowser("the cloud", (open) => {
  /** 150 ms each way. The page itself is fetched from nearby, which is quicker. */
  async function openFarAway(t, daemon) {
    const proxy = await startProxy(t, daemon.port, { delayMs: 150 });
    const page = await open(t, daemon.url, { bypassCSP: true });
    await page
      .locator("meadow-scene")
      .evaluate((it, url) => it.setAttribute("server", url), proxy.url);
    await waitFor(page, (now) => now.status === "live" && now.roundTripMs >= 300, "a slow pong");
    return page;
  }

  it("one page flicks it, and another sees it fly, touch the wall, squash and sulk", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const observer = await joinAsJson(t, daemon.socketUrl());
    const [thrower, watcher] = [await open(t, daemon.url), await open(t, daemon.url)];
    await live(watcher);
    const reel = await film(watcher);
    const scales = await watcher.locator(".cloud").evaluateHandle((cloud) => {
      const seen = [];
      const note = () => {
        const { a, d } = new DOMMatrix(cloud.style.transform);
        seen.push({ wide: a, tall: d });
      };
      new MutationObserver(note).observe(cloud, { attributeFilter: ["style"] });
      return seen;
    });
    await (await grab(thrower)).sweep({ x: 78, release: true });

    await waitFor(watcher, ({ moment }) => moment.events.length >= 2, "the throw and the hit");
    const [{ vx, vy }] = eventsOf(observer, "throw");
    assertNear(vx, (13 * UNITS_PER_PIXEL) / 0.016, 100, "the throw's speed");
    assertNear(vy, 0, 20);
    const clouds = (await reel()).map(({ cloud }) => cloud);
    assert.ok(clouds.some(({ x }) => x === 1510));
    assert.ok(clouds.some(({ squash, axis }) => squash > 0 && axis === "x"));
    const spreads = (await scales.jsonValue()).some(({ wide, tall }) => wide < 1 && tall > 1);
    assert.ok(spreads, "it is drawn flatter across the wall, and longer along it");
    assert.ok(await watcher.locator(".rain i").first().isVisible());
  });

  it("of two pages that grab at once one holds it, and the other's glides back", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const proxy = await startProxy(t, daemon.port);
    const pages = [await open(t, proxy.url), await open(t, proxy.url)];
    const viewers = (await Promise.all(pages.map((page) => live(page)))).map((it) => it.viewer);
    const reels = await Promise.all(pages.map(film));
    proxy.delayMs = 300;
    const hands = await Promise.all(pages.map(grab));
    await Promise.all(hands.map((hand, index) => hand.sweep({ x: index ? 60 : -60, steps: 3 })));

    const { cloud } = await waitFor(pages[0], (now) => now.cloud.holder, "a holder");
    const winner = viewers.indexOf(cloud.holder);
    const heldX = HOME.x + (winner ? 60 : -60) * UNITS_PER_PIXEL;
    const isThere = (now) => Math.abs(now.cloud.x - heldX) < 2;
    assert.equal((await waitFor(pages[1 - winner], isThere, "the glide")).holding, false);
    assert.equal((await waitFor(pages[winner], isThere, "the hold")).holding, true);

    const pictures = await reels[1 - winner]();
    const lost = pictures.findLastIndex(({ holding }) => holding);
    const [last, next] = pictures.slice(lost);
    const share = 1 - 0.88 ** ((next.drawnAtMs - last.drawnAtMs) * 0.06);
    const gap = Math.abs(last.cloud.x - next.moment.state.cloud.x);
    assert.ok(Math.abs(next.cloud.x - last.cloud.x) <= gap * share + 1, "it must not jump");
  });

  it("with 150 ms of delay it stays under the pointer, and never jumps back on release", async (t) => {
    const daemon = await serveScene(t, { ...BARE_SCENE, cast: { cloud: { home: [200, 300] } } });
    const page = await openFarAway(t, daemon);
    const start = onScreen(await live(page), {
      x: 200,
      y: 300,
    });
    const hand = await grab(page);
    const reel = await film(page);
    await hand.sweep({ x: 30 });
    const { pictures } = await read(page);
    await waitFor(page, (now) => now.pictures > pictures, "the next picture");
    assertNear((await drawnCentre(page)).x, start.x + 30, 1, "the cloud's middle");
    await hand.sweep({ x: 30, release: true });

    const agrees = ({ cloud, moment }) => cloud.x > 600 && cloud.x === moment.state.cloud.x;
    await waitFor(page, agrees, "playback to catch up");
    const strip = await reel();
    const lead = ({ cloud, moment }) => cloud.x - moment.state.cloud.x;
    assert.ok(Math.max(...strip.map(lead)) > 150, "it should have run well ahead of playback");
    for (const [index, { cloud }] of strip.slice(1).entries()) {
      assert.ok(cloud.x >= strip[index].cloud.x, `it went back: ${strip.map((it) => it.cloud.x)}`);
    }
  });

  it("a viewer 400 ms behind catches it in flight, where that viewer sees it", async (t) => {
    const daemon = await serveScene(t, { ...BARE_SCENE, cast: { cloud: { home: [100, 300] } } });
    const thrower = await joinAsJson(t, daemon.socketUrl());
    const page = await openFarAway(t, daemon);
    const { viewer } = await live(page);

    // The press is made inside the page, in the very picture that shows the cloud passing.
    await page.mouse.move(5, 290);
    await page.mouse.down({ button: "middle" });
    const seen = page.evaluate(async () => {
      const element = document.querySelector("meadow-scene");
      while (element.readout.cloud.x < 250) await new Promise(requestAnimationFrame);
      const cloud = element.shadowRoot.querySelector(".cloud");
      const { x, y, width, height } = cloud.getBoundingClientRect();
      const place = { clientX: x + width / 2, clientY: y + height / 2 };
      const press = { ...place, pointerId: 1, isPrimary: true, bubbles: true };
      cloud.dispatchEvent(new PointerEvent("pointerdown", press));
      return element.readout.cloud.x;
    });
    for (const [phase, x, atMs] of [
      ["down", 100, 0],
      ["move", 160, 40],
      ["up", 160, 41],
    ]) {
      thrower.send({ type: "pointer", phase, x, y: 300, t: atMs });
    }

    const seenX = await seen;
    const { cloud, step } = await waitFor(
      page,
      (now) => now.moment.state.cloud.holder === viewer,
      "the catch",
    );
    const flown = thrower.states.filter((state) => state.step < step).map((state) => state.cloud.x);
    assert.ok(Math.max(...flown) > seenX + 90, "the true cloud was already out of reach");
    assertNear(cloud.x, seenX, 1);
    assertNear(thrower.states.at(-1).cloud.x, seenX, 15);
  });

  it("with reduced motion the picture is still, and it stays where it is put", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const observer = await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, daemon.url, { reducedMotion: "reduce" });
    const hand = await grab(page);
    const before = await read(page);
    await hand.sweep({ x: 60, y: 90, release: true });
    const { step } = await observer.nextState(({ cloud }) => cloud.y > 595 && !cloud.holder);
    await waitFor(page, (now) => now.step > step + 30, "half a second");
    for (const { x, y } of [observer.states.at(-1).cloud, (await read(page)).cloud]) {
      assertNear(x, 1000, 1);
      assertNear(y, 600, 1);
    }

    await page.getByRole("button", { name: "The cloud" }).press("ArrowLeft");
    const after = await waitFor(page, ({ cloud }) => Math.abs(cloud.x - 960) < 1, "the nudge");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assertNear((await drawnCentre(page)).x, 960 / UNITS_PER_PIXEL, 1);
    assert.equal(after.pictures, before.pictures);
    assert.deepEqual(after.moment.parallax, { x: 0, y: 0 });
    const requests = await page.evaluateHandle(() => {
      const made = [];
      window.requestAnimationFrame = () => made.push(1);
      return made;
    });
    await waitFor(page, (now) => now.step > after.step + 15, "more frames");
    assert.deepEqual(await requests.jsonValue(), [], "there is no frame loop");
  });

  it("a settled cloud is not repainted, and the keyboard pets and pushes it", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url);
    const first = await live(page);
    const later = await waitFor(page, (now) => now.pictures > first.pictures + 10, "pictures");
    assert.ok(later.cloudPaintings - first.cloudPaintings <= 2, "a blink at most");

    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "The cloud, petted" }).waitFor();
    await page.keyboard.press("ArrowRight");
    await waitFor(page, ({ cloud }) => cloud.x > HOME.x + 100, "the push");
  });
});
