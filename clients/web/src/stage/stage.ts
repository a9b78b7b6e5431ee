/** The picture: the view, what is drawn above it, and the loop that draws them. */

import type { Moment } from "../drawing/view";
import type { Epoch } from "../link/epoch";
import type { Viewport } from "../math/coordinates";
import { add } from "../ui/dom";
import { HALF_SIZE } from "../widgets/cloud/flight";
import { CloudPrediction } from "../widgets/cloud/prediction";
import { CloudSprite } from "../widgets/cloud/sprite";
import { bindCloudKeys } from "../widgets/cloud/widget";
import { Exit, type ExitListener } from "../widgets/gate/widget";
import { Lights } from "../widgets/pointers/widget";
import type { Input } from "../wire/input";
import { StageMapping } from "./mapping";
import { Pointer } from "./pointer";
import { type Showing, ViewLoader } from "./view_loader";

/** How long a narrow view follows the cloud after this viewer last moved it. */
const FOLLOW_MS = 4000;
/** What a picture after a rest counts as having taken. */
const FIRST_FRAME_MS = 1000 / 60;

export interface StageListener extends Omit<ExitListener, "reveal"> {
  inspects(): boolean;
  send(...inputs: Input[]): void;
}

/** What the view last drew. */
export interface Picture {
  readonly showing: Showing;
  readonly moment: Moment;
  readonly viewport: Viewport;
  /** On the scale of `performance.now()`. */
  readonly atMs: number;
}

export class Stage {
  readonly views: ViewLoader;
  readonly exit: Exit;
  readonly painter: CloudSprite;
  hand?: CloudPrediction;
  picture?: Picture;
  pictures = 0;
  readonly #element: HTMLElement;
  readonly #listener: StageListener;
  readonly #mapping = new StageMapping();
  readonly #lights: Lights;
  readonly #pointer: Pointer;
  #visible = false;
  #still = false;
  #viewIsStale = false;
  #request?: number;
  #loopedAtMs?: number;
  #followUntilMs = 0;

  constructor(frame: HTMLElement, listener: StageListener) {
    const { inspects, send } = listener;
    const stage = add(frame, "div", "stage", { part: "stage" });
    this.#element = stage;
    this.#listener = listener;
    this.views = new ViewLoader(stage, { inspects, repaint: () => this.repaint() });
    this.exit = new Exit(stage, frame, { ...listener, reveal: (x) => this.#reveal(x) });
    this.#lights = new Lights(stage);
    this.painter = new CloudSprite(stage);
    bindCloudKeys(this.painter.element, send, () => this.followCloud());
    this.#pointer = new Pointer(stage, this.#mapping, {
      inspects,
      send,
      hand: () => this.hand,
      moved: () => this.#schedule(),
      isOnGate: (point) => this.exit.covers(point),
      tappedGate: () => this.exit.notePress(),
    });
  }

  /** Nothing is drawn unless it is `visible`, and there is no frame loop while it is `still`. */
  run(visible: boolean, still: boolean): void {
    this.#visible = visible;
    this.#still = still;
    this.#loopedAtMs = undefined;
    if (!visible) this.#pointer.cancel();
    this.#schedule();
  }

  resize(width: number, height: number): void {
    this.#mapping.resize(width, height);
    this.#element.style.setProperty("--unit", `${this.#mapping.scale}px`);
    this.#schedule();
  }

  repaint(): void {
    this.#viewIsStale = true;
    this.#schedule();
  }

  /** Resolves once `epoch` is what will be drawn, and rejects if it never will be. */
  async load(epoch: Epoch, root: URL): Promise<void> {
    await this.views.load(epoch, root);
    const homeY = this.views.showing?.scene.cast.cloud?.home[1] ?? 0;
    this.hand = new CloudPrediction(epoch, homeY, this.hand);
    this.repaint();
  }

