// The servers that are compared. Starting one gives what an audience needs: `url`, `sinkFlags`, and
// `seat(n)`, the path at which the nth viewer connects.

import { readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { build, meadowd } from "../support/daemon.js";
import { METRICS } from "../support/metrics.js";

const COLYSEUS_JOIN_ROOM = String.fromCharCode(10);

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export function versionOf(name) {
  return JSON.parse(readFileSync(here(`node_modules/${name}/package.json`))).version;
}

/** Viewers take turns among `rooms` rooms. */
export async function startMeadow(rig, flags = [], rooms = 1, { program = meadowd, core } = {}) {
  const common = ["serve", "--listen", "127.0.0.1:0", "--seed", "1", ...METRICS];
  const server = await rig.startServer(program, [...common, ...flags], core);
  server.sinkFlags = ["--subprotocol", "meadow.v1"];
  server.seat = (n) => `/ws?room=r${n % rooms}`;
  return server;
}

/** A peer that sends as many bytes as Meadow's mean delta for `motion`. */
function broadcaster(program, ...args) {
  return async (rig, motion) => {
    const server = await rig.startServer(program, [...args, `${Math.round(motion.deltaBytes)}`]);
    return Object.assign(server, { sinkFlags: [], seat: () => "/" });
  };
}

async function startColyseus(rig, motion) {
  const file = join(rig.scratchFolder, "motion.json");
  writeFileSync(file, JSON.stringify(motion));
  const server = await rig.startServer(process.execPath, [here("peers/colyseus.js"), file]);
  const agent = new Agent({ keepAlive: true, maxSockets: 32 });
  const options = { agent, method: "POST", headers: { "content-type": "application/json" } };
  server.sinkFlags = ["--reply", COLYSEUS_JOIN_ROOM];
  server.seat = async () => {
    const answer = await new Promise((resolve, reject) => {
      const url = `${server.url}matchmake/joinOrCreate/meadow`;
      request(url, options, resolve).on("error", reject).end("{}");
    });
    const seat = await json(answer);
    if (!seat.sessionId) throw new Error(`Colyseus gave no seat: ${JSON.stringify(seat)}`);
    return `/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`;
  };
  return server;
}

/** The most frames that Meadow's pacing puts in one write. */
export const MOST_BATCH = 8;

export const MEADOW = "Meadow";
export const BARE = "bare send() loop";
export const BUN = "Bun publish()";
export const COLYSEUS = "Colyseus";

const [bun, bunPeer] = [here("node_modules/.bin/bun"), here("peers/bun.js")];
export const startBatchingBun = broadcaster(bun, bunPeer, `${MOST_BATCH}`);

/** Each is `(rig, motion) => server`. */
export const PEERS = {
  [BARE]: broadcaster(join(build, "bench_bare")),
  [BUN]: broadcaster(bun, bunPeer, "1"),
  "Node ws": broadcaster(process.execPath, here("peers/ws.js")),
  [COLYSEUS]: startColyseus,
};
