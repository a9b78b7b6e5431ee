/** Turns mouse, pen and touch into samples on the stage, a gesture on a widget, or a pan. */

import type { Point } from "../math/coordinates";
import type { Input, Phase, Sample } from "../wire/input";
import type { Place, StageMapping } from "./mapping";
import type { Gesture } from "./widget";

/** A press that strays further than this many CSS pixels is a drag. */
const DRAG_SLOP_PX = 8;
/** On something that can only be tapped, an unsteady hand is given more room. */
const TAP_SLOP_PX = 16;
/** A gaming mouse reports far more often than a throw needs. */
const SAMPLE_GAP_MS = 7;
/** After this long without an event, the pointer is at rest. */
const REST_MS = 50;
/** A lifted finger goes on drawing the fireflies for a while. */
const LINGER_MS = 2000;

/** A press that hits no widget, and one that moves the window along the stage. */
const GROUND = { kind: "ground" } as const;
const PAN = { kind: "pan" } as const;

interface Press {
  readonly id: number;
  readonly start: PointerEvent;
  readonly startPoint: Point;
  /** Any but a drag becomes a pan if it is dragged in a narrow window. */
  gesture: Gesture | typeof GROUND | typeof PAN;
  dragged: boolean;
  panPerMs: number;
}

export interface PointerListener {
  /** Aborts when the element leaves the page. */
  readonly signal: AbortSignal;
  /** Whether the stage lies over the page, and so gets no events of its own. */
  overlays(): boolean;
  /** False until there is something to press on. */
  isReady(): boolean;
  /** Whether the view has the use of the pointer, except for what can be dragged. */
  inspects(): boolean;
  hitTest(point: Point): Gesture | undefined;
  /** The step that the viewer is looking at, which the server tests a press against. */
  seenStep(): number | undefined;
  send(...inputs: Input[]): void;
  /** What is held, or the pan, may have changed. */
  moved(): void;
}

export class Pointer {
  readonly #stage: HTMLElement;
  readonly #mapping: StageMapping;
  readonly #listener: PointerListener;
  #press?: Press;
  #place: Place = { x: 0, y: 0 };
  #sample?: Sample;
  #lingerTimer?: number;
  #isOverheard = false;

