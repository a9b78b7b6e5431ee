/** Jets, high enough to be still in the sun, and propeller planes lower down. */

import { wander } from "../../../math/chance";
import { type Point, STAGE_WIDTH } from "../../../math/coordinates";
import { mix, smooth } from "../../../math/numbers";
import type { AircraftRow } from "../../../world/generated";
import type { Painter, Painting } from "../paper/painter";
import { faded, INK, LIGHT, LINEN, RUST, SUNLIT, toneAt, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { polygon } from "../paper/scissors";

const SAMPLES = 36;
/** Flights begin and end this far from the middle, which a very wide window can see. */
const SKY_HALF_WIDTH = 1360;
const HAZE_DEPTH = 160;
const FADE_STOPS = 20;
const POSED_JET = { row: 0, kind: "jet", x: 1090, y: 80, vx: -26, vy: 0.4 } as const;

/** Aircraft come out of the haze, and go back into it. */
function presenceAt(x: number): number {
  return smooth(SKY_HALF_WIDTH, SKY_HALF_WIDTH - HAZE_DEPTH, Math.abs(x - STAGE_WIDTH / 2));
}

type Air = Pick<Painting, "pen" | "time" | "light" | "state" | "visible">;

export interface Wisp extends Point {
  readonly halfWidth: number;
}

/** How long a jet's contrail lasts. */
export function contrailSeconds(cover: number): number {
  return 3 + 80 * smooth(0.2, 0.75, cover);
}

/** From the jet backward. Old air spreads, in puffs that stay where they were left. */
export function contrailOf(jet: AircraftRow, cover: number): Wisp[] {
  const life = contrailSeconds(cover);
  return Array.from({ length: SAMPLES + 1 }, (_, sample) => {
    const share = (sample / SAMPLES) ** 1.5;
    const age = share * life;
    const x = jet.x - jet.vx * age;
    const spread = Math.sqrt(age);
    return {
      x,
      y: jet.y - jet.vy * age + 0.5 * spread * wander(1, x / 170),
      halfWidth: 0.5 + 0.75 * spread * (1 + 0.3 * wander(2, x / 70)),
    };
  });
}

function paintContrail({ pen, state, visible }: Air, jet: AircraftRow): void {
  const wisps = contrailOf(jet, state.cover);
  const [head, end] = [jet.x, wisps[wisps.length - 1].x];
  if (Math.max(head, end) < visible.from || Math.min(head, end) > visible.to) return;
  const fade = pen.context.createLinearGradient(head, 0, end, 0);
  for (let stop = 0; stop <= FADE_STOPS; stop++) {
    const share = stop / FADE_STOPS;
    const opacity =
      Math.max(0.8 - 2.2 * share, 0.45 * (1 - share)) * presenceAt(mix(head, end, share));
    fade.addColorStop(share, faded(toneAt([SUNLIT[2], SUNLIT[1]], 5 * share), opacity)(pen.inks));
  }
  const edge = (side: number) =>
    wisps.map(({ x, y, halfWidth }) => ({ x, y: y + side * halfWidth }));
  pen.fill(fade, polygon([...edge(-1), ...edge(1).reverse()]));
}

function paintJet(pen: Pen, time: number): void {
  pen.fill(LINEN[0], "M9-1L-4-10H-8L0-1");
  pen.fill(RUST[2], "M-13-2L-21-12H-25L-21-1");
  pen.fill(LINEN[2], "M-25-2.5H16Q23-2 25 1Q23 3 17 3H-12Z");
  pen.fill(LINEN[1], "M9 1L-7 13H-12L-1 1M-18-1L-25 4H-28L-23-1");
  pen.stroke(LINEN[0], 2.8, "M0 6H4");
  pen.stroke(WOOD[1], 0.9, "M-12-.6H14M19-.8h2");
  if (Math.sin(time * 5) > 0.8) pen.glow(LIGHT.rose, 1, -10, 13, 7);
}

function paintBiplane(pen: Pen, time: number): void {
  pen.rimmed(() => {
    pen.stroke(WOOD[0], 1.1, "M2-12L4 5M14-12L15 5M2-12L15 5M8 5L11 12L15 5M-24 1L-26 5");
    pen.oval(WOOD[1], -3, -7, 3.2);
    pen.fill(
      RUST[1],
      "M-28-2C-32-15-22-15-19-3.5L-8-5Q-3-1 2-5.5H17Q23-5 23 0Q23 5 16 5.5Q-4 7-28-2",
    );
    pen.stroke(LINEN[2], 3, "M-1-12.5H17M1 4.5H16");
    pen.stroke(LINEN[1], 2, "M-29-2H-20");
    pen.oval(INK, 11, 12.5, 3);
  });
  pen.oval(LINEN[2], -12, 0, 2);
  pen.curve(
    LINEN[2],
    1.5,
    { x: -5, y: -5 },
    { x: -10, y: -7 },
    { x: -15, y: -8 + 2 * Math.sin(time * 14) },
  );
  pen.oval(faded(LINEN[2], 0.25), 25, 0, 2, 12);
  pen.oval(LINEN[1], 25, 0, 1, 1 + 11 * Math.abs(Math.sin(time * 23)));
}

export function paintAircraft(painting: Air, aircraft: readonly AircraftRow[]): void {
  const { pen, light, time } = painting;
  const clear = 1 - smooth(0.3, 0.8, light.overcast);
  for (const craft of aircraft) {
    const facing = craft.vx < 0 ? -1 : 1;
    const angle = facing * Math.atan2(craft.vy, Math.abs(craft.vx));
    if (craft.kind === "jet") {
      if (craft.vx) pen.faint(clear, () => paintContrail(painting, craft));
      pen.faint(clear * presenceAt(craft.x), () =>
        pen.at({ ...craft, angle, facing, scale: 0.85 }, () => paintJet(pen, time)),
      );
    } else {
      const rock = 0.04 * Math.sin(time * 1.9 + craft.row);
      pen.faint(presenceAt(craft.x), () =>
        pen.at({ ...craft, angle: angle + rock, facing }, () => paintBiplane(pen, time)),
      );
    }
  }
}

/**
 * Each flies in a straight line, so s seconds ago it was at (x - vx s, y - vy s), which is where
 * its contrail lies. It keeps its row until the contrail has left the widest window.
 */
export const aircraftPainter: Painter<readonly AircraftRow[]> = {
  kind: "aircraft",
  atRest: () => [POSED_JET],
  sky: paintAircraft,
};
