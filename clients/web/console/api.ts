/** The owner's API, as protocol/openapi.json describes it. */

export interface SceneFacts {
  readonly scene: string;
  readonly name: string;
  readonly cues: readonly string[];
  readonly values: readonly string[];
  readonly weather: boolean;
  readonly garden: boolean;
}

export interface Scenes {
  readonly site: string;
  readonly scenes: readonly SceneFacts[];
}

export interface RoomAddress {
  readonly scene: string;
  readonly room: string;
}

export interface Room extends RoomAddress {
  readonly viewers: number;
  readonly awake: boolean;
}

export interface Viewer {
  readonly id: number;
  readonly seconds: number;
  readonly active: boolean;
  readonly hidden: boolean;
  readonly planted: boolean;
}

export interface Metrics {
  readonly viewers: number;
  readonly step_seconds_sum: number;
  readonly step_seconds_count: number;
  readonly sent_bytes_total: number;
}

const PATIENCE_MS = 20_000;

/** The daemon's own refusal. Any other error means that it could not be reached. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

export const nameOf = ({ scene, room }: RoomAddress) => `${encodeURIComponent(scene)}/${room}`;

export class Api {
  readonly #token: string;

  constructor(token: string) {
    this.#token = token;
  }

  /** `path` follows api/, which is relative so that a proxy may add a prefix. */
  async call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const response = await fetch(`api/${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.#token}` },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const answer = await response.json();
    if (!response.ok) throw new Refusal(response.status, answer.detail);
    return answer;
  }

  async listRooms(awake: boolean): Promise<Room[]> {
    const all: Room[] = [];
    for (let after = ""; ; after = `&after=${nameOf(all[all.length - 1])}`) {
      const path = `rooms?awake=${awake}${after}`;
      const { rooms, more } = await this.call<{ rooms: Room[]; more: boolean }>("GET", path);
      all.push(...rooms);
      if (!more) return all;
    }
  }
}
