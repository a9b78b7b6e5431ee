/** The daemon's own page for a room, in a frame. Being of another origin, it cannot read the token. */

import type { RoomAddress } from "./api";
import { byId, make } from "./dom";

const EVERY_INTERFACE = ["0.0.0.0", "[::]"];

export class LiveLook {
  readonly #switch = byId("look");
  #address = "";
  #frame?: HTMLIFrameElement;
  isOn = true;

  constructor() {
    this.#switch.onclick = () => {
      this.isOn = !this.isOn;
      this.#switch.setAttribute("aria-pressed", String(this.isOn));
      this.#draw();
    };
  }

  show(site: string, { scene, room }: RoomAddress): void {
    const url = new URL(site.endsWith("/") ? site : `${site}/`);
    if (EVERY_INTERFACE.includes(url.hostname)) url.hostname = location.hostname;
    url.search = String(new URLSearchParams({ scene, room }));
    if (url.href === this.#address) return;
    this.#address = byId<HTMLAnchorElement>("visit").href = url.href;
    this.#draw();
  }

  /** A new frame each time, so that the console's history stays as it is. */
  #draw(): void {
    this.#frame?.remove();
    if (!this.isOn) return;
    this.#frame = make("iframe", { title: "The room, live", src: this.#address });
    this.#frame.sandbox.add("allow-scripts", "allow-same-origin");
    byId("frame").append(this.#frame);
  }
}
