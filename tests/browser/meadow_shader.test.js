// Reads back what the meadow's real vertex shaders compute, and holds it to `meadowd pose`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { canonicalScene, posesAt, sceneFile, setUpEasel } from "../support/easel.js";
import { inBrowser, SMALL } from "../support/page.js";

const EYE = [0, 20, 30];
const FOCAL = 500 / Math.tan((30 * Math.PI) / 180);
const SLACK_M = 0.002;
/** Chosen as a whole number of every period below, so that all of their clocks wrap there. */
const DAY_400 = 400 * 86400 + 240;

/** Runs in the page. Each draw call is repeated with transform feedback, into `window.drawn`. */
function tapVertexShaders() {
  const { prototype } = WebGL2RenderingContext;
  const { linkProgram, drawElements } = prototype;
  const tapped = new Set();
  prototype.linkProgram = function (program) {
    const sources = this.getAttachedShaders(program).map((shader) => this.getShaderSource(shader));
    if (sources.every((source) => source.includes("paint"))) {
      this.transformFeedbackVaryings(program, ["gl_Position", "paint"], this.INTERLEAVED_ATTRIBS);
      tapped.add(program);
    }
    linkProgram.call(this, program);
  };
  prototype.drawElements = function (mode, count, type, offset) {
    drawElements.call(this, mode, count, type, offset);
    const program = this.getParameter(this.CURRENT_PROGRAM);
    if (!tapped.has(program) || count === 0) return;
    const indices = new Uint32Array(count);
    this.getBufferSubData(this.ELEMENT_ARRAY_BUFFER, offset, indices);
    const first = indices.reduce((a, b) => Math.min(a, b));
    const length = indices.reduce((a, b) => Math.max(a, b)) - first + 1;
    const outputs = new Float32Array(7 * length);
    this.bindBufferBase(this.TRANSFORM_FEEDBACK_BUFFER, 0, this.createBuffer());
    this.bufferData(this.TRANSFORM_FEEDBACK_BUFFER, outputs.byteLength, this.STREAM_READ);
    this.enable(this.RASTERIZER_DISCARD);
    this.beginTransformFeedback(this.POINTS);
    this.drawArrays(this.POINTS, first, length);
    this.endTransformFeedback();
    this.disable(this.RASTERIZER_DISCARD);
    this.getBufferSubData(this.TRANSFORM_FEEDBACK_BUFFER, 0, outputs);
    const source = this.getShaderSource(this.getAttachedShaders(program)[0]);
    const [, layer] = source.match(/#define SHADER_NAME (\w+)/);
    // The solids' program also draws the ground, which has two sides, and outlines.
    if (layer === "solids" && !this.isEnabled(this.CULL_FACE)) return;
    window.drawn[layer] = [...new Set(indices)].map((index) => {
      return [...outputs.subarray(7 * (index - first), 7 * (index - first + 1))];
    });
  };
}

/** The vertices of one picture by layer, taken back from clip space to the world. */
async function drawnAt(page, moment) {
  const layers = await page.evaluate((given) => {
    window.drawn = {};
    window.easel.draw({ frameMs: 0, ...given });
    return window.drawn;
  }, moment);
  const halfWidth = (500 * SMALL.width) / SMALL.height;
  const toWorld = ([x, y, , depth, red]) => ({
    place: [(x * halfWidth) / FOCAL, EYE[1] + (y * 500) / FOCAL, EYE[2] - depth],
    red,
  });
  return { solids: layers.solids?.map(toWorld), foliage: layers.foliage?.map(toWorld) };
}

async function mount(t, open, scene) {
  const file = sceneFile(t, {
    camera: { position: EYE, target: [0, EYE[1], 0], fov: 60 },
    sky: { visibility: 10000, ridges: 0, stars: 0 },
    ground: { tufts: 0 },
    ...scene,
  });
  const page = await open(t, "about:blank");
  await setUpEasel(page);
  await page.evaluate(tapVertexShaders);
  const canonical = await canonicalScene(file);
  await page.evaluate((given) => window.easel.mount(given, false), canonical);
  return { page, file };
}

const BOX_SIZE = [0.5, 0.8, 0.3];
const BLADE_SIZE = [0.05, 1.2, 0.01];
const box = (name, position, more) => ({ name, position, size: BOX_SIZE, ...more });
const blade = (position, more) =>
  box("blade", position, { ...more, shape: "blade", size: BLADE_SIZE });

function apply(matrix, point) {
  return [0, 1, 2].map((row) => {
    return point.reduce(
      (sum, along, axis) => sum + matrix[4 * axis + row] * along,
      matrix[12 + row],
    );
  });
}

function vertexAt(vertices, point) {
  return vertices.find(({ place }) =>
    place.every((at, axis) => Math.abs(at - point[axis]) < SLACK_M),
  );
}

const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
  return BOX_SIZE.map((extent, axis) => extent * (((bits >> axis) & 1) - 0.5));
});

