// The soundscape's levels, rendered offline, and its switch in a real page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { canonicalScene } from "../support/easel.js";
import { BARE_SCENE, inBrowser, live, read, serveScene, waitFor } from "../support/page.js";
import { BREEZE_S, record, setUpStudio, TAKES } from "../support/studio.js";

/** The decibels within a range of pitch: the mean over a span of time, and the loudest instant. */
function measure({ spectra, stepS, bandHertz }, [low, high], [fromS, toS] = [1, 12]) {
  const powers = spectra
    .slice(Math.round(fromS / stepS), Math.round(toS / stepS))
    .map((spectrum) =>
      spectrum
        .slice(Math.round(low / bandHertz), Math.round(high / bandHertz))
        .reduce((sum, level) => sum + 10 ** (level / 10), 0),
    );
  const mean = powers.reduce((sum, power) => sum + power) / powers.length;
  return { mean: 10 * Math.log10(mean), most: 10 * Math.log10(Math.max(...powers)) };
}

function assertAbove(louder, softer, marginDb, what) {
  assert.ok(louder - softer >= marginDb, `${what}: ${louder} dB against ${softer}`);
}

inBrowser("sound", (open) => {
  test("each sky has its own sounds, and all are quiet", async (t) => {
    const page = await open(t, "about:blank");
    await setUpStudio(page);
    const scene = await canonicalScene("404");
    const takes = {};
    for (const [name, take] of Object.entries(TAKES)) {
      takes[name] = await record(page, scene, take, name === "small sounds" ? { stepS: 0.02 } : {});
      const { meanDb, peakDb } = takes[name];
      const [mostMean, mostPeak] = name.includes("events") ? [-20, -6] : [-28, -10];
      assert.ok(meanDb > -55 && meanDb < mostMean, `${name} has a mean of ${meanDb} dB`);
      assert.ok(peakDb < mostPeak, `${name} has a peak of ${peakDb} dB`);
    }

    const bare = takes["winter night"];
    const windAt = (share) =>
      measure(bare, [50, 800], [share * BREEZE_S - 0.4, share * BREEZE_S + 0.6]).mean;
    assertAbove(windAt(1.25), windAt(0.75), 6, "a crest against a trough");
    const above = (name, band, kind, marginDb) =>
      assertAbove(measure(takes[name], band)[kind], measure(bare, band)[kind], marginDb, name);
    above("night", [4200, 4400], "most", 15);
    above("morning", [1600, 3400], "most", 10);
    above("rain", [2000, 8000], "mean", 15);
    above("storm", [40, 130], "most", 8);

    const small = takes["small sounds"];
    for (const { atS, events } of TAKES["small sounds"].frames) {
      const within = (fromS) => measure(small, [80, 3000], [fromS, fromS + 0.2]).most;
      assertAbove(within(atS), within(atS - 0.25), 4, events[0].kind);
    }
  });

  test("it loads at the press, rests out of sight, and ends with its switch", async (t) => {
    const daemon = await serveScene(t, BARE_SCENE);
    const asked = [];
    const prepare = (page) => page.on("request", (request) => asked.push(request.url()));
    const page = await open(t, daemon.url, { prepare });
    const becomes = (state) => waitFor(page, ({ sound }) => sound === state, `sound: ${state}`);
    const hasLoaded = () => asked.some((url) => url.includes("sound"));
    const hide = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);
    const move = (top) =>
      page.locator("meadow-scene").evaluate((element, top) => {
        element.style.top = top;
      }, top);

    await live(page);
    assert.deepEqual([(await read(page)).sound, hasLoaded()], ["off", false]);
    await page.getByRole("switch", { name: "Sound", checked: false }).press("Enter");
    await becomes("running");
    assert.ok(hasLoaded());
    await hide(true);
    await becomes("suspended");
    await hide(false);
    await becomes("running");
    await move("300vh");
    await becomes("suspended");
    await move("0");
    await becomes("running");
    await page.getByRole("switch", { name: "Sound", checked: true }).press("Enter");
    await becomes("off");
  });
});
