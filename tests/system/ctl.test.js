// `meadowd ctl`, against a real daemon.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { consoleLink, startPlot, TOKEN } from "../support/api.js";
import { idOf, visit } from "../support/cluster.js";
import { meadowd, outputOf, run, scratch, scratchFile, until } from "../support/daemon.js";
import { plant } from "../support/garden.js";

async function ctlOf(daemon, runner = outputOf) {
  const MEADOW_ADMIN = new URL(await consoleLink(daemon)).host;
  const env = { ...process.env, MEADOW_ADMIN, MEADOW_ADMIN_TOKEN: TOKEN };
  return (words) => runner(meadowd, ["ctl", ...words.split(" ")], { env });
}

describe("meadowd ctl", { concurrency: 3 }, () => {
  it("does all that the API does, in tables or as JSON", async (t) => {
    const daemon = await startPlot(t);
    const [ctl, viewer] = [await ctlOf(daemon), await visit(t, daemon)];
    assert.match(await ctl("scenes"), /^plot +\S+ +order +orders +yes +yes$/m);
    assert.match(await ctl("rooms"), /^SCENE +ROOM +VIEWERS +AWAKE\nplot +main +1 +yes\n$/);
    await ctl("set plot main orders -- -5");
    assert.equal(await ctl("cue plot * order --key a"), "applied   1\nrepeated  0\n");
    assert.equal(await ctl("cue plot main order --key a --json"), '{"applied":0,"repeated":1}\n');
    assert.match(await ctl("state plot main"), /^values\.orders +-4$/m);
    await ctl("weather plot snow --intensity .5 --seconds 600");
    await plant(viewer);
    await ctl("clear-garden plot main");
    await viewer.nextState((state) => state.sky.weather === "snow" && state.garden.length === 0);
    await ctl("reset plot main");
    assert.equal(JSON.parse(await ctl("state plot main --json")).values.orders, 0);
    assert.match(await ctl("metrics"), /^viewers +1$/m);
    assert.match(await ctl("viewers plot main"), new RegExp(`^ID .*\n${idOf(viewer)} `));
    await ctl(`send-away plot main ${idOf(viewer)} --ban 60`);
    assert.match((await until(() => viewer.closed, "a Close")).reason, /^banned/);
    await ctl("lift-bans");
    assert.equal((await visit(t, daemon)).closed, null);
  });

  it("takes the console's link, and lists every page", async (t) => {
    const folder = scratch(t);
    const first = await startPlot(t, ["--state", folder]);
    await (await ctlOf(first))("cue plot r0 order");
    await first.stop();
    const pathOf = (n) => join(folder, `plot.r${n}.checkpoint`);
    for (let n = 1; n < 1100; n++) copyFileSync(pathOf(0), pathOf(n));
    const link = await consoleLink(
      await startPlot(t, ["--state", folder], ["--admin=127.0.0.1:0"]),
    );
    const { rooms } = JSON.parse(
      await outputOf(meadowd, ["ctl", "rooms", "--json", "--admin", link]),
    );
    assert.equal(new Set(rooms.map((it) => it.room)).size, 1100);
  });

  it("says what is wrong, with 1 for a failure and 2 for wrong usage", async (t) => {
    const daemon = await startPlot(t);
    const ctl = await ctlOf(daemon, run);
    for (const [words, expected, message] of [
      ["cue plot main other", 1, /no cue named other \(unknown_cue\)/],
      ["set plot main orders seven", 1, /value: must be a whole number/],
      [`rooms --admin-token-file ${scratchFile(t, "token", "another")}`, 1, /wrong_token/],
      [`rooms --admin ${daemon.url}`, 1, /is not the address of --admin/],
      ["rest plot main", 2, /did you mean 'reset'/],
      ["reset plot", 2, /reset takes SCENE ROOM/],
      ["send-away plot main ..", 2, /is no name/],
      ["reset plot main --ban 5", 2, /--ban is for send-away/],
    ]) {
      const { status, stdout, stderr } = await ctl(words);
      assert.match(stderr, message);
      assert.deepEqual([status, stdout], [expected, ""], words);
    }
    await daemon.stop();
    assert.match((await ctl("rooms")).stderr, /no answer from http:\/\/127\.0\.0\.1:/);
  });
});
