/** A view as the page sees it: an element of canvases, which some thread draws on. */

import type { Commission, Draw, Shot } from "../drawing/runner";
import type { Facts, Report } from "../drawing/view";
import { add } from "../ui/dom";
import type { Scene } from "../world/generated";
import type { InspectionPad } from "./inspection";
import { LayerStack } from "./layer_stack";
import { openThread, type ViewThread } from "./view_thread";

export class RunningView {
  /** Hidden until it has a picture. */
  readonly element: HTMLElement;
  facts: Facts = {};
  readonly #ending = new AbortController();
  readonly #thread: Promise<ViewThread>;
  readonly #stack: LayerStack;
  #pad?: InspectionPad;
  #draw?: Draw;

  /** Starts to load the code of a kind of view, which `build` then gives a scene. */
  constructor(
    parent: HTMLElement,
    readonly kind: Scene["view"],
    mayUseWorker: boolean,
  ) {
    this.element = add(parent, "div", "view", { hidden: "" });
    this.#stack = new LayerStack(this.element);
    this.#thread = openThread(kind, mayUseWorker, this.#ending.signal);
    this.#thread.then(
      ({ name }) => Object.assign(this.facts, { thread: name }),
      () => {}, // `build` reports it
    );
  }

  async build(commission: Commission, repaint: () => void): Promise<void> {
    const thread = await this.#thread;
    const tools = commission.inspect ? await import("./inspection") : undefined;
    this.#ending.signal.throwIfAborted();
    this.#pad = tools && new tools.InspectionPad(this.element, repaint);
    this.#draw = await thread.run(commission, this.#stack.canvases, repaint);
  }

  /** Gives nothing if the view ends first, or if it fails to draw. */
  async draw(compose: () => Shot): Promise<Report | undefined> {
    const inspected = () => {
      const shot = compose();
      const local = { ...shot.moment.local, inspection: this.#pad?.inspection };
      return { ...shot, moment: { ...shot.moment, local } };
    };
    const { signal } = this.#ending;
    const drawn = await this.#draw?.(inspected).catch((error) => {
      if (!signal.aborted) reportError(error);
    });
    if (!drawn || signal.aborted) return undefined;
    this.#stack.arrange(drawn.arrangement);
    this.#pad?.showName(drawn.report.part ?? "");
    this.element.toggleAttribute("hidden", false);
    this.facts = { ...drawn.facts, thread: this.facts.thread };
    return drawn.report;
  }

  end(): void {
    this.#ending.abort();
    this.element.remove();
  }
}
