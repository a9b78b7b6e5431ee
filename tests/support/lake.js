// Real states of the 404 world, from `meadowd simulate`, sorted by what each actor is doing.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { meadowd, run, scratch, startDaemon } from "./daemon.js";
import { joinAsJson } from "./viewer.js";

const above = ({ x, y }, by) => ({ x, y: y - by });

/**
 * For each actor: all that it does, and `seen`, which gives what it is doing in a state, where on
 * the stage that shows, and how wide a close-up of it is.
 */
export const CAST = {
  gate: {
    doings: "idle hot entered",
    seen: ({ gate }, geography) => [[gate.mode, geography.gate, 600]],
  },
  rope: {
    doings: "hanging swinging",
    seen: ({ rope: { angle, length } }, { anchor }) => {
      const x = anchor.x + (length + 20) * Math.sin(angle);
      const y = anchor.y + (length + 20) * Math.cos(angle);
      return [[length > 170 ? "swinging" : "hanging", { x, y }, 170]];
    },
  },
  stick: {
    doings: "held caught gone fetching",
    seen: ({ stick }, { hand }) => [[stick.state, above(hand, 25), 170]],
  },
  letters: {
    doings: "set falling sinking gone returning",
    seen: ({ letters }, { tablet }) =>
      letters.slice(2, 3).map((letter) => {
        const home = { x: tablet.x + tablet.glyphs[letter.row].x, y: tablet.y };
        return [letter.state, letter.state === "gone" ? home : letter, 170];
      }),
  },
  aircraft: {
    doings: "jet propeller",
    seen: ({ aircraft }) =>
      aircraft.filter(({ x }) => x > 440 && x < 560).map((craft) => [craft.kind, craft, 170]),
  },
  jay: {
    doings: "perched hopping leaving returning",
    seen: ({ jay }) => (jay.y > 300 ? [[jay.state, above(jay, 14), 120]] : []),
  },
  angler: {
    doings: "bait cast wait strike fight land lose toss release",
    seen: ({ angler }, { boat }) => [
      [
        angler.state,
        { x: (boat.x + angler.x) / 2, y: boat.y - 50 },
        200 + (angler.x - boat.x) * 0.7,
      ],
    ],
  },
  cat: {
    doings: "lying rising walking standing eating settling watchful purring",
    seen: ({ cat }) => [[cat.mood === "calm" ? cat.state : cat.mood, cat, 170]],
  },
  triathlete: {
    doings: "swim wade mount bike dismount run climb summit descend rest stroll",
    seen: ({ triathlete }) => [[triathlete.leg, above(triathlete, 25), 150]],
  },
  pet: {
    doings: "seated leaving visiting returning diving arriving",
    seen: ({ pet }) => [[pet.state, above(pet, 25), 120]],
  },
};

/** A visitor who comes near the sleeping cat, strokes it, heats the gate and enters it. */
function visit({ gate, bank, ground }) {
  const pointer = (at, phase, x, y) => ({ at, type: "pointer", phase, x, y });
  const cat = { x: bank.from + (bank.to - bank.from) / 4, y: ground[5].y - 15 };
  return [
    pointer(1, "move", cat.x, cat.y - 100),
    pointer(2.5, "move", cat.x, cat.y - 10),
    pointer(2.6, "move", cat.x + 5, cat.y - 10),
    pointer(3, "leave", cat.x, cat.y),
    pointer(20, "move", gate.x, gate.y),
    pointer(26, "down", gate.x, gate.y),
    pointer(26.1, "up", gate.x, gate.y),
    pointer(27, "leave", gate.x, gate.y),
  ];
}

/** The JSON form leaves out what the browser's decoder adds: each row's place in its list. */
function withRows(state, { tablet }) {
  const rows = tablet.glyphs.flatMap(({ text }, row) => (text.trim() ? [row] : []));
  for (const [index, letter] of (state.letters ?? []).entries()) letter.row = rows[index];
  for (const [index, craft] of (state.aircraft ?? []).entries()) craft.row = index;
  return state;
}

/**
 * Simulates a scene, by default the shipped one, and gives it with its geography, as a daemon
 * tells them, and ten `states` for each second, with the events of the last four seconds.
 * `t` needs only a test's `after`.
 */
export async function simulateLake(t, { source, seconds = 500 } = {}) {
  const folder = scratch(t);
  const file = source ? join(folder, "404.json") : "404";
  if (source) writeFileSync(file, JSON.stringify(source));
  const daemon = await startDaemon(t, source ? ["--scenes", folder] : []);
  const viewer = await joinAsJson(t, daemon.socketUrl("scene=404"));
  viewer.socket.close();
  const [{ geography, scene: address }] = viewer.hellos;
  const scene = await (await fetch(new URL(address, daemon.url))).json();

  const script = join(folder, "visit.jsonl");
  writeFileSync(script, visit(geography).map(JSON.stringify).join("\n"));
  const flags = ["--seconds", seconds, "--every", 6, "--script", script].map(String);
  const { status, stdout, stderr } = await run(meadowd, ["simulate", file, ...flags]);
  if (status !== 0) throw new Error(`simulate failed: ${stderr}`);
  const lines = stdout.trim().split("\n");
  const states = lines.map((line) => withRows(JSON.parse(line), geography));
  let recent = [];
  for (const state of states) {
    const fresh = state.events.map((event) => ({ ...event, time: event.step / 60 }));
    recent = [...recent, ...fresh].filter(({ time }) => state.time - time < 4);
    state.events = recent;
  }
  return { scene, geography, states };
}

/** The longest unbroken run of states in which `actor` does `doing`, each with where it shows. */
export function sceneOf({ states, geography }, actor, doing) {
  let longest = [];
  let run = [];
  for (const state of states) {
    const sight = CAST[actor].seen(state, geography).find(([seen]) => seen === doing);
    if (!sight) run = [];
    else if (run.push({ state, place: sight[1], size: sight[2] }) > longest.length) longest = run;
  }
  if (longest.length === 0) throw new Error(`the simulation never shows ${actor} ${doing}`);
  return longest;
}

/** Every [actor, doing]. */
export function repertoire() {
  return Object.entries(CAST).flatMap(([actor, { doings }]) =>
    doings.split(" ").map((doing) => [actor, doing]),
  );
}