/** A box may leave out its back, but a whole face of it fixes its pose. */
function assertPosed({ solids, foliage }, poses, seconds) {
  for (const { name, matrix } of poses) {
    if (name === "blade") {
      const tip = apply(matrix, [0, BLADE_SIZE[1] / 2, 0]);
      assert.ok(vertexAt(foliage, tip), `no blade has its tip at ${tip} at ${seconds} s`);
    } else {
      const found = CORNERS.filter((corner) => vertexAt(solids, apply(matrix, corner)));
      assert.ok(found.length >= 4, `${name} has ${found.length} corners in place at ${seconds} s`);
    }
  }
}

const RHYTHMS = {
  breeze: { period: 6, direction: [1, 0, 0.35], wavelength: 9, phase: 0.4 },
  tide: { period: 2.5, direction: [-1, 2, 3] },
};

const MOTIONS = {
  sway: { rhythm: "tide", sway: 0.9 },
  lift: { rhythm: "breeze", lift: -0.7 },
  pulse: { rhythm: "breeze", pulse: 0.4 },
  delay: { rhythm: "breeze", sway: 0.5, delay: 0.3 },
  bend: { rhythm: "breeze", bend: 0.6 },
  pivot: { rhythm: "tide", bend: -0.5, pivot: [0.3, -1, 0.2] },
  amplitude: { period: 3, phase: 1, amplitude: [0.4, -0.6, 0.8] },
  angular_velocity: { angular_velocity: [0.3, -1.1, 0.7] },
  swing: { period: 5, swing: [0.5, 0.2, -0.8] },
  "all of a rhythm": { rhythm: "breeze", sway: 0.3, lift: 0.2, pulse: 0.2, bend: 0.4, delay: 0.1 },
  "all of its own": {
    period: 1.5,
    phase: -2,
    amplitude: [0.2, 0.1, 0],
    angular_velocity: [0, 2, 0.5],
    swing: [0.3, 0, 0.3],
    pulse: 0.1,
    pivot: [0.2, 0.5, 0],
  },
};

/** Each motion alone, and again as the child of a turned parent that has another. */
function everyMotion() {
  const motions = Object.entries(MOTIONS);
  return motions.flatMap(([name, animation], at) => {
    const rotation = [0.3 * at, 1 - 0.2 * at, 0.5];
    const children = [
      box(`${name} within`, [1, 0.5, -0.5], { rotation: [0.2, 0.9, -0.4], animation }),
      blade([-1, 0.4, 0], { animation }),
      box(`still beside ${name}`, [0, 1.2, 0.5]),
    ];
    const [, outer] = motions[(at + 4) % motions.length];
    return [
      box(name, [3 * at - 15, 26, 0], { rotation, animation }),
      box(`parent of ${name}`, [3 * at - 15, 16, 0], { rotation, animation: outer, children }),
    ];
  });
}

