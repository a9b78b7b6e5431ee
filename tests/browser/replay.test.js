// A recording, shown to a page by `meadowd replay --listen`.

import assert from "node:assert/strict";
import { it } from "node:test";
import { scratch, startDaemon } from "../support/daemon.js";
import { inBrowser, live, waitFor } from "../support/page.js";
import { recordingsIn } from "../support/recordings.js";
import { joinAsJson } from "../support/viewer.js";

inBrowser("replay", (open) => {
  it("a page follows a recording of the 404 world, and starts over with it", async (t) => {
    const folder = scratch(t);
    const recorded = await startDaemon(t, ["--record", folder]);
    const viewer = await joinAsJson(t, recorded.socketUrl("scene=404"));
    await viewer.nextState(({ step }) => step >= 90);
    await recorded.stop();

    const replay = await startDaemon(t, ["replay", recordingsIn(folder)[0]]);
    let sockets = 0;
    const page = await open(t, replay.url, { prepare: (p) => p.on("websocket", () => sockets++) });
    await live(page);
    const late = await waitFor(page, ({ step }) => step >= 60, "the recording's end");
    await waitFor(page, ({ step }) => step < late.step, "the second showing");
    await waitFor(page, ({ step }) => step >= 60, "its end");
    assert.equal(sockets, 1);
  });
});
