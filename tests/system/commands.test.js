// An owner's commands reach any room exactly once, on one machine and from any node of a cluster.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ask, listAll, startPlot } from "../support/api.js";
import { seededRandom } from "../support/chance.js";
import { roomsOwned, visit } from "../support/cluster.js";
import { meadowd, outputOf, scratch, until } from "../support/daemon.js";
import { marksOf, plant } from "../support/garden.js";
import { natsClient, startNats } from "../support/nats.js";
import { recordingsIn } from "../support/recordings.js";

const statusOf = async (...request) => (await ask(...request)).status;
const order = (daemon, room, key) =>
  statusOf(daemon, "POST", `rooms/plot/${room}/cues/order`, { key });
const stateOf = async (daemon, room) => (await ask(daemon, "GET", `rooms/plot/${room}`)).body;
const ordersIn = async (daemon, room) => (await stateOf(daemon, room)).values.orders;
const isDone = (status) => status >= 200 && status < 300;

/** Sends 1,000 keyed cues, each until it is acknowledged, and calls `disturb` now and then. */
async function orderThroughTrouble(chooseDaemon, troubles, disturb) {
  const random = seededRandom(17);
  let [sent, acknowledged, allowed] = [0, 0, 0];
  const send = async () => {
    while (sent < 1000) {
      const key = `order-${sent++}`;
      await until(() => acknowledged <= allowed, "the next trouble", 60_000);
      const attempt = () => order(chooseDaemon(), "shop", key).then(isDone, () => false);
      await until(attempt, `an answer to ${key}`, 60_000);
      acknowledged++;
    }
  };
  const trouble = async () => {
    for (let round = 0; round < troubles; round++) {
      const at = ((round + random()) * 900) / troubles;
      allowed = at + 100;
      while (acknowledged < at) await sleep(1);
      await disturb();
    }
    allowed = 1000;
  };
  await Promise.all([trouble(), ...Array.from({ length: 8 }, send)]);
}

/** Each gives `[near, far]`: where viewers are, and where commands go. */
const SETTINGS = {
  "on one machine": async (t, args = []) => {
    const daemon = await startPlot(t, ["--state", scratch(t), ...args]);
    return [daemon, daemon];
  },
  "in a cluster": async (t, args = []) => {
    const { url } = await startNats(t);
    return Promise.all([0, 1].map(() => startPlot(t, ["--nats", url, ...args])));
  },
};

for (const [where, startBoth] of Object.entries(SETTINGS)) {
  describe(`commands ${where}`, { concurrency: 4 }, () => {
    it("reach one room, or every room with viewers, once for each key", async (t) => {
      const [near, far] = await startBoth(t);
      const viewers = [await visit(t, near), await visit(t, far), await visit(t, near, "room=b")];
      assert.ok(isDone(await order(far, "asleep")));
      for (const [room, key] of [["b", "x"], ["b", "x"], ["*", "y"], ["*", "y"], ["*"]]) {
        assert.ok(isDone(await order(far, room, key)));
      }
      const orders = await Promise.all(["main", "b", "asleep"].map((it) => ordersIn(far, it)));
      assert.deepEqual(orders, [2, 3, 1]);
      await viewers[2].nextState((state) => state.values.orders === 3);
      const events = viewers[2].states.flatMap((state) => state.events);
      assert.equal(events.filter(({ kind }) => kind === "cue").length, 3);
      const listed = (await listAll(far)).map((it) => `${it.room} ${it.viewers}`);
      assert.deepEqual(listed, ["asleep 0", "b 1", "main 2"]);
    });

    it("change nothing if they name what is not there, or the store is full", async (t) => {
      const [, far] = await startBoth(t, ["--max-checkpoints=0", "--max-rooms=1"]);
      for (const [method, path] of [
        ["POST", "rooms/plot/main/cues/nothing"],
        ["POST", "rooms/plot/*/cues/nothing"],
        ["PUT", "rooms/plot/main/values/nothing"],
        ["POST", "rooms/nothing/main/cues/order"],
        ["GET", "rooms/plot/nothing"],
      ]) {
        const body = method === "PUT" ? { value: 1 } : undefined;
        assert.equal(await statusOf(far, method, path, { body }), 404, path);
      }
      assert.ok(isDone(await order(far, "a")));
      assert.ok((await order(far, "b")) >= 400);
      assert.deepEqual([await ordersIn(far, "a"), await ordersIn(far, "main")], [1, 0]);
    });

    it("clear a garden and reset a room under its viewers", async (t) => {
      const [near, far] = await startBoth(t);
      const viewer = await visit(t, near, "room=a");
      await plant(viewer);
      await ask(far, "PUT", "rooms/plot/a/values/orders", { body: { value: 7 } });
      await ask(far, "DELETE", "rooms/plot/a/garden");
      await viewer.nextState((state) => state.values.orders === 7 && marksOf(viewer) === 0);

      await ask(far, "DELETE", "rooms/plot/a", { key: "reset" });
      await order(far, "a");
      await ask(far, "DELETE", "rooms/plot/a", { key: "reset" });
      await viewer.nextState((state) => state.values.orders === 1 && state.viewers === 1);
      assert.deepEqual(
        viewer.hellos.map((it) => it.epoch),
        [1, 2],
      );
    });

    it("set the weather of rooms present and future", async (t) => {
      const [near, far] = await startBoth(t);
      const present = await visit(t, near);
      const body = { kind: "snow", intensity: 1, seconds: 3600 };
      assert.ok(isDone(await statusOf(far, "PUT", "scenes/plot/weather", { body })));
      for (const viewer of [present, await visit(t, near, "room=future")]) {
        await viewer.nextState((state) => state.sky.weather === "snow", "snow");
      }
    });
  });
}