inBrowser("the meadow's vertex shader", (open) => {
  async function assertAgrees(t, scene, times) {
    const { page, file } = await mount(t, open, scene);
    for (const clock of times) {
      assertPosed(await drawnAt(page, { clock }), await posesAt(file, clock), clock);
    }
  }

  test("agrees with meadowd pose for every key, at the start and across a wrap on day 400", (t) => {
    const scatter = { count: 4, area: [12, 3], variation: { size: 0.3, lean: 0.1 } };
    const children = [box("rider", [0, 1, 0], { animation: MOTIONS["all of its own"] })];
    const copies = box("copy", [0, 10, 0], {
      scatter,
      children,
      animation: MOTIONS["all of a rhythm"],
    });
    const times = [0.7, 3.1, DAY_400 - 0.004, DAY_400, DAY_400 + 0.004, DAY_400 + 1.3];
    return assertAgrees(t, { rhythms: RHYTHMS, parts: [...everyMotion(), copies] }, times);
  });

  test("agrees 32 levels down, with 64 rhythms", (t) => {
    const rhythms = {};
    for (let at = 0; at < 64; at++) {
      rhythms[`r${at}`] = { period: 1 + at / 7, direction: [1, 0, at - 30], wavelength: 2 + at };
    }
    let children = [];
    for (let level = 32; level >= 1; level--) {
      const own = { swing: [0.1, 0, 0.1], angular_velocity: [0, 0.1, 0], period: level };
      const follow = { rhythm: `r${2 * level - 1}`, bend: 0.1, sway: 0.05, pulse: 0.02 };
      const more = { rotation: [0.2, 0.5, 0.1], animation: level % 3 ? follow : own, children };
      children = [box(`level ${level}`, level === 1 ? [0, 16, 0] : [0.2, 0.2, 0], more)];
    }
    return assertAgrees(t, { rhythms, parts: children }, [2.2, DAY_400 + 0.5]);
  });

  test("agrees in its smaller form, for a field that only bends", (t) => {
    const scatter = { count: 40, area: [10, 10], variation: { lean: 0.3 } };
    const parts = [blade([0, 12, 0], { scatter, animation: MOTIONS.bend })];
    return assertAgrees(t, { rhythms: RHYTHMS, parts }, [3, DAY_400 + 2]);
  });

  test("dims a part by its own glow, and not by its parent's", async (t) => {
    const shining = { color: "#808080", emissive: 1 };
    const children = [box("child", [0, 2, 0], shining)];
    const parts = [
      box("breathing", [-3, 18, 0], {
        ...shining,
        children,
        animation: { rhythm: "breeze", glow: 0.8 },
      }),
      box("blinking", [3, 18, 0], { ...shining, animation: { period: 3, glow: 0.5 } }),
    ];
    const { page, file } = await mount(t, open, { rhythms: RHYTHMS, parts });
    const undimmed = [];
    for (const clock of [0.5, 2, 4]) {
      const { solids } = await drawnAt(page, { clock });
      (await posesAt(file, clock)).forEach(({ name, matrix, brightness }, at) => {
        const full = vertexAt(solids, apply(matrix, CORNERS[7])).red / brightness;
        undimmed[at] ??= full;
        assert.ok(full > 0.4 && Math.abs(full - undimmed[at]) < 0.005, `${name} at ${clock} s`);
      });
    }
  });

  test("leans what bends the way of a gust that is on it, and nothing else", async (t) => {
    const bends = { animation: { rhythm: "tide", bend: 0.3 } };
    const swings = { animation: { swing: [0.3, 0, 0] } };
    const parts = [
      blade([0, 20, 0], bends),
      blade([20, 20, -1], bends),
      blade([1, 20, -2], swings),
    ];
    const { page } = await mount(t, open, { rhythms: RHYTHMS, parts });
    const tipsIn = async (gusts, clock) => {
      const { foliage } = await drawnAt(page, { clock, state: { gusts } });
      const each = foliage.length / parts.length;
      return [3, 2, 1].map((nearness) => foliage[nearness * each - 1].place[0]);
    };
    const calm = await tipsIn([], 1);
    const gust = { x: 800, y: 500, heading: Math.PI, strength: 1, radius: 200 };
    const moved = (await tipsIn([gust], 1 + 1e-9)).map((x, at) => x - calm[at]);
    assert.ok(moved[0] < -0.3, `the blade in the gust moved by ${moved[0]} m`);
    assert.ok(Math.abs(moved[1]) + Math.abs(moved[2]) < SLACK_M, `the others moved by ${moved}`);
  });
});
