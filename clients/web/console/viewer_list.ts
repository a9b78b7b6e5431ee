/** A room's viewers, and sending one away. */

import { hueOf } from "../src/widgets/visitors/wisp";
import { nameOf, type RoomAddress, type Viewer } from "./api";
import type { Commander } from "./commander";
import { byId, counted, make, type Row, Rows } from "./dom";

const MOST_SHOWN = 100;

interface Seated extends Viewer {
  readonly room: RoomAddress;
  readonly holdsCloud: boolean;
}

function describe({ seconds, active, hidden, planted, holdsCloud }: Seated): string {
  const stay = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`;
  const doing = holdsCloud
    ? "holds the cloud"
    : hidden
      ? "tab hidden"
      : active
        ? "active"
        : "watching";
  return [stay, doing, ...(planted ? ["has planted"] : [])].join(" · ");
}

export class ViewerList {
  readonly #commander: Commander;
  readonly #rows = new Rows<Seated>(
    byId("viewers"),
    (it) => `${nameOf(it.room)}/${it.id}`,
    (it) => this.#createRow(it),
  );

  constructor(commander: Commander) {
    this.#commander = commander;
    byId("lift").onclick = async () => {
      const consequence = "Every address that is kept out may come back, on every node.";
      if (await commander.confirm({ title: "Lift all bans?", consequence, yes: "Lift them" })) {
        await commander.send("DELETE", "bans", "All bans are lifted.");
      }
    };
  }

  /** `count` is of all in the room. In a crowd, those who are doing something are shown. */
  show(room: RoomAddress, viewers: readonly Viewer[], count: number, holder?: number | null): void {
    const shown = viewers
      .map((it) => ({ ...it, room, holdsCloud: it.id === holder }))
      .sort((a, b) => Number(b.active || b.planted) - Number(a.active || a.planted))
      .slice(0, MOST_SHOWN)
      .sort((a, b) => a.id - b.id);
    this.#rows.show(shown);
    const rest =
      count > MOST_SHOWN
        ? `${counted(count - shown.length, "more viewer")}: meadowd ctl lists them all.`
        : "";
    byId("viewers-note").textContent = shown.length ? rest : "Nobody is here.";
  }

  #createRow(viewer: Seated): Row<Seated> {
    const wisp = make("span", { className: "wisp" });
    wisp.style.setProperty("--hue", hueOf(viewer.id));
    const about = make("small");
    const names = make(
      "span",
      { className: "names" },
      make("span", {}, `Viewer ${viewer.id}`),
      about,
    );
    const button = make(
      "button",
      { className: "danger", onclick: () => this.#sendAway(viewer) },
      "Send away",
    );
    button.setAttribute("aria-label", `Send away viewer ${viewer.id}`);
    return {
      element: make("li", {}, wisp, names, button),
      update: (now) => about.replaceChildren(describe(now)),
    };
  }

  async #sendAway({ id, room }: Seated): Promise<void> {
    const isSure = await this.#commander.confirm({
      title: `Send viewer ${id} away?`,
      consequence:
        "Its connection is closed. Keeping its address out does that to everyone at the address, and takes back their marks for good.",
      yes: "Send away",
      offersBan: true,
    });
    if (!isSure) return;
    const ban = byId<HTMLSelectElement>("ban").value;
    const path = `rooms/${nameOf(room)}/viewers/${id}${ban && `?ban=${ban}`}`;
    await this.#commander.send("DELETE", path, `Viewer ${id} was ${ban ? "banned" : "sent away"}.`);
  }
}
