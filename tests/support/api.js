// Calls the owner's API of a daemon that was started with ADMIN among its flags.

import { scratchFile, startDaemon, until } from "./daemon.js";
import { PLOT } from "./garden.js";
import { METRICS } from "./metrics.js";

export const TOKEN = "a-token-for-these-tests-alone";
export const ADMIN = ["--admin", "127.0.0.1:0", "--admin-token", TOKEN];
export const SIGNED = { Authorization: `Bearer ${TOKEN}` };

/** As it was printed: with a token that the daemon made, if it did. */
export async function consoleLink(daemon) {
  return (await until(() => daemon.stdout.match(/console on (\S+)\n/), "the console's link"))[1];
}

/** Serves the garden's PLOT as the default scene, "plot". Visitors may name their addresses. */
export async function startPlot(t, args = [], admin = ADMIN) {
  const file = scratchFile(t, "plot.json", JSON.stringify(PLOT));
  const flags = [...METRICS, "--workers=2", "--pace=1", "--trust-proxy=127.0.0.1", ...admin];
  return startDaemon(t, [file, ...flags, ...args]);
}

/** `path` follows /api/. A `body` that is a string goes as it is. */
export async function ask(daemon, method, path, { body, key, headers = SIGNED } = {}) {
  const answer = await fetch(new URL(`api/${path}`, await consoleLink(daemon)), {
    method,
    headers: { ...headers, ...(key && { "Idempotency-Key": key }) },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  return { status: answer.status, headers: answer.headers, body: await answer.json() };
}

export async function listAll(daemon) {
  const rooms = [];
  for (let more = true; more; ) {
    const last = rooms.at(-1);
    const after = last ? `?after=${last.scene}/${last.room}` : "";
    const { body } = await ask(daemon, "GET", `rooms${after}`);
    rooms.push(...body.rooms);
    more = body.more;
  }
  return rooms;
}
