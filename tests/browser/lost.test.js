// The 404 world as a page: the gate, and the way home.

import assert from "node:assert/strict";
import { it } from "node:test";
import { startDaemon } from "../support/daemon.js";
import * as scene from "../support/page.js";
import { startSite } from "../support/site.js";
import { joinAsJson } from "../support/viewer.js";

const { handIn, live, onScreen, serveScene, waitFor } = scene;

const GATE = { x: 800, y: 440 };
const GATE_SCENE = { view: "404", cast: { gate: {} } };

const startHome = (t) => startSite(t, { "/": "<h1>Home</h1>" });

scene.inBrowser("the 404 world", (open) => {
  it("pointing at the gate swings the rope for others; a press takes only the presser home", async (t) => {
    const home = await startHome(t);
    const windless = { view: "404", rhythms: {}, cast: { gate: {}, rope: {} } };
    const daemon = await serveScene(t, windless, ["--home", home]);
    const [presser, watcher] = [await open(t, daemon.url), await open(t, daemon.url)];
    assert.ok(Math.abs((await live(watcher)).moment.state.rope.angle) < 0.1);
    const { x, y } = onScreen(await live(presser), GATE);
    await presser.mouse.move(x, y);
    await waitFor(watcher, ({ moment }) => Math.abs(moment.state.rope.angle) > 0.3, "the swing");

    const reel = await scene.film(watcher);
    await presser.mouse.click(x, y);
    await presser.waitForURL(home);
    await waitFor(watcher, ({ moment }) => moment.state.gate.mode === "idle", "the entry to end");
    assert.ok((await reel()).some(({ moment }) => moment.state.gate.mode === "entered"));
    assert.equal(watcher.url(), daemon.url);
  });

  it("neither the cloud in front of the gate, nor a drag across it, enters it", async (t) => {
    const cast = { gate: {}, cloud: { home: [GATE.x, GATE.y] } };
    const daemon = await serveScene(t, { view: "404", cast });
    const observer = await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, `${daemon.url}?scene=trial`);
    const readout = await live(page);
    const hand = await handIn(page);
    await hand.tap(onScreen(readout, GATE));
    await observer.nextState(({ cloud }) => cloud.mood === "petted", "the pet");
    await hand.down(onScreen(readout, GATE));
    await hand.sweep({ x: 20 });
    await observer.nextState(({ cloud }) => cloud.x > GATE.x + 60, "the drag");
    await hand.up();
    await hand.down(onScreen(readout, { x: GATE.x, y: GATE.y + 120 }));
    await hand.sweep({ x: -20, release: true });
    await observer.nextState(({ pointers }) => pointers[0].x < GATE.x - 60, "the second drag");
    await observer.nextState();
    assert.ok(observer.states.every(({ gate }) => gate.mode !== "entered"));
  });

  it("the keyboard heats the gate and enters it, even while paused", async (t) => {
    const home = await startHome(t);
    const daemon = await serveScene(t, GATE_SCENE, ["--home", home]);
    const observer = await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, daemon.url);
    await live(page);
    await page.keyboard.press("Tab");
    await observer.nextState(({ gate }) => gate.mode === "hot", "the gate to be hot");
    await page.getByRole("button", { name: "Pause" }).press("Enter");
    await observer.nextState(({ gate }) => gate.mode === "idle", "the gate to cool");
    await page.getByRole("button", { name: "Play" }).waitFor();
    await page.getByRole("button", { name: "The gate" }).press("Enter");
    await page.waitForURL(home);
  });

  it("with no connection the gate still leads home, unless the host page says no", async (t) => {
    const daemon = await serveScene(t, GATE_SCENE, ["--home", "/not-this-one"]);
    const site = await startSite(t, {
      "/start": "<h1>Home</h1>",
      404: `<body style="margin: 0"><script src="${daemon.url}embed.js"></script>
            <meadow-scene home="/start"></meadow-scene>`,
    });
    const page = await open(t, `${site}gone`);
    const { x, y } = onScreen(await live(page), GATE);
    const refusal = await page.evaluateHandle(() => {
      const refuse = (event) => [event.preventDefault(), event.detail.home].at(-1);
      const once = { once: true };
      return [new Promise((done) => addEventListener("enter", (it) => done(refuse(it)), once))];
    });
    await page.mouse.click(x, y);
    assert.equal(await refusal.evaluate(([home]) => home), `${site}start`);

    await daemon.stop();
    await page.getByText("Rejoining").waitFor();
    assert.equal(page.url(), `${site}gone`);
    await page.mouse.click(x, y);
    await page.waitForURL(`${site}start`);
  });

  it("an unknown nested address shows it, its path as text and a link home", async (t) => {
    const daemon = await startDaemon(t);
    const responses = [];
    const prepare = (page) => page.on("response", (response) => responses.push(response));
    const page = await open(t, `${daemon.url}x/<b>y/z?q=1`, { prepare, landscape: true });
    const { moment } = await live(page);
    assert.ok(moment.state.gate);
    assert.equal(responses[0].status(), 404);
    assert.equal(await page.locator(".path").textContent(), "Nothing at /x/<b>y/z");
    assert.equal(
      await page.getByRole("link", { name: "Go home" }).getAttribute("href"),
      daemon.url,
    );
    assert.ok(await page.getByRole("img", { name: "404 NOT FOUND" }).isVisible());

    for (const response of responses) {
      assert.ok(response.url().startsWith(daemon.url), "nothing comes from another host");
      assert.doesNotMatch(await response.text(), /three\.js/i);
    }
  });
});
