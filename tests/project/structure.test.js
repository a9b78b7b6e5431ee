// tests/structure/run, on small source trees that each have one fault.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const command = fileURLToPath(new URL("../structure/run", import.meta.url));

const SOUND_TREE = {
  "protocol/CMakeLists.txt": "meadow_library(protocol)",
  "protocol/bits.h": "#include <stdint.h>",
  "server/feed/CMakeLists.txt": "meadow_library(feed protocol PkgConfig::uv)",
  "server/feed/feed.h": '#include "protocol/bits.h"',
  "server/feed/feed.c": '#include "feed/feed.h"\n#include "feed/port.h"',
  "server/feed/port.h": "",
  "server/log/CMakeLists.txt": "# meadow_library(logger feed)\nmeadow_library(logger)",
  "server/log/logger.h": "",
  "server/room/CMakeLists.txt": "meadow_library(room\n  feed)",
  "server/room/room.h": '#include "protocol/bits.h"\n/*\n#include "log/logger.h"\n*/',
  "clients/web/imports.json": '{"wire": [], "views": ["wire"]}',
  "clients/web/src/wire/bits.ts": '// import "../views/view";',
  "clients/web/src/views/view.ts": 'import { read } from "../wire/bits";',
};

function check(changes, ...paths) {
  const root = mkdtempSync(join(tmpdir(), "meadow-structure-"));
  try {
    for (const [path, text] of Object.entries({ ...SOUND_TREE, ...changes })) {
      mkdirSync(join(root, dirname(path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    return spawnSync(command, ["--root", root, ...paths], { encoding: "utf8" });
  } finally {
    rmSync(root, { recursive: true });
  }
}

function modules(folder, count, ...extensions) {
  const stems = Array.from({ length: count }, (_, i) => `${folder}/module${i}`);
  return Object.fromEntries(stems.flatMap((stem) => extensions.map((end) => [stem + end, ""])));
}

test("a sound tree passes, with 18 modules in a folder", () => {
  const { status, stderr } = check(modules("server/room/full", 18, ".c", ".h"));
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
});

const FAULTS = {
  "an include of a library that is not linked": [
    { "server/feed/port.c": '\n#include "log/logger.h"' },
    "port.c:2: uses server/log/logger.h, but server/feed/CMakeLists.txt does not let",
  ],
  "the same include in angle brackets": [
    { "server/feed/port.c": "#include <log/logger.h>" },
    "does not let server/feed use server/log",
  ],
  "the same include by a relative path": [
    { "server/feed/port.c": '#include "../log/logger.h"' },
    "does not let server/feed use server/log",
  ],
  "two C modules whose sources include each other's headers": [
    { "server/feed/port.c": '#include "feed/feed.h"' },
    "a circle: server/feed/feed.* -> server/feed/port.* -> server/feed/feed.*",
  ],
  "two libraries that link and include each other": [
    {
      "protocol/CMakeLists.txt": "meadow_library(protocol feed)",
      "protocol/bits.c": '#include "feed/port.h"',
    },
    "a circle: protocol -> server/feed -> protocol",
  ],
  "two sub-folders that use each other, through different modules": [
    {
      "server/room/disk/a.c": '#include "room/time/b.h"',
      "server/room/time/b.h": "",
      "server/room/time/c.c": '#include "room/disk/d.h"',
      "server/room/disk/d.h": "",
    },
    "a circle: server/room/disk -> server/room/time -> server/room/disk",
  ],
  "a type imported against the client's table": [
    { "clients/web/src/wire/input.ts": 'import type {\n  View,\n} from "../views/view";' },
    "input.ts:3: uses clients/web/src/views/view.ts, but clients/web/imports.json does not let",
  ],
  "an import by a folder that the client's table lacks": [
    { "clients/web/src/sound/wind.ts": 'import "../wire/bits";' },
    "does not let clients/web/src/sound use clients/web/src/wire",
  ],
  "a circle through a type, a re-export and a dynamic import": [
    {
      "clients/web/src/a.ts": 'import type { B } from "./b";',
      "clients/web/src/b.ts": 'export * from "./c";',
      "clients/web/src/c/index.ts": 'const url = "https://example.org"; import("../a");',
    },
    "src/a.* -> clients/web/src/b.* -> clients/web/src/c -> clients/web/src/a.*",
  ],
  "a folder of 19 C modules": [modules("server/room/full", 19, ".h"), "full: has 19 modules"],
  "a folder of 19 TypeScript modules": [
    modules("clients/web/src/views/full", 19, ".ts"),
    "full: has 19 modules",
  ],
};

for (const [fault, [changes, message]] of Object.entries(FAULTS)) {
  test(`the structure check refuses ${fault}`, () => {
    const { status, stderr } = check(changes);
    assert.equal(status, 1);
    assert.ok(stderr.includes(message), stderr);
  });
}

test("given paths, it reports only the faults that touch them", () => {
  const fault = { "server/feed/port.c": '#include "log/logger.h"' };
  const statuses = ["server/room", "server/feed/", "."].map((path) => check(fault, path).status);
  assert.deepEqual(statuses, [0, 1, 1]);
});
