// Nothing is out of a visitor's reach: not the gate, the cloud or the rest of a narrow view.

import assert from "node:assert/strict";
import { it } from "node:test";
import { until } from "../support/daemon.js";
import * as scene from "../support/page.js";
import { startProxy } from "../support/proxy.js";
import { joinAsJson } from "../support/viewer.js";

const { BARE_SCENE, assertNear, handIn, live, onScreen, read, serveScene, waitFor } = scene;

const PHONE = { viewport: { width: 300, height: 600 }, hasTouch: true, isMobile: true };
const GATE = { x: 800, y: 440 };
const cloudAt = (x, y, cast) => ({ ...BARE_SCENE, cast: { cloud: { home: [x, y] }, ...cast } });

const isInView = ({ viewport, cloud }) => {
  const span = (1000 * viewport.width) / viewport.height;
  return cloud.x - 90 >= viewport.left && cloud.x + 90 <= viewport.left + span;
};

/** A JSON viewer takes the cloud at `from`, and lets go at `to` that much later. */
function carry(viewer, from, to, afterMs) {
  viewer.send({ type: "pointer", phase: "down", ...from, t: 0 });
  viewer.send({ type: "pointer", phase: "move", ...to, t: afterMs });
  viewer.send({ type: "pointer", phase: "up", ...to, t: afterMs + 1 });
}

