// One world in several pages, and how a page keeps hold of it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { it } from "node:test";
import { startDaemon, until } from "../support/daemon.js";
import * as scene from "../support/page.js";
import { startProxy } from "../support/proxy.js";
import { joinAsJson } from "../support/viewer.js";

const { BARE_SCENE, assertNear, film, live, read, serveScene, waitFor } = scene;

const PERIOD_S = BARE_SCENE.rhythms.breeze.period;
const WITH_FIREFLIES = { ...BARE_SCENE, cast: { fireflies: { count: 200 } } };

const shortWay = (angle) => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));

/** How far ahead the first page's breeze is of the second's, by this machine's own clock. */
async function breezeLeadMs(...pages) {
  const [first, second] = await Promise.all(
    pages.map((page) =>
      page.evaluate(() => {
        const { moment, drawnAtMs } = document.querySelector("meadow-scene").readout;
        const epochMs = performance.timeOrigin + (window.sleptMs ?? 0);
        return { phase: moment.phases.breeze, atMs: epochMs + drawnAtMs };
      }),
    ),
  );
  const radPerMs = (2 * Math.PI) / (PERIOD_S * 1000);
  return shortWay(first.phase - second.phase - (first.atMs - second.atMs) * radPerMs) / radPerMs;
}

/**
 * Waits for the breezes to agree within 30 ms, five times running. A busy machine delays pings
 * unevenly, which puts a page's clock out until a later one mends it: no one instant will do.
 */
function inStep(...pages) {
  let agreements = 0;
  const agree = async () => {
    agreements = Math.abs(await breezeLeadMs(...pages)) < 30 ? agreements + 1 : 0;
    return agreements === 5;
  };
  return until(agree, "the breezes to agree", 60_000);
}

/** The most that the breeze ever strayed from its pace between two pictures, in radians. */
function worstJump(pictures) {
  const jumps = pictures.slice(1).map(({ moment, drawnAtMs }, index) => {
    const before = pictures[index];
    const pace = (2 * Math.PI * (drawnAtMs - before.drawnAtMs)) / (PERIOD_S * 1000);
    return Math.abs(shortWay(moment.phases.breeze - before.moment.phases.breeze - pace)) - pace / 4;
  });
  return Math.max(...jumps);
}

/** Runs in a page: sets its date days off, and lets a test stop its clock as a sleep would. */
function installFaultyClocks() {
  const [date, now, frame] = [Date.now, performance.now.bind(performance), requestAnimationFrame];
  Object.assign(window, { sleptMs: 0 });
  Date.now = () => date() - 3 * 86_400_000;
  performance.now = () => now() - window.sleptMs;
  window.requestAnimationFrame = (draw) => frame((atMs) => draw(atMs - window.sleptMs));
  window.sleep = () => {
    const request = new XMLHttpRequest(); // blocks the page without burning a core
    request.open("GET", "/sleep", false);
    const startMs = now();
    request.send();
    window.sleptMs += now() - startMs;
  };
}

