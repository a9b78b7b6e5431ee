// Listing viewers, sending one away, and bans, on one machine and in a cluster.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { ask, startPlot } from "../support/api.js";
import { idOf } from "../support/cluster.js";
import { scratch, until } from "../support/daemon.js";
import { marksOf, plant } from "../support/garden.js";
import { startNats } from "../support/nats.js";
import { knock, verdict } from "../support/raw.js";
import { joinAsJson } from "../support/viewer.js";

const [PEST, OTHER] = ["192.0.2.77", "192.0.2.88"];
const from = (address) => ({ headers: { "X-Forwarded-For": address } });
const visitFrom = (t, node, address, query) => joinAsJson(t, node.socketUrl(query), from(address));
const closeOf = async (viewer) => (await until(() => viewer.closed, "a Close")).code;
const sendAway = (node, viewer, query = "") =>
  ask(node, "DELETE", `rooms/plot/main/viewers/${idOf(viewer)}${query}`);

async function refusalAt(t, node, address) {
  const viewer = await knock(t, node, from(address));
  viewer.socket.destroy();
  return verdict(viewer.response)[1];
}

describe("viewers and bans", { concurrency: 3 }, () => {
  it("list a room's viewers by id, and send one away who may come back", async (t) => {
    const daemon = await startPlot(t);
    const [first, second] = [await visitFrom(t, daemon, PEST), await visitFrom(t, daemon, PEST)];
    const elsewhere = await visitFrom(t, daemon, PEST, "room=b");
    await plant(second);
    const listed = async (query = "") =>
      (await ask(daemon, "GET", `rooms/plot/main/viewers${query}`)).body.viewers.map((it) => [
        it.id,
        it.planted,
      ]);
    assert.deepEqual(await listed(), [
      [idOf(first), false],
      [idOf(second), true],
    ]);
    assert.deepEqual(await listed(`?after=${idOf(first)}`), [[idOf(second), true]]);

    assert.equal((await sendAway(daemon, elsewhere)).body.error, "unknown_viewer");
    assert.deepEqual((await sendAway(daemon, second)).body, { sent_away: 1 });
    assert.equal(await closeOf(second), 4004);
    await first.nextState((state) => state.viewers === 1 && state.garden.length === 1);
    assert.equal(await refusalAt(t, daemon, PEST), undefined);
  });

  it("keep out a whole /64 until the time is up, and show and store no address", async (t) => {
    const folder = scratch(t);
    const flags = ["--state", folder, "--log-level=debug", "--date", "2020-05-01T12:00:00Z"];
    const daemon = await startPlot(t, flags);
    const [pest, other] = [
      await visitFrom(t, daemon, "2001:db8::1"),
      await visitFrom(t, daemon, OTHER),
    ];
    await plant(pest);
    const answers = [await ask(daemon, "GET", "rooms/plot/main/viewers")];
    answers.push(await sendAway(daemon, pest, "?ban=3"));
    assert.equal(await refusalAt(t, daemon, "2001:db8::2"), "banned");
    await other.nextState((state) => state.garden.length === 0, "the mark to go");
    await until(async () => !(await refusalAt(t, daemon, "2001:db8::2")), "the ban to end");

    const { stdout, stderr } = await daemon.stop();
    const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1"));
    assert.doesNotMatch(
      [stdout, stderr, JSON.stringify(answers), ...files].join(),
      /2001:db8|192\.0\.2/,
    );
  });

  it("hold on every node, later ones too, and take back the address's marks alone", async (t) => {
    const nats = ["--nats", (await startNats(t)).url];
    const [plain, owners] = await Promise.all([startPlot(t, nats, []), startPlot(t, nats)]);
    const other = await visitFrom(t, owners, OTHER);
    const earlier = await visitFrom(t, owners, PEST);
    const elsewhere = await visitFrom(t, owners, PEST, "room=b");
    const pest = await visitFrom(t, plain, PEST);
    for (const [index, viewer] of [other, earlier, elsewhere, pest].entries()) {
      assert.equal(await plant(viewer, 500 + 200 * index), "planted");
    }
    earlier.socket.close();
    const listed = async () => (await ask(owners, "GET", "rooms/plot/main/viewers")).body.viewers;
    await until(async () => (await listed()).length === 2 && marksOf(other) === 3, "two viewers");

    assert.deepEqual((await sendAway(owners, pest, "?ban=600")).body, { sent_away: 2 });
    assert.deepEqual([await closeOf(pest), await closeOf(elsewhere)], [4005, 4005]);
    await other.nextState((state) => state.garden.length === 1, "the other's mark alone");
    assert.deepEqual((await ask(owners, "GET", "rooms/plot/b")).body.garden, []);
    for (const node of [plain, owners]) assert.equal(await refusalAt(t, node, PEST), "banned");

    const later = await startPlot(t, nats, []);
    await until(() => refusalAt(t, later, PEST), "a new node to learn of the ban");
    assert.equal(await refusalAt(t, later, OTHER), undefined);
    await ask(owners, "DELETE", "bans");
    for (const node of [plain, owners, later])
      assert.equal(await refusalAt(t, node, PEST), undefined);
  });
});
