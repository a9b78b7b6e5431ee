/** The last minute of this daemon's viewers, step time and bytes. */

import type { Metrics } from "./api";
import { byId, make, makeSvg } from "./dom";

const SPAN_S = 60;
/** Until there is a whole minute, what there is fills the width. */
const LEAST_SPAN_S = 10;
const HEIGHT = 100;
/** The highest point stays this far up the chart. */
const FILLED = 0.85;

const rounded = (value: number, digits: number) =>
  value.toLocaleString("en", { maximumSignificantDigits: digits });

function asRate(bytes: number): string {
  if (bytes < 1e3) return `${Math.round(bytes)} B/s`;
  return bytes < 1e6 ? `${rounded(bytes / 1e3, 3)} kB/s` : `${rounded(bytes / 1e6, 3)} MB/s`;
}

class Chart {
  readonly #spell: (value: number) => string;
  readonly #now = make("b", {}, "–");
  readonly #area = makeSvg("path", { class: "area" });
  readonly #line = makeSvg("path", { class: "line" });
  readonly #picture: SVGElement;
  #points: { atS: number; value: number }[] = [];

  constructor(title: string, spell: (value: number) => string) {
    this.#spell = spell;
    const box = {
      viewBox: `${-SPAN_S} ${-HEIGHT} ${SPAN_S} ${HEIGHT}`,
      preserveAspectRatio: "none",
    };
    this.#picture = makeSvg(
      "svg",
      { ...box, role: "img", "aria-label": title },
      this.#area,
      this.#line,
    );
    const caption = make("figcaption", {}, make("small", {}, title), this.#now);
    byId("charts").append(make("figure", {}, caption, this.#picture));
  }

  add(atS: number, value: number): void {
    this.#points = [...this.#points.filter((it) => it.atS > atS - SPAN_S - 2), { atS, value }];
    const most = Math.max(...this.#points.map((it) => it.value));
    const scale = (FILLED * HEIGHT) / (most || 1);
    const stretch = SPAN_S / Math.min(SPAN_S, Math.max(LEAST_SPAN_S, atS - this.#points[0].atS));
    const xOf = (point: { atS: number }) => (point.atS - atS) * stretch;
    const line = `M${this.#points.map((it) => `${xOf(it)} ${-it.value * scale}`).join("L")}`;
    this.#line.setAttribute("d", line);
    this.#area.setAttribute("d", `${line}V0H${xOf(this.#points[0])}Z`);
    this.#picture.setAttribute("aria-label", `At most ${this.#spell(most)} in the last minute`);
    this.#now.textContent = this.#spell(value);
  }
}

export class Charts {
  readonly #viewers = new Chart("Viewers", (count) => count.toLocaleString("en"));
  readonly #stepTime = new Chart("Step time", (ms) => `${rounded(ms, 2)} ms`);
  readonly #bytes = new Chart("Bytes sent", asRate);
  #last?: Metrics & { atS: number };

  add(metrics: Metrics): void {
    const [last, atS] = [this.#last, performance.now() / 1000];
    this.#last = { ...metrics, atS };
    this.#viewers.add(atS, metrics.viewers);
    const hasRestarted = last && metrics.sent_bytes_total < last.sent_bytes_total;
    if (!last || hasRestarted) return;
    const frames = metrics.step_seconds_count - last.step_seconds_count;
    const steppingMs = 1000 * (metrics.step_seconds_sum - last.step_seconds_sum);
    this.#stepTime.add(atS, frames > 0 ? steppingMs / frames : 0);
    this.#bytes.add(atS, (metrics.sent_bytes_total - last.sent_bytes_total) / (atS - last.atS));
  }
}
