// Touch, panning and tilt, on a phone-sized page.

import assert from "node:assert/strict";
import { it } from "node:test";
import { until } from "../support/daemon.js";
import * as scene from "../support/page.js";
import { joinAsJson } from "../support/viewer.js";

const { BARE_SCENE, assertNear, handIn, live, onScreen, read, serveScene, waitFor } = scene;

const UPRIGHT = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const LANDSCAPE = { ...UPRIGHT, viewport: { width: 844, height: 390 } };
const TILT = 2; // the first byte of that input
const HOME = { x: 800, y: 300 };

const tiltSwitch = (page) => page.getByRole("switch", { name: "Tilt" });

/** Returns a function that sets what the orientation sensor reports. */
async function sensorOf(page) {
  const session = await page.context().newCDPSession(page);
  return (beta, gamma) =>
    session.send("DeviceOrientation.setDeviceOrientationOverride", { alpha: 0, beta, gamma });
}

/** The controls fade, and a touch anywhere brings them back. */
async function switchTilt(page) {
  await page.touchscreen.tap(100, 200);
  await tiltSwitch(page).tap();
}

scene.inBrowser("on a phone", (open) => {
  // Either way, the side of the screen that is now on the right is lowered by 25 degrees.
  for (const [pose, phone, level, tipped] of [
    ["upright", UPRIGHT, [0, 0], [0, 25]],
    ["in landscape", LANDSCAPE, [0, 0], [25, 0]],
  ]) {
    it(`${pose}, a finger drags the cloud, and tipping slides it downhill`, async (t) => {
      const daemon = await serveScene(t, BARE_SCENE);
      const observer = await joinAsJson(t, daemon.socketUrl());
      const sent = [];
      const note = (socket) => socket.on("framesent", ({ payload }) => sent.push(payload));
      const page = await open(t, daemon.url, {
        ...phone,
        prepare: (it) => it.on("websocket", note),
      });
      const readout = await live(page);
      const finger = await handIn(page, "touch");
      await finger.down(onScreen(readout, HOME));
      await finger.sweep({ x: -30, y: 100 });
      const scale = phone.viewport.height / 1000;
      const isThere = ({ cloud }) => Math.abs(cloud.y - (HOME.y + 100 / scale)) < 1;
      const { cloud } = await observer.nextState(isThere, "the drag");
      assert.equal(cloud.holder, readout.viewer);
      assertNear(cloud.x, HOME.x - 30 / scale, 1);
      await finger.up();

      const tip = await sensorOf(page);
      await tip(...level);
      await switchTilt(page);
      await until(() => sent.some((message) => message[0] === TILT), "the level reading");
      assert.equal(await tiltSwitch(page).getAttribute("aria-checked"), "true");
      await tip(...tipped);
      const { viewport } = await waitFor(page, (now) => now.cloud.x > 1400, "the slide");
      assert.ok(viewport.left + viewport.width / scale > 1310, "the view follows it");
    });
  }

  it("a drag on empty ground pans, and starts no gust", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const observer = await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, daemon.url, UPRIGHT);
    const before = await live(page);
    const finger = await handIn(page, "touch");
    await finger.down({ x: 340, y: 600 });
    await finger.sweep({ x: -300 });
    const panned = ({ viewport }) => viewport.left - before.viewport.left;
    const { step } = await waitFor(page, (now) => panned(now) > 350, "the pan");
    await finger.up();
    assertNear(panned(await read(page)), 300 / 0.844, 1);
    await observer.nextState((state) => state.step > step + 20);
    assert.ok(observer.states.every(({ gusts }) => gusts.length === 0));
  });

  it("the view follows a cloud that is held at its edge", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url, UPRIGHT);
    const finger = await handIn(page, "touch");
    await finger.down(onScreen(await live(page), HOME));
    await finger.sweep({ x: 180 });
    const { viewport } = await waitFor(
      page,
      ({ moment }) => moment.state.cloud.x > 1400,
      "a carry",
    );
    assert.ok(viewport.left > 950);
  });

  it("a cancelled touch, a lost capture and a missed release all drop the cloud, with no throw", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const observer = await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, daemon.url, LANDSCAPE);
    await page.evaluate(() => addEventListener("pointerdown", (it) => (window.id = it.pointerId)));
    const finger = await handIn(page, "touch");
    const loseCapture = async () => {
      await page.locator(".stage").evaluate((stage) => stage.releasePointerCapture(window.id));
      await finger.sweep({ x: 20, steps: 2 });
    };
    const missRelease = async () => {
      const pointerId = await page.evaluate(() => window.id);
      const move = { pointerId, pointerType: "mouse", buttons: 0 };
      await page.locator(".stage").dispatchEvent("pointermove", move);
    };
    for (const interrupt of [finger.cancel, loseCapture, missRelease]) {
      const readout = await live(page);
      await finger.down(onScreen(readout, readout.cloud));
      await finger.sweep({ x: 60 });
      await observer.nextState(({ cloud }) => cloud.holder === readout.viewer, "the hold");
      await interrupt();
      await waitFor(page, (now) => !now.holding && !now.cloud.holder, "the drop");
      if (interrupt !== finger.cancel) await finger.up();
    }
    assert.ok(observer.states.every(({ events }) => events.length === 0));
  });

  const askPermission = (answer) => `DeviceOrientationEvent.requestPermission = async () =>
    navigator.userActivation.isActive ? "${answer}" : Promise.reject(new Error("not in a tap"))`;

  for (const [obstacle, script, reason, options] of [
    ["permission is denied", askPermission("denied"), /may not use the motion sensors/],
    ["the sensor sends nulls", askPermission("granted"), /reports no tilt/],
    ["there is no sensor", "delete window.DeviceOrientationEvent", /reports no tilt/],
    [
      "the page is not secure",
      'Object.defineProperty(window, "isSecureContext", { value: false })',
      /https/,
    ],
    ["motion is reduced", "", /stays off/, { reducedMotion: "reduce" }],
  ]) {
    it(`when ${obstacle} the tilt switch says why, and dragging still works`, async (t) => {
      const daemon = await serveScene(t, BARE_SCENE);
      const prepare = (page) => page.addInitScript(`${script};`);
      const page = await open(t, daemon.url, { ...LANDSCAPE, ...options, prepare });
      const readout = await live(page);
      await switchTilt(page);
      await page.getByText(reason).waitFor();
      assert.equal(await tiltSwitch(page).getAttribute("aria-checked"), "false");
      const finger = await handIn(page, "touch");
      await finger.down(onScreen(readout, HOME));
      await waitFor(page, ({ cloud }) => cloud.holder === readout.viewer, "the hold");
    });
  }
});
