/** The rooms, those with viewers first, to choose one from. */

import { nameOf, type Room, type RoomAddress, type SceneFacts } from "./api";
import { byId, counted, make, type Row, Rows } from "./dom";

const MOST_SHOWN = 100;

/** Not by their counts, or rows would change places under the owner's finger. */
const rankOf = ({ viewers, room }: Room) => (viewers > 0 ? 0 : 2) + (room === "main" ? 0 : 1);

export class RoomList {
  readonly #filter = byId<HTMLInputElement>("filter");
  readonly #rows = new Rows<Room>(byId("rooms"), nameOf, (room) => this.#createRow(room));
  readonly #chose: (room: RoomAddress) => void;
  #rooms: Room[] = [];
  #chosen?: RoomAddress;

  constructor(chose: (room: RoomAddress) => void) {
    this.#chose = chose;
    this.#filter.oninput = () => this.#draw();
  }

  /** Each scene's main room is listed, used or not. At first the busiest room is chosen. */
  show(scenes: readonly SceneFacts[], stored: readonly Room[], awake: readonly Room[]): void {
    const mains = scenes.map(({ scene }) => ({ scene, room: "main" }));
    const asleep = [...mains, ...stored].map((it) => ({ ...it, viewers: 0, awake: false }));
    const byName = [...new Map([...asleep, ...awake].map((it) => [nameOf(it), it]))];
    byName.sort(([a, first], [b, second]) => rankOf(first) - rankOf(second) || (a < b ? -1 : 1));
    this.#rooms = byName.map(([, room]) => room);
    if (!this.#chosen && this.#rooms.length) {
      this.#choose(this.#rooms.reduce((best, it) => (it.viewers > best.viewers ? it : best)));
    }
    this.#draw();
  }

  #choose({ scene, room }: RoomAddress): void {
    this.#chosen = { scene, room };
    this.#chose(this.#chosen);
    this.#draw();
  }

  #draw(): void {
    const words = this.#filter.value.toLowerCase().split(/[\s/]+/);
    const found = this.#rooms.filter(({ scene, room }) =>
      words.every((word) => `${scene} ${room}`.toLowerCase().includes(word)),
    );
    this.#rows.show(found.slice(0, MOST_SHOWN));
    const others = found.length - MOST_SHOWN;
    const note = others > 0 ? `${counted(others, "more room")}: find one by name.` : "";
    byId("rooms-note").textContent = found.length ? note : "No room has that name.";
  }

  #createRow(address: Room): Row<Room> {
    const names = make(
      "span",
      { className: "names" },
      make("span", {}, make("small", {}, `${address.scene} / `), address.room),
    );
    const count = make("span", { className: "count" });
    const button = make("button", { onclick: () => this.#choose(address) }, names, count);
    const update = ({ scene, room, viewers, awake }: Room) => {
      count.textContent = viewers ? viewers.toLocaleString("en") : awake ? "empty" : "asleep";
      count.classList.toggle("busy", viewers > 0);
      button.setAttribute("aria-label", `${room} in ${scene}, ${counted(viewers, "viewer")}`);
      const isChosen = this.#chosen && nameOf(this.#chosen) === nameOf(address);
      button.setAttribute("aria-current", String(isChosen));
    };
    return { element: make("li", {}, button), update };
  }
}
