/** Shows the stage: a view, the widgets over it, and the loop that draws them. */

import type { Moment, Report } from "../drawing/view";
import type { Epoch } from "../link/epoch";
import type { Point, Viewport } from "../math/coordinates";
import { CROPS } from "../math/crop";
import { add } from "../ui/dom";
import type { Scene } from "../world/generated";
import { Cadence } from "./cadence";
import { describeScene } from "./description";
import { StageMapping } from "./mapping";
import { Pointer } from "./pointer";
import { type Showing, ViewLoader } from "./view_loader";
import type { Gesture, SessionServices, Widget, WidgetHost, WidgetKind } from "./widget";

/** How long a narrow window follows something after this viewer last moved it. */
const FOLLOW_MS = 4000;
/** What a picture after a rest counts as having taken. */
const FIRST_FRAME_MS = 1000 / 60;

/** What the view last drew. */
export interface DrawnPicture {
  readonly showing: Showing;
  readonly moment: Moment;
  readonly viewport: Viewport;
  /** On the scale of `performance.now()`. */
  readonly atMs: number;
}

/** What to draw next. */
interface Instant {
  readonly moment: Moment;
  readonly atMs: number;
  readonly frameMs: number;
}

export interface StageListener {
  /** A scene's file has come, and its picture is yet to be made. */
  foresee(scene: Scene): void;
  /** Loads the widgets for a scene. Of any two such lists, the longer begins with the shorter. */
  widgetsFor(scene: Scene): Promise<readonly WidgetKind[]>;
  /** CSS for the element's shadow root. */
  addStyle(style: string): void;
  /** The stage was empty, and now has a picture. */
  pictured(): void;
}

export class Stage {
  readonly views: ViewLoader;
  /** From back to front. */
  readonly widgets: Widget[] = [];
  picture?: DrawnPicture;
  pictures = 0;
  readonly #element: HTMLElement;
  readonly #session: SessionServices;
  readonly #listener: StageListener;
  readonly #host: WidgetHost;
  readonly #cadence: Cadence;
  readonly #mapping = new StageMapping();
  readonly #pointer: Pointer;
  #report: Report = {};
  #visible = false;
  #still = false;
  #viewIsStale = false;
  #isWanted = false;
  #isLooping = false;
  /** The next picture has been kept waiting on purpose. */
  #isPaced = false;
  #loopedAtMs?: number;
  #following?: { readonly widget: Widget; readonly untilMs: number };

