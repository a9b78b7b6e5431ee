/** Under `inspect`, sliders for the hour, the weather and the season. They change this screen alone. */

import type { Local, Moment } from "../../drawing/view";
import { DUSK_HOUR, skyAtHour } from "../../sky/held_sky";
import { SEASONS } from "../../sky/light";
import type { Widget, WidgetHost } from "../../stage/widget";
import { add, setText } from "../../ui/dom";
import type { SkyState } from "../../world/generated";
import style from "./style.css";

const WEATHERS = ["clear", "fog", "rain", "storm", "snow"] as const;
const SLIDERS = [
  { name: "hour", most: 24, step: 0.05 },
  { name: "weather", most: WEATHERS.length - 1, step: 1 },
  { name: "season", most: SEASONS.length - 1, step: 1 },
] as const;

/** The hour of a held day at which the sun stands where this one does. */
function hourOf({ sun_elevation, sun_azimuth }: SkyState): number {
  const fromNoon = Math.acos(Math.sin(sun_elevation) / Math.sin(skyAtHour(12).sun_elevation));
  const hours = Number.isNaN(fromNoon)
    ? 6 - 6 * Math.sign(sun_elevation)
    : (12 * fromNoon) / Math.PI;
  return 12 + (sun_azimuth > Math.PI ? hours : -hours);
}

export class SkyWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  #panel?: HTMLElement;
  #reset?: HTMLElement;
  #rows: { slider: HTMLInputElement; shown: HTMLElement }[] = [];
  /** Absent until a slider is moved: meanwhile they follow the room. */
  #own?: SkyState;

  constructor(host: WidgetHost) {
    this.#host = host;
  }

  configure(): void {
    if (!this.#host.settings().inspect) this.clear();
    else this.#panel ??= this.#build();
  }

  tell(): Local | undefined {
    return this.#own && { sky: this.#own };
  }

  draw({ state: { sky } }: Moment): void {
    if (!this.#panel) return;
    const places = sky
      ? [hourOf(sky), WEATHERS.indexOf(sky.weather), SEASONS.indexOf(sky.season)]
      : [DUSK_HOUR, 0, SEASONS.indexOf("summer")];
    if (!this.#own)
      for (const [at, { slider }] of this.#rows.entries()) slider.value = `${places[at]}`;
    const [hour, weather, season] = this.#values;
    const minutes = Math.round(60 * hour);
    const { strings } = this.#host;
    const time = `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, "0")}`;
    [time, strings.get(WEATHERS[weather]), strings.get(SEASONS[season])].forEach((text, at) => {
      if (this.#rows[at].shown.textContent === text) return;
      setText(this.#rows[at].shown, text);
      this.#rows[at].slider.setAttribute("aria-valuetext", text);
    });
    this.#reset?.toggleAttribute("hidden", !this.#own);
  }

  clear(): void {
    this.#panel?.remove();
    this.#panel = this.#own = undefined;
  }

  get #values(): number[] {
    return this.#rows.map(({ slider }) => slider.valueAsNumber);
  }

  #build(): HTMLElement {
    const { frame, strings } = this.#host;
    const panel = add(frame, "div", "sky");
    this.#rows = SLIDERS.map(({ name, most, step }) => {
      const label = add(panel, "label", "");
      const words = add(label, "span", "");
      strings.watch(() => setText(words, strings.get(name)));
      const slider = add(label, "input", "", { type: "range", max: `${most}`, step: `${step}` });
      return { slider, shown: add(label, "span", "", { "aria-hidden": "true" }) };
    });
    const reset = add(panel, "button", "", { type: "button", hidden: "" });
    strings.watch(() => setText(reset, strings.get("followRoom")));
    this.#reset = reset;
    const choose = (own?: SkyState) => {
      this.#own = own;
      this.#host.repaint();
    };
    this.#reset.onclick = () => choose();
    panel.oninput = () => {
      const [hour, weather, season] = this.#values;
      choose(skyAtHour(hour, WEATHERS[weather], SEASONS[season]));
    };
    panel.onpointerdown = (event) => event.stopPropagation();
    return panel;
  }
}
