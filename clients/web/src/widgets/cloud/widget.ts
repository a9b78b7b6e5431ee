/** The cloud that everyone shares: it is dragged and thrown, pushed by keys, and slid by tilt. */

import type { Moment } from "../../drawing/view";
import { type Point, STAGE_WIDTH } from "../../math/coordinates";
import { conditionsOf } from "../../sky/conditions";
import type { Showing } from "../../stage/view_loader";
import type { Drag, Subject, Widget, WidgetHost } from "../../stage/widget";
import { arrowOf, onKeyPress } from "../../ui/dom";
import { StepAside } from "../../ui/step_aside";
import type { CloudState } from "../../world/generated";
import { HALF_SIZE } from "./flight";
import { CloudMarker } from "./marker";
import { CloudPrediction } from "./prediction";
import { CloudSprite } from "./sprite";
import style from "./style.css";
import { TiltSwitch } from "./tilt";
import { weatheringOf } from "./weathering";

interface CloudDiagnostics {
  /** The cloud as this viewer sees it, which in this viewer's hand is ahead of the moment. */
  readonly cloud?: CloudState;
  readonly holding?: boolean;
  /** How often its canvases have been painted. */
  readonly cloudPaintings: number;
}

export class CloudWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  readonly #sprite: CloudSprite;
  readonly #tilt: TiltSwitch;
  readonly #marker: CloudMarker;
  readonly #stepAside: StepAside;
  #still = false;
  /** What a narrow view last opened on. */
  #opening?: "gate" | "cloud";
  /** Each epoch has its own, and a drag carries on from one to the next. */
  #prediction?: CloudPrediction;
  readonly #drag: Drag = {
    kind: "drag",
    aim: (point) => (this.#still ? this.#prediction?.aim(point) : undefined),
    start: (sample) => this.#prediction?.grab(sample),
    move: (samples) => this.#prediction?.move(samples),
    end: (atMs, completed) => this.#prediction?.release(atMs, completed),
  };

  constructor(host: WidgetHost) {
    this.#host = host;
    this.#sprite = new CloudSprite(host.stage, host.strings);
    this.#tilt = new TiltSwitch(host, () => host.follow(this));
    this.#marker = new CloudMarker(host, () => host.glideTo(this.subject?.x ?? 0));
    this.#stepAside = new StepAside(host.frame, this.#sprite.element);
    this.#bindKeys(this.#sprite.element);
  }

  get subject(): Subject | undefined {
    const { cloud, holds = false } = this.#prediction ?? {};
    return cloud && { x: cloud.x, halfWidth: HALF_SIZE.x, held: holds };
  }

  get seenStep(): number | undefined {
    return this.#prediction?.seenStep;
  }

  load({ epoch, scene }: Showing): void {
    this.#sprite.setColor(scene.cast.cloud?.color);
    const homeY = scene.cast.cloud?.home[1] ?? 0;
    this.#prediction = new CloudPrediction(epoch, homeY, this.#prediction);
    const opening = "gate" in scene.cast ? "gate" : "cloud"; // the way home comes first
    const x = opening === "cloud" ? epoch.state.cloud?.x : undefined;
    if (opening !== this.#opening) this.#host.reveal(x ?? STAGE_WIDTH / 2);
    this.#opening = opening;
  }

  receive(): void {
    this.#prediction?.noteFrame();
  }

  run(visible: boolean, still: boolean): void {
    this.#still = still;
    this.#tilt.run(visible, still);
  }

  settle(): boolean {
    const before = JSON.stringify(this.#prediction?.cloud);
    this.#prediction?.advanceStill();
    return JSON.stringify(this.#prediction?.cloud) !== before;
  }

  draw(moment: Moment, frameMs: number): void {
    if (!this.#prediction) return;
    if (frameMs > 0) this.#prediction.advance(moment, frameMs);
    const { cloud, hit } = this.#prediction;
    const sky = moment.local?.sky ?? moment.state.sky;
    this.#sprite.setWeathering(sky && weatheringOf(conditionsOf(sky)));
    this.#sprite.draw(cloud, moment.clock, frameMs, this.#host.mapping);
    if (cloud && hit) this.#sprite.glint(hit, cloud, this.#host.mapping);
    this.#marker.draw(cloud?.x);
    this.#stepAside.note(cloud ? this.#sprite.element.style.transform : "");
  }

  hitTest(point: Point): Drag | undefined {
    return this.#prediction?.covers(point) ? this.#drag : undefined;
  }

  describe(): CloudDiagnostics {
    const { cloud, holds } = this.#prediction ?? {};
    return { cloud, holding: holds, cloudPaintings: this.#sprite.paintings };
  }

  clear(): void {
    this.#prediction = this.#opening = undefined;
  }

  /** Keys count only while the cloud has the focus. */
  #bindKeys(button: HTMLElement): void {
    const { send, follow } = this.#host;
    button.addEventListener("focus", () => {
      if (button.matches(":focus-visible")) follow(this);
    });
    button.addEventListener("keydown", (event) => {
      const direction = arrowOf(event);
      if (!direction) return;
      event.preventDefault();
      send({ type: "nudge", ...direction });
      follow(this);
    });
    onKeyPress(button, () => send({ type: "pet" }));
  }
}
