/** Plays what is showing, by a timer of its own: pictures may be seldom, or paused. */

import type { Local } from "../../drawing/view";
import type { Epoch } from "../../link/epoch";
import { FOLLOW_S, Soundscape } from "../../sound/soundscape";
import type { Showing } from "../../stage/view_loader";

/** About how far the picture is behind the newest frame. */
const EVENT_DELAY_S = 0.07;

export interface Source {
  readonly showing?: Showing;
  readonly local?: Local;
}

/** Plays until `context` is closed. Returns what is to be told of each new frame. */
export function play(context: AudioContext, source: Source): (epoch: Epoch) => void {
  const soundscape = new Soundscape(context);
  const timer = setInterval(() => {
    if (context.state === "closed") clearInterval(timer);
    if (context.state !== "running" || !source.showing) return;
    const { epoch, scene } = source.showing;
    const nowMs = performance.now();
    const clock = epoch.clock.at(nowMs);
    const moment = {
      clock,
      time: clock,
      phases: epoch.phases(scene, nowMs),
      state: epoch.state,
      local: source.local,
      events: [],
      parallax: { x: 0, y: 0 },
    };
    soundscape.follow(moment, scene, context.currentTime);
  }, 1000 * FOLLOW_S);
  return ({ frame, state }) => {
    if (context.state !== "running") return;
    soundscape.play(frame.events, state, context.currentTime + EVENT_DELAY_S);
  };
}
