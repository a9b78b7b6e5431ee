// The sky and the calendar, through the real programs.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Equator, Horizon, MoonPhase, Observer } from "astronomy-engine";
import {
  meadowd,
  outputOf,
  run,
  scratch,
  scratchFile,
  startDaemon,
  until,
} from "../support/daemon.js";
import { sceneFile } from "../support/easel.js";
import { importTypeScript } from "../support/typescript.js";
import { joinAsJson } from "../support/viewer.js";

const { dice, skyAtHour } = await importTypeScript("math/chance.ts", "sky/held_sky.ts");

const DEGREE = Math.PI / 180;
const SEED = 14;
const BERLIN = { latitude: 52.5, longitude: 13.4 };

/** The sky at each date, from one run whose script sets the calendar in each step. */
async function skiesAt(t, day, dates) {
  const lines = dates.map((date, step) =>
    JSON.stringify({ at: step / 60, type: "date", unix_time: date / 1000 }),
  );
  const script = scratchFile(t, "dates.jsonl", lines.join("\n"));
  const flags = ["--script", script, "--seconds", `${dates.length / 60}`];
  const output = await outputOf(meadowd, ["simulate", sceneFile(t, { day }), ...flags]);
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).sky);
}

/** In degrees, across the sky. */
function missOf(sky, body, { latitude, longitude }, date) {
  const observer = new Observer(latitude, longitude, 0);
  const { ra, dec } = Equator(body, date, observer, true, true);
  const { altitude, azimuth } = Horizon(date, observer, ra, dec);
  const [up, round] = ["elevation", "azimuth"].map((key) => sky[`${body.toLowerCase()}_${key}`]);
  const level = Math.cos(up) * Math.cos(altitude * DEGREE) * Math.cos(round - azimuth * DEGREE);
  return Math.acos(Math.min(1, Math.sin(up) * Math.sin(altitude * DEGREE) + level)) / DEGREE;
}

test("the sun and moon agree with astronomy-engine at 1,000 places and dates", async (t) => {
  const roll = dice(SEED);
  const edges = [
    [90, 0],
    [-90, 30],
    [0, 180],
    [0, -180],
    [78.2, 15.6],
    [-77.8, 166.7],
  ];
  const awkward = [
    "2028-02-29T12:00Z",
    "2027-12-21T11:00Z",
    "2027-06-21T00:00Z",
    "2100-03-01T00:00Z",
  ];
  const worst = { Sun: 0, Moon: 0, phase: 0 };
  for (let index = 0; index < 250; index++) {
    const [latitude, longitude] = edges[index] ?? [roll(-90, 90), roll(-180, 180)];
    const dates = awkward.map(
      (text) => new Date(edges[index] ? text : roll(Date.UTC(1950, 0), Date.UTC(2100, 0))),
    );
    const skies = await skiesAt(t, { latitude, longitude }, dates);
    dates.forEach((date, at) => {
      for (const body of ["Sun", "Moon"]) {
        worst[body] = Math.max(worst[body], missOf(skies[at], body, { latitude, longitude }, date));
      }
      const turns = skies[at].moon_phase - MoonPhase(date) / 360;
      worst.phase = Math.max(worst.phase, 360 * Math.abs(turns - Math.round(turns)));
    });
    if (latitude === 78.2)
      assert.ok(skies[1].sun_elevation < 0 && skies[2].sun_elevation > 0, "polar night and day");
  }
  t.diagnostic(`seed ${SEED}; the worst misses, in degrees: ${JSON.stringify(worst)}`);
  assert.ok(worst.Sun < 0.1 && worst.Moon < 1 && worst.phase < 1, JSON.stringify(worst));
});

test("a place has its hemisphere's season, unless one is held", async (t) => {
  const dates = [0, 3, 6, 9].map((month) => new Date(Date.UTC(2027, month, 15)));
  const seasonsOf = async (day) =>
    (await skiesAt(t, day, dates)).map(({ season }) => season).join(" ");
  assert.equal(await seasonsOf(BERLIN), "winter spring summer autumn");
  assert.equal(await seasonsOf({ latitude: -34, longitude: 151 }), "summer autumn winter spring");
  assert.equal(await seasonsOf({ ...BERLIN, season: "autumn" }), "autumn autumn autumn autumn");
});

test("a held hour is the same at any date, and is what the sliders of ?inspect show", async (t) => {
  for (const hour of [0.5, 6, 9, 13, 18.25, 23]) {
    const [sky, later] = await skiesAt(t, { hour }, [new Date(0), new Date(2e12)]);
    assert.deepEqual(later, sky);
    for (const [key, value] of Object.entries(skyAtHour(hour))) {
      assert.ok(sky[key] === value || Math.abs(sky[key] - value) < 1e-9, `${key} at ${hour}`);
    }
  }
});

