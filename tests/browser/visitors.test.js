import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { it } from "node:test";
import { until } from "../support/daemon.js";
import {
  assertNear,
  BARE_SCENE,
  handIn,
  inBrowser,
  live,
  onScreen,
  read,
  serveScene,
  waitFor,
} from "../support/page.js";
import { joinAsJson } from "../support/viewer.js";

const LAKE = { ...BARE_SCENE, cast: { ...BARE_SCENE.cast, garden: {} } };
const LAWN = {
  camera: { position: [0, 2.2, 0], target: [0, 3.44, -20], fov: 40 },
  ground: { tufts: 0 },
  cast: { garden: {} },
};
const PHONE = { viewport: { width: 260, height: 560 }, hasTouch: true, isMobile: true };

function untilText(page, selector, pattern) {
  const reads = async () => pattern.test(await page.locator(selector).textContent());
  return until(reads, `${selector} to read ${pattern}`);
}

function untilCount(page, selector, count) {
  return until(
    async () => (await page.locator(selector).count()) === count,
    `${count} ${selector}`,
  );
}

/** A sign is gone in two seconds, so each is noted as it is added. */
async function noteSigns(page) {
  const signs = await page.locator(".signs").evaluateHandle((layer) => {
    const seen = [];
    const note = (records) => seen.push(...records.flatMap((it) => [...it.addedNodes]));
    new MutationObserver(note).observe(layer, { childList: true });
    return seen;
  });
  return () => signs.evaluate((seen) => seen.map((sign) => sign.className));
}

async function pressByKey(page, name) {
  await page.getByLabel(name, { exact: true }).focus();
  await page.keyboard.press("Enter");
}

