// What the 404 view paints of real states, in any light, on a canvas that only records.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { sceneOf, simulateLake } from "../support/lake.js";
import { installRecordingCanvas, RecordingCanvas } from "../support/recording_canvas.js";
import { importTypeScript } from "../support/typescript.js";

installRecordingCanvas();
const { createView, skyAtHour, catMouth } = await importTypeScript(
  "views/lake/index.ts",
  "views/lake/actors/cat.ts",
  "sky/held_sky.ts",
);

const FRAME_MS = 1000 / 60;
const NOBODY = { time: 50, cover: 0.3, gusts: [] };
const cleanups = [];
let lake;
let draw;

/** Gives a `draw`, which gives the marks of one picture, in stage units. */
function viewOf({ scene, geography }, { width = 1600, height = 1000, pixelRatio = 1 } = {}) {
  const canvas = new RecordingCanvas();
  const view = createView({ surface: { addLayer: () => ({ canvas }) }, scene, geography });
  return (state, frameMs = FRAME_MS) => {
    const { time, events = [] } = state;
    const moment = { time, clock: time, phases: {}, state, events, parallax: { x: 0, y: 0 } };
    canvas.marks = [];
    view.draw(
      moment,
      { width, height, pixelRatio, left: 800 - (500 * width) / height },
      frameMs,
      true,
    );
    return canvas.marks;
  };
}

/** The marks that `actors` add to the picture of `rest`. */
function marksOf(actors, rest = NOBODY, paint = draw) {
  const marks = paint({ ...rest, ...actors });
  const scenery = new Set(paint(rest).map((mark) => JSON.stringify(mark)));
  return marks.filter((mark) => !scenery.has(JSON.stringify(mark)));
}

const placesIn = (marks) => marks.flatMap(({ at, points }) => (points.length ? points : [at]));
const spread = (values) => Math.max(...values) - Math.min(...values);

