import assert from "node:assert/strict";
import { test } from "node:test";
import { meadowd, outputOf, run, scratchFile, start, until } from "../support/daemon.js";
import { importTypeScript } from "../support/typescript.js";

/** The objects that `simulate` prints, one to a line. */
async function simulate(...args) {
  const stdout = await outputOf(meadowd, ["simulate", ...args]);
  return stdout.split("\n").slice(0, -1).map(JSON.parse);
}

function saveLines(t, name, objects) {
  return scratchFile(t, name, objects.map((each) => JSON.stringify(each)).join("\n"));
}

const script = (t, ...inputs) => ["--script", saveLines(t, "script.jsonl", inputs)];
const pointer = (at, phase, x, y, more) => ({ at, type: "pointer", phase, x, y, ...more });
const TOSS = [
  pointer(1, "down", 800, 300),
  pointer(1.05, "move", 700, 300),
  pointer(1.08, "up", 700, 300),
];

test("there is a line for each step, in the form of the wire's state", async (t) => {
  const scene = { rhythms: { breeze: { period: 7 } }, cast: { fireflies: {}, cloud: {} } };
  const states = await simulate(saveLines(t, "plain.json", [scene]), "--seconds", "2.05");
  assert.deepEqual(
    states.map((state) => state.step),
    Array.from({ length: 123 }, (_, index) => index + 1),
  );
  const { cover, rhythms, fireflies, ...rest } = states[119];
  assert.deepEqual(rest, {
    visits: { today: 0, yesterday: 0 },
    wisps: [],
    type: "state",
    step: 120,
    time: 2,
    viewers: 0,
    gusts: [],
    pointers: [],
    cloud: { x: 800, y: 300, vx: 0, vy: 0, squash: 0, axis: "x", mood: "calm", holder: null },
    events: [],
  });
  assert.ok(cover >= 0 && cover <= 1 && rhythms.breeze.phase > 0);
  assert.equal(fireflies.length, 48);
  assert.deepEqual(Object.keys(fireflies[0]), ["x", "y", "phi", "omega", "glow"]);
});

test("a scene file's absent actors are left out, and no fireflies are an empty list", async (t) => {
  const file = saveLines(t, "bare.json", [{ cast: { fireflies: { count: 0 } } }]);
  const [state, ...more] = await simulate(file, "--every", "600");
  assert.deepEqual([state.time, state.rhythms, state.fireflies, more], [10, {}, [], []]);
  assert.ok(!("cloud" in state) && !("gate" in state));
});

test("a seed gives one world, and another seed another", async () => {
  const seeded = (seed) => simulate("404", "--seed", seed, "--every", "600");
  const first = await seeded("18446744073709551615");
  assert.deepEqual(await seeded("18446744073709551615"), first);
  assert.notDeepEqual(await seeded("18446744073709551614"), first);
});

test("an input belongs to the first step that ends after it, and its viewer joins then", async (t) => {
  const inputs = [0, 0.016, 0.017, 2.05].map((at, index) =>
    pointer(at, "move", 100.06, 900, { viewer: index + 1 }),
  );
  const states = await simulate("meadow", "--seconds", "3", ...script(t, ...inputs));
  const firstStep = (count) => states.find((state) => state.viewers >= count).step;
  assert.deepEqual([1, 2, 3, 4].map(firstStep), [1, 1, 2, 124]);
  assert.deepEqual(states[0].pointers[1], { viewer: 2, x: 100, y: 900 });
});

test("--events prints a toss as a throw and the wall hit that the rule predicts", async (t) => {
  const [thrown, hit] = await simulate("meadow", "--events", ...script(t, ...TOSS));
  assert.deepEqual(thrown, { kind: "throw", step: 65, vx: -2000, vy: 0 });
  let [step, x, speed] = [64, 700, 2000];
  while (x >= 90) {
    speed *= Math.exp(-1.1 / 60);
    x -= speed / 60;
    step++;
  }
  assert.deepEqual([hit.kind, hit.step, hit.wall], ["wall_hit", step, "left"]);
  assert.ok(Math.abs(hit.speed - speed) < 1e-9);
});

