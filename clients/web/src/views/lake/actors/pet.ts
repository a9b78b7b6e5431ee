/** The pet: a round, long-eared creature with a plume of a tail, which lives on the keystone. */

import type { Point } from "../../../math/coordinates";
import { smooth } from "../../../math/numbers";
import type { PetState } from "../../../world/generated";
import { nowAndThen, swell } from "../paper/easing";
import type { Painter, Painting } from "../paper/painter";
import { INK, LIGHT, LINEN, RUST, TEAL } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { polar } from "../paper/scissors";
import { progress, RESTING } from "../world/action";

/** From its feet to the middle that it spins about. */
const MIDDLE = 18;
const BODY = "M-17 8C-20-8-12-19 1-19C14-19 21-8 18 8Q16 18 0 18Q-15 18-17 8";

function paintEar(pen: Pen, x: number, angle: number): void {
  pen.at({ x, y: -14, angle }, () => {
    pen.fill(TEAL[2], "M-5 2C-10-10-4-22 0-27C5-21 10-10 5 2");
    pen.fill(TEAL[0], "M-1.5-1C-5-9-2-16 0-20C3-15 5-9 1.5-1");
  });
}

function paintFace(pen: Pen, look: Point, blink: number): void {
  pen.at({ x: 2 + 3 * look.x, y: -4 + 2.5 * look.y }, () => {
    for (const x of [-6.5, 6.5]) {
      pen.oval(LIGHT.white, x, 0, 4.8, 5.2 * (1 - 0.9 * blink));
      pen.oval(INK, x + 1.5 * look.x, 1.6 * look.y, 3.1, 3.5 * (1 - 0.8 * blink));
      if (blink < 0.3) pen.oval(LIGHT.white, x + 1.5 * look.x - 1, 1.6 * look.y - 1.4, 1);
    }
    pen.fill(RUST[0], "M-1.8 4.5h3.6L0 6.8");
  });
}

/** Positive when it is drawn out in a leap, and negative as it lands or gathers itself. */
function stretchOf(pet: PetState, time: number): number {
  if (pet.state !== "seated" && pet.state !== "visiting") return 0.2 * swell(0, 1, progress(pet));
  const landing = swell(0, 0.3, pet.age);
  const gathering = smooth(0.45, 0.05, pet.duration - pet.age);
  return 0.02 * Math.sin(time * 2.2) - 0.22 * Math.max(landing, gathering);
}

function paintPet({ pen, time, wind }: Painting, pet: PetState): void {
  if (pet.state === "gone") return;
  const { facing, scale } = pet;
  const stretch = stretchOf(pet, time);
  const flying = Math.max(0, stretch * 5);
  const gaze = polar({ x: 0, y: 0 }, 1, pet.gaze);
  const look = pet.watching
    ? { x: gaze.x * facing, y: gaze.y }
    : { x: Math.sin(time * 0.45), y: 0.2 };
  const blown = 0.14 * facing * wind(pet.x, pet.y) - 0.7 * flying;
  const middle = { x: pet.x, y: pet.y - MIDDLE * scale * (1 + stretch), facing, scale };
  pen.rimmed(() =>
    pen.at({ ...middle, angle: pet.spin + facing * 0.3 * flying }, () => {
      pen.context.scale(1 - stretch * 0.7, 1 + stretch);
      pen.at({ x: -13, y: 12, angle: 0.14 * Math.sin(time * 2.4) - flying }, () => {
        pen.fill(TEAL[1], "M2 4C-22 8-30-14-17-30Q-17-22-11-17C-4-11-8-4 2-4");
        pen.fill(LINEN[2], "M-23-15Q-23-23-17-30Q-17-22-11-17L-16-18L-18-13L-20-17");
      });
      paintEar(pen, -7, blown - 0.4 - 0.5 * nowAndThen(time, 3.7, 0.3));
      paintEar(pen, 9, blown + 0.3);
      pen.fill(TEAL[2], BODY);
      pen.fill(TEAL[1], "M-17 8Q-19-2-15-9Q-14 12 2 18Q-15 18-17 8");
      pen.fill(LINEN[2], "M-7 16Q-7 5 3 5T12 15Q3 20-7 16");
      for (const x of [-7, 9]) pen.oval(TEAL[0], x, 16 + 3 * flying, 4.6, 2.6);
      paintFace(pen, look, nowAndThen(time, 3.3, 0.2));
    }),
  );
}

/**
 * (x, y) is its feet, the hop included. `scale` and `spin` (about its middle) are 1 and 0 except as
 * it dives or arrives. While it is `watching` a pointer, `gaze` is the direction to it.
 * - seated: on the keystone. leaving, visiting, returning: its trip to the lookout.
 * - diving: into the gate's centre. gone: unseen. arriving: out of the rift and up to its seat.
 */
export const petPainter: Painter<PetState> = {
  kind: "pet",
  zIndex: 30,
  atRest: (_, { seat }) => ({
    ...RESTING,
    ...seat,
    state: "seated",
    facing: 1,
    scale: 1,
    spin: 0,
    watching: false,
    gaze: 0,
  }),
  ashore: paintPet,
};
