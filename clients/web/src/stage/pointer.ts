/** Turns mouse, pen and touch into samples on the stage, a hold on the cloud, or a pan. */

import type { Point } from "../math/coordinates";
import type { CloudPrediction } from "../widgets/cloud/prediction";
import type { Input, Phase, Sample } from "../wire/input";
import type { Place, StageMapping } from "./mapping";

/** A press that strays further than this many CSS pixels is a drag. */
const TAP_SLOP_PX = 8;
/** A gaming mouse reports far more often than a throw needs. */
const SAMPLE_GAP_MS = 7;
/** After this long without an event, the pointer is at rest. */
const REST_MS = 50;
/** A lifted finger goes on drawing the fireflies for a while. */
const LINGER_MS = 2000;

interface Press {
  readonly id: number;
  readonly start: PointerEvent;
  /** `gate` and `ground` become `pan` if they are dragged in a narrow window. */
  on: "cloud" | "gate" | "ground" | "pan";
  dragged: boolean;
  panPerMs: number;
}

export interface PointerListener {
  /** Absent until there is a picture. */
  hand(): CloudPrediction | undefined;
  /** Whether the view itself has the use of the pointer, off the cloud. */
  inspects(): boolean;
  send(...inputs: Input[]): void;
  /** The hand or the pan may have changed. */
  moved(): void;
  isOnGate(point: Point): boolean;
  /** A press on the gate has proved to be no drag. */
  tappedGate(): void;
}

export class Pointer {
  readonly #stage: HTMLElement;
  readonly #mapping: StageMapping;
  readonly #listener: PointerListener;
  #press?: Press;
  #place: Place = { x: 0, y: 0 };
  #sample?: Sample;
  #lingerTimer?: number;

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
        const counts = this.#press ? event.pointerId === this.#press.id : event.isPrimary;
        if (counts) handle.call(this, event);
      });
    }
  }

  /** What a press that has moved is dragging. */
  get dragging(): Press["on"] | undefined {
    return this.#press?.dragged ? this.#press.on : undefined;
  }

  /** The view may pan beneath a resting hand, which then holds the cloud somewhere else. */
  resample(nowMs: number): void {
    const last = this.#sample;
    if (this.#press?.on !== "cloud" || !last || nowMs - last.t < REST_MS) return;
    const point = this.#mapping.toStage(this.#place);
    if (Math.abs(point.x - last.x) > 1) this.#report([{ ...point, t: nowMs }]);
  }

  /** Ends any press with no throw. */
  cancel(): void {
    if (!this.#press) return;
    this.#press = undefined;
    this.#listener.hand()?.release(performance.now(), false);
    this.#send("cancel");
    this.#listener.moved();
  }

  #down(event: PointerEvent): void {
    const hand = this.#listener.hand();
    if (event.button !== 0 || !hand) return;
    const sample = this.#locate(event);
    const on = hand.covers(sample) ? "cloud" : this.#listener.isOnGate(sample) ? "gate" : "ground";
    if (on !== "cloud" && this.#listener.inspects()) return;
    clearTimeout(this.#lingerTimer);
    this.#press = { id: event.pointerId, start: event, on, dragged: false, panPerMs: 0 };
    this.#sample = sample;
    this.#stage.setPointerCapture(event.pointerId);
    this.#mapping.pan(0);
    // A `down` enters the gate, so it is held back: this may yet be a pan, or a scroll of the page.
    if (on === "gate") this.#report([sample]);
    else this.#sendDown(sample);
    if (on === "cloud") hand.grab(sample);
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
      press.dragged ||= Math.hypot(event.clientX - clientX, event.clientY - clientY) > TAP_SLOP_PX;
    }
    if (press && press.on !== "cloud" && this.#mapping.pans) {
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
    if (press.on !== "pan") this.#send("cancel"); // so that it starts no gust
    press.on = "pan";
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
    if (press.on === "gate" && !press.dragged) {
      this.#sendDown(sample);
      this.#listener.tappedGate();
    }
    if (press.on === "pan") this.#mapping.pan(0, wasMoving ? press.panPerMs : 0);
    else this.#listener.send({ type: "pointer", phase: "up", ...sample });
    this.#listener.hand()?.release(sample.t, true);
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
    if (this.#press?.on !== "cloud") return;
    this.#listener.hand()?.move(samples);
    this.#listener.moved();
  }

  #sendDown(sample: Sample): void {
    const seen_step = this.#listener.hand()?.seenStep;
    this.#listener.send({ type: "pointer", phase: "down", ...sample, seen_step });
  }

  #send(phase: Phase): void {
    if (!this.#sample) return;
    this.#listener.send({ type: "pointer", phase, ...this.#sample, t: performance.now() });
  }

  #locate(event: PointerEvent): Sample {
    const box = this.#stage.getBoundingClientRect();
    this.#place = {
      x: (event.clientX - box.left) / box.width - 0.5,
      y: (event.clientY - box.top) / box.height - 0.5,
    };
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
