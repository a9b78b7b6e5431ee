/** The chosen room: a look at it, and all that the owner can do to it. */

import type { SkyState } from "../src/world/generated";
import { type Api, nameOf, Refusal, type RoomAddress, type Scenes, type Viewer } from "./api";
import type { Commander, Question } from "./commander";
import { byId, counted, make, type Row, Rows } from "./dom";
import { LiveLook } from "./live_look";
import { ViewerList } from "./viewer_list";
import { WeatherCard } from "./weather_card";

const VALUE_LIMIT = "999999999";

/** The parts of a room's state that are shown. */
interface State {
  readonly viewers: number;
  readonly values?: Readonly<Record<string, number>>;
  readonly sky?: SkyState;
  readonly cloud?: { readonly holder: number | null };
  readonly garden?: readonly unknown[];
  readonly visits?: { readonly today: number };
}

interface Value {
  readonly path: string;
  readonly name: string;
  readonly value?: number;
}

export class RoomPanel {
  readonly #api: Api;
  readonly #commander: Commander;
  readonly #look = new LiveLook();
  readonly #weather: WeatherCard;
  readonly #viewers: ViewerList;
  readonly #cues = new Rows<string>(byId("cues"), String, (name) => this.#createCue(name));
  readonly #values = new Rows<Value>(
    byId("values"),
    (it) => it.path,
    (it) => this.#createValue(it),
  );
  #scenes: Scenes = { site: "", scenes: [] };
  #room?: RoomAddress;

  constructor(api: Api, commander: Commander) {
    this.#api = api;
    this.#commander = commander;
    this.#weather = new WeatherCard(commander);
    this.#viewers = new ViewerList(commander);
    byId("reset").onclick = () =>
      this.#destroy("", "The room has started afresh.", (name) => ({
        title: `Reset ${name}?`,
        consequence: "Its values, objects and garden start afresh, for good. Its viewers stay.",
        yes: "Reset it",
      }));
    byId("clear").onclick = () =>
      this.#destroy("/garden", "The garden is cleared.", (name) => ({
        title: `Clear the garden of ${name}?`,
        consequence: "Every mark that visitors have left there goes, for good.",
        yes: "Clear it",
      }));
  }

  setScenes(scenes: Scenes): void {
    this.#scenes = scenes;
  }

  choose(room: RoomAddress): void {
    this.#room = room;
    byId("room").hidden = false;
    this.#look.show(this.#scenes.site, room);
    this.#show(room, { viewers: 0 }, []);
  }

  async refresh(): Promise<void> {
    const room = this.#room;
    if (!room) return;
    try {
      const [state, { viewers }] = await Promise.all([
        this.#api.call<State>("GET", `rooms/${nameOf(room)}`),
        this.#api.call<{ viewers: Viewer[] }>("GET", `rooms/${nameOf(room)}/viewers`),
      ]);
      if (room === this.#room) this.#show(room, state, viewers);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (room === this.#room) byId("facts").textContent = `It cannot be read: ${error.message}.`;
    }
  }

  #show(room: RoomAddress, state: State, viewers: readonly Viewer[]): void {
    const scene = this.#scenes.scenes.find((it) => it.scene === room.scene);
    byId("room-title").replaceChildren(
      `${room.room} `,
      make("small", {}, `in ${scene?.name || room.scene}`),
    );
    byId("cues-card").hidden = !scene?.cues.length;
    byId("values-card").hidden = !scene?.values.length;
    byId("weather-card").hidden = !scene?.weather;
    byId("clear").hidden = !scene?.garden;
    const pathOf = (name: string) => `rooms/${nameOf(room)}/values/${name}`;
    this.#cues.show(scene?.cues ?? []);
    this.#values.show(
      (scene?.values ?? []).map((name) => ({
        path: pathOf(name),
        name,
        value: state.values?.[name],
      })),
    );
    this.#weather.show(room.scene, state.sky?.weather);
    this.#viewers.show(room, viewers, state.viewers, state.cloud?.holder);
    const facts = [
      counted(state.viewers, "viewer") +
        (this.#look.isOn && state.viewers ? " (one is this look)" : ""),
      state.visits && `${counted(state.visits.today, "visit")} today`,
      state.garden && counted(state.garden.length, "mark"),
      state.sky?.season,
    ];
    const unbroken = facts.flatMap((fact) => (fact ? fact.replaceAll(" ", "\u00a0") : []));
    byId("facts").textContent = unbroken.join(" · ");
  }

  #createCue(name: string): Row<string> {
    const onclick = () => {
      if (!this.#room) return;
      const isEverywhere = byId<HTMLInputElement>("everywhere").checked;
      const target = nameOf(isEverywhere ? { ...this.#room, room: "*" } : this.#room);
      this.#commander.send("POST", `rooms/${target}/cues/${name}`, `Fired ${name}.`);
    };
    return { element: make("button", { className: "primary", onclick }, name) };
  }

  /** What the owner has typed stays until it is sent, or until Escape. */
  #createValue({ path, name }: Value): Row<Value> {
    const input = make("input", {
      type: "number",
      required: true,
      min: `-${VALUE_LIMIT}`,
      max: VALUE_LIMIT,
    });
    const button = make("button", {}, "Set");
    button.setAttribute("aria-label", `Set ${name}`);
    const form = make("form", {}, make("label", {}, name, input), button);
    let isEdited = false;
    input.oninput = () => {
      isEdited = true;
    };
    input.onkeydown = ({ key }) => {
      isEdited &&= key !== "Escape";
    };
    form.onsubmit = async (event) => {
      event.preventDefault();
      const value = input.valueAsNumber;
      const isSet = await this.#commander.send("PUT", path, `Set ${name} to ${value}.`, { value });
      isEdited &&= !isSet || input.valueAsNumber !== value;
    };
    const update = ({ value }: Value) => {
      if (!isEdited && input.valueAsNumber !== value) input.value = String(value ?? "");
    };
    return { element: form, update };
  }

  async #destroy(part: string, done: string, ask: (name: string) => Question): Promise<void> {
    const room = this.#room;
    if (room && (await this.#commander.confirm(ask(`${room.room} in ${room.scene}`)))) {
      await this.#commander.send("DELETE", `rooms/${nameOf(room)}${part}`, done);
    }
  }
}