test("a throw follows the sender's timestamps, whenever the samples arrive", async (t) => {
  const late = TOSS.map((each, index) => ({
    ...each,
    t: each.at * 1000,
    at: [1, 1.4, 1.41][index],
  }));
  const [thrown] = await simulate("meadow", "--events", ...script(t, ...late));
  assert.deepEqual([thrown.vx, thrown.vy], [-2000, 0]);
});

test("tilt may be switched on before its first sample, which is then level", async (t) => {
  const on = (at) => ({ at, type: "tilt", on: true });
  const tipped = (at, gamma) => ({ at, type: "tilt", beta: 0, gamma });
  const inputs = [tipped(0, 0), on(0.5), tipped(0.6, 40), tipped(1, 70)];
  const states = await simulate("meadow", "--seconds", "1.1", ...script(t, ...inputs));
  assert.ok(Math.abs(states[59].cloud.vx) < 1e-9);
  const expected = ((1800 * Math.sin(Math.PI / 6)) / 60) * Math.exp(-1.1 / 60);
  assert.ok(Math.abs(states[60].cloud.vx - expected) < 1e-9);
});

test("the cat's longest leg is shown, and reaches 1.96 bones but no more", async (t) => {
  const file = saveLines(t, "cat.json", [{ view: "404", cast: { cat: {} } }]);
  const states = await simulate(file, "--seconds", "180", "--every", "7");
  const longest = Math.max(...states.map((state) => state.cat.span));
  assert.ok(Math.abs(longest - 1.96 * 22) < 1e-9, `${longest}`);
  assert.ok(states[0].cat.span < longest * 0.75, "a lying cat has its legs folded");
});

test("--every loses no event", async (t) => {
  const args = ["meadow", ...script(t, ...TOSS)];
  const states = await simulate(...args, "--every", "60");
  assert.equal(states.length, 10);
  assert.equal(states[1].events.length, 2);
  assert.deepEqual(
    states.flatMap((state) => state.events),
    await simulate(...args, "--events"),
  );
});

test("a long script is run to its end and five seconds beyond", async (t) => {
  const states = await simulate("meadow", "--every", "60", ...script(t, { at: 20, type: "pet" }));
  assert.equal(states.at(-1).time, 25);
  assert.equal(states[20].cloud.mood, "petted");
});

test("the browser works out the glow that the server does", async () => {
  const { fireflyGlow } = await importTypeScript("world/formulas.ts");
  for (const { time, fireflies } of await simulate("meadow", "--every", "97")) {
    for (const firefly of fireflies) {
      assert.ok(Math.abs(fireflyGlow(firefly, time) - firefly.glow) < 1e-12);
    }
  }
});

test("a mistake in the scene or the script exits 1, and wrong usage 2", async (t) => {
  const cases = [
    [["nowhere.json"], 1, /nowhere\.json/],
    [["meadow", "--script", "nowhere.jsonl"], 1, /nowhere\.jsonl/],
    [["meadow", ...script(t, TOSS[0], { at: 1, type: "poke" })], 1, /script\.jsonl:2/],
    [[], 2, /SCENE/],
    [["meadow", "--every", "0"], 2, /--every/],
    [["meadow", "--seconds", "-1"], 2, /--seconds/],
  ];
  for (const [args, expected, message] of cases) {
    const { status, stdout, stderr } = await run(meadowd, ["simulate", ...args]);
    assert.deepEqual([status, stdout], [expected, ""]);
    assert.match(stderr, message);
  }
});

test("it stops when its reader goes away", async (t) => {
  const endless = start(meadowd, ["simulate", "meadow", "--seconds", "1e9"]);
  t.after(() => endless.stop("SIGKILL"));
  await until(() => endless.stdout, "the first line");
  endless.child.stdout.destroy();
  await until(() => endless.over, "it to stop");
});
