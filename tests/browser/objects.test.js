// Objects in real browsers: by mouse, finger and keyboard, shared, saved and replayed.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { meadowd, outputOf, root, scratch, startDaemon, until } from "../support/daemon.js";
import { assertNear, handIn, inBrowser, live, read, serveScene, waitFor } from "../support/page.js";
import { recordingsIn } from "../support/recordings.js";

const FOOTBALL = join(root, "deploy/scenes/examples/football.json");
const BALL = {
  id: "ball",
  shape: "sphere",
  size: [0.6, 0.6, 0.6],
  position: [0, 0.3, 0],
  body: {},
};
const LAMP = { id: "lamp", label: "<b>Lamp</b>", position: [-3, 1, 0], toggle: { on: false } };

const handleOf = (page, id) => page.locator(`[data-id=${id}]`);

async function centreOf(page, id) {
  await waitFor(page, ({ objects }) => objects, "the objects");
  const { x, y, width, height } = await handleOf(page, id).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

function scoreOf(page, red, blue) {
  const isScore = ({ moment: { state } }) => state.values.red === red && state.values.blue === blue;
  return waitFor(page, isScore, `${red} to ${blue}`);
}

/** The mean brightness, from 0 to 255, of a small square of the page. */
async function brightnessAt(page, { x, y }) {
  const png = await page.screenshot({ clip: { x: x - 3, y: y - 3, width: 6, height: 6 } });
  return page.evaluate(
    async (bytes) => {
      const pen = new OffscreenCanvas(6, 6).getContext("2d");
      pen.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      const { data } = pen.getImageData(0, 0, 6, 6);
      return data.reduce((all, value, at) => all + (at % 4 < 3 ? value : 0), 0) / 108;
    },
    [...png],
  );
}

inBrowser("objects", (open) => {
  test("two browsers play football to a score that survives a restart, and the replay agrees", async (t) => {
    const [state, recordings] = [scratch(t), scratch(t)];
    const daemon = await startDaemon(t, [FOOTBALL, "--state", state, "--record", recordings]);
    const [red, blue] = await Promise.all([open(t, daemon.url), open(t, daemon.url)]);
    await Promise.all([live(red), live(blue)]);

    const mouse = await handIn(red);
    await mouse.down(await centreOf(red, "ball"));
    await mouse.sweep({ x: 110, steps: 10, release: true });
    await Promise.all([scoreOf(red, 1, 0), scoreOf(blue, 1, 0)]);
    await waitFor(blue, ({ bursts }) => bursts === 1, "confetti");

    await blue.getByRole("button", { name: /^Football\. Arrow keys/ }).focus();
    for (let push = 0; push < 3; push++) await blue.keyboard.press("ArrowLeft");
    await Promise.all([scoreOf(red, 1, 1), scoreOf(blue, 1, 1)]);
    assert.equal(await blue.locator(".object-news").textContent(), "blue: 1");

    await daemon.stop();
    const [recording] = recordingsIn(recordings);
    await outputOf(meadowd, ["replay", "--verify", recording]);
    const again = await startDaemon(t, [FOOTBALL, "--state", state]);
    await scoreOf(await open(t, again.url), 1, 1);
  });

  test("a finger and the keyboard work a switch, and a held ball stops at a wall, under the framing camera", async (t) => {
    const wall = { size: [0.1, 3, 3], position: [2, 1.5, 0], solid: true };
    const daemon = await serveScene(t, { parts: [BALL, LAMP, wall] });
    const page = await open(t, daemon.url, { hasTouch: true });
    await live(page);
    const finger = await handIn(page, "touch");
    const lamp = (checked) => page.getByRole("switch", { name: "<b>Lamp</b>", checked });
    await lamp(false).waitFor();
    await finger.tap(await centreOf(page, "lamp"));
    await lamp(true).press("Enter");
    await lamp(false).waitFor();

    await finger.down(await centreOf(page, "ball"));
    await finger.sweep({ y: -30 });
    const agrees = ({ objects: { ball }, moment: { state }, viewer }) =>
      state.objects.ball.holder === viewer &&
      ball.y > 0.6 &&
      Math.abs(ball.y - state.objects.ball.y) < 0.02;
    await waitFor(page, agrees, "the server to have it where the hand does");
    await finger.sweep({ x: 190 });
    const isStopped = ({ objects: { ball } }) => Math.abs(ball.x - (2 - 0.05 - 0.3)) < 0.02;
    await waitFor(
      page,
      (now) => isStopped(now) && isStopped(now.moment.state),
      "the wall to stop it",
    );
  });

  test("a ball in the hand follows the pointer before the server has heard, and a ring invites", async (t) => {
    const daemon = await serveScene(t, { parts: [BALL, LAMP] });
    const page = await open(t, daemon.url);
    await live(page);
    const start = await centreOf(page, "ball");
    const ring = handleOf(page, "ball").locator(".object-ring");
    // It shows once as the scene appears.
    await page.waitForFunction(
      (each) => each.getAnimations().length === 0 && getComputedStyle(each).opacity === "0",
      await ring.elementHandle(),
    );
    await page.mouse.move(start.x + 40, start.y);
    await page.waitForFunction(
      (each) => getComputedStyle(each).opacity > 0.1,
      await ring.elementHandle(),
    );

    const mouse = await handIn(page);
    await mouse.down(start);
    await waitFor(
      page,
      ({ moment, viewer }) => moment.state.objects.ball.holder === viewer,
      "the grab",
    );
    await page.evaluate(() => {
      WebSocket.prototype.send = () => {};
      const element = document.querySelector("meadow-scene");
      const note = () => {
        window.highest = Math.max(window.highest ?? 0, element.readout.objects.ball.y);
        requestAnimationFrame(note);
      };
      note();
    });
    await until(async () => {
      for (const y of [-60, 60]) await mouse.sweep({ y, steps: 12 });
      return page.evaluate(() => window.highest > 0.6);
    }, "the ball to rise");
    assertNear((await read(page)).moment.state.objects.ball.y, 0.3, 0.01);
  });

  test("a still picture shows a lamp go on, and a ball where it comes to rest", async (t) => {
    const lamp = { ...LAMP, color: "#ffd590", emissive: 1.2 };
    const ball = { ...BALL, color: "#fff", tip: "#fff", unlit: true };
    const daemon = await serveScene(t, {
      ground: { tufts: 0 },
      sky: { ridges: 0 },
      parts: [ball, lamp],
    });
    const page = await open(t, daemon.url, { landscape: true, reducedMotion: "reduce" });
    await live(page);
    const [lampAt, ballAt] = [await centreOf(page, "lamp"), await centreOf(page, "ball")];
    await until(async () => (await brightnessAt(page, ballAt)) > 240, "the ball, under its handle");
    const dark = await brightnessAt(page, lampAt);

    await page.evaluate(() => {
      const element = document.querySelector("meadow-scene");
      element.send({ type: "activate", target: "lamp" });
      element.send({ type: "nudge", target: "ball", x: 1, y: 0 });
    });
    await waitFor(page, ({ objects }) => objects.lamp.on && objects.ball.x > 0.5, "both to change");
    await until(async () => (await brightnessAt(page, lampAt)) > dark + 50, "the lamp to shine");
    await until(async () => (await brightnessAt(page, ballAt)) < 150, "the ball to have gone");
    assert.ok((await brightnessAt(page, await centreOf(page, "ball"))) > 240);
  });
});
