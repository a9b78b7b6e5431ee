// A room for each article: a thousand rooms of one viewer, how many more the cores can step, and
// what saving a scene does to them.

import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root, until } from "../../support/daemon.js";
import { readMetrics } from "../../support/metrics.js";
import { buildReleaseIn } from "../../support/release.js";
import { residentBytes, writtenBytes } from "../../support/usage.js";
import { Audience, HIDE_TAB } from "../audience.js";
import { atMost, column, cpuRatio, figure, medianOf, percent } from "../figures.js";
import { startMeadow } from "../servers.js";
import { enter, longestGapMs } from "../visitor.js";

const SCENES = ["meadow", "404"];
const MOST = { cpu: 0.5, disk: 0.01, gapMs: 150, afterRefusal: 2 };
const ROOMS_SHARE_OF_VIEWERS = 1 / 4;
const RECORDED_SHARE_OF_ROOMS = 1 / 10;
const HUGE_SCENE_BYTES = 8 * 1024 * 1024;
const HELLO = 1;

/** A quiet room is saved at one turn in so many. Turns are 5 s apart, or at the least a frame. */
const QUIET_TURNS = 240;
const TURN_S = 5;
const FRAME_S = 0.05;

const roomCount = (rig) => Math.ceil(rig.viewers * ROOMS_SHARE_OF_VIEWERS);
const newFolder = (rig) => mkdtempSync(join(rig.scratchFolder, "rooms-"));
const findRelease = (rig) => rig.release ?? buildReleaseIn(newFolder(rig));

async function openRooms(rig, count, flags, options) {
  const server = await startMeadow(rig, [...flags, "--max-rooms", `${count}`], count, options);
  const audience = new Audience(rig, server, count);
  await audience.growTo(count);
  return { server, audience };
}

async function missedSteps(server) {
  const counts = await readMetrics(server);
  return counts.steps_late_total + counts.steps_skipped_total;
}

async function measureQuiet(rig, scene, program) {
  const flags = ["--default-scene", scene, "--state", newFolder(rig), "--pace", "1"];
  const { server, audience } = await openRooms(rig, roomCount(rig), flags, { program });
  const before = writtenBytes(server);
  const seconds = rig.seconds / 2;
  const window = await audience.measure(seconds);
  const diskKb = (writtenBytes(server) - before) / seconds / 1000;
  return { ...window, diskKb, corePercent: window.serverShare * 100 };
}

/** A short window would see no save at all, so this hurries through a whole round of them. */
async function measureRoundOfSaves(rig, scene) {
  const folder = newFolder(rig);
  const flags = ["--default-scene", scene, "--state", folder, "--checkpoint-every", `${FRAME_S}`];
  const { server } = await openRooms(rig, roomCount(rig), flags);
  const turns = async () => (await readMetrics(server)).step_seconds_count;
  const [before, first] = [writtenBytes(server), await turns()];
  await sleep(QUIET_TURNS * FRAME_S * 1000);
  await until(async () => (await turns()) >= first + QUIET_TURNS, "the turns");
  const saved = () => readdirSync(folder).filter((name) => name.endsWith(".checkpoint")).length;
  await until(() => saved() === roomCount(rig), "every room to be saved");
  return (writtenBytes(server) - before) / (QUIET_TURNS * TURN_S) / 1000;
}

export async function quiet(rig) {
  const release = rig.once(findRelease);
  const trials = SCENES.flatMap((scene) => [
    [`${scene}, last release`, () => measureQuiet(rig, scene, release)],
    [`${scene}, now`, () => measureQuiet(rig, scene)],
  ]);
  const results = await rig.interleave(Object.fromEntries(trials));
  const savedKb = await rig.trial("a round of saves", () =>
    Promise.all(SCENES.map((scene) => measureRoundOfSaves(rig, scene))),
  );
  const rooms = `${figure(roomCount(rig))} rooms of one viewer`;
  const findings = SCENES.map((scene, i) => {
    const [then, now] = [results[`${scene}, last release`], results[`${scene}, now`]];
    const diskShare = savedKb[i] / medianOf(then, "diskKb");
    const times = medianOf(now, "cpuMicros") / medianOf(then, "cpuMicros");
    const cpu = (windows) => [column(windows, "cpuMicros", 1), column(windows, "corePercent")];
    return {
      targets: [
        {
          what: `CPU for ${rooms} with \`--state\`: ${scene}`,
          target: `at most ${MOST.cpu} times the last release's`,
          ...cpuRatio(times, MOST.cpu, [then, now]),
        },
        {
          what: "Written to disk by them while nobody acts",
          target: `under ${percent(MOST.disk)} of the last release's`,
          measured: percent(diskShare, 2),
          met: diskShare < MOST.disk,
        },
      ],
      rows: [
        [`${scene}, last release`, ...cpu(then), column(then, "diskKb")],
        [`${scene}, now`, ...cpu(now), figure(savedKb[i], 1)],
      ],
    };
  });
  return {
    block: "rooms",
    targets: findings.flatMap((it) => it.targets),
    table: [
      [rooms, "CPU for each frame, µs", "% of a core", "Written, kB a second"],
      ...findings.flatMap((it) => it.rows),
    ],
  };
}

/** Opening rooms makes steps late too, so it has a second window in which to catch up. */
async function keepsTime(server) {
  for (let window = 0; window < 2; window++) {
    const before = await missedSteps(server);
    await sleep(1000);
    if ((await missedSteps(server)) === before) return true;
  }
  return false;
}

