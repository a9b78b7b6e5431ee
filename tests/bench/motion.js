// Records what a room really does, so that a peer can be given the very same motion.

import WebSocket from "ws";
import { until } from "../support/daemon.js";
import { startMeadow } from "./servers.js";

const [KEYFRAME, DELTA, CHECKED_DELTA] = [2, 3, 4];
const RATE = 20;

/**
 * Watches a room in both subprotocols at once. Gives its `layout`, its JSON `states` over `seconds`,
 * and `deltaBytes`, the mean size of the deltas between exactly those states.
 */
export async function recordMotion(server, query, seconds) {
  const url = `${server.url}ws?${query}`;
  const sizeAtStep = new Map();
  let step;
  const binary = new WebSocket(url, "meadow.v1").on("message", (message) => {
    if (message[0] === KEYFRAME) step = Number(message.readBigUInt64LE(1));
    if (message[0] !== DELTA && message[0] !== CHECKED_DELTA) return;
    step += 60 / RATE;
    sizeAtStep.set(step, message.length);
  });
  await until(() => sizeAtStep.size > 0, "a delta");

  const messages = [];
  const text = new WebSocket(url).on("message", (message) => messages.push(JSON.parse(message)));
  const frames = Math.ceil(seconds * RATE) + 1;
  const statesSoFar = () => messages.filter(({ type }) => type === "state").slice(0, frames);
  const complete = () => sizeAtStep.has(statesSoFar()[frames - 1]?.step);
  await until(complete, "the recording", (seconds + 30) * 1000);
  binary.terminate();
  text.terminate();

  const states = statesSoFar();
  const totalBytes = states.slice(1).reduce((sum, state) => sum + sizeAtStep.get(state.step), 0);
  return { layout: messages[0].layout, states, deltaBytes: totalBytes / (frames - 1) };
}

/** The shipped meadow with nobody pointing, which is what Meadow sends in the fan-out trials. */
export function recordQuietMeadow(rig) {
  return rig.trial("recording the meadow", async () =>
    recordMotion(await startMeadow(rig), "scene=meadow", rig.seconds),
  );
}
