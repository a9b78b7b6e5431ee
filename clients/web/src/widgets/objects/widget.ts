/** A scene's objects, values and cues. The code for them is loaded only by a scene that has some. */

import type { Local, Moment } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import type { Point } from "../../math/coordinates";
import type { Showing } from "../../stage/view_loader";
import type { Gesture, Subject, Widget, WidgetHost } from "../../stage/widget";
import { add } from "../../ui/dom";
import type { Objects } from "./objects";
import style from "./style.css";

export class ObjectsWidget implements Widget {
  static readonly style = style;
  readonly #host: WidgetHost;
  readonly #layer: HTMLElement;
  #showing?: Showing;
  #objects?: Objects;
  #still = false;

  constructor(host: WidgetHost) {
    this.#host = host;
    this.#layer = add(host.stage, "div", "objects");
  }

  get subject(): Subject | undefined {
    return this.#objects?.subject;
  }

  get seenStep(): number | undefined {
    return this.#objects?.seenStep;
  }

  async load(showing: Showing): Promise<void> {
    const { scene, epoch } = showing;
    this.#showing = showing;
    if (!this.#objects && (scene.cues || scene.values || epoch.state.objects)) {
      const { Objects } = await import("./objects");
      this.#objects ??= new Objects(this.#host, this.#layer, () => this.#host.follow(this));
      this.#host.repaint();
    }
    this.#objects?.run(this.#still);
    if (showing === this.#showing) this.#objects?.load(showing);
  }

  configure(): void {
    this.#objects?.configure();
  }

  receive(epoch: Epoch): void {
    this.#objects?.receive(epoch);
  }

  run(_visible: boolean, still: boolean): void {
    this.#still = still;
    this.#objects?.run(still);
  }

  tell(moment: Moment): Local | undefined {
    return this.#objects?.tell(moment);
  }

  draw(moment: Moment, frameMs: number): void {
    this.#objects?.draw(moment, frameMs);
  }

  hitTest(point: Point): Gesture | undefined {
    return this.#objects?.hitTest(point);
  }

  describe(): object {
    return this.#objects?.describe() ?? {};
  }

  clear(): void {
    this.#showing = undefined;
    this.#objects?.clear();
  }
}
