/** What `<meadow-scene>` reports about itself, to the debug panel, to tests and to a host page. */

import type { Facts, Moment } from "../drawing/view";
import type { Link } from "../link/link";
import type { Viewport } from "../math/coordinates";
import type { Stage } from "../stage/stage";
import { checksum } from "../wire/decoder";

/** The element's `readout`. Each widget adds entries of its own. */
export interface Diagnostics {
  /** `idle` is off the screen. */
  readonly status: "idle" | "connecting" | "live";
  /** The rest is there once something has been drawn. */
  readonly viewer?: number;
  readonly epoch?: number;
  /** Of the newest frame. */
  readonly step?: number;
  readonly checksum?: number;
  readonly roundTripMs?: number;
  /** Received on this connection. */
  readonly bytes?: number;
  /** How many pictures the view has drawn. */
  readonly pictures?: number;
  /** What the last picture showed, and when, on the scale of `performance.now()`. */
  readonly moment?: Moment;
  readonly viewport?: Viewport;
  readonly drawnAtMs?: number;
  /** What the view says of itself. */
  readonly view?: Facts;
}

export function diagnose(link: Link | undefined, isLive: boolean, stage: Stage): Diagnostics {
  const status = link ? (isLive ? "live" : "connecting") : "idle";
  const { picture } = stage;
  if (!picture) return { status: link ? "connecting" : "idle" };
  const { hello, frame, clock } = picture.showing.epoch;
  return {
    status,
    viewer: hello.viewer,
    epoch: hello.epoch,
    step: frame.step,
    checksum: checksum(frame),
    roundTripMs: clock.roundTripMs,
    bytes: link?.bytes ?? 0,
    pictures: stage.pictures,
    moment: picture.moment,
    viewport: picture.viewport,
    drawnAtMs: picture.atMs,
    view: stage.views.showing?.view.facts,
    ...Object.assign({}, ...stage.widgets.map((widget) => widget.describe?.())),
  };
}
