// The size of a frame, against Colyseus's patch for the very same states.

import { figure } from "../figures.js";
import { recordMotion } from "../motion.js";
import { COLYSEUS, MEADOW, startMeadow } from "../servers.js";

const POINTERS = 10;
const MOST_SHARE = 0.1;
const LONG_RUN = 6; // times --seconds

/** How many records other than fireflies change in a frame, on average. */
function meanMoving({ layout, states }) {
  const paths = layout.groups.map(({ path }) => path).filter((path) => path.length > 0);
  const records = (state) =>
    paths
      .filter(([name]) => name !== "fireflies" && name !== "rhythms")
      .flatMap((path) => path.reduce((parent, key) => parent[key], state))
      .map((record) => JSON.stringify(record));
  const changed = states.slice(1).flatMap((state, i) => {
    const before = records(states[i]);
    return records(state).filter((record) => !before.includes(record));
  });
  return changed.length / (states.length - 1);
}

async function record(rig) {
  const server = await startMeadow(rig, ["--pace", "1"]);
  const seconds = LONG_RUN * rig.seconds;
  const pointing = "scene=meadow&room=pointing";
  const crowd = { viewers: POINTERS, active: POINTERS, seconds: seconds + 1 };
  return Promise.all([
    recordMotion(server, "scene=404", seconds),
    recordMotion(server, "scene=meadow", seconds),
    recordMotion(server, pointing, seconds),
    rig.load(`${server.url}?${pointing}`, crowd),
  ]);
}

export async function bytes(rig) {
  const { meanPatchBytes } = await import("../peers/colyseus_state.js");
  const motions = await rig.trial("recording three rooms", () => record(rig));
  const names = ["The 404 world", "The meadow", `The meadow and ${POINTERS} pointers`];
  const rows = names.map((name, i) => {
    const [ours, theirs] = [motions[i].deltaBytes, meanPatchBytes(motions[i])];
    const fireflies = motions[i].states[0].fireflies.length;
    return { name, fireflies, moving: meanMoving(motions[i]), ours, theirs, share: ours / theirs };
  });
  const [lake] = rows;
  return {
    targets: [
      {
        what: `Bytes for ${lake.fireflies} fireflies and the 404 world's ten actors`,
        target: `at most ${MOST_SHARE} of Colyseus's`,
        measured: figure(lake.share, 3),
        met: lake.share <= MOST_SHARE,
      },
    ],
    table: [
      ["Room", "Fireflies", "Others moving", "Delta, bytes", "Colyseus's patch", "Ratio"],
      ...rows.map(({ name, fireflies, moving, ours, theirs, share }) => [
        name,
        figure(fireflies),
        ...[moving, ours, theirs].map((value) => figure(value, 1)),
        figure(share, 3),
      ]),
    ],
    chart: {
      title: "Bytes in a frame of the 404 world",
      bars: [
        [MEADOW, lake.ours, figure(lake.ours)],
        [COLYSEUS, lake.theirs, figure(lake.theirs)],
      ],
    },
  };
}