before(async () => {
  const source = JSON.parse(readFileSync(new URL("../scenes/404.json", import.meta.url), "utf8"));
  lake = await simulateLake({ after: (cleanup) => cleanups.push(cleanup) }, { source });
  draw = viewOf(lake);
});
after(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

test("a still is the same whatever the actors are doing, with the tablet whole and the pet there", () => {
  const still = ({ state }) => {
    const gate = { ...state.gate, wheel: 0, sink: 0 };
    return draw({ ...state, gate, time: 50, cover: 0.3, fireflies: [] }, 0);
  };
  const doings = ["pet diving", "letters falling", "jay leaving", "angler toss", "stick caught"];
  const [first, ...others] = doings.map((it) => still(sceneOf(lake, ...it.split(" "))[1]));
  for (const other of others) {
    for (const [at, mark] of other.entries()) assert.deepEqual(mark, first[at]);
  }
  const inked = first.filter(({ text, style }) => text && style === "#21203fff");
  assert.equal(inked.map(({ text }) => text).join(""), "404NOTFOUND");
  const { seat } = lake.geography;
  assert.ok(first.some(({ at }) => Math.hypot(at.x - seat.x, at.y - seat.y + 18) < 2));
});

test("aircraft cannot be seen where a flight begins or ends, however wide the window", () => {
  const wide = viewOf(lake, { width: 3600 });
  const strongest = (kind, x) => {
    const marks = marksOf({ aircraft: [{ row: 0, kind, x, y: 100, vx: 26, vy: 0 }] }, NOBODY, wide);
    const alphaOf = (color) => Number.parseInt(color.slice(7) || "ff", 16) / 255;
    return Math.max(
      0,
      ...marks.flatMap(({ style, opacity }) => [style].flat().map((it) => opacity * alphaOf(it))),
    );
  };
  const trail = 26 * (3 + 80 * 0.0872);
  for (const kind of ["jet", "propeller"]) {
    assert.deepEqual(
      [-560, -400, 2160 + (kind === "jet") * trail].map((x) => strongest(kind, x)),
      [0, 1, 0],
    );
  }
});

test("the cat and the swimmer take many frames to turn round", () => {
  for (const [name, doing, head] of [
    ["cat", "standing", "M-12-3L-13-19"],
    ["triathlete", "swim", "M-6 0C-6-9"],
  ]) {
    const actor = sceneOf(lake, name, doing)[5].state[name];
    const heads = Array.from({ length: 45 }, (_, frame) => {
      const state = {
        ...NOBODY,
        time: 100 + frame / 60,
        [name]: { ...actor, facing: frame ? -1 : 1 },
      };
      return draw(state).findLast(({ data }) => data?.startsWith(head)).at.x - actor.x;
    });
    assert.ok(heads[0] > 10 && heads.at(-1) < -10, `${name}: ${heads}`);
    const steps = heads.slice(1).map((x, frame) => Math.abs(x - heads[frame]));
    assert.ok(Math.max(...steps) < spread(heads) / 8, `${name}: ${heads}`);
  }
});

test("in its last frame a thrown fish is at the cat's mouth, or wholly under water", () => {
  const fishIn = ({ angler, cat }) => {
    const last = { ...angler, age: angler.duration - 0.07 };
    return draw({ ...NOBODY, angler: last, cat }).findLast(({ data }) =>
      data?.startsWith("M2 0L-9-6"),
    );
  };
  const { state: tossed } = sceneOf(lake, "angler", "toss").at(-2);
  const [tail, mouth] = [fishIn(tossed).at, catMouth(lake.geography, tossed.cat)];
  assert.ok(Math.hypot(tail.x - mouth.x, tail.y - mouth.y) < 13);
  const { state: released } = sceneOf(lake, "angler", "release").at(-2);
  assert.ok(fishIn(released).at.y > lake.geography.boat.y + 9);
});

test("the cat is much lower than a person, and its planted paws do not slide", () => {
  draw = viewOf(lake); // in which nobody is still turning round
  const heightOf = (name, doing) =>
    spread(
      placesIn(marksOf({ [name]: sceneOf(lake, name, doing)[9].state[name] })).map(({ y }) => y),
    );
  const [low, tall] = [heightOf("cat", "walking"), heightOf("triathlete", "run")];
  assert.ok(low < 0.8 * tall, `${low} beside ${tall}`);
  const paws = sceneOf(lake, "cat", "walking")
    .slice(8, 30)
    .map(({ state: { cat } }) =>
      draw({ ...NOBODY, cat })
        .filter(
          ({ style, points }) =>
            /#(eee0cd|8f8598)$/.test(style) && points.length === 2 && points[0].y > cat.y + 25,
        )
        .map(({ points }) => points[0].x),
    );
  for (const [frame, now] of paws.slice(1).entries()) {
    assert.ok(now.filter((x, paw) => Math.abs(x - paws[frame][paw]) < 0.01).length >= 2, `${now}`);
  }
});

test("the umbrella is up in rain alone, and lightning is rare and never in a still", () => {
  const { angler } = lake.states[50];
  const hasUmbrella = (weather) =>
    draw({ ...NOBODY, angler, sky: skyAtHour(12, weather) }).some(({ data }) =>
      data?.startsWith("M-38 20"),
    );
  assert.deepEqual(["clear", "rain", "storm"].map(hasUmbrella), [false, true, true]);
  const hasBolt = (time, frameMs) =>
    draw({ ...NOBODY, time, sky: skyAtHour(12, "storm") }, frameMs).some(
      ({ points }) => points.length === 12,
    );
  const flashes = Array.from({ length: 100 }, (_, at) => at * 0.6).filter((time) => hasBolt(time));
  assert.ok(flashes.length > 0 && flashes.length < 12, `${flashes}`);
  assert.ok(!flashes.some((time) => hasBolt(time, 0)));
});

/** The colours on every canvas that `job` paints on. */
function colorsOf(job) {
  RecordingCanvas.all.length = 0;
  job();
  return new Set(RecordingCanvas.all.flatMap(({ marks }) => marks.flatMap(({ style }) => style)));
}

test("a sunset is cut a little in each frame, within a phone's memory, and ends as a newcomer's", (t) => {
  t.mock.method(performance, "now", () => 0); // so no rest depends on this machine
  const phone = { width: 390, height: 844, pixelRatio: 3 };
  const at = (hour) => ({ ...lake.states[0], sky: skyAtHour(hour) });
  const count = () => RecordingCanvas.all.reduce((all, { marks }) => all + marks.length, 0);
  RecordingCanvas.all.length = 0;
  const paint = viewOf(lake, phone);
  paint(at(17.7));
  const whole = count();
  let [most, bytes] = [0, 0];
  for (let frame = 0; frame < 420; frame++) {
    const earlier = count() - RecordingCanvas.all[0].marks.length;
    const shown = paint(at(17.76), 100).length;
    most = Math.max(most, count() - shown - earlier);
    bytes = Math.max(
      bytes,
      RecordingCanvas.all.reduce((all, it) => all + 4 * it.width * it.height, 0),
    );
  }
  t.diagnostic(`${most} of ${whole} shapes in a frame; ${bytes} bytes`);
  assert.ok(most > 0 && most < whole / 10, `${most} of ${whole} shapes in one frame`);
  assert.ok(bytes < 64e6, `${bytes} bytes`);
  const kept = new Set(
    RecordingCanvas.all
      .filter(({ width }) => width)
      .flatMap(({ marks }) => marks.flatMap(({ style }) => style)),
  );
  const fresh = colorsOf(() => viewOf(lake, phone)(at(17.76)));
  assert.deepEqual(
    [...fresh].filter((color) => !kept.has(color)),
    [],
  );
});

test("a palette's colours are exact at dusk, and keep their hue at noon", async (t) => {
  const palette = { Sky: "#063", stone: "#a02010", tablet: "#ddeeff", rift: "#1b998b" };
  const dyed = await simulateLake(t, { source: { view: "404", palette }, seconds: 0.1 });
  assert.deepEqual(dyed.scene.palette, {
    sky: "#006633",
    stone: "#a02010",
    tablet: "#ddeeff",
    rift: "#1b998b",
  });
  const colors = (of, sky) => colorsOf(() => viewOf(of)({ ...dyed.states[0], sky }));
  const [own, usual] = [colors(dyed), colors(lake)];
  for (const color of Object.values(dyed.scene.palette))
    assert.ok(own.has(color) && !usual.has(color), color);
  const reds = (of) =>
    [...colors(of, skyAtHour(12))].filter((color) => /^#[6-9a-f].[0-3].[0-2].$/.test(color)).length;
  assert.ok(reds(dyed) > reds(lake) + 20);
});
