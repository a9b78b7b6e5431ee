// The 404 world's view by itself, painting states that the server really reaches.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { launchChromium } from "../support/chromium.js";
import { repertoire, sceneOf, simulateLake } from "../support/lake.js";
import { openLakeEasel } from "../support/lake_easel.js";

const STAGE = { width: 640, height: 400 };
const DAY_S = 86_400;

/** `state` with none of its actors but those named. */
function withOnly({ time, cover, rhythms, ...actors }, ...names) {
  const cast = Object.fromEntries(names.map((name) => [name, actors[name]]));
  return { time, cover, rhythms, gusts: [], pointers: [], ...cast };
}

describe("the 404 world's picture", () => {
  const cleanups = [];
  let lake;
  let page;
  let setup;

  before(async () => {
    const browser = await launchChromium();
    cleanups.push(() => browser.close());
    const source = JSON.parse(readFileSync(new URL("../scenes/404.json", import.meta.url), "utf8"));
    lake = await simulateLake({ after: (cleanup) => cleanups.push(cleanup) }, { source });
    setup = { scene: lake.scene, geography: lake.geography, ...STAGE };
    page = await openLakeEasel(browser);
    await page.evaluate((options) => {
      window.view = window.easel.view(options);
    }, setup);
  });
  after(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  });

  const midway = (actor, doing) => {
    const run = sceneOf(lake, actor, doing);
    return run[run.length >> 1];
  };

  /** What changes, above `bottom`, from one state's picture to another's. */
  const change = (from, to, bottom) =>
    page.evaluate(
      ([states, limit]) => {
        const { easel, view } = window;
        return easel.difference(...states.map((state) => easel.pixels(view.draw(state), limit)));
      },
      [[from, to], bottom],
    );

  test("every actor, alone and in every state, changes the picture where it stands", async () => {
    for (const [actor, doing] of repertoire()) {
      const { state, place, size } = midway(actor, doing);
      const alone = withOnly(state, actor);
      if (actor === "letters") alone.letters = state.letters.slice(2, 3);
      const { count, left, right, top, bottom } = await change(withOnly(state), alone);
      const across = Math.max(left - place.x, place.x - right, 0);
      const down = Math.max(top - place.y, place.y - bottom, 0);
      assert.ok(count > 20, `${actor} ${doing} changes ${count} pixels`);
      assert.ok(Math.hypot(across, down) < size / 8, `${actor} ${doing} is painted elsewhere`);
    }
  });

  test("those who stand neither float nor sink", async () => {
    const { ledge, seat, lookout, water } = lake.geography;
    const feet = ({ triathlete }) => triathlete.y;
    const standers = [
      ["cat", "standing", ({ cat }) => cat.y + 38],
      ["cat", "lying", ({ cat }) => cat.y + 12],
      ["stick", "held", () => ledge.y],
      ["pet", "seated", () => seat.y],
      ["pet", "visiting", () => lookout.y],
      ["triathlete", "bike", feet],
    ];
    for (const [actor, doing, groundIn] of standers) {
      const { state } = midway(actor, doing);
      const { bottom } = await change(withOnly(state), withOnly(state, actor), water - 5);
      const gap = groundIn(state) - bottom;
      assert.ok(gap <= 1 && gap > -9, `${actor} ${doing} ends ${gap} above its ground`);
    }
  });

  test("the lake mirrors an actor on the bank", async () => {
    const { state } = midway("cat", "standing");
    const { bottom } = await change(withOnly(state), withOnly(state, "cat"));
    assert.ok(bottom > lake.geography.water + 30);
  });

  test("a gust bends the grass that it passes, and no other", async () => {
    const calm = withOnly(lake.states[0]);
    const gusts = [{ x: 1100, y: 840, heading: 0, strength: 1, radius: 100 }];
    const { count, left, right } = await change(calm, { ...calm, gusts });
    assert.ok(count > 20 && left > 970 && right < 1240, `${count} pixels, ${left} to ${right}`);
  });

  test("a view made in a hop, a fight or a contrail paints what an older one does", async () => {
    const runs = [
      ["pet", "leaving"],
      ["jay", "hopping"],
      ["angler", "fight"],
      ["aircraft", "jet"],
    ].map((subject) =>
      sceneOf(lake, ...subject)
        .map(({ state }) => state)
        .slice(0, 5),
    );
    const counts = await page.evaluate(
      ([options, all]) =>
        all.map((states) => {
          const { easel, view } = window;
          const seen = states.map((state) => view.draw(state, { frameMs: 16 })).at(-1);
          const newcomer = easel.view(options);
          const fresh = newcomer.draw(states.at(-1));
          return easel.difference(easel.pixels(seen), easel.pixels(fresh)).count;
        }),
      [setup, runs],
    );
    assert.deepEqual(counts, [0, 0, 0, 0]);
  });

  test("after 400 days a frame differs from the last no more than on the first day", async () => {
    const state = lake.states[100];
    const step = async (time) =>
      (await change({ ...state, time }, { ...state, time: time + 1 / 60 })).count;
    const [young, old] = [await step(10), await step(400 * DAY_S)];
    assert.ok(old > young / 2 && old < young * 2, `${young} pixels, then ${old}`);
  });

  test("text of any script and length stays on the tablet", async (t) => {
    for (const text of ["?", "页面未找到", "الصفحة غير موجودة", "W".repeat(34)]) {
      const source = { view: "404", cast: { tablet: { text } } };
      const { scene, geography, states } = await simulateLake(t, { source, seconds: 0.1 });
      const ink = await page.evaluate(
        ([options, pair]) => {
          const { easel } = window;
          const view = easel.view(options);
          return easel.difference(...pair.map((state) => easel.pixels(view.draw(state), 860)));
        },
        [{ scene, geography, width: 400, height: 250 }, [withOnly(states[0]), states[0]]],
      );
      const { x, y, width, height } = geography.tablet;
      assert.ok(ink.count > 10, `"${text}" changes ${ink.count} pixels`);
      assert.ok(ink.left > x - width / 2 && ink.right < x + width / 2, `"${text}" is too wide`);
      assert.ok(
        ink.top > y - height * 0.6 && ink.bottom < y + height * 0.6,
        `"${text}" is too tall`,
      );
    }
  });

  test("no window, pan or parallax leaves a bare edge", async () => {
    const windows = [
      { width: 640, height: 180, centre: 800 },
      { width: 90, height: 200, centre: 225 },
      { width: 90, height: 200, centre: 1375 },
    ];
    const bare = await page.evaluate(
      ([options, state, shapes]) =>
        shapes.flatMap(({ centre, ...size }) => {
          const view = window.easel.view({ ...options, ...size });
          return [-0.5, 0.5].map((pull) => {
            const context = view.draw(state).getContext("2d");
            context.resetTransform();
            context.fillStyle = "#00ff00";
            context.fillRect(0, 0, size.width, size.height);
            const canvas = view.draw(state, { centre, parallax: { x: pull, y: pull } });
            const isGreen = (color) => ((color >> 8) & 255) > (color & 255) + 90;
            return window.easel.pixels(canvas).colors.filter(isGreen).length;
          });
        }),
      [setup, lake.states[0], windows],
    );
    assert.deepEqual(bare, [0, 0, 0, 0, 0, 0]);
  });

  test("panning cuts no sheet again, and a resize does so once it has settled", async () => {
    const facts = await page.evaluate(
      ([options, state]) => {
        const view = window.easel.view({ ...options, width: 90, height: 200 });
        for (const centre of [300, 800, 1300]) view.draw(state, { centre, frameMs: 16 });
        const panned = view.describe();
        for (let width = 91; width < 110; width++) view.draw(state, { width, frameMs: 16 });
        const dragged = view.describe();
        for (let frame = 0; frame < 15; frame++) view.draw(state, { width: 110, frameMs: 16 });
        const settled = view.describe();
        view.draw(state, { width: 110, pixelRatio: 2, frameMs: 0 });
        return [panned, dragged, settled, view.describe()];
      },
      [setup, lake.states[0]],
    );
    assert.deepEqual(facts, [
      { canvas: "90 x 200", cuts: 1 },
      { canvas: "90 x 200", cuts: 1 },
      { canvas: "110 x 200", cuts: 2 },
      { canvas: "220 x 400", cuts: 3 },
    ]);
  });
});
