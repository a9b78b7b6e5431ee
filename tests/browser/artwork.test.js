// An author's texts, images and models, and what a pond does with parts, judged from screenshots.

import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { BLUE_JPEG, folderWith, GREEN_WEBP, glb, png, svg } from "../support/artwork.js";
import { startDaemon, until } from "../support/daemon.js";
import { canonicalScene, pictureOf, sceneFile, setUpEasel } from "../support/easel.js";
import { assertNear, inBrowser, SMALL, serveScene, waitFor } from "../support/page.js";
import { startSite } from "../support/site.js";
import { importTypeScript } from "../support/typescript.js";

/** At z = 0 a metre is 30 pixels, and the middle of the picture is 2 m up. */
const CAMERA = { position: [0, 2, 5], target: [0, 2, 0], fov: 90 };
const ORANGE = [0xff, 0x5a, 0x36];
const ORANGE_PART = { color: "#ff5a36", unlit: true };

const colorAt = (picture, x, y) =>
  picture.at(SMALL.width / 2 + 30 * x, SMALL.height / 2 - 30 * (y - 2));
const isNear = (color, wanted, slack = 0) =>
  color.every((channel, at) => Math.abs(channel - wanted[at]) <= slack);

/** The columns of the pixels that `matches`, between two rows. */
function columnsWhere(picture, matches, [top, bottom] = [0, picture.height]) {
  const columns = [];
  for (let y = top; y < bottom; y++) {
    for (let x = 0; x < picture.width; x++) if (matches(picture.at(x, y))) columns.push(x);
  }
  return columns;
}

const DOT = png([[[0, 255, 255, 255]]]).toString("base64");
const FILES = {
  "logo.svg": svg(
    `<style>.a { fill: #ff5a36 }</style><rect class="a" width="5" height="10"/>
     <image x="5" width="5" height="5" href="data:image/png;base64,${DOT}"/>
     <image href="elsewhere.png" width="1" height="1"/><script>document.title = "ran"</script>`,
  ),
  "half.png": png(
    [Array.from({ length: 8 }, (_, x) => [255, 0, 0, x < 4 ? 255 : 0])].flatMap((row) =>
      Array(8).fill(row),
    ),
  ),
  "blue.jpg": BLUE_JPEG,
  "green.webp": GREEN_WEBP,
  "plain.glb": glb({ color: [1, 0.2158, 0, 1] }),
  "skinned.glb": glb({ texture: png([[[255, 255, 0, 255]], [[255, 0, 255, 255]]]) }),
};
const GALLERY = {
  camera: CAMERA,
  parts: [
    { color: "#000", unlit: true, size: [14, 3, 0.1], position: [0, 3, -0.2] },
    ...Object.keys(FILES).map((src, at) => ({
      shape: src.endsWith("glb") ? "model" : "image",
      src,
      unlit: true,
      size: [1.6, 1.6, 0],
      position: [2 * at - 5, 3, 0],
    })),
  ],
};
const SEEN = [
  ["the SVG's class", -5.4, 3, ORANGE],
  ["the SVG's image", -4.6, 3.4, [0, 255, 255]],
  ["the SVG's gap", -4.6, 2.6, [0, 0, 0]],
  ["the PNG", -3.5, 3, [255, 0, 0]],
  ["the PNG's gap", -2.5, 3, [0, 0, 0]],
  ["the JPEG", -1, 3, [0x20, 0x60, 0xe0], 4],
  ["the WebP", 1, 3, [0x20, 0xe0, 0x60]],
  ["the model's colour", 3, 3, [255, 128, 0], 1],
  ["the top of its texture", 5, 3.5, [255, 255, 0]],
  ["the bottom of its texture", 5, 2.5, [255, 0, 255]],
];

async function expectGallery(page) {
  const readout = await waitFor(page, ({ pictures }) => pictures > 2, "pictures");
  const picture = await until(async () => {
    const seen = await pictureOf(page);
    return isNear(colorAt(seen, -3.5, 3), [255, 0, 0]) && seen;
  }, "the picture to fade in");
  for (const [what, x, y, color, slack] of SEEN) {
    assert.ok(isNear(colorAt(picture, x, y), color, slack), `${what}: ${colorAt(picture, x, y)}`);
  }
  return readout;
}

async function easelWith(t, open, scene) {
  const page = await open(t, "about:blank");
  await setUpEasel(page);
  const canonical = await canonicalScene(sceneFile(t, { camera: CAMERA, ...scene }));
  await page.evaluate((it) => window.easel.mount(it, false), canonical);
  return async (moment) => {
    await page.evaluate((it) => window.easel.draw(it), moment);
    return pictureOf(page);
  };
}

