/** The page's side of `inspect`: it follows the pointer for the view, and shows the part's name. */

import type { Inspection } from "../drawing/view";
import { add, setText } from "../ui/dom";

const LABEL_STYLE = {
  position: "absolute",
  zIndex: 100,
  transform: "translate(14px, -130%)",
  padding: "3px 8px",
  borderRadius: "4px",
  font: "13px system-ui, sans-serif",
  whiteSpace: "pre",
  color: "#fff3d6",
  background: "#0b1024dd",
  pointerEvents: "none",
};

export class InspectionPad {
  inspection: Inspection = { dragged: { x: 0, y: 0 }, wheeled: 0 };
  readonly #label: HTMLElement;

  constructor(host: HTMLElement, repaint: () => void) {
    this.#label = add(host, "div", "", { hidden: "" });
    Object.assign(this.#label.style, LABEL_STYLE);
    const change = (news: Partial<Inspection>) => {
      this.inspection = { ...this.inspection, ...news };
      repaint();
    };
    const placeOf = ({ clientX, clientY }: PointerEvent) => {
      const { left, top } = host.getBoundingClientRect();
      return { x: clientX - left, y: clientY - top };
    };
    host.onpointerdown = (event) => {
      host.setPointerCapture(event.pointerId);
      change({ pointer: placeOf(event) });
    };
    host.onpointermove = (event) => {
      const pointer = placeOf(event);
      const { dragged, pointer: before = pointer } = this.inspection;
      const from = host.hasPointerCapture(event.pointerId) ? before : pointer;
      const [x, y] = [dragged.x + pointer.x - from.x, dragged.y + pointer.y - from.y];
      change({ pointer, dragged: { x, y } });
    };
    host.onpointerleave = () => change({ pointer: undefined });
    host.onwheel = (event) => {
      event.preventDefault();
      change({ wheeled: this.inspection.wheeled + event.deltaY });
    };
  }

  showName(name: string): void {
    const { pointer } = this.inspection;
    setText(this.#label, name);
    this.#label.hidden = name === "";
    if (!pointer) return;
    Object.assign(this.#label.style, { left: `${pointer.x}px`, top: `${pointer.y}px` });
  }
}