test("a mistake in the day or the weather is named, with its line", async (t) => {
  for (const [scene, message] of [
    [{ day: { latitude: 91, longitude: 0 } }, /day\.latitude.*-90 to 90/],
    [{ day: { latitude: 0, longitude: -181 } }, /day\.longitude.*-180 to 180/],
    [{ day: { latitude: 50 } }, /needs "longitude"/],
    [{ day: { minutes: 24, hour: 9 } }, /mixes kinds of day/],
    [{ day: { hour: 9, longitude: 3 } }, /mixes kinds of day/],
    [{ day: { minutes: 0 } }, /day\.minutes/],
    [{ day: {} }, /is empty/],
    [{ day: 24 }, /must be an object/],
    [{ day: { season: "monsoon" } }, /monsoon.*spring/],
    [{ weather: { kinds: ["hail"] } }, /hail.*clear, rain, storm, snow, fog/],
    [{ weather: { kinds: [] } }, /at least one weather/],
    [{ weather: { kinds: "rain" } }, /a list/],
  ]) {
    const { status, stdout, stderr } = await run(meadowd, ["check", sceneFile(t, scene)]);
    assert.equal(status, 1, JSON.stringify(scene));
    assert.match(stdout + stderr, /trial\.json:1/);
    assert.match(stdout + stderr, message);
  }
});

test("a scene that extends the meadow can have another kind of day", async (t) => {
  const file = sceneFile(t, { extends: "meadow", day: { hour: 9 }, weather: { kinds: ["fog"] } });
  const { day, weather } = JSON.parse(await outputOf(meadowd, ["check", "--canonical", file]));
  assert.deepEqual([day, weather.kinds], [{ hour: 9 }, ["fog"]]);
});

test("--date takes the usual ways to write a moment, and refuses what is none", async (t) => {
  const file = sceneFile(t, { day: BERLIN });
  const flags = (date) => ["simulate", file, "--seconds", "0.02", "--date", date];
  const expected = await outputOf(meadowd, flags("2028-02-29T00:00:00Z"));
  for (const same of [
    "2028-02-29",
    "2028-02-29 00:00",
    "2028-02-29T00:00:00.000Z",
    "2028-02-28T18:30-05:30",
  ]) {
    assert.equal(await outputOf(meadowd, flags(same)), expected, same);
  }
  assert.notEqual(await outputOf(meadowd, flags("2028-02-29T00:01Z")), expected);
  for (const wrong of [
    "2027-02-29",
    "2027-13-01",
    "2027-03-20T25:00Z",
    "2027-03-20T",
    "20/03/2027",
    "27-03-20",
    "2027-03-20T12:00Zx",
    "",
  ]) {
    const { status, stderr } = await run(meadowd, flags(wrong));
    assert.equal(status, 2, wrong);
    assert.match(stderr, /--date takes a date .* such as 2027-03-20T12:00:00Z/);
  }
  assert.equal((await run(meadowd, ["serve", "--date", "noon"])).status, 2);
});

test("after a stall the calendar catches up and the breeze does not; a late joiner and a replay agree", async (t) => {
  const folder = scratch(t);
  const file = sceneFile(t, {
    day: { latitude: 0, longitude: 0 },
    rhythms: { breeze: { period: 100 } },
  });
  const daemon = await startDaemon(t, [file, "--date", "2027-03-20T08:00Z", "--record", folder]);
  const early = await joinAsJson(t, daemon.socketUrl());
  const before = await early.nextState();
  const [expected] = await skiesAt(t, { latitude: 0, longitude: 0 }, [
    new Date("2027-03-20T08:00Z"),
  ]);
  assert.ok(Math.abs(before.sky.sun_elevation - expected.sun_elevation) < 0.005);

  const stalledAtMs = Date.now();
  daemon.child.kill("SIGSTOP");
  await until(() => Date.now() > stalledAtMs + 6000, "the stall to end");
  const last = early.states.length - 1;
  daemon.child.kill("SIGCONT");
  const late = await joinAsJson(t, daemon.socketUrl());
  const seen = await late.nextState();
  const same = await until(() => early.states.find(({ step }) => step === seen.step), "that step");
  assert.deepEqual(seen.sky, same.sky);

  const [stopped, resumed] = [early.states[last], early.states[last + 2]];
  const turned = resumed.sky.sun_elevation - stopped.sky.sun_elevation;
  assert.ok(turned > 0, `the sun went on by ${turned}`);
  assert.ok(Math.abs(resumed.rhythms.breeze.phase - stopped.rhythms.breeze.phase) < 0.01);
  await daemon.stop();
  const [recording] = readdirSync(folder).filter((name) => name.endsWith(".recording"));
  await outputOf(meadowd, ["replay", join(folder, recording), "--verify"]);
});
