// Prints the levels of the soundscape in several skies, and draws their spectrograms.

import { join } from "node:path";
import { launchChromium } from "./support/chromium.js";
import { build } from "./support/daemon.js";
import { canonicalScene } from "./support/easel.js";
import { record, setUpStudio, TAKES } from "./support/studio.js";

/** Time runs to the right, and pitch up to 8 kHz. Black is -105 dB, and white -35. */
function drawSpectrogram(take) {
  const { caption, spectra } = JSON.parse(take);
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: spectra.length, height: spectra[0].length });
  const brush = canvas.getContext("2d");
  spectra.forEach((spectrum, x) => {
    spectrum.forEach((level, band) => {
      const heat = Math.min(1, Math.max(0, (level + 105) / 70));
      brush.fillStyle = `hsl(${250 + 170 * heat} 80% ${100 * heat}%)`;
      brush.fillRect(x, canvas.height - 1 - band, 1, 1);
    });
  });
  canvas.style.cssText = "display: block; width: 600px; height: 220px";
  document.body.appendChild(document.createElement("div")).append(caption, canvas);
}

if (process.argv.length > 3 || process.argv[2]?.startsWith("-")) {
  console.error("usage: node tests/sounds.js [PICTURE.png]   by default build/sounds.png");
  process.exit(2);
}
const path = process.argv[2] ?? join(build, "sounds.png");
const scene = await canonicalScene("404");
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1230, height: 400 } });
  await page.setContent(
    '<body style="display: flex; flex-wrap: wrap; gap: 8px; font: 14px sans-serif">',
  );
  await setUpStudio(page);
  for (const [name, take] of Object.entries(TAKES)) {
    const { peakDb, meanDb, spectra } = await record(page, scene, take, { stepS: 0.025 });
    const caption = `${name}: mean ${meanDb.toFixed(1)} dBFS, peak ${peakDb.toFixed(1)}`;
    console.log(caption);
    await page.evaluate(drawSpectrogram, JSON.stringify({ caption, spectra }));
  }
  await page.screenshot({ path, fullPage: true });
  console.log(`Wrote ${path}`);
} finally {
  await browser.close();
}
