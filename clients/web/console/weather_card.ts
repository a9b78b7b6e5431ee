/** The buttons for a scene's weather. */

import type { Commander } from "./commander";
import { byId, make, makeSvg } from "./dom";

const CLOUD = "M7 15a4 4 0 0 1-.5-8 5.5 5.5 0 0 1 10.6 .5A3.75 3.75 0 0 1 17 15z";

/** On a 24 x 24 grid. */
const ICONS = {
  clear:
    "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 3v2m0 14v2M3 12h2m14 0h2M5.6 5.6 7 7m10 10 1.4 1.4m0-12.8L17 7M7 17l-1.4 1.4",
  rain: `${CLOUD}M8 18l-1 3m5.5-3-1 3m5.5-3-1 3`,
  storm: `${CLOUD}M13 15l-2.5 3.5h3L11 22`,
  snow: `${CLOUD}M8 18.5h.1m3.9 0h.1m3.9 0h.1M10 21.5h.1m3.9 0h.1`,
  fog: "M6 7h12M3 11h15M6 15h15M5 19h11",
};

export class WeatherCard {
  readonly #commander: Commander;
  readonly #buttons = new Map<string, HTMLElement>();
  #scene = "";

  constructor(commander: Commander) {
    this.#commander = commander;
    for (const [kind, d] of Object.entries(ICONS)) {
      const icon = makeSvg(
        "svg",
        { viewBox: "0 0 24 24", "aria-hidden": "true" },
        makeSvg("path", { d }),
      );
      this.#buttons.set(kind, make("button", { onclick: () => this.#bring(kind) }, icon, kind));
    }
    byId("weathers").append(...this.#buttons.values());
    byId("chance").onclick = () =>
      this.#set({ kind: "clear", seconds: 0 }, "The weather is left to chance.");
  }

  show(scene: string, weather?: string): void {
    this.#scene = scene;
    for (const [kind, button] of this.#buttons) {
      button.setAttribute("aria-pressed", String(kind === weather));
    }
  }

  #bring(kind: string): void {
    const intensity = byId<HTMLInputElement>("intensity").valueAsNumber;
    const seconds = Number(byId<HTMLSelectElement>("seconds").value);
    this.#set({ kind, intensity, seconds }, `The weather is turning to ${kind}.`);
  }

  #set(weather: object, done: string): void {
    this.#commander.send("PUT", `scenes/${encodeURIComponent(this.#scene)}/weather`, done, weather);
  }
}
