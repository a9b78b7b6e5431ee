// The schema, the client's types and the manual's key tables, against the C tables and the reader.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { generate } from "../../deploy/generate/outputs.mjs";
import { readTables } from "../../deploy/generate/tables.mjs";
import { build, meadowd, outputOf, root, run, scratchFile } from "../support/daemon.js";

const schema = JSON.parse(readFileSync(join(root, "deploy/scenes/scene.schema.json"), "utf8"));

test("the generated files are what the C tables give", () => {
  for (const [path, text] of Object.entries(generate(readTables(join(build, "meadow-tables"))))) {
    assert.ok(readFileSync(path, "utf8") === text, `${path} is stale: run deploy/generate/run`);
  }
});

/** Checks that the schema knows each key of a canonical value. Returns how many defaults agreed. */
function compareDefaults(described, value, path) {
  const own = described.$ref ? schema.definitions[described.$ref.split("/").at(-1)] : described;
  if ("default" in own) {
    assert.deepEqual(own.default, value, path);
    return 1;
  }
  if (typeof value !== "object" || (Array.isArray(value) && !own.items.$ref)) return 0;
  return Object.entries(value).reduce((count, [name, inner]) => {
    const known = own.properties?.[name] ?? own.items ?? own.additionalProperties;
    assert.ok(known, `the schema lacks ${path}.${name}`);
    return count + compareDefaults(known, inner, `${path}.${name}`);
  }, 0);
}

test("the schema's defaults are those that the reader fills in", async (t) => {
  const scene = {
    view: "404",
    camera: {},
    rhythms: { a: { period: 1 } },
    parts: [{ light: {}, scatter: {}, animation: {} }, { animation: { rhythm: "a" } }],
  };
  const file = scratchFile(t, "bare.json", JSON.stringify(scene));
  const { view, ...filled } = JSON.parse(await outputOf(meadowd, ["check", "--canonical", file]));
  assert.equal(view, "404");
  assert.ok(compareDefaults(schema, filled, "scene") > 60);
});

test("the schema bounds the cloud's home as the reader does", async (t) => {
  const [x, y] = schema.properties.cast.properties.cloud.properties.home.items;
  const check = (home) =>
    run(meadowd, [
      "check",
      scratchFile(t, "home.json", JSON.stringify({ cast: { cloud: { home } } })),
    ]);
  for (const [end, beyond] of Object.entries({ minimum: -0.5, maximum: 0.5 })) {
    assert.equal((await check([x[end], y[end]])).stderr, "");
    const { stderr } = await check([x[end] + beyond, y[end] + beyond]);
    assert.match(stderr, /home\[0\]: must be[\s\S]*home\[1\]: must be/);
  }
});
