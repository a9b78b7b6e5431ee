// The owner's console in a real browser, and the manual's curl line as two visitors see it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { ADMIN, ask, consoleLink, TOKEN } from "../support/api.js";
import { idOf, visit } from "../support/cluster.js";
import { outputOf, root, scratchFile, startDaemon, until } from "../support/daemon.js";
import { PLOT, plant } from "../support/garden.js";
import { startNats } from "../support/nats.js";
import { inBrowser, live, waitFor } from "../support/page.js";

const MARKUP = '<img src=x onerror="alert(1)">';
const SCENE = JSON.stringify({ ...PLOT, name: MARKUP });

async function openConsole(t, open, options) {
  const daemon = await startDaemon(t, [scratchFile(t, "plot.json", SCENE), ...ADMIN]);
  const viewer = await visit(t, daemon);
  const page = await open(t, `${await consoleLink(daemon)}#token=${TOKEN}`, options);
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  const answer = (name) => press(name, page.getByRole("dialog"));
  return { daemon, viewer, page, press, answer };
}

const untilOrders = (viewer, count) =>
  viewer.nextState((state) => state.values.orders === count, `${count} orders`);

inBrowser("the console", (open) => {
  it("shows the rooms, live, and gives every command, asking before it destroys", async (t) => {
    const viewport = { width: 1280, height: 800 };
    const { daemon, viewer, page, press, answer } = await openConsole(t, open, { viewport });
    await page.getByRole("button", { name: "main in plot, 2 viewers" }).waitFor();
    await live(page.frames()[1]);
    assert.ok(!page.url().includes(TOKEN));
    assert.equal(await page.locator("#room-title").textContent(), `main in ${MARKUP}`);
    assert.equal(await page.locator("main img").count(), 0);
    const captions = () => page.locator("figcaption").allTextContents();
    const CHARTED = /^Viewers2,Step time[\d.]+ ms,Bytes sent[1-9][\d.]* k?B\/s$/;
    await until(async () => CHARTED.test(await captions()), "the charts");

    await press("order");
    await untilOrders(viewer, 1);
    await page.getByRole("spinbutton", { name: "orders" }).fill("41");
    await press("Set orders");
    await untilOrders(viewer, 41);
    await press("snow");
    await page.getByRole("button", { name: "snow", pressed: true }).waitFor();

    await plant(viewer);
    await press("Reset the room");
    await answer("Cancel");
    await press("Clear the garden");
    await answer("Clear it");
    await viewer.nextState((state) => state.garden.length === 0 && state.values.orders === 41);
    await press("Reset the room");
    await answer("Reset it");
    await untilOrders(viewer, 0);

    await ask(daemon, "PUT", "rooms/plot/attic/values/orders", { body: { value: 5 } });
    await page.getByRole("searchbox").fill("atti");
    await press("attic in plot, 0 viewers");
    const shown = () => page.getByRole("spinbutton").inputValue();
    await until(async () => (await shown()) === "5", "the other room's value");
    await daemon.stop();
    await page.getByText("No answer").waitFor();
  });

  it("fits a phone, bans a viewer by touch, and asks for a token that it lacks", async (t) => {
    const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
    const { daemon, viewer, page, answer } = await openConsole(t, open, phone);
    await page.getByRole("button", { name: `Send away viewer ${idOf(viewer)}` }).tap();
    const overflow = () => document.documentElement.scrollWidth - 360;
    assert.equal(await page.evaluate(overflow), 0);
    await page.getByLabel("Keep its address out").selectOption("for an hour");
    await answer("Send away");
    assert.equal((await until(() => viewer.closed, "a Close")).code, 4005);

    await page.goto(`${await consoleLink(daemon)}#token=stale`);
    await page.getByText("That is not this daemon's token").waitFor();
    await page.getByLabel("Token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Rooms" }).first().waitFor();
  });

  it("the manual's curl line brings petals and raises the sign's number on two nodes", async (t) => {
    const flags = ["deploy/scenes/examples/shop.json", "--nats", (await startNats(t)).url];
    const nodes = await Promise.all([[], ADMIN].map((more) => startDaemon(t, [...flags, ...more])));
    const pages = [];
    for (const node of nodes) {
      pages.push(await open(t, node.url));
      await waitFor(
        pages.at(-1),
        ({ status, objects }) => status === "live" && objects,
        "the shop",
      );
    }
    const [line] = readFileSync(join(root, "docs/guide/api.md"), "utf8").match(/^curl .*/m);
    const ours = line.replace("http://127.0.0.1:8405/", await consoleLink(nodes[1]));
    const [printed] = await Promise.all([
      outputOf("sh", ["-c", ours], { env: { PATH: process.env.PATH, MEADOW_ADMIN_TOKEN: TOKEN } }),
      ...pages.map((page) =>
        waitFor(page, (it) => it.bursts === 1 && it.moment.state.values.orders === 1, "petals"),
      ),
    ]);
    assert.deepEqual(JSON.parse(printed), { applied: 1, repeated: 0 });
  });
});
