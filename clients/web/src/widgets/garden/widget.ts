/** Planting: by a tap on the ground or the water, or with a marker that the keyboard moves. */

import type { Local, Moment, Report } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../math/coordinates";
import { clamp, mix } from "../../math/numbers";
import type { Showing } from "../../stage/view_loader";
import type { Tap, Widget, WidgetHost } from "../../stage/widget";
import type { Button } from "../../ui/button";
import { add, onKeyPress } from "../../ui/dom";
import type { StringKey } from "../../ui/strings";
import { type MarkKind, markKindOf } from "../../world/garden";
import type { GardenRow, PlantRefusedEvent } from "../../world/generated";
import style from "./style.css";

const PLANTING_GAP_S = 60;
/** The share of the ground, from the horizon down, that is too far off to plant on. */
const FAR_GROUND = 0.2;
const USUAL_HORIZON = 600;

const ICONS: Readonly<Record<MarkKind, string>> = {
  flower: "M12 20v-8m0 0C12 8 9.5 6 5 6c0 4 2.5 6 7 6zm0 3c0-3.5 2.5-5.5 7-5.5 0 3.5-2.5 5.5-7 5.5",
  lantern: "M8 5h8l1 11H7zm4 4c-2 2.5-1.3 4 0 4s2-1.5 0-4M3 20q2.2-2 4.5 0t4.5 0 4.5 0 4.5 0",
};

const REFUSALS: Readonly<Record<PlantRefusedEvent["why"], StringKey>> = {
  too_soon: "plantTooSoon",
  daily_limit: "plantDailyLimit",
  no_place: "plantNoPlace",
  no_storage: "plantNoStorage",
};

/** In stage units. */
const KEY_STEPS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -50, y: 0 },
  ArrowRight: { x: 50, y: 0 },
  ArrowUp: { x: 0, y: -32 },
  ArrowDown: { x: 0, y: 32 },
};

export class GardenWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  readonly #soil: HTMLElement;
  readonly #marker: HTMLElement;
  readonly #button: Button;
  #epoch?: Epoch;
  /** Absent if the scene has no garden. */
  #kind?: MarkKind;
  #isStill = false;
  /** The marks that the last still picture showed. */
  #stillOf = "";
  /** The stage y below which a tap plants. */
  #top = STAGE_HEIGHT;
  #chosen: Point = { x: 0, y: 0 };
  #plantedAtMs = Number.NEGATIVE_INFINITY;

  constructor(host: WidgetHost) {
    this.#host = host;
    this.#soil = add(host.stage, "div", "soil");
    this.#marker = add(host.stage, "button", "plot", { type: "button", hidden: "" });
    host.strings.label(this.#marker, "plantMarker");
    onKeyPress(this.#marker, () => this.#plant(this.#chosen));
    this.#marker.addEventListener("keydown", (event) => this.#pressKey(event));
    this.#marker.addEventListener("blur", () => this.#marker.toggleAttribute("hidden", true));
    const press = () => this.#choose();
    this.#button = host.controls.addButton({
      name: "plant",
      label: "flowerPlant",
      icon: "",
      press,
    });
  }

  load({ epoch, scene }: Showing): void {
    this.#epoch = epoch;
    const kind = epoch.state.garden && markKindOf(scene);
    this.#kind = kind;
    this.#button.offer(kind !== undefined);
    this.#soil.hidden = !kind;
    if (kind) this.#button.show(`${kind}Plant`, ICONS[kind]);
  }

  connected(): void {
    this.#plantedAtMs = Number.NEGATIVE_INFINITY;
  }

  run(_visible: boolean, still: boolean): void {
    this.#isStill = still;
  }

  receive(epoch: Epoch): void {
    const { controls, repaint } = this.#host;
    if (epoch !== this.#epoch || !this.#kind) return;
    for (const event of epoch.frame.events) {
      if (!("viewer" in event) || event.viewer !== epoch.hello.viewer) continue;
      if (event.kind === "plant_refused") controls.say(REFUSALS[event.why] ?? "plantNoPlace");
      if (event.kind !== "planted") continue;
      this.#plantedAtMs = performance.now();
      controls.say(`${this.#kind}Planted`);
      const { centreX, span } = this.#host.mapping;
      if (Math.abs(event.x - centreX) > span / 2) this.#host.glideTo(event.x);
    }
    const marks = this.#isStill ? String(epoch.state.garden?.map(keyOf)) : "";
    if (marks && marks !== this.#stillOf) repaint();
    this.#stillOf = marks;
  }

  /** A still picture keeps its moment, but its garden must keep up. */
  tell(): Local | undefined {
    return this.#isStill && this.#kind ? { garden: this.#epoch?.state.garden } : undefined;
  }

  draw(_moment: Moment, _frameMs: number, { horizon = USUAL_HORIZON }: Report): void {
    if (!this.#kind) return;
    const lake = this.#epoch?.hello.geography as { water: number } | null;
    const top = lake?.water ?? mix(Math.max(0, horizon), STAGE_HEIGHT, FAR_GROUND);
    if (top !== this.#top) this.#soil.style.top = `${(100 * top) / STAGE_HEIGHT}%`;
    this.#top = top;
    if (!this.#marker.hidden) this.#placeMarker();
  }

  hitTest(point: Point): Tap | undefined {
    const isOnSoil = this.#kind && point.y > this.#top && point.x > 0 && point.x < STAGE_WIDTH;
    return isOnSoil ? { kind: "tap", tapped: () => this.#plant(point) } : undefined;
  }

  /** Says so, if this visitor must wait. */
  #mustWait(): boolean {
    const count = Math.ceil(PLANTING_GAP_S - (performance.now() - this.#plantedAtMs) / 1000);
    if (count > 0) this.#host.controls.say("plantWait", { count });
    return count > 0;
  }

  #choose(): void {
    if (this.#mustWait()) return;
    this.#chosen = { x: this.#host.mapping.centreX, y: mix(this.#top, STAGE_HEIGHT, 0.6) };
    this.#marker.hidden = false;
    this.#placeMarker();
    const isByKeyboard = this.#button.element.matches(":focus-visible");
    this.#marker.focus({ preventScroll: true });
    this.#host.controls.say(isByKeyboard ? "plantMarker" : `${this.#kind ?? "flower"}Hint`);
  }

  #pressKey(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (event.key === "Escape") this.#button.element.focus();
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { pans, span } = this.#host.mapping;
    const edge = 25 + (pans ? 0 : Math.max(0, STAGE_WIDTH - span) / 2);
    const x = clamp(this.#chosen.x + step.x, edge, STAGE_WIDTH - edge);
    this.#chosen = { x, y: clamp(this.#chosen.y + step.y, this.#top + 20, STAGE_HEIGHT - 20) };
    this.#host.glideTo(x);
    this.#placeMarker();
  }

  #placeMarker(): void {
    this.#marker.style.transform = this.#host.mapping.translation(this.#chosen);
  }

  #plant({ x, y }: Point): void {
    if (!this.#marker.hidden) this.#button.element.focus();
    if (!this.#mustWait()) this.#host.send({ type: "plant", x, y });
  }
}

function keyOf({ x, y, planted }: GardenRow): number[] {
  return [x, y, planted];
}
