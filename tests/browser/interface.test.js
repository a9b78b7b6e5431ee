// What a page can ask of <meadow-scene>, and what it is told.

import assert from "node:assert/strict";
import { it } from "node:test";
import { until } from "../support/daemon.js";
import * as scene from "../support/page.js";
import { startSite } from "../support/site.js";
import { joinAsJson } from "../support/viewer.js";

const { BARE_SCENE, live, serveScene, waitFor } = scene;

const LISTEN = `<script>
  heard = { connect: [], disconnect: [], error: [], world: [], crash: [] };
  for (const type in heard) document.addEventListener(type, (it) => heard[type].push(it.detail));
  onerror = (it) => heard.crash.push(it);
</script>`;

/** Every address of the site has `body`, and `element` is its first scene. */
function siteWith(t, daemon, body) {
  const script = `<script src="${daemon.url}embed.js" async></script>`;
  const html = `<!doctype html><meta charset="utf-8"><body style="margin: 0">${LISTEN}${body}
    <script>element = document.querySelector("meadow-scene")</script>${script}`;
  return startSite(t, { "/": html, 404: html });
}

/** The details of all events of that type, once there are `count`. */
function heard(page, type, count = 0) {
  return until(async () => {
    const details = await page.evaluate((name) => window.heard[name], type);
    return details.length >= count && details;
  }, `${count} of ${type}`);
}

const set = (page, properties) =>
  page.evaluate((values) => void Object.assign(window.element, values), properties);

scene.inBrowser("the element's interface", (open) => {
  it("send throws the cloud, and world and state say what a JSON viewer is told", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const observer = await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, await siteWith(t, daemon, "<meadow-scene></meadow-scene>"));
    await live(page);
    const send = (input) => page.evaluate((it) => window.element.send(it), input);
    for (const [phase, x, atMs] of [
      ["down", 800, 0],
      ["move", 900, 50],
      ["up", 900, 51],
    ]) {
      assert.equal(await send({ type: "pointer", phase, x, y: 300, t: atMs }), true);
    }
    await assert.rejects(send({ type: "shout" }), /TypeError/);

    await heard(page, "world", 2);
    const state = await page.evaluate(() => window.element.state);
    await observer.nextState(({ step }) => step > state.step);
    assert.deepEqual(
      state,
      observer.states.find(({ step }) => step === state.step),
    );
    const events = observer.states.flatMap((it) => it.events);
    assert.deepEqual(await heard(page, "world"), events);

    await daemon.stop();
    assert.equal((await heard(page, "disconnect", 1))[0].reason, "shutting_down");
    assert.equal((await heard(page, "error", 1))[0].reason, "unreachable");
    assert.equal(await page.evaluate(() => window.element.state), null);
    assert.equal(await send({ type: "pet" }), false);
    assert.equal((await heard(page, "disconnect")).length, 1);
  });

  it("error names an unknown scene, a full server and a bad address, and is no crash", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE, ["--max-viewers", "1"]);
    await joinAsJson(t, daemon.socketUrl());
    const page = await open(t, await siteWith(t, daemon, '<meadow-scene scene="medow">'));
    assert.match((await heard(page, "error", 1))[0].detail, /medow/);
    await set(page, { scene: null });
    await heard(page, "error", 2);
    await set(page, { server: "ftp://127.0.0.1/" });
    assert.deepEqual(
      (await heard(page, "error", 3)).map(({ reason }) => reason),
      ["unknown_scene", "too_many_viewers", "bad_server"],
    );
    assert.deepEqual(await heard(page, "crash"), []);
  });

  it("a room is any text or the page's path, on the daemon's own page too", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const site = await siteWith(t, daemon, '<meadow-scene room="{path}"></meadow-scene>');
    const page = await open(t, `${site}blog/one?x=1`);
    const [{ room }] = await heard(page, "connect", 1);
    const observer = await joinAsJson(t, daemon.socketUrl(`room=${room}`));
    await observer.nextState(({ viewers }) => viewers === 2, "the page, in its room");
    await page.evaluate(() => history.pushState(null, "", "/blog/two"));
    assert.notEqual((await heard(page, "connect", 2))[1].room, room);

    await set(page, { room: "our room" });
    await heard(page, "connect", 3);
    const own = await open(t, `${daemon.url}?room=our room`);
    await waitFor(own, ({ moment }) => moment.state.viewers === 2, "the two pages to meet");
  });

  it("the page chooses the controls and the strings, keeps its slot, and is what is linked", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const body = `<meadow-scene lang="nl"><h1 slot="above">Welcome</h1><p>Closed</p></meadow-scene>
      <script>document.querySelector("meadow-scene").strings = { pause: "Halt" }</script>`;
    const address = `${await siteWith(t, daemon, body)}article?x=1`;
    const page = await open(t, address, { permissions: ["clipboard-read", "clipboard-write"] });
    await live(page);
    const labels = () =>
      page.locator(".controls button:visible").evaluateAll((all) => all.map((it) => it.title));
    assert.ok((await labels()).includes("Halt"));
    assert.ok(!(await labels()).includes("Switch scene"));
    await set(page, { controls: "switch pause", strings: { cloud: "Die Wolke" } });
    assert.deepEqual(await labels(), ["Switch scene", "Pause"]);
    await page.getByRole("button", { name: "Die Wolke" }).waitFor();
    await set(page, { controls: "" });
    assert.ok(await page.locator(".controls").isHidden());

    await set(page, { controls: "link" });
    await page.getByRole("button", { name: "Copy link" }).click();
    await page.getByText("Link copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), address);

    assert.ok(await page.getByText("Closed").isHidden());
    const { x, y } = await page.getByRole("heading").boundingBox();
    const topmost = ([left, top]) => document.elementFromPoint(left + 5, top + 5).localName;
    assert.equal(await page.evaluate(topmost, [x, y]), "h1");
  });
});