  constructor(stage: HTMLElement, mapping: StageMapping, listener: PointerListener) {
    this.#stage = stage;
    this.#mapping = mapping;
    this.#listener = listener;
    const handlers = {
      pointerdown: this.#down,
      pointermove: this.#move,
      pointerup: this.#up,
      pointercancel: this.cancel,
      lostpointercapture: this.#lose,
      pointerleave: this.#leave,
    };
    for (const [type, handle] of Object.entries(handlers)) {
      stage.addEventListener(type as keyof typeof handlers, (event) => {
        if (this.#counts(event)) handle.call(this, event);
      });
    }
    const options = { signal: listener.signal, capture: true, passive: true };
    for (const type of ["pointermove", "pointerdown", "pointerout"] as const) {
      addEventListener(type, (event) => this.#overhear(event), options);
    }
  }

  /** The kind of the press, once it has moved. */
  get dragging(): Press["gesture"]["kind"] | undefined {
    return this.#press?.dragged ? this.#press.gesture.kind : undefined;
  }

  /** The view may pan beneath a resting hand, which then is somewhere else on the stage. */
  resample(nowMs: number): void {
    const last = this.#sample;
    if (this.#press?.gesture.kind !== "drag" || !last || nowMs - last.t < REST_MS) return;
    const point = this.#mapping.toStage(this.#place);
    if (Math.abs(point.x - last.x) > 1) this.#report([{ ...point, t: nowMs }]);
  }

  /** Ends any press with no throw. */
  cancel(): void {
    if (!this.#press) return;
    const { gesture } = this.#press;
    this.#press = undefined;
    if (gesture.kind === "drag") gesture.end(performance.now(), false);
    this.#send("cancel");
    this.#listener.moved();
  }

  /** One pointer is followed at a time, but a finger that only rests gives way to one that grabs. */
  #counts(event: PointerEvent): boolean {
    const press = this.#press;
    if (!press) return event.isPrimary || event.type !== "pointermove";
    if (event.pointerId === press.id) return true;
    if (event.type !== "pointerdown" || press.gesture.kind === "drag") return false;
    return this.#listener.hitTest(this.#mapping.toStage(this.#placeOf(event))) !== undefined;
  }

  /** An overlay follows the page's own events. A press there only tells where a finger is. */
  #overhear(event: PointerEvent): void {
    if (!this.#listener.overlays() || !event.isPrimary || !this.#listener.isReady()) return;
    const { x, y } = this.#placeOf(event);
    const hasGone = event.type === "pointerout" && !event.relatedTarget;
    const isOver = !hasGone && Math.max(Math.abs(x), Math.abs(y)) <= 0.5;
    if (isOver) this.#report([this.#locate(event)]);
    else if (this.#isOverheard) this.#leave(event);
    this.#isOverheard = isOver;
  }

  #down(event: PointerEvent): void {
    if (event.button !== 0 || !this.#listener.isReady()) return;
    this.cancel();
    const sample = this.#locate(event);
    const gesture = this.#listener.hitTest(sample) ?? GROUND;
    if (gesture.kind !== "drag" && this.#listener.inspects()) return;
    clearTimeout(this.#lingerTimer);
    this.#press = {
      id: event.pointerId,
      start: event,
      startPoint: sample,
      gesture,
      dragged: false,
      panPerMs: 0,
    };
    this.#sample = sample;
    this.#stage.setPointerCapture(event.pointerId);
    this.#mapping.pan(0);
    // The server acts on a `down`, so a tap holds it back: this may yet be a pan or a scroll.
    if (gesture.kind === "tap") this.#report([sample]);
    else this.#sendDown(sample, gesture.kind === "drag" ? gesture.aim?.(sample) : undefined);
    if (gesture.kind === "drag") gesture.start(sample);
    this.#listener.moved();
  }

  #move(event: PointerEvent): void {
    const press = this.#press;
    if (!press && this.#listener.inspects()) return;
    if (press && event.pointerType === "mouse" && event.buttons === 0) {
      this.cancel(); // a context menu can swallow the release
      return;
    }
    if (press) {
      const { clientX, clientY } = press.start;
      const slopPx = press.gesture.kind === "tap" ? TAP_SLOP_PX : DRAG_SLOP_PX;
      press.dragged ||= Math.hypot(event.clientX - clientX, event.clientY - clientY) > slopPx;
    }
    if (press && press.gesture.kind !== "drag" && this.#mapping.pans) {
      if (press.dragged) this.#pan(press, event);
      return;
    }
    const before = this.#place;
    const samples = thinned(event).map((each) => this.#locate(each));
    if (this.#sample && before.x === this.#place.x && before.y === this.#place.y) return;
    if (!press && event.pointerType === "mouse") this.#mapping.gaze = this.#place;
    this.#report(samples);
  }

  #pan(press: Press, event: PointerEvent): void {
    if (press.gesture !== PAN) this.#send("cancel"); // so that it starts no gust
    press.gesture = PAN;
    const [before, beforeMs] = [this.#place, this.#sample?.t ?? 0];
    this.#sample = this.#locate(event);
    const distance = (before.x - this.#place.x) * this.#mapping.span;
    const perMs = distance / Math.max(SAMPLE_GAP_MS, this.#sample.t - beforeMs);
    press.panPerMs = (press.panPerMs + perMs) / 2;
    this.#mapping.pan(distance);
    this.#listener.moved();
  }

  #up(event: PointerEvent): void {
    const press = this.#press;
    if (!press) return;
    this.#press = undefined;
    const wasMoving = event.timeStamp - (this.#sample?.t ?? 0) < REST_MS;
    const sample = this.#locate(event);
    const { gesture } = press;
    if (gesture.kind === "tap" && !press.dragged) {
      this.#sendDown({ ...press.startPoint, t: sample.t });
      gesture.tapped();
    }
    if (gesture === PAN) this.#mapping.pan(0, wasMoving ? press.panPerMs : 0);
    else this.#listener.send({ type: "pointer", phase: "up", ...sample });
    if (gesture.kind === "drag") gesture.end(sample.t, true);
    this.#listener.moved();
  }

  /** A touch is first captured by the child that it lands on, which loses it to the stage. */
  #lose(event: PointerEvent): void {
    if (event.target === this.#stage) this.cancel();
  }

  #leave(event: PointerEvent): void {
    if (this.#press) return;
    this.#mapping.gaze = { x: 0, y: 0 };
    if (event.pointerType === "mouse") this.#send("leave");
    else this.#lingerTimer = setTimeout(() => this.#send("leave"), LINGER_MS);
  }

  #report(samples: readonly Sample[]): void {
    clearTimeout(this.#lingerTimer);
    this.#sample = samples[samples.length - 1];
    this.#listener.send(...samples.map((at): Input => ({ type: "pointer", phase: "move", ...at })));
    if (this.#press?.gesture.kind !== "drag") return;
    this.#press.gesture.move(samples);
    this.#listener.moved();
  }

  /** With an `aim` the press lands there, and then comes to where the hand is. */
  #sendDown(sample: Sample, aim?: Point): void {
    const seen_step = this.#listener.seenStep();
    this.#listener.send({ type: "pointer", phase: "down", ...sample, ...aim, seen_step });
    if (aim) this.#listener.send({ type: "pointer", phase: "move", ...sample });
  }

  #send(phase: Phase): void {
    if (!this.#sample) return;
    this.#listener.send({ type: "pointer", phase, ...this.#sample, t: performance.now() });
  }

  #placeOf(event: PointerEvent): Place {
    const box = this.#stage.getBoundingClientRect();
    return {
      x: (event.clientX - box.left) / box.width - 0.5,
      y: (event.clientY - box.top) / box.height - 0.5,
    };
  }

  #locate(event: PointerEvent): Sample {
    this.#place = this.#placeOf(event);
    // An event may be older than a sample that `resample` made while it waited.
    const t = Math.max(event.timeStamp, this.#sample?.t ?? 0);
    return { ...this.#mapping.toStage(this.#place), t };
  }
}

/** A browser hands over one event for each picture. A throw needs the readings that it merged. */
function thinned(event: PointerEvent): PointerEvent[] {
  const kept = [event];
  for (const reading of [...(event.getCoalescedEvents?.() ?? [])].reverse()) {
    if (kept[0].timeStamp - reading.timeStamp >= SAMPLE_GAP_MS) kept.unshift(reading);
  }
  return kept;
}
