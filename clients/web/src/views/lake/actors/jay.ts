/** The blue jay: crest, black collar, barred wings and a long tail. */

import { smooth } from "../../../math/numbers";
import type { JaySettings, JayState } from "../../../world/generated";
import { nowAndThen, swell } from "../paper/easing";
import type { Painter, Painting } from "../paper/painter";
import { BLUE, type Color, INK, LINEN } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { progress, RESTING } from "../world/action";

const SIZE = 1.1;

/** A spread wing, about the shoulder. `beat` is 1 when it is up, and -1 when it is down. */
function paintOpenWing(pen: Pen, color: Color, beat: number, angle: number): void {
  pen.at({ x: 1, y: -3, angle }, () => {
    pen.context.scale(1, beat);
    pen.fill(color, "M5 0Q9-14-3-28L-5-22L-9-25L-9-18L-14-19L-12-12L-16-11L-9 1");
    pen.stroke(LINEN[2], 1.5, "M-10-7Q-5-10-2-17");
    pen.stroke(INK, 1, "M-7-4Q-1-8 2-14");
  });
}

function paintHead(pen: Pen): void {
  pen.fill(INK, "M4-2L12 .5L4 2");
  pen.fill(BLUE[3], "M5.5-1Q4-7-3-8L-10-11L-7-6L-10-5L-6-2L-5 5H3");
  pen.fill(LINEN[2], "M5.5-1Q0-4-3-1Q-3 6 3 6Q6 3 5.5-1");
  pen.stroke(INK, 1.4, "M-4-2.5Q-4 6 3.5 6.5");
  pen.oval(INK, 1.8, -0.8, 1.2);
}

export function paintJay({ pen, time }: Pick<Painting, "pen" | "time">, jay: JayState): void {
  if (jay.state === "away") return;
  const u = progress(jay);
  const airborne = {
    perched: 0,
    hopping: swell(0, 1, u) ** 0.5,
    leaving: smooth(0, 0.06, u),
    returning: smooth(1, 0.9, u),
  }[jay.state];
  // A wing seen edge on is lost, so it hurries through the middle of each beat.
  const beat = Math.cbrt(Math.cos(jay.age * 21));
  const peck = (1 - airborne) * nowAndThen(time, 5.3, 0.45);
  const flick = nowAndThen(time, 2.3, 0.3);
  const look = 0.3 * smooth(-0.2, 0.2, Math.sin(time * 1.9)) - 0.15;
  const pitch = -0.5 + 0.4 * airborne + 0.75 * peck;
  pen.rimmed(() =>
    pen.at({ ...jay, scale: SIZE }, () => {
      pen.at({ x: 0, y: -7, angle: 1.3 * airborne, scale: 1 - 0.3 * airborne }, () => {
        pen.stroke(INK, 1.1, "M-2 0L-2 6.5h3M2 0L2 6.5h3");
      });
      pen.at({ x: 0, y: -13, angle: pitch }, () => {
        if (airborne > 0.3) paintOpenWing(pen, BLUE[1], beat * 0.9, 0.4 * beat);
        pen.at({ x: -9, y: -1, angle: 0.35 * flick }, () => {
          pen.fill(BLUE[2], "M2-3L-20-3Q-23 0-20 3L2 3");
          pen.stroke(BLUE[1], 1, "M-6-2.5v5M-10-2.5v5M-14-2.5v5");
          pen.stroke(LINEN[2], 1.6, "M-20-2v4");
        });
        pen.fill(LINEN[2], "M-12 0Q0-10 11-4Q14 7 1 7.5Q-6 7-12 0");
        pen.fill(BLUE[3], "M-13-1Q-2-11 10-5Q4 1-13-1");
        if (airborne > 0.3) paintOpenWing(pen, BLUE[2], beat, 0);
        else {
          pen.fill(BLUE[2], "M6-3Q-4-7-16 1Q-2 8 6-3");
          pen.stroke(LINEN[2], 1.2, "M-2-3l1 5M-7-2l1 4");
        }
        pen.at({ x: 11, y: -4, angle: (look - pitch) * (1 - peck) }, () => paintHead(pen));
      });
    }),
  );
}

/**
 * (x, y) is its feet, the lift included. `leaving` and `returning` are flights to and from beyond
 * the top of the stage.
 */
export const jayPainter: Painter<JayState, JaySettings> = {
  kind: "jay",
  zIndex: 40,
  atRest: (jay, { perches }, { perch = 0, offset = 0 }) => {
    const { x, y } = perches[perch];
    return { ...jay, ...RESTING, state: "perched", x: x + offset, y, facing: -1 };
  },
  ashore: paintJay,
};
