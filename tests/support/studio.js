// Renders the soundscape in an OfflineAudioContext, for its levels and spectrograms.

import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./daemon.js";

export const BREEZE_S = 5;
/** The shared clock, a few seconds before a lightning. */
const LIGHTNING_FROM_S = 110;

const everySecond = (events) => events.map((event, at) => ({ atS: at + 1, events: [event] }));
const SMALL_SOUNDS = [
  { kind: "bounced", speed: 6 },
  { kind: "wall_hit", speed: 1200 },
  { kind: "splash", x: 500, size: 1 },
  { kind: "toggled", on: true },
  { kind: "toggled", on: false },
  { kind: "planted", x: 900 },
  ...["wave", "heart", "note", "star"].map((sign) => ({ kind: "greeted", sign })),
];
const UPROAR = Array.from({ length: 30 * 12 }, (_, frame) => ({
  atS: frame / 30,
  events: Array.from({ length: 250 }, (_, at) => SMALL_SOUNDS[(frame + at) % SMALL_SOUNDS.length]),
}));

/** `sky` is an hour, a weather and a season. Each of `frames` has the events at one time. */
export const TAKES = {
  night: { sky: [0] },
  morning: { sky: [7, "clear", "spring"] },
  "winter night": { sky: [0, "clear", "winter"] },
  rain: { sky: [13, "rain"] },
  storm: { sky: [22, "storm"], fromS: LIGHTNING_FROM_S },
  "small sounds": { sky: [0, "fog", "winter"], frames: everySecond(SMALL_SOUNDS) },
  "90,000 events in a storm": { sky: [22, "storm"], frames: UPROAR },
};

const MODULES = `
import { skyAtHour } from "./sky/held_sky";
import { Soundscape } from "./sound/soundscape";
window.studio = { skyAtHour, Soundscape };`;

export async function setUpStudio(page) {
  const stdin = { contents: MODULES, resolveDir: join(root, "clients/web/src") };
  const { outputFiles } = await build({ stdin, bundle: true, write: false });
  await page.addScriptTag({ content: outputFiles[0].text });
}

/**
 * Gives the take's `peakDb` and `meanDb`, against full scale, and `spectra`: for each `stepS`, the
 * decibels in bands of `bandHertz` up to 8 kHz. The breeze has a crest at a quarter of its period.
 */
export async function record(page, scene, take, { seconds = 12, stepS = 0.05 } = {}) {
  const rhythms = { breeze: { period: BREEZE_S, direction: [1, 0, 0] } };
  const setup = { scene: { ...scene, rhythms }, ...take, seconds, stepS };
  return JSON.parse(await page.evaluate(render, JSON.stringify(setup)));
}

async function render(setup) {
  const { scene, sky, frames = [], fromS = 0, seconds, stepS } = JSON.parse(setup);
  const { skyAtHour, Soundscape } = window.studio;
  const context = new OfflineAudioContext(2, 44_100 * seconds, 44_100);
  const soundscape = new Soundscape(context);
  const analyser = new AnalyserNode(context, { fftSize: 1024, smoothingTimeConstant: 0 });
  soundscape.output.connect(analyser);
  const state = { cover: 0, gusts: [], sky: skyAtHour(...sky) };
  const bandHertz = context.sampleRate / analyser.fftSize;
  const spectra = [];
  for (let clock = 0; clock < seconds - stepS; clock += stepS) {
    context.suspend(clock).then(() => {
      const phases = { breeze: (2 * Math.PI * clock) / scene.rhythms.breeze.period };
      soundscape.follow({ clock: fromS + clock, time: clock, phases, state }, scene, clock);
      for (const { atS, events } of frames) {
        if (atS >= clock && atS < clock + stepS) soundscape.play(events, state, atS);
      }
      const spectrum = new Float32Array(Math.floor(8000 / bandHertz));
      analyser.getFloatFrequencyData(spectrum);
      spectra.push(Array.from(spectrum, (level) => Math.round(Math.max(-160, level))));
      context.resume();
    });
  }
  const sound = await context.startRendering();
  let [peak, energy] = [0, 0];
  for (const channel of [0, 1]) {
    for (const sample of sound.getChannelData(channel)) {
      peak = Math.max(peak, Math.abs(sample));
      energy += sample ** 2;
    }
  }
  const [peakDb, meanDb] = [20 * Math.log10(peak), 10 * Math.log10(energy / (2 * sound.length))];
  return JSON.stringify({ peakDb, meanDb, spectra, stepS, bandHertz });
}
