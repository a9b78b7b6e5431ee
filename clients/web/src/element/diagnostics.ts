/** What `<meadow-scene>` shows of its insides, to the debug panel, to tests and to a host page. */

import type { Moment } from "../drawing/view";
import type { Link } from "../link/link";
import type { Viewport } from "../math/coordinates";
import type { Stage } from "../stage/stage";
import { checksum } from "../wire/decoder";
import type { Cloud } from "../world/state";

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
  /** How many pictures the view has drawn, and how often the cloud has been painted. */
  readonly pictures?: number;
  readonly cloudPaintings?: number;
  /** What the last picture showed, and when, on the scale of `performance.now()`. */
  readonly moment?: Moment;
  readonly viewport?: Viewport;
  readonly drawnAtMs?: number;
  /** The cloud as this viewer sees it, which in this viewer's hand is ahead of `moment`. */
  readonly cloud?: Cloud;
  readonly holding?: boolean;
  /** What the view says of itself. */
  readonly view?: Readonly<Record<string, string | number>>;
}

export function diagnose(link: Link | undefined, isLive: boolean, stage: Stage): Diagnostics {
  const status = link ? (isLive ? "live" : "connecting") : "idle";
  const { picture, hand } = stage;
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
    cloudPaintings: stage.painter.paintings,
    moment: picture.moment,
    viewport: picture.viewport,
    drawnAtMs: picture.atMs,
    cloud: hand?.cloud,
    holding: hand?.holds,
    view: stage.views.showing?.view.describe(),
  };
}