  /** A frame has come. */
  listen(): void {
    const { hand } = this;
    hand?.listen();
    if (!hand || !this.#still || !this.picture) return;
    const before = JSON.stringify(hand.cloud);
    hand.advanceStill();
    if (JSON.stringify(hand.cloud) !== before) this.#schedule();
  }

  followCloud(): void {
    this.#followUntilMs = performance.now() + FOLLOW_MS;
    this.#schedule();
  }

  clear(): void {
    this.#pointer.cancel();
    this.views.clear();
    this.exit.cancelDive();
    this.hand = this.picture = undefined;
  }

  #reveal(x: number): void {
    this.#followUntilMs = 0;
    this.#mapping.follow(x, Number.POSITIVE_INFINITY, this.#mapping.span);
    this.#schedule();
  }

  #schedule(): void {
    if (!this.#visible || !this.views.showing) return;
    this.#request ??= requestAnimationFrame((nowMs) => {
      this.#request = undefined;
      const { showing } = this.views;
      if (!this.#visible || !showing || !this.hand) return;
      if (this.#still) this.#drawStill(showing, this.hand, nowMs);
      else this.#drawMoving(showing, this.hand, nowMs);
    });
  }

  #drawMoving(showing: Showing, hand: CloudPrediction, nowMs: number): void {
    this.#schedule();
    const frameMs = Math.max(1, nowMs - (this.#loopedAtMs ?? nowMs - FIRST_FRAME_MS));
    this.#loopedAtMs = nowMs;
    // Parallax would slide the stage under a hand that is holding still.
    if (hand.holds) this.#mapping.gaze = this.#mapping.parallax;
    this.#mapping.ease(frameMs);
    this.#follow(hand, nowMs, frameMs);
    const moment = this.views.moment(showing, nowMs, this.#mapping.parallax);
    hand.advance(moment, frameMs);
    this.#drawView(showing, moment, nowMs, frameMs);
    this.#drawAbove(hand, moment, frameMs);
    const others = moment.state.pointers.filter((it) => it.viewer !== showing.epoch.hello.viewer);
    this.#lights.draw(this.#listener.isLive() ? others : [], moment.time, this.#mapping);
  }

  /** The view is drawn again only if it must be, and then from the same moment. */
  #drawStill(showing: Showing, hand: CloudPrediction, nowMs: number): void {
    hand.advanceStill();
    this.#follow(hand, nowMs, hand.holds ? FIRST_FRAME_MS : Number.POSITIVE_INFINITY);
    const last = this.picture;
    const moment =
      last?.showing === showing
        ? last.moment
        : this.views.moment(showing, nowMs, this.#mapping.parallax);
    const viewport = JSON.stringify(this.#mapping.viewport(devicePixelRatio));
    if (this.#viewIsStale || viewport !== JSON.stringify(last?.viewport)) {
      this.#drawView(showing, moment, nowMs, 0);
    }
    this.#drawAbove(hand, moment, 0);
    this.#lights.draw([], moment.time, this.#mapping);
  }

  #drawView(showing: Showing, moment: Moment, atMs: number, frameMs: number): void {
    const viewport = this.#mapping.viewport(devicePixelRatio);
    this.#viewIsStale = false;
    this.picture = { showing, moment, viewport, atMs };
    this.pictures++;
    this.views.draw(showing, moment, viewport, frameMs);
  }

  #drawAbove(hand: CloudPrediction, moment: Moment, frameMs: number): void {
    this.#element.classList.toggle("holding", hand.holds);
    this.exit.draw(this.#mapping);
    this.painter.draw(hand.cloud, moment.clock, frameMs, this.#mapping);
    if (hand.cloud && hand.hit) this.painter.glint(hand.hit, hand.cloud, this.#mapping);
  }

  /** A narrow view pans to keep the cloud in sight, while it is this viewer's doing. */
  #follow({ cloud, holds }: CloudPrediction, nowMs: number, elapsedMs: number): void {
    const { dragging } = this.#pointer;
    if (dragging === "pan") this.#followUntilMs = 0;
    if (!cloud || this.#listener.inspects()) return;
    if (holds && dragging) {
      this.#followUntilMs = nowMs + FOLLOW_MS;
      this.#mapping.follow(cloud.x, elapsedMs, HALF_SIZE.x);
      this.#pointer.resample(nowMs);
    } else if (!holds && nowMs < this.#followUntilMs) {
      this.#mapping.follow(cloud.x, elapsedMs);
    }
  }
}
