/** Builds elements with no markup and no style attribute, either of which a host page may forbid. */

/** A pointer's click comes within this time of its release. */
export const CLICK_DELAY_MS = 500;

export function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: ParentNode,
  tag: Tag,
  className: string,
  attributes: Readonly<Record<string, string>> = {},
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent.append(element);
  return element;
}

/** Leaves the page alone if the text is already there: a change would be laid out and read aloud. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Adds a 24 x 24 line drawing. */
export function addIcon(parent: ParentNode, outline: string): SVGPathElement {
  const namespace = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(namespace, "svg");
  const path = document.createElementNS(namespace, "path");
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  path.setAttribute("d", outline);
  icon.append(path);
  parent.append(icon);
  return path;
}

/**
 * Calls `act` when the keyboard or a screen reader presses `button`. Pointers go to the server.
 * In Firefox a screen reader's click looks like a mouse's, but that no pointer came before it.
 */
export function onKeyPress(button: HTMLElement, act: () => void): void {
  let releasedAtMs = Number.NEGATIVE_INFINITY;
  const noteRelease = ({ timeStamp }: Event) => {
    releasedAtMs = timeStamp;
  };
  button.addEventListener("pointerdown", () => {
    addEventListener("pointerup", noteRelease, { once: true, capture: true });
  });
  button.addEventListener("click", ({ detail, timeStamp }) => {
    if (detail === 0 || timeStamp - releasedAtMs > CLICK_DELAY_MS) act();
  });
}

/** Takes the focus, and with it the keys, away from whatever in `frame` has it. */
export function dropFocus(frame: HTMLElement): void {
  frame.querySelector<HTMLElement>(":focus")?.blur();
}

/** A button that a mouse had focused would keep Space and the arrows from scrolling the page. */
export function keepPointersFromFocusing(frame: HTMLElement): void {
  frame.addEventListener("pointerdown", () => dropFocus(frame));
  frame.addEventListener("mousedown", (event) => {
    if ((event.target as Element).closest("button")) event.preventDefault();
  });
}

const ARROWS: Readonly<Record<string, { x: number; y: number } | undefined>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The way that an arrow key points, unless it is part of a shortcut. */
export function arrowOf({ key, altKey, ctrlKey, metaKey }: KeyboardEvent) {
  return altKey || ctrlKey || metaKey ? undefined : ARROWS[key];
}
