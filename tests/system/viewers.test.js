import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { run, scratch, startDaemon, until } from "../support/daemon.js";
import { METRICS, readMetrics, untilMetric } from "../support/metrics.js";
import { closeFrame, frame, join, OPCODE } from "../support/raw.js";
import { joinAsJson } from "../support/viewer.js";

const PING = JSON.stringify({ type: "ping", t: 7 });

for (const path of ["direct", "callback"]) {
  const serve = (t, ...flags) => startDaemon(t, ["--write-path", path, "--workers", "2", ...flags]);

  describe(`a viewer, on the ${path} write path`, { concurrency: true }, () => {
    it("gets hello, a keyframe and every delta, at whatever phase of the tick it joins", async (t) => {
      const daemon = await serve(t);
      const joining = [];
      for (let i = 0; i < 60; i++) {
        joining.push(join(t, daemon, { json: i % 10 === 0 }));
        await sleep(1);
      }
      const viewers = await Promise.all(joining);
      await Promise.all(viewers.map((viewer) => viewer.moreFrames(3)));
      for (const [i, viewer] of viewers.entries()) {
        const expected =
          i % 10 === 0 ? ["hello", "state", "state"] : ["hello", "keyframe", "delta"];
        assert.deepEqual(
          viewer.messages.slice(0, 3).map(({ kind }) => kind),
          expected,
        );
        assert.deepEqual(viewer.gaps, []);
      }
      assert.equal(new Set(viewers.map((viewer) => viewer.messages[0].viewer)).size, 60);
    });

    it("gets the first subprotocol that we speak, or JSON if it names none", async (t) => {
      const daemon = await serve(t);
      const offers = [
        [null, undefined, "state"],
        ["meadow.v2, meadow.v1.json, meadow.v1", "meadow.v1.json", "state"],
        ["meadow.v1,meadow.v1.json", "meadow.v1", "keyframe"],
      ];
      for (const [offer, chosen, kind] of offers) {
        const viewer = await join(t, daemon, { headers: { "Sec-WebSocket-Protocol": offer } });
        assert.equal(viewer.response.headers["sec-websocket-protocol"], chosen);
        assert.equal(viewer.frames[0].kind, kind);
      }
    });

    it("has each ping answered, in order, from the room's clock", async (t) => {
      const viewer = await join(t, await serve(t));
      const before = viewer.step / 60;
      for (const t of [1.5, 2, 3]) viewer.send({ type: "ping", t });
      await until(() => viewer.of("pong").length === 3, "three pongs");
      assert.deepEqual(
        viewer.of("pong").map((pong) => pong.t),
        [1.5, 2, 3],
      );
      const { time } = viewer.of("pong")[0];
      assert.ok(time >= before, `${time} is before ${before}`);
      await viewer.moreFrames(20);
      assert.ok(time <= viewer.step / 60);
    });

    it("gets no frames while hidden, is kept alive by pings, and returns to a keyframe", async (t) => {
      const viewer = await join(t, await serve(t, "--silence-timeout", "2"));
      viewer.send({ type: "viewer", hidden: true });
      viewer.send({ type: "ping", t: 1 });
      await viewer.next("pong");
      const [count, step] = [viewer.frames.length, viewer.step];
      await until(() => viewer.pings >= 3, "pings for longer than the silence timeout");
      assert.equal(viewer.frames.length, count);
      viewer.send({ type: "viewer", hidden: false });
      await viewer.moreFrames(2);
      assert.deepEqual(
        viewer.frames.slice(count, count + 2).map(({ kind }) => kind),
        ["keyframe", "delta"],
      );
      assert.ok(viewer.frames[count].step > step + 60);
    });

    it("gets hello again after a reload: at once if paced, and on its return if hidden", async (t) => {
      const file = joinPath(scratch(t), "edited.json");
      writeFileSync(file, "{}");
      const daemon = await serve(t, file, "--pace", "8", "--idle-after", "1");
      const [paced, hidden] = [await join(t, daemon), await join(t, daemon)];
      hidden.send({ type: "viewer", hidden: true });
      hidden.send({ type: "ping", t: 1 });
      await hidden.next("pong");
      writeFileSync(file, '{"cast": {"cloud": {}}}');
      daemon.child.kill("SIGHUP");
      await until(() => paced.of("hello").length === 2, "the second hello");
      assert.equal(hidden.of("hello").length, 1);
      hidden.send({ type: "viewer", hidden: false });
      await Promise.all([paced.moreFrames(2), hidden.moreFrames(2)]);
      for (const viewer of [paced, hidden]) {
        const [first, second] = viewer.of("hello");
        assert.ok(second.epoch > first.epoch && second.viewer === first.viewer);
        assert.equal(viewer.messages[viewer.messages.indexOf(second) + 1].kind, "keyframe");
      }
    });

    it("skips to a keyframe when it reports a step over two seconds old", async (t) => {
      const daemon = await serve(t, ...METRICS);
      const [late, timely] = [await join(t, daemon), await join(t, daemon)];
      await late.moreFrames(46);
      timely.send({ type: "ping", t: 1, step: timely.step });
      late.send({ type: "ping", t: 1, step: 1 });
      await until(() => late.of("keyframe").length === 2, "a second keyframe");
      await timely.moreFrames(2);
      assert.equal(timely.of("keyframe").length, 1);
      assert.equal((await readMetrics(daemon)).resyncs_total, 1);
    });

    it("is closed alone, by name, for a bad message, and is sent nothing after the Close", async (t) => {
      const daemon = await serve(t);
      const witness = await join(t, daemon);
      const cases = [
        [frame(OPCODE.text, "{"), 1008, "malformed_message"],
        [frame(OPCODE.text, ""), 1008, "malformed_message"],
        [frame(OPCODE.binary, ""), 1008, "malformed_message"],
        [frame(OPCODE.binary, [4, 99]), 1008, "malformed_message"],
        [frame(OPCODE.binary, [4]), 1008, "malformed_message", { json: true }],
        [frame(OPCODE.text, [0x22, 0xff, 0x22]), 1007, "invalid_text"],
        [frame(3, "x"), 1002, "protocol_error"],
        [frame(OPCODE.continuation, "x"), 1002, "protocol_error"],
      ];
      const check = async ([bytes, code, name, options]) => {
        const viewer = await join(t, daemon, { answers: false, ...options });
        viewer.socket.write(bytes);
        assert.deepEqual(await viewer.closing(), [code, name], bytes.toString("hex"));
        await witness.moreFrames(4);
        assert.equal(viewer.afterClose, 0);
      };
      await Promise.all(cases.map(check));
      assert.deepEqual([witness.gaps, witness.closed], [[], null]);
    });

    it("may split a message anywhere, with a ping of the greatest size in the middle", async (t) => {
      const viewer = await join(t, await serve(t));
      const padded = PING.padEnd(1000);
      const payload = Buffer.alloc(125, "p");
      viewer.socket.write(frame(OPCODE.text, padded.slice(0, 5), { final: false }));
      viewer.socket.write(frame(OPCODE.ping, payload));
      viewer.socket.write(frame(OPCODE.continuation, padded.slice(5), { final: false }));
      viewer.socket.write(frame(OPCODE.continuation, ""));
      assert.equal((await viewer.next("pong")).t, 7);
      await until(() => viewer.pongs.length, "the WebSocket pong");
      assert.deepEqual(viewer.pongs, [payload]);
    });

    it("has its own Close answered, and is counted as having left", async (t) => {
      const daemon = await serve(t, ...METRICS);
      const [polite, abrupt] = [await join(t, daemon, { answers: false }), await join(t, daemon)];
      polite.socket.write(closeFrame(1000));
      abrupt.socket.resetAndDestroy();
      await until(() => polite.socket.ended, "the end of the connection");
      assert.deepEqual([polite.closed.code, polite.afterClose], [1000, 0]);
      await untilMetric(daemon, 'closes_total{reason="left"}', 1);
      await untilMetric(daemon, 'closes_total{reason="lost"}', 1);
      await untilMetric(daemon, "requests", 0);
    });

    it("gets a Close when the daemon stops, which waits for no one", async (t) => {
      const daemon = await serve(t);
      const viewers = [await join(t, daemon), await join(t, daemon, { answers: false })];
      const { status, stderr } = await daemon.stop();
      assert.equal(status, 0, stderr);
      for (const viewer of viewers) {
        assert.deepEqual(await viewer.closing(), [1001, "shutting_down"]);
        assert.equal(viewer.afterClose, 0);
      }
    });
  });
}

