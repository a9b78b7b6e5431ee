/** The other visitors, as wisps and a shimmer, and the greetings between them and this one. */

import type { Moment } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import { chance } from "../../math/chance";
import { type Point, STAGE_HEIGHT, STAGE_WIDTH } from "../../math/coordinates";
import { clamp, cycle, mix } from "../../math/numbers";
import type { Showing } from "../../stage/view_loader";
import type { Tap, Widget, WidgetHost } from "../../stage/widget";
import type { Button } from "../../ui/button";
import { add, setText } from "../../ui/dom";
import type { Sign } from "../../wire/input";
import type { State } from "../../world/generated";
import { Shimmer } from "./shimmer";
import { addGreeting, raiseSign } from "./signs";
import style from "./style.css";
import { type Goal, hueOf, Wisp } from "./wisp";

const MOST_WISPS = 16;
/** Of signs that rise from the crowd at one time. */
const MOST_SIGNS = 10;
/** The server takes one greeting a second, and the network may bring two closer together. */
const GREETING_GAP_MS = 1150;
/** A visitor sees their own wisp for this long after greeting. */
const OWN_WISP_MS = 2200;
const ANNOUNCE_GAP_MS = 10_000;
/** In CSS pixels: how near a tap must come to a wisp, and how far inside the view wisps keep. */
const REACH_PX = 24;
const GOLDEN_RATIO = 0.618034;

const HIDE_ICON =
  "M3 12s3.3-5.5 9-5.5 9 5.5 9 5.5-3.3 5.5-9 5.5S3 12 3 12zm6.7 0a2.3 2.3 0 104.6 0 2.3 2.3 0 10-4.6 0M5 19.5l14-15";