inBrowser("artwork", (open) => {
  it("images and models keep their colours, from another origin under a strict policy", async (t) => {
    const daemon = await startDaemon(t, [
      join(folderWith(t, { ...FILES, "s.json": GALLERY }), "s.json"),
    ]);
    const { host } = new URL(daemon.url);
    const policy = `default-src 'none'; script-src ${host}; connect-src ${host} ws://${host}; require-trusted-types-for 'script'`;
    const html = `<script src="${daemon.url}embed.js"></script><meadow-scene></meadow-scene>`;
    const site = await startSite(t, { 404: html }, { policy });
    const asked = [];
    const prepare = (page) => page.context().on("request", (request) => asked.push(request.url()));
    const page = await open(t, site, { landscape: true, prepare });
    await page.evaluate(() => {
      document.body.style.margin = 0;
    });
    await expectGallery(page);
    assert.deepEqual(
      asked.filter((url) => url.includes("elsewhere")),
      [],
    );

    await page.goto(asked.find((url) => /file-\w+\.svg$/.test(url)));
    assert.equal(await page.locator("rect").count(), 1);
    assert.notEqual(await page.title(), "ran");
  });

  it("they show from a worker under a prefix, and only their scene fetches their readers", async (t) => {
    const folder = folderWith(t, { ...FILES, "s.json": GALLERY, "bare.json": {} });
    const daemon = await startDaemon(t, ["--scenes", folder]);
    const site = await startSite(t, {}, { mount: { prefix: "/a/b/", port: daemon.port } });
    const asked = [];
    const prepare = (page) => page.context().on("request", (request) => asked.push(request.url()));
    const readers = () => asked.flatMap((url) => url.match(/assets\/\w+_(gltf|svg)-/)?.[1] ?? []);
    const page = await open(t, `${site}a/b/?scene=bare`, { landscape: true, prepare });
    await waitFor(page, ({ pictures }) => pictures > 0, "a picture");
    assert.deepEqual(readers(), []);
    await page.goto(`${site}a/b/?scene=s`);
    const { view } = await expectGallery(page);
    assert.equal(view.thread, "worker");
    assert.deepEqual([...new Set(readers())].sort(), ["gltf", "svg"]);
  });

  it("what is unlit has its exact colour at any hour, and in fog", async (t) => {
    const { skyAtHour } = await importTypeScript("sky/held_sky.ts");
    const draw = await easelWith(t, open, {
      day: { hour: 12 },
      parts: [
        { ...ORANGE_PART, size: [20, 20, 20], position: [-30, 20, -60] },
        { ...ORANGE_PART, shape: "text", text: "I", size: [9, 9, 0], position: [0, 4, 0] },
      ],
    });
    for (const sky of [skyAtHour(12), skyAtHour(0), skyAtHour(8, "fog", "winter")]) {
      const picture = await draw({ state: { sky } });
      assert.deepEqual([colorAt(picture, -2.7, 3.6), colorAt(picture, 0, 4)], [ORANGE, ORANGE]);
    }
  });

  it("a text fits its box in its exact colour, and follows its value", async (t) => {
    const text = { shape: "text", text: "{constructor}", size: [8, 2, 0], position: [0, 4, 0] };
    const draw = await easelWith(t, open, {
      values: { constructor: 0 },
      parts: [{ ...text, ...ORANGE_PART }],
    });
    const widthOf = async (value, frameMs) => {
      const picture = await draw({ frameMs, state: { values: { constructor: value } } });
      const columns = columnsWhere(picture, (color) => isNear(color, ORANGE));
      return Math.max(...columns) - Math.min(...columns);
    };
    for (const frameMs of [0, 1]) {
      const narrow = await widthOf(1, frameMs);
      assert.ok(narrow > 5 && narrow < 60, `one digit is ${narrow} pixels wide`);
      assertNear(await widthOf(888888888, frameMs), 236, 5, "the width of nine");
    }
  });

  it("on a slow machine too, a reflection moves with what it mirrors", async (t) => {
    const draw = await easelWith(t, open, {
      parts: [
        { shape: "pond", size: [14, 0.02, 6], position: [0, 0, 0] },
        { ...ORANGE_PART, position: [0, 0.5, -1], animation: { period: 4, amplitude: [3, 0, 0] } },
      ],
    });
    const isReddish = ([red, green]) => red > 150 && red > 1.6 * green;
    for (const [clock, x] of [
      [1, 315],
      [3, 165],
    ]) {
      const columns = columnsWhere(await draw({ clock, frameMs: 1 }), isReddish, [205, 222]);
      assert.ok(columns.length > 200, "there is a reflection");
      assertNear(Math.min(...columns), x - 14, 8, "its left edge");
      assertNear(Math.max(...columns), x + 14, 8, "its right edge");
    }
  });

  it("the cloud takes its author's colour", async (t) => {
    const cast = { cloud: { home: [800, 300], color: "#30d060" } };
    const page = await open(t, (await serveScene(t, { view: "404", cast })).url);
    const isGreen = ([red, green, blue]) => green > red + 60 && green > blue + 40;
    await until(async () => columnsWhere(await pictureOf(page), isGreen).length > 500, "green");
  });
});