describe("clients that we did not write", { concurrency: true }, () => {
  it("Node's ws fragments, pings and closes", async (t) => {
    const viewer = await joinAsJson(t, (await startDaemon(t)).socketUrl());
    viewer.socket.send('{"type": "pointer", "phase": "move",', { fin: false });
    viewer.socket.ping("between");
    viewer.socket.send('"x": 640, "y": 300}');
    assert.equal(String((await once(viewer.socket, "pong"))[0]), "between");
    await viewer.nextState(({ pointers }) => pointers[0]?.x === 640, "the pointer");
    viewer.socket.close(1000, "bye");
    await until(() => viewer.closed, "the closing handshake");
    assert.equal(viewer.closed.code, 1000);
  });

  it("Python's websockets fragments, pings and closes", async (t) => {
    const url = (await startDaemon(t)).socketUrl();
    const { status, stdout, stderr } = await run("/usr/bin/python3", [
      "tests/system/viewers.py",
      url,
    ]);
    assert.equal(status, 0, stderr);
    assert.deepEqual(JSON.parse(stdout), {
      first: "hello",
      pong: 7,
      closed: 1000,
      refused: [1008, "malformed_message"],
    });
  });

  it("libwebsockets accepts unmasked frames, and takes close code 1012 for an error", async (t) => {
    const viewer = await join(t, await startDaemon(t), { answers: false });
    viewer.socket.write(frame(OPCODE.text, PING, { masked: false }));
    await viewer.next("pong");
    viewer.socket.write(closeFrame(1012));
    assert.equal((await viewer.closing())[0], 1002);
  });
});