export class VisitorsWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  readonly #layer: HTMLElement;
  readonly #signs: HTMLElement;
  readonly #announcer: HTMLElement;
  readonly #shimmer: Shimmer;
  readonly #greetButton: Button;
  readonly #hideButton: Button;
  readonly #wisps = new Map<number, Wisp>();
  #epoch?: Epoch;
  #isStill = false;
  #hidesOthers = false;
  /** Whoever shows up from now on has just come. */
  #isSettled = false;
  /** Who the last still picture showed. */
  #stillOf = "";
  #own?: { readonly at: Point; readonly atMs: number };
  #waitingGreeting?: number;
  #announcedAtMs = -ANNOUNCE_GAP_MS;

  constructor(host: WidgetHost) {
    this.#host = host;
    this.#layer = add(host.stage, "div", "visitors", { "aria-hidden": "true" });
    this.#shimmer = new Shimmer(this.#layer);
    this.#signs = add(this.#layer, "div", "signs");
    this.#announcer = add(host.frame, "div", "announcer", { "aria-live": "polite" });
    this.#greetButton = addGreeting(host, (sign) => this.#greet(sign));
    this.#hideButton = host.controls.addButton({
      name: "visitors",
      label: "hideVisitors",
      icon: HIDE_ICON,
      press: () => this.#hideOthers(!this.#hidesOthers),
    });
    this.#hideButton.check(false);
    this.#offerControls();
  }

  load({ epoch }: Showing): void {
    this.#epoch = epoch;
    this.#isSettled = false;
  }

  run(_visible: boolean, still: boolean): void {
    this.#isStill = still;
  }

  /** A greeting is shown as it arrives, without playback's delay. */
  receive(epoch: Epoch): void {
    if (epoch !== this.#epoch) return;
    this.#offerControls();
    for (const event of epoch.frame.events) {
      const isOthers = event.kind === "greeted" && event.viewer !== epoch.hello.viewer;
      if (isOthers && !this.#hidesOthers) this.#showGreeting(Number(event.viewer), event.sign);
    }
  }

  settle(): boolean {
    const { viewers, wisps = [] } = this.#epoch?.state ?? {};
    const before = this.#stillOf;
    this.#stillOf = String([viewers, wisps.map(({ viewer }) => viewer), this.#ownGoal?.x]);
    return before !== this.#stillOf;
  }

  draw({ state: played, time }: Moment, frameMs: number): void {
    const { mapping, isLive } = this.#host;
    const state = (!frameMs && this.#epoch?.state) || played;
    const showsOthers = isLive() && !this.#hidesOthers;
    const goals = showsOthers ? this.#goals(state) : new Map<number, Goal>();
    const crowd = showsOthers && goals.size >= MOST_WISPS - 1 ? state.viewers - 1 - goals.size : 0;
    this.#shimmer.draw(mapping, Math.max(0, crowd));
    const own = this.#ownGoal;
    if (own) goals.set(this.#viewer, own);
    for (const [viewer, wisp] of this.#wisps) {
      if (goals.has(viewer)) continue;
      this.#wisps.delete(viewer);
      wisp.fade();
    }
    for (const [viewer, goal] of goals) {
      const isNew = this.#isSettled && viewer !== this.#viewer && crowd <= 0;
      const wisp = this.#wisps.get(viewer) ?? new Wisp(this.#layer, viewer, goal, isNew);
      this.#wisps.set(viewer, wisp);
      wisp.draw(mapping, goal, time, frameMs);
    }
    this.#isSettled = showsOthers;
  }

  /** A tap on a wisp waves to it. */
  hitTest(point: Point): Tap | undefined {
    const { scale, scaleX } = this.#host.mapping;
    for (const [viewer, { at }] of this.#wisps) {
      const awayPx = Math.hypot((at.x - point.x) * scaleX, (at.y - point.y) * scale);
      if (viewer === this.#viewer || awayPx > REACH_PX) continue;
      const side = at.x > this.#host.mapping.centreX ? -1 : 1;
      const beside = { x: at.x + (2.6 * side * REACH_PX) / scaleX, y: at.y };
      return { kind: "tap", tapped: () => this.#greet("wave", beside) };
    }
    return undefined;
  }

  describe(): object {
    return { wisps: [...this.#wisps].map(([viewer, { at }]) => ({ viewer, ...at })) };
  }

  get #viewer(): number {
    return this.#epoch?.hello.viewer ?? 0;
  }

  get #ownGoal(): Goal | undefined {
    const own = this.#own;
    return own && performance.now() - own.atMs < OWN_WISP_MS ? own.at : undefined;
  }

  /** Those who point come first. In a still picture everyone keeps to a resting place. */
  #goals({ pointers, wisps = [] }: State): Map<number, Goal> {
    const { centreX, span, scale, scaleX } = this.#host.mapping;
    const margin = REACH_PX / scale;
    const goals = new Map<number, Goal>();
    const offer = (viewer: number | null, { x, y }: Point, isPointer = false) => {
      if (!viewer || viewer === this.#viewer || goals.has(viewer) || goals.size >= MOST_WISPS)
        return;
      // One who is beyond a narrow view waits at its edge.
      const reach = Math.max(0, span / 2 - REACH_PX / scaleX);
      x = clamp(x, centreX - reach, centreX + reach);
      goals.set(viewer, { x, y: clamp(y, margin, STAGE_HEIGHT - margin), isPointer });
    };
    if (!this.#isStill) for (const pointer of pointers) offer(pointer.viewer, pointer, true);
    for (const wisp of wisps) {
      const hasPointed = !this.#isStill && (wisp.x > 0 || wisp.y > 0);
      const across = cycle(0.2 + wisp.row * GOLDEN_RATIO) - 0.5;
      const x = centreX + 0.8 * across * Math.min(span, STAGE_WIDTH);
      offer(wisp.viewer, hasPointed ? wisp : { x, y: mix(590, 720, chance(wisp.row, 3)) });
    }
    return goals;
  }

  /** The controls go when nobody else is here, unless the keyboard is on them. */
  #offerControls(): void {
    const state = this.#epoch?.state;
    const hasCompany = (state?.viewers ?? 0) > 1;
    const offer = (button: Button, isUseful: boolean) => {
      const isHidden = !isUseful && !button.element.matches(":focus");
      if (button.element.hidden !== isHidden) button.offer(!isHidden);
    };
    offer(this.#greetButton, hasCompany && state?.visits !== undefined);
    offer(this.#hideButton, hasCompany || this.#hidesOthers);
  }

  #hideOthers(hides: boolean): void {
    this.#hidesOthers = hides;
    this.#hideButton.check(hides);
    this.#host.repaint();
  }

  /** One that comes too soon after the last waits its turn. */
  #greet(sign: Sign, place?: Point): void {
    const { mapping, send, isLive, repaint } = this.#host;
    const waitMs = (this.#own?.atMs ?? -GREETING_GAP_MS) + GREETING_GAP_MS - performance.now();
    clearTimeout(this.#waitingGreeting);
    if (waitMs > 0) this.#waitingGreeting = setTimeout(() => this.#greet(sign, place), waitMs + 1);
    if (waitMs > 0 || !isLive() || !this.#epoch?.state.visits) return;
    const at = place ?? this.#ownGoal ?? { x: mapping.centreX, y: 0.74 * STAGE_HEIGHT };
    this.#own = { at, atMs: performance.now() };
    send({ type: "greet", sign });
    this.#raise(this.#viewer, sign, at);
    if (this.#isStill) repaint();
  }

  #showGreeting(viewer: number, sign: Sign): void {
    const wisp = this.#wisps.get(viewer);
    wisp?.wake();
    if (wisp || this.#signs.childElementCount < MOST_SIGNS) {
      this.#raise(viewer, sign, wisp?.at ?? this.#shimmer.placeOf(viewer));
    }
    if (performance.now() - this.#announcedAtMs < ANNOUNCE_GAP_MS) return;
    this.#announcedAtMs = performance.now();
    setText(this.#announcer, this.#host.strings.get("greeted"));
    setTimeout(() => setText(this.#announcer, ""), ANNOUNCE_GAP_MS / 2);
  }

  #raise(viewer: number, sign: Sign, at: Point): void {
    const isNear = viewer === this.#viewer || this.#wisps.has(viewer);
    const transform = `${this.#host.mapping.translation(at)} scale(${isNear ? 1 : 0.5})`;
    raiseSign(this.#signs, sign, { hue: hueOf(viewer), transform, isStill: this.#isStill });
  }
}
