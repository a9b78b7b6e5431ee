// A small scene with a garden, a value and a cue, and visitors who plant in it.

import { readdirSync } from "node:fs";
import { until } from "./daemon.js";

export const PLOT = {
  rhythms: { breeze: { period: 7 } },
  day: { hour: 12 },
  values: { orders: 0 },
  cues: { order: [{ add: "orders" }, { burst: "petals" }] },
  cast: { garden: {}, cloud: {} },
};

/** Gives the garden's answer: "planted", or why not. */
export async function plant(viewer, x = 700) {
  const first = viewer.states.length;
  viewer.send({ type: "plant", x, y: 820 });
  const isAnswer = (it) => it.kind.startsWith("plant") && it.viewer === viewer.hellos[0].viewer;
  const events = () => viewer.states.slice(first).flatMap((state) => state.events);
  const { kind, why } = await until(() => events().find(isAnswer), "the garden's answer");
  return why ?? kind;
}

export const marksOf = (viewer) => viewer.states.at(-1).garden.length;

/** The names of the rooms that have a checkpoint in a `--state` folder. */
export const roomsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".checkpoint"))
    .map((name) => name.split(".")[1])
    .sort();