scene.inBrowser("playing", (open) => {
  it("the gate takes a drifting click, a screen reader's press, and any with a silent server", async (t) => {
    const daemon = await serveScene(t, cloudAt(200, 200, { gate: {} }));
    const proxy = await startProxy(t, daemon.port);
    const page = await open(t, proxy.url);
    const gate = onScreen(await live(page), GATE);
    await page.evaluate(() => {
      window.entries = 0;
      addEventListener("enter", (event) => [event.preventDefault(), window.entries++]);
    });
    const entries = (count) =>
      page.waitForFunction((n) => window.entries === n, count, { timeout: 10_000 });
    // As Firefox makes it: a count of one, and no pointer events.
    const pressAsReader = (name) =>
      page.getByRole("button", { name }).dispatchEvent("click", { detail: 1 });

    await pressAsReader("The cloud");
    await pressAsReader("The gate");
    await waitFor(page, ({ cloud }) => cloud.mood === "petted", "the pet");
    await entries(1);
    const hand = await handIn(page);
    await hand.down(gate);
    await hand.sweep({ x: 9, y: 9, steps: 2, release: true });
    await entries(2);
    proxy.stall();
    await hand.tap(gate);
    await entries(3);
    assert.equal((await read(page)).status, "live", "it did not wait to give the server up");
  });

  it("a narrow view opens on the cloud, pans by keyboard, and marks where the cloud is", async (t) => {
    const daemon = await serveScene(t, cloudAt(1400, 300));
    const page = await open(t, daemon.url, PHONE);
    const marker = page.getByRole("button", { name: "where the cloud is" });
    assert.ok(isInView(await live(page)));
    assert.ok(await marker.isHidden());
    assert.ok(await page.getByRole("button", { name: "Look right" }).isDisabled());

    await page.getByRole("button", { name: "Look left" }).press("Enter");
    await waitFor(page, ({ viewport }) => viewport.left < 810, "most of a screen's pan");
    await page.keyboard.press("ArrowLeft");
    await waitFor(page, ({ viewport }) => viewport.left < 530, "another");
    const { x, width } = await marker.boundingBox();
    assert.equal(x + width, PHONE.viewport.width);
    await marker.tap();
    await waitFor(page, isInView, "the cloud");
  });

  it("a tap does not press faded controls, and a second finger grabs while one rests", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const page = await open(t, daemon.url, PHONE);
    const readout = await live(page);
    const pause = page.getByRole("button", { name: "Pause" });
    const { x, y } = await pause.boundingBox();
    const opacityIs = (wanted) => async () =>
      (await page.locator(".controls").evaluate((it) => getComputedStyle(it).opacity)) === wanted;
    await until(opacityIs("0"), "the controls to fade");
    await page.touchscreen.tap(x + 15, y + 15);
    await until(opacityIs("1"), "the controls to return");
    assert.equal(await pause.count(), 1);

    const session = await page.context().newCDPSession(page);
    const touch = (...touchPoints) =>
      session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    const resting = { id: 0, x: 100, y: 450 };
    await touch(resting);
    await touch(resting, { id: 1, ...onScreen(readout, readout.cloud) });
    await waitFor(page, ({ cloud }) => cloud.holder === readout.viewer, "the hold");
  });

  it("the controls and the link home step off a cloud that lies beneath them", async (t) => {
    const daemon = await serveScene(t, cloudAt(1450, 930));
    const page = await open(t, daemon.url, { reducedMotion: "reduce" });
    const isOnTop = () =>
      page.locator(".cloud").evaluate((cloud) => {
        const { x, y, width, height } = cloud.getBoundingClientRect();
        return cloud.getRootNode().elementFromPoint(x + width / 2, y + height / 2) === cloud;
      });
    const readout = await live(page);
    await until(isOnTop, "the controls to make way");
    const hand = await handIn(page);
    const { x, y } = onScreen(readout, readout.cloud);
    await hand.down({ x, y });
    await hand.sweep({ x: 50 - x, y: 22 - y });
    await hand.up();
    await waitFor(page, ({ cloud }) => cloud.y < 100 && !cloud.holder, "the drop");
    await until(isOnTop, "the link to make way");
  });

  it("a cloud that is left across the gate is pushed off it", async (t) => {
    const daemon = await serveScene(t, cloudAt(200, 400, { gate: {} }));
    const parker = await joinAsJson(t, daemon.socketUrl());
    parker.send({ type: "viewer", reduced_motion: true });
    carry(parker, { x: 200, y: 400 }, GATE, 500);
    await parker.nextState(({ cloud }) => cloud.x === GATE.x, "the parking");
    await open(t, daemon.url);
    await parker.nextState(({ cloud }) => Math.abs(cloud.x - GATE.x) > 168 + 90, "a clear gate");
  });

  it("a still picture shows a thrown cloud where it will rest, and it can be taken there", async (t) => {
    const daemon = await serveScene(t, cloudAt(200, 300));
    const thrower = await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, daemon.url, { reducedMotion: "reduce" });
    const { viewer } = await live(page);
    const hand = await handIn(page);
    carry(thrower, { x: 200, y: 300 }, { x: 250, y: 360 }, 50);
    const readout = await waitFor(page, ({ cloud }) => cloud.x > 400, "the cloud's new place");
    assertNear(readout.cloud.x, 250 + 1000 / 1.1, 30);
    await hand.down(onScreen(readout, readout.cloud));
    const isTaken = ({ cloud }) => cloud.holder === viewer;
    const { step } = await thrower.nextState(isTaken, "the catch");
    const thrown = thrower.states.find(({ events }) => events.some((it) => it.kind === "throw"));
    assert.ok(step - thrown.step < 5 * 60, "it was still in flight");
    assertNear((await thrower.nextState()).cloud.x, readout.cloud.x, 2);
  });

  it("tilt goes by the angle that an iPad's sensor counts from", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const asUprightPad = `Object.defineProperty(screen.orientation, "angle", { value: 90 });
      Object.defineProperty(window, "orientation", { value: 0 });`;
    const angles = [];
    const note = ({ payload }) => payload[0] === 2 && angles.push(payload.readInt16LE(6) / 64);
    const prepare = (page) =>
      page.on("websocket", (socket) => socket.on("framesent", note)).addInitScript(asUprightPad);
    const page = await open(t, daemon.url, { ...PHONE, prepare });
    await live(page);
    const session = await page.context().newCDPSession(page);
    const level = { alpha: 0, beta: 10, gamma: 0 };
    await session.send("DeviceOrientation.setDeviceOrientationOverride", level);
    await page.getByRole("switch", { name: "Tilt" }).press("Enter");
    await until(() => angles.length > 0, "a reading");
    assert.equal(angles[0], 0);
  });
});