describe("commands and trouble", { concurrency: 3 }, () => {
  it("apply 1,000 keyed cues exactly once across random SIGKILLs", async (t) => {
    const args = ["--state", scratch(t)];
    let daemon = await startPlot(t, args);
    await orderThroughTrouble(
      () => daemon,
      10,
      async () => {
        await daemon.stop("SIGKILL");
        daemon = await startPlot(t, args);
      },
    );
    await daemon.stop("SIGKILL");
    assert.equal(await ordersIn(await startPlot(t, args), "shop"), 1000);
  });

  it("apply them exactly once across changes of owner", async (t) => {
    const args = ["--nats", (await startNats(t)).url];
    const nodes = await Promise.all([0, 1].map(() => startPlot(t, args)));
    const signals = ["SIGKILL", "SIGTERM", "SIGKILL"];
    let turn = 0;
    await orderThroughTrouble(
      () => nodes[turn++ % 2],
      signals.length,
      async () => {
        const owned = await until(async () => {
          const counts = await roomsOwned(nodes);
          return counts.includes(1) && counts;
        }, "an owner");
        await nodes[owned.indexOf(1)].stop(signals.pop());
        nodes[owned.indexOf(1)] = await startPlot(t, args);
      },
    );
    assert.equal(await ordersIn(nodes[0], "shop"), 1000);
  });

  it("are not acknowledged while the disk fails, and are recorded for a replay", async (t) => {
    const [folder, recordings] = [scratch(t), scratch(t)];
    const daemon = await startPlot(t, ["--state", folder, "--record", recordings]);
    const viewer = await visit(t, daemon);
    const body = { kind: "fog", intensity: 1, seconds: 3600 };
    await ask(daemon, "PUT", "scenes/plot/weather", { body });
    await ask(daemon, "DELETE", "rooms/plot/main");
    await order(daemon, "main");
    await viewer.nextState((state) => state.values.orders === 1);
    mkdirSync(join(folder, "plot.a.checkpoint.new"));
    for (let i = 0; i < 2; i++) assert.equal(await order(daemon, "a", "x"), 503);
    assert.equal((await daemon.stop()).status, 1);
    const main = recordingsIn(recordings).find((path) => path.includes(".main."));
    await outputOf(meadowd, ["replay", main, "--verify"]);

    const later = await visit(t, await startPlot(t, ["--state", folder]), "room=new");
    await later.nextState((state) => state.sky.weather === "fog", "fog after a restart");
  });

  it("list 1,200 stored rooms in pages, from a folder and from NATS", async (t) => {
    const names = Array.from({ length: 1200 }, (_, i) => `r${i}`).sort();
    const folder = scratch(t);
    const first = await startPlot(t, ["--state", folder]);
    await order(first, names[0]);
    await first.stop();
    const pathOf = (name) => join(folder, `plot.${name}.checkpoint`);
    for (const name of names.slice(1)) copyFileSync(pathOf(names[0]), pathOf(name));

    const nats = await startNats(t);
    const node = await startPlot(t, ["--nats", nats.url]);
    const client = await natsClient(t, nats);
    for (const name of names.slice(1))
      client.publish(`$KV.meadow-checkpoints.room.plot.${name}`, "-");
    await client.store(`room.plot.${names[0]}`, "-");
    for (const daemon of [await startPlot(t, ["--state", folder]), node]) {
      assert.deepEqual(
        (await listAll(daemon)).map((it) => it.room),
        names,
      );
    }
  });
});