inBrowser("visitors", (open) => {
  it("shows others with no pointer, passes greetings both ways, and can hide them", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url, PHONE);
    const { viewer } = await live(page);
    const signs = await noteSigns(page);
    const other = await joinAsJson(t, daemon.socketUrl());
    await untilCount(page, ".light.arriving", 1);
    assert.ok((await page.locator(".light").boundingBox()).width >= 30);

    other.send({ type: "pointer", phase: "move", x: 40, y: 640 });
    const seen = await waitFor(page, ({ wisps }) => wisps[0].y > 639 && wisps[0].y < 641, "it");
    const place = onScreen(seen, seen.wisps[0]);
    assert.ok(place.x > 15, "one beyond the view waits inside its edge");
    other.send({ type: "greet", sign: "heart" });
    await until(async () => (await signs()).includes("sign heart"), "the heart");

    const settled = await read(page);
    const { x, y } = onScreen(settled, settled.wisps[0]);
    await (await handIn(page, "touch")).tap({ x: x + 12, y });
    const { sign } = await until(
      () => other.states.flatMap(({ events }) => events).find((it) => it.viewer === viewer),
      "the wave",
    );
    assert.equal(sign, "wave");
    assert.deepEqual(await signs(), ["sign heart", "sign wave"]);

    await pressByKey(page, "Greet the others");
    await pressByKey(page, "Send a star");
    await until(async () => (await signs()).includes("sign star"), "the star");
    await pressByKey(page, "Hide other visitors");
    await untilCount(page, ".light", 0);
    await pressByKey(page, "Hide other visitors");
    await untilCount(page, ".light", 1);
    other.socket.close();
    await untilCount(page, ".light", 0);
  });

  it("shows a crowd as at most 16 wisps and a shimmer that grows", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url);
    await live(page);
    const join = (length) =>
      Promise.all(Array.from({ length }, () => joinAsJson(t, daemon.socketUrl())));
    await join(18);
    await untilCount(page, ".mote", 3);
    await untilCount(page, ".light", 15);
    await join(10);
    await untilCount(page, ".mote", 13);
  });

  it("counts a page load once, through a new connection, and tells who came before", async (t) => {
    const daemon = await serveScene(t, LAKE);
    const sockets = [];
    const prepare = (page) => page.on("websocket", (socket) => sockets.push(socket));
    const page = await open(t, daemon.url, { prepare });
    await untilText(page, ".count", /^Float the first lantern$/);
    const other = await joinAsJson(t, daemon.socketUrl());
    await untilText(page, ".count", /^2 here$/);
    await other.nextState(({ visits }) => visits.today === 2, "both to count");

    const moveTo = (top) =>
      page.locator("meadow-scene").evaluate((it, y) => it.style.setProperty("translate", y), top);
    await moveTo("0 -9000px");
    await other.nextState(({ viewers }) => viewers === 1, "the page to leave");
    await moveTo("0 0");
    const { time } = await other.nextState(({ viewers }) => viewers === 2, "it to come back");
    writeFileSync(daemon.sceneFile, JSON.stringify({ ...LAKE, name: "Edited" }));
    const later = await other.nextState((state) => state.time > time + 5.5, "5 s more");
    assert.equal(sockets.length, 2);
    assert.equal(later.visits.today, 2);
    other.socket.close();
    await untilText(page, ".count", /^2 visits today$/);
  });

  it("hints at one thing at a time until it is done, and keeps that without a cookie", async (t) => {
    const daemon = await serveScene(t, LAKE);
    const page = await open(t, daemon.url, PHONE);
    const finger = await handIn(page, "touch");
    await untilText(page, ".hint", /cloud/);
    await finger.down(onScreen(await live(page), { x: 800, y: 300 }));
    await untilText(page, ".hint", /lantern/);
    await finger.up();

    await finger.tap(onScreen(await read(page), { x: 950, y: 900 }));
    const { moment } = await waitFor(page, (now) => now.moment.state.garden.length, "a lantern");
    assertNear(moment.state.garden[0].x, 950, 25);
    await finger.tap(onScreen(await read(page), { x: 650, y: 900 }));
    await untilText(page, ".notice", /another in \d+ seconds/);

    await page.reload();
    await untilText(page, ".hint", /look around/);
    await pressByKey(page, "Look left");
    await untilText(page, ".hint", /^$/);
    assert.deepEqual(await page.context().cookies(), []);
  });

  it("plants by keyboard, and says kindly when an address has had its share", async (t) => {
    const limits = ["--limit-loopback", "--max-plantings-per-address", "1"];
    const daemon = await serveScene(t, LAKE, limits);
    const page = await open(t, daemon.url);
    await live(page);
    await pressByKey(page, "Float a lantern");
    for (let count = 0; count < 5; count++) await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Enter");
    const planted = await waitFor(page, ({ moment }) => moment.state.garden.length, "a lantern");
    assert.equal(planted.moment.state.garden[0].x, 1050);

    await page.reload();
    const { x, y } = onScreen(await live(page), { x: 600, y: 900 });
    await page.mouse.click(x, y);
    await untilText(page, ".notice", /plenty for one day/);
  });

  for (const [name, scene] of Object.entries({ flower: LAWN, lantern: LAKE })) {
    it(`draws a new ${name} where it was planted, in a still picture too`, async (t) => {
      const daemon = await serveScene(t, scene);
      const page = await open(t, daemon.url, { landscape: true, reducedMotion: "reduce" });
      const { x, y } = onScreen(await live(page), { x: 600, y: 930 });
      const look = (left) =>
        page.screenshot({ clip: { x: left, y: y - 30, width: 30, height: 40 } });
      await until(() => page.evaluate(() => document.getAnimations().length === 0), "stillness");
      const before = [await look(x - 15), await look(x + 60)];
      await page
        .locator("meadow-scene")
        .evaluate((it) => it.send({ type: "plant", x: 600, y: 930 }));
      await until(async () => !before[0].equals(await look(x - 15)), `the ${name}`);
      assert.ok(before[1].equals(await look(x + 60)));
    });
  }
});
