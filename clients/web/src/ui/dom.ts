/** Builds elements with no markup and no style attribute, either of which a host page may forbid. */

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

/** Calls `act` when the keyboard or a screen reader presses `button`. Pointers go to the server. */
export function onKeyPress(button: HTMLElement, act: () => void): void {
  button.addEventListener("click", (event) => {
    if (event.detail === 0) act();
  });
}
