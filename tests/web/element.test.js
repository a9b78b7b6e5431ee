// The parts of the element that need no page: rooms' names, strings, and inputs from a host.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importTypeScript } from "../support/typescript.js";

const { Strings, inputFromJson, roomName, writeInputs } = await importTypeScript(
  "element/room_name.ts",
  "ui/strings.ts",
  "wire/json_form.ts",
  "wire/input.ts",
);
const inputs = JSON.parse(
  readFileSync(new URL("../../protocol/vectors/inputs.json", import.meta.url)),
);

test("a plain room keeps its name, and any other text gets a valid one of its own", () => {
  for (const name of ["main", "Spring_sale-2", "a".repeat(64)])
    assert.equal(roomName(name, "/"), name);
  assert.equal(roomName("", "/"), null);
  const texts = ["our room", "our  room", "Our room", "部屋", "居間", "a".repeat(65), "a\n", "/"];
  const names = texts.map((text) => roomName(text, "/"));
  for (const name of names) assert.match(name, /^[\w-]{1,32}$/);
  assert.equal(new Set(names).size, texts.length);
});

test("a room's name never changes, since stored rooms are found by it", () => {
  assert.equal(roomName("our room", "/"), "our-room-90338853f5a030bc");
});

test("one text or path is one room, however it is spelt", () => {
  assert.equal(roomName("caf\u00e9", "/"), roomName("cafe\u0301", "/"));
  assert.equal(roomName("{path}", "/caf%C3%A9"), roomName("/café", "/"));
  assert.equal(roomName("shop {path}", "/$&/50%"), roomName("shop /$&/50%", "/"));
});

test("a replaced string has its language's plurals and numbers, and the rest stay English", () => {
  const strings = new Strings();
  strings.use("pl", { viewers: { one: "1 osoba", few: "{count} osoby", other: "{count} osób" } });
  const counts = [1, 3, 5, 12_345].map((count) => strings.get("viewers", { count }));
  assert.deepEqual(counts, ["1 osoba", "3 osoby", "5 osób", "12\u00a0345 osób"]);
  strings.use("pl", { pause: 7 });
  assert.equal(strings.get("pause"), "Pause");
  assert.match(strings.get("viewers", { count: 12_345 }), /12,345/);
});

test("a language that is no tag is taken as English, and a value stays text", () => {
  const strings = new Strings();
  strings.use("en_US", { missing: "{path} {count} {constructor}" });
  const values = { path: "$& {count}", count: 1000 };
  assert.equal(strings.get("missing", values), "$& {count} 1,000 {constructor}");
});

test("a host's input is taken or refused as the server would", () => {
  for (const { json, hex } of inputs.accepted) {
    assert.equal(Buffer.from(writeInputs([inputFromJson(json, 0)])).toString("hex"), hex);
  }
  for (const brief of [
    { type: "pointer", phase: "leave" },
    { type: "nudge", x: 1 },
    { type: "tilt" },
  ]) {
    assert.equal(inputFromJson(brief, 0).type, brief.type);
  }
  const isOneValue = ({ text }) => text && !text.includes("} {");
  for (const { text } of inputs.refused.filter(isOneValue)) {
    assert.throws(() => inputFromJson(JSON.parse(text), 0), /TypeError: an input's "\w+"/, text);
  }
});