  constructor(frame: HTMLElement, session: SessionServices, listener: StageListener) {
    const inspects = () => session.settings().inspect;
    const stage = add(frame, "div", "stage", { part: "stage" });
    frame.prepend(stage); // under the controls, and before them for the Tab key
    this.#element = stage;
    this.#session = session;
    this.#listener = listener;
    this.#cadence = new Cadence(session.signal);
    this.views = new ViewLoader(stage, {
      inspects,
      mayUseWorker: () => session.settings().worker,
      viewport: () => this.#mapping.viewport(devicePixelRatio),
      foresee: listener.foresee,
      equip: (scene) => this.#equip(scene),
      replaced: ({ scene }) => {
        frame.dataset.view = scene.view;
        this.#mapping.useCrop(CROPS[scene.view]);
        this.#writeUnits();
      },
      repaint: () => this.repaint(),
    });
    this.#host = {
      ...session,
      stage,
      mapping: this.#mapping,
      follow: (widget) => this.#follow(widget),
      reveal: (x) => this.#reveal(x),
      glideTo: (x) => this.#glideTo(x),
      repaint: () => this.repaint(),
    };
    this.#pointer = new Pointer(stage, this.#mapping, {
      signal: session.signal,
      inspects,
      overlays: () => session.settings().overlay,
      send: session.send,
      isReady: () => this.views.showing !== undefined,
      hitTest: (point) => this.#hitTest(point),
      seenStep: () => this.#foremost((widget) => widget.seenStep),
      moved: () => this.#schedule(),
    });
  }

  /** Nothing is drawn unless it is `visible`, and there is no frame loop while it is `still`. */
  run(visible: boolean, still: boolean): void {
    for (const widget of this.widgets) widget.run?.(visible, still);
    if (still && !this.#still && this.#report.composesStills) this.#viewIsStale = true;
    this.#visible = visible;
    this.#still = still;
    this.#loopedAtMs = undefined;
    this.#cadence.touch();
    if (!visible) this.#pointer.cancel();
    this.#schedule();
  }

  resize(width: number, height: number): void {
    this.#mapping.resize(width, height);
    this.#writeUnits();
    this.#schedule();
  }

  repaint(): void {
    this.#viewIsStale = true;
    this.#schedule();
  }

  /** Resolves once `epoch` is what will be drawn, and rejects if it never will be. */
  async load(epoch: Epoch): Promise<void> {
    const showing = await this.views.load(epoch, this.#session.settings().root);
    for (const widget of this.widgets) widget.load?.(showing);
    this.configure();
    this.repaint();
  }

  /** The settings or the strings may have changed. */
  configure(): void {
    this.#element.inert = this.#session.settings().overlay;
    const { showing } = this.views;
    if (!showing) return;
    this.views.label(describeScene(showing.scene, this.#session.strings));
    for (const widget of this.widgets) widget.configure?.(showing);
  }

  /** A new connection is live. */
  connected(): void {
    for (const widget of this.widgets) widget.connected?.();
  }

  /** `epoch` has a new frame. */
  receive(epoch: Epoch): void {
    for (const widget of this.widgets) widget.receive?.(epoch);
    if (this.#still && this.picture && this.#settle()) this.#schedule();
  }

  clear(): void {
    this.#pointer.cancel();
    this.views.clear();
    for (const widget of this.widgets) widget.clear?.();
    this.picture = undefined;
  }

  async #equip(scene: Scene): Promise<void> {
    const kinds = await this.#listener.widgetsFor(scene);
    if (this.#session.signal.aborted) return;
    for (const Kind of kinds.slice(this.widgets.length)) {
      this.#listener.addStyle(Kind.style);
      const widget = new Kind(this.#host);
      widget.run?.(this.#visible, this.#still);
      this.widgets.push(widget);
    }
  }

  #writeUnits(): void {
    this.#element.style.setProperty("--unit", `${this.#mapping.scale}px`);
    this.#element.style.setProperty("--unit-x", `${this.#mapping.scaleX}px`);
  }

  get #holder(): Widget | undefined {
    return this.widgets.find((widget) => widget.subject?.held);
  }

  /** The first answer that a widget gives, asking from the front. */
  #foremost<Answer>(ask: (widget: Widget) => Answer | undefined): Answer | undefined {
    return this.widgets.reduceRight<Answer | undefined>((found, it) => found ?? ask(it), undefined);
  }

  #hitTest(point: Point): Gesture | undefined {
    return this.#foremost((widget) => widget.hitTest?.(point));
  }

  /** Returns whether any widget now looks different. */
  #settle(): boolean {
    return this.widgets.map((widget) => widget.settle?.()).includes(true);
  }

  #follow(widget: Widget): void {
    this.#following = { widget, untilMs: performance.now() + FOLLOW_MS };
    this.#schedule();
  }

  #reveal(x: number): void {
    this.#following = undefined;
    this.#mapping.follow(x, Number.POSITIVE_INFINITY, this.#mapping.span);
    this.#schedule();
  }

  #glideTo(x: number): void {
    this.#reveal(this.#still ? x : this.#mapping.centreX);
    if (!this.#still) this.#mapping.glideTo(x);
  }

  #schedule(): void {
    this.#isWanted = true;
    if (!this.#isLooping) this.#loop();
  }

  /** One picture at a time: the next is composed only when the view has drawn the last. */
  async #loop(): Promise<void> {
    this.#isLooping = true;
    try {
      await undefined; // what is changed together is drawn together
      while (this.#isWanted && this.#visible && this.views.showing) {
        if (this.#still) await this.#drawStill();
        else await this.#drawMoving(this.views.showing);
      }
    } finally {
      this.#isLooping = false;
    }
  }

  async #drawMoving(showing: Showing): Promise<void> {
    const { gapMs } = this.#cadence;
    const waitMs = (this.#loopedAtMs ?? -gapMs) + gapMs - performance.now();
    if (waitMs > 0) {
      await new Promise((resolve) => setTimeout(resolve, Math.ceil(waitMs)));
      this.#isPaced = true;
      return; // anything may have changed meanwhile
    }
    await this.#drawView(showing, () => {
      const atMs = performance.now();
      const frameMs = Math.max(1, atMs - (this.#loopedAtMs ?? atMs - FIRST_FRAME_MS));
      this.#loopedAtMs = atMs;
      // Parallax would slide the stage under a hand that is holding still.
      if (this.#holder) this.#mapping.gaze = this.#mapping.parallax;
      this.#mapping.ease(frameMs);
      this.#pan(atMs, frameMs);
      return { moment: this.views.moment(showing, atMs, this.#mapping.parallax), atMs, frameMs };
    });
  }

  /** The view is drawn again only if it must be, and then from the same moment. */
  async #drawStill(): Promise<void> {
    const atMs = await new Promise<number>(requestAnimationFrame);
    const { showing } = this.views;
    if (!this.#visible || !this.#still || !showing) return;
    this.#isWanted = false;
    this.#settle();
    this.#pan(atMs, this.#holder ? FIRST_FRAME_MS : Number.POSITIVE_INFINITY);
    const last = this.picture;
    const moment =
      last?.showing === showing
        ? last.moment
        : this.views.moment(showing, atMs, this.#mapping.parallax);
    const viewport = JSON.stringify(this.#mapping.viewport(devicePixelRatio));
    if (this.#viewIsStale || viewport !== JSON.stringify(last?.viewport)) {
      await this.#drawView(showing, () => ({ moment, atMs, frameMs: 0 }));
    } else {
      this.#drawWidgets(moment, 0);
    }
  }

  /** The widgets follow once the view has drawn, so that they and the picture show one moment. */
  async #drawView(showing: Showing, choose: () => Instant): Promise<void> {
    let composed: (Instant & { viewport: Viewport }) | undefined;
    const compose = () => {
      composed = { ...choose(), viewport: this.#mapping.viewport(devicePixelRatio) };
      const { moment: shared, viewport, frameMs } = composed;
      const local = Object.assign({}, ...this.widgets.map((widget) => widget.tell?.(shared)));
      const moment = { ...shared, local };
      composed = { ...composed, moment };
      const isPaced = this.#isPaced;
      this.#viewIsStale = this.#isPaced = false;
      return { moment, viewport, frameMs, isPaced };
    };
    const report = await this.views.draw(showing, compose, this.#still);
    if (!report || !composed || showing !== this.views.showing) return;
    const { moment, viewport, atMs, frameMs } = composed;
    const isFirst = !this.picture;
    this.picture = { showing, moment, viewport, atMs };
    this.pictures++;
    this.#report = report;
    if (report.isOutgrown) this.views.rebuild(this.#session.settings().root);
    if (isFirst) this.#listener.pictured();
    this.#drawWidgets(moment, this.#still ? 0 : frameMs);
  }

  #drawWidgets(moment: Moment, frameMs: number): void {
    for (const widget of this.widgets) widget.draw(moment, frameMs, this.#report);
    this.#element.classList.toggle("holding", this.#holder !== undefined);
  }

  /** A narrow window pans to keep in sight what this viewer is moving, or has just moved. */
  #pan(nowMs: number, elapsedMs: number): void {
    const { dragging } = this.#pointer;
    if (dragging === "pan") this.#following = undefined;
    if (this.#session.settings().inspect) return;
    const holder = this.#holder;
    if (holder?.subject && dragging) {
      this.#following = { widget: holder, untilMs: nowMs + FOLLOW_MS };
      this.#mapping.follow(holder.subject.x, elapsedMs, holder.subject.halfWidth);
      this.#pointer.resample(nowMs);
    } else if (!holder && this.#following && nowMs < this.#following.untilMs) {
      const { subject } = this.#following.widget;
      if (subject) this.#mapping.follow(subject.x, elapsedMs);
    }
  }
}
