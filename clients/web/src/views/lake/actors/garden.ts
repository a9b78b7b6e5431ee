/** The paper lanterns that visitors have set afloat. Each is a copy of one of a few sheets. */

import { dice } from "../../../math/chance";
import { clamp, mix, smooth } from "../../../math/numbers";
import { growthOf, seedOf } from "../../../world/garden";
import type { GardenRow } from "../../../world/generated";
import type { Painter, Painting } from "../paper/painter";
import { type Color, faded, LIGHT, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import type { Sheet } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";

/** Most are plain, so that the few of another colour tell. */
const PAPERS = [LIGHT.amber, LIGHT.amber, LIGHT.gold, LIGHT.rose, LIGHT.ember];
/** Sheets are cut in this many sizes, from the far shore to the near edge. */
const SIZES = 7;
const SMALLEST = 0.36;
const LARGEST = 1.12;
/** How far below the water line the nearest floats. */
const NEAR = 125;
const FLOURISH_S = 2;

/** Its foot is at the origin, and it is 16 units high. */
function paintLantern(pen: Pen, paper: Color): void {
  pen.glow(paper, 0.6, 0, -7, 22);
  for (let ripple = 0; ripple < 5; ripple++) {
    const [x, y] = [ripple % 2 ? 1.2 : -1, 3.6 + 3.3 * ripple];
    pen.oval(faded(paper, 0.6 - 0.11 * ripple), x, y, 7 - 0.9 * ripple, 1.05);
  }
  pen.fill(pen.wash(-16, 0, paper, LIGHT.gold, LIGHT.white), "M-7-15.5L2-16.5 7-15 6 0H-6");
  pen.fill(faded(LIGHT.ember, 0.45), "M2-16.5L7-15 6 0H1.8");
  pen.fill(WOOD[0], "M-8.5-.6H8.5L7 2H-7");
}

function cutLanterns(workshop: Workshop): Sheet[][] {
  return PAPERS.map((paper) =>
    Array.from({ length: SIZES }, (_, level) => {
      const size = mix(SMALLEST, LARGEST, level / (SIZES - 1));
      const area = { from: -19 * size, to: 19 * size, top: -26 * size, bottom: 19 * size };
      return workshop.shining(area, (pen) => {
        pen.at({ x: 0, y: 0, scale: size }, () => paintLantern(pen, paper));
      });
    }),
  );
}

/** Rings spread from a lantern that has just been set down, as it kindles. */
function paintLaunch(pen: Pen, x: number, y: number, progress: number): void {
  pen.glow(LIGHT.gold, Math.sin(Math.PI * progress ** 0.5), x, y - 8, 70);
  for (const reach of [60, 36]) {
    const radius = reach * progress ** 0.6;
    pen.stroke(faded(LIGHT.white, 1 - progress), 1.5, (path) => {
      path.ellipse(x, y, radius, radius / 4, 0, 0, 2 * Math.PI);
    });
  }
}

/** A lantern is brightest on its first day, and then burns lower and sits deeper until it is out. */
function paintGarden(painting: Painting, marks: readonly GardenRow[]): void {
  const { pen, geography, time, wind, light, visible } = painting;
  const sheets = painting.cached(cutLanterns);
  const inView = marks.filter(({ x }) => x > visible.from - 40 && x < visible.to + 40);
  for (const mark of inView.sort((a, b) => a.y - b.y)) {
    const roll = dice(seedOf(mark));
    const { freshS, ageDays, bloom, vigour } = growthOf(mark, painting);
    const near = clamp((mark.y - geography.water) / NEAR);
    const x = mark.x + roll(-11, 11) + 5 * near * wind(mark.x, mark.y);
    const y = mark.y + roll(-7, 5) + near * Math.sin(1.3 * time + roll(0, 7));
    const youth = 1 / (1 + ageDays / 3);
    const level = Math.round((SIZES - 1) * near * mix(0.35, 1.05, youth) * mix(0.9, 1, bloom));
    const sheet = sheets[Math.floor(roll(0, PAPERS.length))][level];
    const flicker = 1 - 0.08 * Math.sin(roll(3, 6) * time);
    const opacity =
      smooth(0, 0.5, freshS) * vigour * mix(0.32 + 0.4 * light.day, 1.15, youth) * flicker;
    pen.faint(opacity, () => sheet.warp(pen, x, y));
    if (freshS < FLOURISH_S) paintLaunch(pen, x, y, freshS / FLOURISH_S);
  }
}

export const gardenPainter: Painter<readonly GardenRow[]> = {
  kind: "garden",
  zIndex: -1,
  afloat: paintGarden,
};
