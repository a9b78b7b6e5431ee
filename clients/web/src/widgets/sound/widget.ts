/** The switch for sound. Nothing that makes a sound is loaded until a visitor turns it on. */

import type { Local, Moment } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import type { Showing } from "../../stage/view_loader";
import type { Widget, WidgetHost } from "../../stage/widget";
import type { Button } from "../../ui/button";

const SPEAKER = "M4 9.5v5h3l4.5 4v-13L7 9.5z";
const ICONS = {
  on: `${SPEAKER}M15 9a4 4 0 010 6m3-9a8 8 0 010 12`,
  off: `${SPEAKER}M15.5 9.5l5 5m0-5l-5 5`,
};

export class SoundWidget implements Widget {
  static readonly style = "";
  showing?: Showing;
  local?: Local;
  readonly #button: Button;
  /** There is one only while sound is on. */
  #context?: AudioContext;
  #hear?: (epoch: Epoch) => void;
  #visible = false;

  constructor({ controls, signal }: WidgetHost) {
    const press = () => (this.#context ? this.#turnOff() : this.#turnOn());
    this.#button = controls.addButton({ name: "sound", label: "sound", icon: ICONS.off, press });
    this.#button.offer("AudioContext" in window);
    this.#button.check(false);
    signal.addEventListener("abort", () => this.#turnOff());
  }

  load(showing: Showing): void {
    this.showing = showing;
    this.#reconcile();
  }

  /** Sound must not go on once the page has taken its switch away. */
  configure(): void {
    if (this.#button.element.matches(".unlisted")) this.#turnOff();
  }

  receive(epoch: Epoch): void {
    this.#hear?.(epoch);
  }

  run(visible: boolean): void {
    this.#visible = visible;
    this.#reconcile();
  }

  draw({ local }: Moment): void {
    this.local = local;
  }

  describe(): object {
    return { sound: this.#hear ? this.#context?.state : "off" };
  }

  clear(): void {
    this.showing = undefined;
    this.#reconcile();
  }

  async #turnOn(): Promise<void> {
    const context = new AudioContext(); // within the press, or a browser keeps it silent
    this.#use(context);
    try {
      const { play } = await import("./player");
      if (context === this.#context) this.#hear = play(context, this);
    } catch (error) {
      console.warn(`meadow-scene: no sound: ${error}`);
      if (context === this.#context) this.#turnOff();
    }
  }

  #turnOff(): void {
    this.#context?.close();
    this.#use(undefined);
  }

  #use(context: AudioContext | undefined): void {
    this.#context = context;
    this.#hear = undefined;
    this.#button.check(context !== undefined);
    this.#button.show("sound", context ? ICONS.on : ICONS.off);
    this.#reconcile();
  }

  #reconcile(): void {
    const isHeard = this.#visible && this.showing;
    // Either is refused if the context is closed meanwhile, or there is no device to play on.
    this.#context?.[isHeard ? "resume" : "suspend"]().catch(() => {});
  }
}
