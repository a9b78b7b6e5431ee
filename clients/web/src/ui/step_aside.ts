/** Moves the controls and the link home off something that has come to lie beneath them. */

const GAP_PX = 6;
/** What is only passing through disturbs nothing. */
const SETTLE_MS = 250;

export class StepAside {
  readonly #frame: HTMLElement;
  readonly #subject: HTMLElement;
  #placement = "";
  #timer?: number;

  /** Elements of `frame` with the class `yields` make way for `subject`. */
  constructor(frame: HTMLElement, subject: HTMLElement) {
    this.#frame = frame;
    this.#subject = subject;
  }

  /** `placement` is any text that changes when the subject moves. */
  note(placement: string): void {
    if (placement === this.#placement) return;
    this.#placement = placement;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#makeWay(), SETTLE_MS);
  }

  #makeWay(): void {
    const frame = this.#frame.getBoundingClientRect();
    const subject = this.#subject.getBoundingClientRect();
    for (const element of this.#frame.querySelectorAll<HTMLElement>(".yields")) {
      const { left, right, top: shownTop, height } = element.getBoundingClientRect();
      const [, shift = "0"] = getComputedStyle(element).translate.split(" ");
      const top = shownTop - Number.parseFloat(shift);
      const up = subject.top - GAP_PX - (top + height);
      const down = subject.bottom + GAP_PX - top;
      const covers = left < subject.right && right > subject.left && up < 0 && down > 0;
      const isLow = top + height / 2 > frame.top + frame.height / 2;
      element.style.translate = covers ? `0 ${isLow ? up : down}px` : "";
    }
  }
}
