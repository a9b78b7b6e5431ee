/** The console's elements. Text goes in as text, and never as markup. */

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function makeSvg(tag: string, attributes: Record<string, string>, ...children: Node[]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export interface Row<Item> {
  readonly element: HTMLElement;
  update?(item: Item): void;
}

/** Shows a changing list. An item keeps its element, and so its focus and what was typed in it. */
export class Rows<Item> {
  readonly #parent: HTMLElement;
  readonly #keyOf: (item: Item) => unknown;
  readonly #create: (item: Item) => Row<Item>;
  #rows = new Map<unknown, Row<Item>>();

  constructor(
    parent: HTMLElement,
    keyOf: (item: Item) => unknown,
    create: (item: Item) => Row<Item>,
  ) {
    this.#parent = parent;
    this.#keyOf = keyOf;
    this.#create = create;
  }

  show(items: readonly Item[]): void {
    const rows = new Map<unknown, Row<Item>>();
    for (const item of items) {
      const row = this.#rows.get(this.#keyOf(item)) ?? this.#create(item);
      row.update?.(item);
      rows.set(this.#keyOf(item), row);
    }
    for (const [key, { element }] of this.#rows) if (!rows.has(key)) element.remove();
    for (const [index, { element }] of [...rows.values()].entries()) {
      const there = this.#parent.children[index] ?? null;
      if (there !== element) this.#parent.insertBefore(element, there);
    }
    this.#rows = rows;
  }
}
