// What the owner's commands cost viewers, and what listing many stored rooms costs the steps.

import { copyFileSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, ask, listAll } from "../../support/api.js";
import { visit } from "../../support/cluster.js";
import { root, until } from "../../support/daemon.js";
import { readMetrics } from "../../support/metrics.js";
import { figure, medianOf } from "../figures.js";
import { startMeadow } from "../servers.js";

const SHOP = join(root, "deploy/scenes/examples/shop.json");
const COMMANDS_PER_S = 200;
const STORED_ROOMS = 10_000;

function startShop(rig, folder) {
  return startMeadow(rig, [SHOP, ...ADMIN, "--state", folder, `--max-checkpoints=${STORED_ROOMS}`]);
}

const order = (server, room, key) => ask(server, "POST", `rooms/shop/${room}/cues/order`, { key });

/** Gives what `work` gives, and how many steps were late meanwhile. */
async function countLateSteps(server, work) {
  const late = async () => (await readMetrics(server)).steps_late_total;
  const before = await late();
  return { ...(await work()), late: (await late()) - before };
}

/** Keyed cues, each saved before it is answered, at a steady rate whatever the answers do. */
async function measureCommands(rig) {
  const server = await startShop(rig, mkdtempSync(join(rig.scratchFolder, "commands-")));
  let isOver = false;
  const load = rig
    .load(server.url, { viewers: rig.viewers, seconds: 3 * rig.seconds })
    .finally(() => {
      isOver = true;
    });
  await until(async () => isOver || (await readMetrics(server)).viewers >= rig.viewers, "viewers");
  const [answers, startMs] = [[], performance.now()];
  const endMs = startMs + 1000 * rig.seconds * 2;
  while (!isOver && performance.now() < endMs) {
    const sentMs = performance.now();
    const note = ({ status }) => ({ status, ms: performance.now() - sentMs });
    answers.push(order(server, "main", `order-${answers.length}`).then(note, () => note({})));
    const waitMs = startMs + (1000 * answers.length) / COMMANDS_PER_S - performance.now();
    if (waitMs > 0) await sleep(waitMs);
  }
  const seconds = (performance.now() - startMs) / 1000;
  const done = (await Promise.all(answers)).filter((it) => it.status === 200);
  return {
    report: await load,
    failed: answers.length - done.length,
    rate: done.length / seconds,
    answerMs: medianOf(done, "ms"),
  };
}

async function measureListing(rig) {
  const folder = mkdtempSync(join(rig.scratchFolder, "rooms-"));
  const pathOf = (n) => join(folder, `shop.r${n}.checkpoint`);
  await order(await startShop(rig, folder), "r0");
  await rig.stopAll();
  for (let n = 1; n < STORED_ROOMS; n++) copyFileSync(pathOf(0), pathOf(n));
  const server = await startShop(rig, folder);
  await visit({ after() {} }, { socketUrl: () => `${server.url.replace("http", "ws")}ws` });
  return countLateSteps(server, async () => {
    const listings = [];
    for (const endMs = performance.now() + 1000 * rig.seconds; performance.now() < endMs; ) {
      const startMs = performance.now();
      listings.push({ count: (await listAll(server)).length, ms: performance.now() - startMs });
    }
    return { count: listings[0].count, listingMs: medianOf(listings, "ms") };
  });
}

export async function commands(rig) {
  const { report, failed, rate, answerMs } = await rig.trial("commands", () =>
    measureCommands(rig),
  );
  const { count, listingMs, late } = await rig.trial("listing", () => measureListing(rig));
  return {
    targets: [
      {
        what: `Frames lost by ${figure(rig.viewers)} viewers under ${COMMANDS_PER_S} commands a second`,
        target: "none",
        measured: `${figure(report.frames_lost)}; ${figure(rate)} a second were saved, in ${figure(answerMs)} ms each, and ${figure(failed)} failed`,
        met: report.passed && failed === 0 && rate >= 0.98 * COMMANDS_PER_S,
      },
      {
        what: `Late steps while ${figure(STORED_ROOMS)} stored rooms are listed over and over`,
        target: "none",
        measured: `${figure(late)}; a listing takes ${figure(listingMs)} ms`,
        met: late === 0 && count >= STORED_ROOMS,
      },
    ],
  };
}