/** The most rooms that are stepped in time, from `least` up. Their viewers hide their tabs. */
async function climb(rig, core, least, more = []) {
  const [stride, most] = [roomCount(rig), rig.crowd];
  const flags = ["--default-scene", "404", "--max-rooms", `${most}`, ...more];
  const server = await startMeadow(rig, flags, most, { core });
  server.sinkFlags.push("--reply", HIDE_TAB);
  const audience = new Audience(rig, server, most);
  let held = 0;
  for (let count = least; count <= most; held = count, count += stride) {
    await audience.growTo(count);
    if (!(await keepsTime(server))) break;
  }
  return held;
}

export async function cores(rig) {
  const one = await rig.trial("one core", () => climb(rig, "server", 2 * roomCount(rig)));
  const beyond = (more) => () => climb(rig, "both", one + roomCount(rig), more);
  const two = (await rig.trial("two cores", beyond())) || one;
  const unshared = (await rig.trial("two cores, one thread", beyond(["--step-threads=1"]))) || one;
  return {
    block: "rooms",
    targets: [
      {
        what: "Rooms of the 404 scene before steps run late",
        target: "grows with the cores",
        measured: `${figure(one)} on one core, ${figure(two)} on two; ${figure(unshared)} on two with \`--step-threads 1\``,
        met: one > 0 && one + roomCount(rig) <= rig.crowd ? two > unshared : undefined,
      },
    ],
  };
}

function saveScene(file, text) {
  writeFileSync(`${file}.new`, text);
  renameSync(`${file}.new`, file);
}

/** It watches the first room and the last, which take a new scene at different times. */
async function measureSaving(rig) {
  const file = join(newFolder(rig), "edited.json");
  const text = readFileSync(join(root, "deploy/scenes/meadow.json"), "utf8");
  saveScene(file, text);
  const { server } = await openRooms(rig, roomCount(rig), [file, "--state", newFolder(rig)]);
  const watch = async (n) => (await enter(server.url, undefined, `?room=r${n}`)).socket;
  const sockets = await Promise.all([0, roomCount(rig) - 1].map(watch));
  const longest = async (event) =>
    Math.max(...(await Promise.all(sockets.map((socket) => longestGapMs(socket, 1, event)))));
  const usualMs = await longest();

  let greeted = 0;
  for (const socket of sockets) socket.on("message", ([type]) => (greeted += type === HELLO));
  const savedMs = performance.now();
  saveScene(file, text.replace('"count": 48', '"count": 47'));
  const arrival = until(() => greeted === sockets.length, "the new scene").then(
    () => performance.now() - savedMs,
  );
  const savingMs = await longest(() => arrival);
  for (const socket of sockets) socket.terminate();
  return { usualMs, savingMs, extraMs: savingMs - usualMs, arrivalMs: await arrival };
}

/** As many of `part` as a file may hold. */
function hugeScene(part) {
  const count = Math.floor((HUGE_SCENE_BYTES - 100) / (part.length + 1));
  return `{"cast":{"fireflies":{}},"parts":[${Array(count).fill(part)}]}`;
}

async function measureRecording(rig, count) {
  const [file, folder] = [join(newFolder(rig), "huge.json"), newFolder(rig)];
  const part = { shape: "box", size: [0.125, 0.25, 0.125], position: [1.25, 0.125, -20.5] };
  saveScene(file, hugeScene(JSON.stringify({ ...part, color: "#336699", name: "a small box" })));
  const { server } = await openRooms(rig, count, [file, "--record", folder]);
  const skipped = (await readMetrics(server)).steps_skipped_total;
  await server.stop();
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  const bytes = sizes.reduce((sum, size) => sum + size);
  return { skipped, megabytes: bytes / 1e6, isWrittenOnce: bytes < 2 * Math.max(...sizes) };
}

async function measureRefusal(rig) {
  const file = join(newFolder(rig), "refused.json");
  saveScene(file, "{}");
  const server = await startMeadow(rig, [file]);
  const atStart = residentBytes(server);
  saveScene(file, hugeScene('{"size":1}'));
  await until(() => server.stderr.includes("stays as it was"), "the refusal");
  await sleep(rig.seconds * 1000);
  return residentBytes(server) / atStart;
}

export async function saving(rig) {
  const { edit } = await rig.interleave({ edit: () => measureSaving(rig) });
  const count = Math.ceil(roomCount(rig) * RECORDED_SHARE_OF_ROOMS);
  const recorded = await rig.trial("a huge scene, recorded", () => measureRecording(rig, count));
  const afterRefusal = await rig.trial("a huge scene, refused", () => measureRefusal(rig));
  const what = `Longest gap when a scene is saved under ${figure(roomCount(rig))} rooms`;
  return {
    block: "rooms",
    targets: [
      atMost(what, medianOf(edit, "extraMs"), MOST.gapMs, "ms", " more than usual"),
      {
        what: `\`--record\` as ${figure(count)} rooms of an 8 MiB scene open`,
        target: "no step skipped, and the scene written once",
        measured: `${figure(recorded.skipped)} skipped; ${figure(recorded.megabytes, 1)} MB written`,
        met: recorded.skipped === 0 && recorded.isWrittenOnce,
      },
      atMost(
        "Memory after a refused 8 MiB scene",
        afterRefusal,
        MOST.afterRefusal,
        "times",
        " as much",
      ),
    ],
    table: [
      ["Saving the meadow", "ms"],
      ["Longest gap before", column(edit, "usualMs")],
      ["Longest gap as the rooms take it", column(edit, "savingMs")],
      ["Until the last room has it", column(edit, "arrivalMs")],
    ],
  };
}
