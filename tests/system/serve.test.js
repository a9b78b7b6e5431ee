// The daemon's command line, its other sources of settings, and its life as a process.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  meadowBot,
  meadowd,
  run,
  scratch,
  scratchFile,
  start,
  startDaemon,
  until,
} from "../support/daemon.js";
import { METRICS, readMetrics, untilMetric } from "../support/metrics.js";
import * as raw from "../support/raw.js";
import { joinAsJson } from "../support/viewer.js";

const withVariables = (variables) => ({ env: { ...process.env, ...variables } });

describe("serve", { concurrency: 4 }, () => {
  test("every command has help, and the daemon a version", async () => {
    for (const command of [[], ["serve"], ["check"], ["pose"], ["simulate"], ["replay"]]) {
      const { status, stdout } = await run(meadowd, [...command, "--help"]);
      assert.equal(status, 0);
      assert.match(stdout, /^usage: meadowd /);
      assert.equal((await run(meadowd, ["help", ...command])).stdout, stdout);
    }
    assert.match((await run(meadowd, ["--version"])).stdout, /^meadowd \d+\.\d+\.\d+\n$/);
  });

  test("wrong usage exits 2 and says what is allowed", async () => {
    const cases = [
      [["--rate", "25"], /--rate takes 10\|20\|30\|60, not '25'/],
      [["--wokers", "2"], /did you mean --workers\?/],
      [["--seed", "-1"], /--seed takes a whole number/],
      [["--state", "--lan"], /--state takes DIR/],
      [["--listen", "nowhere"], /nowhere/],
      [["simulat"], /did you mean 'simulate'\?/],
      [["replay"], /expected RECORDING/],
    ];
    for (const [args, message] of cases) {
      const { status, stdout, stderr } = await run(meadowd, args);
      assert.deepEqual([status, stdout], [2, ""], args.join(" "));
      assert.match(stderr, message);
    }
  });

  for (const signal of ["SIGINT", "SIGTERM"]) {
    test(`${signal} closes the viewers and exits 0, with one-line logs`, async (t) => {
      const daemon = await startDaemon(t, ["--log-level", "debug"]);
      const viewer = await raw.join(t, daemon);
      const { status, stdout, stderr } = await daemon.stop(signal);
      assert.equal(status, 0, stderr);
      assert.deepEqual(await viewer.closing(), [1001, "shutting_down"]);
      assert.equal(stdout, `listening on ${daemon.url}\n`);
      for (const line of stderr.trimEnd().split("\n")) {
        assert.match(line, /^\d{4}-\d\d-\d\dT[\d:.]+Z (debug|info|warning|error) \S/);
      }
    });
  }

  test("both programs run with their standard input closed", async (t) => {
    const closed = (...words) => start("sh", ["-c", 'exec "$@" <&-', "sh", ...words]);
    const daemon = closed(meadowd, "--listen=127.0.0.1:0");
    t.after(() => daemon.stop("SIGKILL"));
    const [url] = await until(() => daemon.stdout.match(/http\S+(?=\n)/), "meadowd to listen");
    assert.equal((await closed(meadowBot, "watch", url, "--seconds=0").ended).status, 0);
    assert.equal((await daemon.stop()).status, 0);
  });

  test("the first file is the default scene, beside the shipped ones", async (t) => {
    const file = scratchFile(t, "my glade.json", '{"rhythms": {"hum": {"period": 2}}}');
    const daemon = await startDaemon(t, [file]);
    const rhythms = async (query) =>
      Object.keys((await joinAsJson(t, daemon.socketUrl(query))).states[0].rhythms);
    assert.deepEqual(await rhythms(""), ["hum"]);
    assert.deepEqual(await rhythms("scene=my%20glade"), ["hum"]);
    assert.ok((await rhythms("scene=meadow")).includes("breeze"));
  });

  test("a folder named like a shipped scene does not hide it", async (t) => {
    const cwd = scratch(t);
    mkdirSync(join(cwd, "404"));
    const daemon = await startDaemon(t, ["404"], { cwd });
    assert.ok((await joinAsJson(t, daemon.socketUrl())).states[0].rope);
  });

  test("a scene with as many rhythms as the flag allows can be watched", async (t) => {
    const rhythms = Array.from({ length: 1024 }, (_, i) => [`r${i}`, { period: 2 }]);
    const file = scratchFile(
      t,
      "many.json",
      JSON.stringify({ rhythms: Object.fromEntries(rhythms) }),
    );
    const daemon = await startDaemon(t, [file, "--max-rhythms=1024"]);
    const [state] = (await joinAsJson(t, daemon.socketUrl())).states;
    assert.equal(Object.keys(state.rhythms).length, 1024);
  });

  test("a bad, missing or twice-named file exits 1 before it listens", async (t) => {
    const bad = scratchFile(t, "bad.json", '{\n"rhythms": {"hum": {"period": 0}}}');
    const cases = [
      [[bad], /bad\.json:2: error: rhythms\.hum\.period/],
      [[`${bad}.missing`], /No such file/],
      [[scratchFile(t, "a.json", "{}"), scratchFile(t, "a.json", "{}")], /both be served as 'a'/],
      [["--scenes", `${bad}.missing`], /cannot read the folder/],
      [["--default-scene", "nope"], /no scene is named 'nope'/],
    ];
    for (const [args, message] of cases) {
      const { status, stdout, stderr } = await run(meadowd, ["serve", ...args]);
      assert.deepEqual([status, stdout], [1, ""], stderr);
      assert.match(stderr, message);
    }
  });

  test("a served room is the world that `simulate` gives for the same seed", async (t) => {
    const daemon = await startDaemon(t, ["--seed", "7"]);
    const viewer = await joinAsJson(t, daemon.socketUrl());
    const served = await viewer.nextState(({ step }) => step === 30);
    const { stdout } = await run(meadowd, ["simulate", "meadow", "--seed=7", "--seconds=0.5"]);
    const offline = JSON.parse(stdout.trimEnd().split("\n").at(-1));
    assert.equal(offline.step, 30);
    for (const [i, { x, y }] of offline.fireflies.entries()) {
      assert.ok(Math.hypot(served.fireflies[i].x - x, served.fireflies[i].y - y) < 0.1);
    }
  });

  test("an empty room is kept without being stepped", async (t) => {
    const daemon = await startDaemon(t, METRICS);
    const first = await joinAsJson(t, daemon.socketUrl());
    const { step } = await first.nextState();
    first.socket.close();
    await untilMetric(daemon, "viewers", 0);
    const beats = async () => (await readMetrics(daemon)).step_seconds_count;
    await until(
      async () => (await beats()) === (await sleep(200).then(beats)),
      "the clock to stop",
    );
    assert.equal((await readMetrics(daemon)).rooms, 1);
    assert.ok((await joinAsJson(t, daemon.socketUrl())).states[0].step >= step);
  });

  test("empty rooms are freed in the end", async (t) => {
    const daemon = await startDaemon(t, [...METRICS, "--room-linger", "0.3"]);
    for (const room of ["a", "b"]) {
      const viewer = await joinAsJson(t, daemon.socketUrl(`room=${room}`));
      await viewer.nextState(({ step }) => step >= 45);
      viewer.socket.close();
    }
    await untilMetric(daemon, "rooms", 0);
    assert.ok((await joinAsJson(t, daemon.socketUrl("room=a"))).states[0].step < 45);
  });

  test("at the limit of rooms an empty one makes way, and a full house refuses", async (t) => {
    const daemon = await startDaemon(t, [...METRICS, "--max-rooms", "2"]);
    const stays = await raw.join(t, daemon, { query: "room=a" });
    const goes = await raw.join(t, daemon, { query: "room=b" });
    const refused = await raw.knock(t, daemon, { query: "room=c" });
    assert.deepEqual(await refused.closing(), [4002, "too_many_rooms"]);
    goes.socket.destroy();
    await untilMetric(daemon, "viewers", 1);
    await raw.join(t, daemon, { query: "room=c" });
    await stays.moreFrames(2);
    assert.deepEqual(stays.gaps, []);
  });

  test("after a long stall the world goes on from where it stopped", async (t) => {
    const daemon = await startDaemon(t, METRICS);
    const viewer = await raw.join(t, daemon);
    daemon.child.kill("SIGSTOP");
    await sleep(1200);
    daemon.child.kill("SIGCONT");
    await until(async () => (await readMetrics(daemon)).steps_skipped_total >= 60, "the count");
    await viewer.moreFrames(2);
    assert.deepEqual(viewer.gaps, []);
  });

  test("it tells a supervisor when it is ready", async (t) => {
    const socket = join(scratch(t), "notify");
    const listen = `import socket, sys
s = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM); s.bind(sys.argv[1]); print("bound", flush=True)
print(s.recv(99).decode(), flush=True)`;
    const supervisor = start("/usr/bin/python3", ["-c", listen, socket]);
    t.after(() => supervisor.stop());
    await until(() => supervisor.stdout, "the supervisor's socket");
    await startDaemon(t, [], withVariables({ NOTIFY_SOCKET: socket }));
    assert.equal((await supervisor.ended).stdout, "bound\nREADY=1\n");
  });

  test("a flag wins over a variable, and a variable over the file", async (t) => {
    const text =
      '\ufeff{ // as people save it\r\n"Rate": "10", "home": "/file", "max_rooms": 5,\r\n}';
    const config = scratchFile(t, "meadow.conf", text);
    const greeting = async (args, variables) => {
      const daemon = await startDaemon(t, args, withVariables(variables));
      const [{ rate, home }] = (await joinAsJson(t, daemon.socketUrl())).hellos;
      return [rate, home];
    };
    assert.deepEqual(await greeting(["--config", config], {}), [10, "/file"]);
    const variables = { MEADOW_CONFIG: config, MEADOW_RATE: "30" };
    assert.deepEqual(await greeting([], variables), [30, "/file"]);
    assert.deepEqual(await greeting(["--rate", "60"], variables), [60, "/file"]);
  });

  test("a configuration's mistakes are all told, with their lines", async (t) => {
    const text = '{\n"rate": 25,\n"lisen": "x",\n"exempt": ["::1", {}],\n"lan": 2, "LAN": true}';
    const args = ["--config", scratchFile(t, "c.json", text), "--rate", "20"];
    const { status, stderr } = await run(meadowd, args);
    assert.equal(status, 1);
    assert.match(stderr, /c\.json:2: error: rate: must be 10\|20\|30\|60/);
    assert.match(stderr, /c\.json:3: error: lisen: unknown key; did you mean "listen"\?/);
    assert.match(stderr, /c\.json:4: error: exempt\[1\]/);
    assert.match(stderr, /c\.json:5: error: lan: must be true or false/);
    assert.match(stderr, /c\.json:5: error: LAN: this key is repeated/);
  });

  test("a configuration's numbers are read as a scene's, and a seed is never rounded", async (t) => {
    const folder = scratch(t);
    const text = `{"seed": "18446744073709551615", "max-record-bytes": 1e15, "max-rooms": " 1e3 ",
      "limit-loopback": True}`;
    const daemon = await startDaemon(t, [
      "--config",
      scratchFile(t, "c.json", text),
      "--state",
      folder,
    ]);
    await joinAsJson(t, daemon.socketUrl());
    await daemon.stop();
    const { seed } = JSON.parse(readFileSync(join(folder, "meadow.main.checkpoint")));
    assert.equal(seed, "18446744073709551615");

    for (const large of ["9007199254740993", seed]) {
      const args = [
        "--config",
        scratchFile(t, "c.json", `{"seed": ${large}}`),
        "--listen=127.0.0.1:0",
      ];
      const { status, stderr } = await run(meadowd, args);
      assert.equal(status, 1);
      assert.match(stderr, /c\.json:1: error: seed: .* in quotes/);
    }
  });

  test("a bad variable is wrong usage, and a misspelt one is pointed out", async () => {
    const variables = { MEADOW_WORKERS: "many", MEADOW_MAX_ROOM: "3" };
    const { status, stderr } = await run(meadowd, [], withVariables(variables));
    assert.equal(status, 2);
    assert.match(stderr, /MEADOW_WORKERS takes a whole number from 1 to 64, not 'many'/);
    assert.match(stderr, /MEADOW_MAX_ROOM is ignored; did you mean MEADOW_MAX_ROOMS\?/);
  });
});

test("the stored configuration and script of format 1 still work", async (t) => {
  const samples = "tests/formats/1";
  const daemon = await startDaemon(t, ["--config", `${samples}/config.json`]);
  const [{ rate, home }] = (await joinAsJson(t, daemon.socketUrl())).hellos;
  assert.deepEqual([rate, home], [30, "https://example.org/"]);

  const script = ["--script", `${samples}/toss.jsonl`, "--seconds=1", "--events"];
  const { stdout } = await run(meadowd, ["simulate", `${samples}/lake.json`, ...script]);
  const events = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { vx, vy } = events.find(({ kind }) => kind === "throw");
  assert.deepEqual([Math.round(vx), Math.round(vy)], [1767, -600]);
});
