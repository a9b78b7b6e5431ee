/** The console: signs in, and then keeps asking the daemon how things stand. */

import { Api, type Metrics, Refusal, type Room, type Scenes } from "./api";
import { Charts } from "./charts";
import { Commander } from "./commander";
import { byId } from "./dom";
import { RoomList } from "./room_list";
import { RoomPanel } from "./room_panel";

const TOKEN_KEY = "meadow-token";
const REFRESH_MS = 1000;
/** There may be tens of thousands of stored rooms, and they change slowly. */
const REFRESHES_BETWEEN_LISTINGS = 30;
const NOT_SIGNED_IN = 401;

/** The token lasts as long as the tab. It leaves the address, and so bookmarks and screenshots. */
function takeTokenFromLink(): boolean {
  const [, token] = location.hash.match(/^#token=(.+)/) ?? [];
  if (token) {
    sessionStorage.setItem(TOKEN_KEY, token);
    history.replaceState(null, "", location.pathname);
  }
  return Boolean(token);
}

function askForToken(refusal: string): void {
  sessionStorage.removeItem(TOKEN_KEY);
  document.querySelector("main")?.remove();
  byId("link").textContent = "";
  byId("refusal").textContent = refusal;
  byId("door").hidden = false;
  byId("token").focus();
  byId("door").onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem(TOKEN_KEY, byId<HTMLInputElement>("token").value.trim());
    location.reload();
  };
}

function showLink(trouble?: string): void {
  const [link, text] = [byId("link"), trouble ?? "Live"];
  if (link.textContent !== text) link.textContent = text; // or a screen reader would say it again
  link.classList.toggle("lost", Boolean(trouble));
}

async function run(api: Api): Promise<void> {
  const refreshRoom = () => void panel.refresh().catch(() => showLink("No answer"));
  const panel: RoomPanel = new RoomPanel(api, new Commander(api, refreshRoom));
  const charts = new Charts();
  const list = new RoomList((room) => {
    panel.choose(room);
    refreshRoom();
  });
  let stored: readonly Room[] = [];

  const refresh = async (listsStored: boolean) => {
    charts.add(await api.call<Metrics>("GET", "metrics"));
    document.querySelector("main")?.removeAttribute("hidden");
    const scenes = await api.call<Scenes>("GET", "scenes");
    if (listsStored) stored = await api.listRooms(false);
    panel.setScenes(scenes);
    list.show(scenes.scenes, stored, await api.listRooms(true));
    await panel.refresh();
  };

  for (let turn = 0; ; await new Promise((wake) => setTimeout(wake, REFRESH_MS))) {
    if (document.hidden) continue;
    try {
      await refresh(turn % REFRESHES_BETWEEN_LISTINGS === 0);
      turn++;
      showLink();
    } catch (error) {
      if (error instanceof Refusal && error.status === NOT_SIGNED_IN) return;
      showLink(error instanceof Refusal ? "Rooms unavailable" : "No answer");
    }
  }
}

takeTokenFromLink();
addEventListener("hashchange", () => takeTokenFromLink() && location.reload());
const token = sessionStorage.getItem(TOKEN_KEY);
if (token && /^[!-~]+$/.test(token)) await run(new Api(token));
askForToken(
  token ? "That is not this daemon's token. One that it made itself ends when it restarts." : "",
);