scene.inBrowser("pages in one room", (open) => {
  it("two that joined at different times, one far away, agree on state and breeze", async (t) => {
    const daemon = await serveScene(t, WITH_FIREFLIES);
    const proxy = await startProxy(t, daemon.port, { delayMs: 120, jitterMs: 10 });
    const near = await open(t, daemon.url);
    await live(near);
    const far = await open(t, proxy.url);
    await live(far);
    await inStep(near, far); // before the filming, whose load would delay the proxy's pings
    const reels = [await film(near), await film(far)];

    const shared = await until(async () => {
      const [ours, theirs] = await Promise.all(reels.map((reel) => reel()));
      const sums = new Map(ours.map(({ step, checksum }) => [step, checksum]));
      const pairs = theirs.filter(({ step }) => sums.has(step));
      return pairs.length >= 5 && pairs.map(({ step, checksum }) => [checksum, sums.get(step)]);
    }, "steps that both pages saw");
    for (const [ours, theirs] of shared) assert.equal(ours, theirs);
    assert.ok((await read(far)).roundTripMs >= 220);
    assert.equal(await near.locator(".count").textContent(), "2 here");
  });

  it("a pointer in one is a light in the other, and draws the fireflies there", async (t) => {
    const daemon = await serveScene(t, WITH_FIREFLIES, ["--seed", "1"]);
    const [pointing, watching] = [await open(t, daemon.url), await open(t, daemon.url)];
    const spot = { x: 800, y: 660 };
    const crowd = ({ moment }) =>
      moment.state.fireflies.filter(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) < 130).length;
    const before = crowd(await live(watching));
    const { x, y } = scene.onScreen(await live(pointing), spot);
    await pointing.mouse.move(x, y);

    const { moment } = await waitFor(watching, (now) => crowd(now) >= 2 * before + 6, "a crowd");
    assertNear(moment.state.pointers[0].x, spot.x, 1);
    const { wisps } = await waitFor(watching, (now) => now.wisps[0]?.y > spot.y - 1, "the light");
    assert.equal(wisps.length, 1);
    assertNear(wisps[0].x, spot.x, 2);
  });

  it("a page keeps its breeze through a restart of the server, and rejoins by itself", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url);
    await live(page);
    const reel = await film(page);
    await daemon.stop();
    await page.getByText("Rejoining").waitFor();
    const lost = await read(page);
    await waitFor(page, ({ moment }) => moment.clock > lost.moment.clock + 0.2, "the breeze");
    assert.ok(worstJump(await reel()) < 0.01);

    await startDaemon(t, [daemon.sceneFile, "--listen", `127.0.0.1:${daemon.port}`]);
    const { step } = await live(page);
    await waitFor(page, (now) => now.step > step, "frames");
    assert.equal(await page.getByRole("status").textContent(), "");
  });

  it("an edited scene is swapped in with no blank picture and no jump in the breeze", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const proxy = await startProxy(t, daemon.port, { delayMs: 60 });
    const page = await open(t, proxy.url, { landscape: true });
    const { epoch, viewer } = await live(page);
    const reel = await film(page);
    const blanks = await page.evaluateHandle(() => {
      const { shadowRoot } = document.querySelector("meadow-scene");
      const seen = [];
      const look = () => shadowRoot.querySelector(".view:not([hidden]) canvas") ?? seen.push(1);
      new MutationObserver(look).observe(shadowRoot, { subtree: true, childList: true });
      return seen;
    });
    writeFileSync(daemon.sceneFile, JSON.stringify(WITH_FIREFLIES));

    const after = await waitFor(page, ({ moment }) => moment.state.fireflies, "the new scene");
    assert.ok(after.epoch > epoch);
    assert.equal(after.viewer, viewer);
    assert.ok(worstJump(await reel()) < 0.01);
    assert.deepEqual(await blanks.jsonValue(), []);
    await until(async () => (await page.locator(".view").count()) === 1, "the old view to go");
    assert.ok(await page.locator(".cloud").isHidden());
  });

  for (const [fault, spoil] of [
    ["a lost frame", () => undefined],
    ["a wrong checksum", (frame) => frame.map((byte, at) => (at === 2 ? ~byte : byte))],
  ]) {
    it(`${fault} makes a page join afresh`, async (t) => {
      const daemon = await serveScene(t, BARE_SCENE);
      let armed = false;
      const relay = (socket) =>
        socket.connectToServer().onMessage((frame) => {
          const spoils = armed && frame[0] === 4;
          armed &&= !spoils;
          const passed = spoils ? spoil(frame) : frame;
          if (passed) socket.send(passed);
        });
      const page = await open(t, daemon.url, { prepare: (it) => it.routeWebSocket(/ws/, relay) });
      const { viewer } = await live(page);
      armed = true;
      await waitFor(page, (now) => now.viewer !== viewer && now.status === "live", "a new start");
    });
  }

  it("a page with the wrong date, woken from a sleep, falls back into step", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const steady = await open(t, daemon.url);
    const sleeper = await open(t, daemon.url, {
      async prepare(page) {
        await page.addInitScript(installFaultyClocks);
        await page.route(/sleep/, (route) => setTimeout(() => route.fulfill(), 1500));
      },
    });
    await Promise.all([live(steady), live(sleeper)]);
    await inStep(steady, sleeper);
    await sleeper.evaluate(() => window.sleep());
    const { step } = await read(steady);
    await waitFor(sleeper, ({ moment }) => moment.time * 60 > step, "playback to catch up");
    await inStep(steady, sleeper);
  });

  it("a hidden tab gets nothing, keeps its place, and is current when it returns", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const observer = await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, daemon.url);
    const { viewer } = await live(page);
    const hide = (hidden) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, hidden);
    const stepsPass = (steps) => {
      const { step } = observer.states.at(-1);
      return observer.nextState((state) => state.step > step + steps);
    };
    await hide(true);
    await stepsPass(30);
    const asleep = await read(page);
    const { step, viewers } = await stepsPass(75);
    const later = await read(page);
    assert.deepEqual([later.step, later.pictures, viewers], [asleep.step, asleep.pictures, 2]);

    const reel = await film(page);
    await hide(false);
    await waitFor(page, ({ moment }) => moment.time * 60 >= step, "the present");
    const between = ({ moment }) => moment.time * 60 > asleep.step + 1 && moment.time * 60 < step;
    assert.deepEqual((await reel()).filter(between), [], "it jumps, and does not replay");
    assert.equal((await read(page)).viewer, viewer);
  });

  it("paced batches of eight frames are played without a stall", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE, ["--pace", "8", "--idle-after", "1"]);
    const page = await open(t, daemon.url);
    await waitFor(page, ({ moment }) => moment.time > 1, "a second of playback");
    const reel = await film(page);
    await waitFor(page, ({ moment }) => moment.time > 2.5, "more playback");
    const pictures = await reel();
    const stalls = pictures.filter(({ moment }, n) => moment.time === pictures[n - 1]?.moment.time);
    assert.ok(stalls.length <= pictures.length / 5, `${stalls.length} of ${pictures.length}`);
    assert.ok(pictures.every(({ moment }) => moment.clock - moment.time > 0.2));
  });
});
