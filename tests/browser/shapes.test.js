// The strip and the overlay: how they fill a box, take the pointer, and what they load.

import assert from "node:assert/strict";
import { it } from "node:test";
import { startDaemon, until } from "../support/daemon.js";
import { pictureOf } from "../support/easel.js";
import { assertNear, inBrowser, live, serveScene, waitFor } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { startSite } from "../support/site.js";
import { joinAsJson } from "../support/viewer.js";

const FOOTER = { width: 1200, height: 140 };
const PAGE = { width: 600, height: 400 };

const pageWith = (server, body) =>
  `<!doctype html><body style="margin: 0"><script src="${server}embed.js"></script>${body}`;

/** Both views show 1260 units of the stage's width, about its middle. */
const stageX = (share) => 800 + 1260 * (share - 0.5);

inBrowser("shapes", (open) => {
  for (const viewport of [FOOTER, { width: 390, height: 140 }]) {
    it(`a strip ${viewport.width} wide is grass from end to end, and plants and shows visitors in place`, async (t) => {
      const daemon = await serveScene(t, { extends: "strip", day: { hour: 12 } });
      const body = `<meadow-scene scene="trial" style="height: 140px"></meadow-scene>`;
      const site = await startSite(t, { "/": pageWith(daemon.url, body) });
      const page = await open(t, site, { landscape: true, viewport });
      await live(page);
      await until(async () => {
        const { at } = await pictureOf(page);
        const isField = (x) => at(x, 132)[1] > at(x, 132)[2] && at(x, 2)[2] > 180;
        return [1, viewport.width / 2, viewport.width - 2].every(isField);
      }, "green under blue at both ends");

      await page.mouse.click(0.9 * viewport.width, 125);
      const { moment } = await waitFor(page, (it) => it.moment.state.garden.length, "a flower");
      assertNear(moment.state.garden[0].x, stageX(0.9), 25);
      assertNear(moment.state.garden[0].y, (1000 * 125) / 140, 16);

      const other = await joinAsJson(t, daemon.socketUrl("scene=trial"));
      other.send({ type: "pointer", phase: "move", x: stageX(0.2), y: 500, t: 1 });
      await until(async () => {
        const box = await page.locator(".wisp .light").boundingBox();
        const away = [box.x + box.width / 2 - 0.2 * viewport.width, box.y + box.height / 2 - 70];
        return box.width >= 32 && Math.hypot(...away) < 3;
      }, "the visitor's wisp at its pointer");
    });
  }

  it("an overlay is 30 kB, lets presses through, follows the pointer, and shows on white and black", async (t) => {
    const daemon = await startDaemon(t);
    const relay = await startRelay(t, daemon.port);
    const body = `<button style="position: fixed; inset: 0; width: 100%; border: 0; background: white"
      onclick="style.background = 'black'"></button><meadow-scene overlay></meadow-scene>`;
    const site = await startSite(t, { "/": pageWith(relay.url, body) });
    const page = await open(t, site, { landscape: true, viewport: PAGE });
    const { viewer } = await live(page);
    const bytes = relay.served.reduce((all, file) => all + file.bytes, 0);
    const list = relay.served.map((file) => `${file.path} ${file.bytes}`).join(", ");
    t.diagnostic(`${bytes} bytes: ${list}`);
    assert.ok(bytes <= 30_000 && relay.served.length === 4, list);

    const showsFirefliesOn = (ground) =>
      until(async () => {
        const { at } = await pictureOf(page);
        const pixels = Array.from({ length: 60_000 }, (_, n) =>
          at(2 * (n % 300), 2 * Math.floor(n / 300)),
        );
        const bare = pixels.filter((it) => it.slice(0, 3).every((channel) => channel === ground));
        const amber = pixels.filter(([red, , blue]) => red - blue > 100);
        return bare.length > 0.7 * pixels.length && amber.length > 64;
      }, `amber lights on a page of ${ground}`);
    await showsFirefliesOn(255);
    await page.mouse.click(60, 300);
    await showsFirefliesOn(0);

    const watcher = await joinAsJson(t, daemon.socketUrl("scene=fireflies"));
    const ours = () => watcher.states.at(-1)?.pointers.find((it) => it.viewer === viewer);
    await page.mouse.move(450, 100);
    await until(() => Math.abs(ours()?.x - stageX(0.75)) < 2, "the pointer on the stage");
    assertNear(ours().y, 335 + 650 / 4, 2);
  });

  it("the overlay's cut of the element fetches the widgets when it is given another scene", async (t) => {
    const daemon = await startDaemon(t);
    const body = `<meadow-scene scene="fireflies"></meadow-scene>`;
    const page = await open(t, await startSite(t, { "/": pageWith(daemon.url, body) }));
    assert.equal((await live(page)).cloud, undefined);
    await page.locator("meadow-scene").evaluate((it) => it.setAttribute("scene", "404"));
    await waitFor(page, ({ cloud }) => cloud, "the cloud");
    await page.getByRole("link", { name: "Go home" }).waitFor();
  });
});
