/** The ginger cat on the bank. */

import type { Point } from "../../../math/coordinates";
import { cycle, mix, smooth } from "../../../math/numbers";
import type { CatSettings, CatState } from "../../../world/generated";
import { between, nowAndThen, swell } from "../paper/easing";
import type { Painter, Painting } from "../paper/painter";
import { faded, GINGER, INK, LIGHT, LINEN, RUST, SUNLIT } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { polar } from "../paper/scissors";
import { paintFish } from "../props/fish";
import { progress, RESTING } from "../world/action";
import { type Geography, groundAt } from "../world/geography";

/** The cat of the rules would be as tall as the crew. It is drawn smaller, steps and all. */
const SIZE = 0.58;
const LYING_HEIGHT = 12;
/** From the middle of the trunk, as it stands to eat. */
const MOUTH = { x: 40, y: -7 };
const BONE = 22;
const STRIDE = 52;
/** The share of a stride for which a foot is planted: one foot swings at a time. */
const PLANTED = 0.75;
const STEP_HEIGHT = 6;
/** From the middle of the trunk to the hips, and to the shoulders. */
const HALF_TRUNK = 22;
const HEAD = "M-12-3L-13-19L-4-11Q1-12 5-11L13-19L14-3Q17 3 14 6Q8 12 1 12Q-8 11-13 6Q-15 2-12-3";
const HEART = "M0 4C-9-2-3-8 0-3C3-8 9-2 0 4";
const TAIL_LINKS = 9;

export interface Leg {
  /** The hip of a hind leg, or the shoulder of a fore leg. */
  readonly root: Point;
  readonly knee: Point;
  readonly foot: Point;
}

type Trunk = Pick<CatState, "x" | "y" | "tilt" | "facing">;

/** Footprints are fixed places on the ground, a stride apart, so a planted foot cannot slide. */
function footOf(ground: readonly Point[], cat: Trunk, index: number, end: number): Point {
  const strides = (cat.facing * cat.x) / STRIDE - index / 4;
  const whole = Math.floor(strides);
  const swing = Math.max(0, (strides - whole - PLANTED) / (1 - PLANTED));
  const carried = smooth(0, 1, swing);
  const along = (whole + index / 4 + PLANTED / 2 + carried) * STRIDE + end * HALF_TRUNK;
  const x = cat.facing * along;
  return { x, y: groundAt(ground, x) - 4 * STEP_HEIGHT * swing * (1 - swing) };
}

/** Two equal bones meet on the bisector of the span. Hocks and elbows both point backward. */
function kneeOf(root: Point, foot: Point, facing: number): Point {
  const dx = foot.x - root.x;
  const dy = foot.y - root.y;
  const squared = Math.max(dx * dx + dy * dy, 1e-9);
  const out = facing * Math.sqrt(Math.max(0, (BONE * BONE) / squared - 0.25));
  return { x: root.x + dx / 2 - dy * out, y: root.y + dy / 2 + dx * out };
}

/** Near hind, near fore, far hind, far fore. Shared vectors hold it to the server's working. */
export function catLegs(ground: readonly Point[], cat: Trunk): Leg[] {
  return [-1, 1, -1, 1].map((end, index) => {
    const reach = end * cat.facing * HALF_TRUNK;
    const root = { x: cat.x + reach * Math.cos(cat.tilt), y: cat.y + reach * Math.sin(cat.tilt) };
    const foot = footOf(ground, cat, index, end);
    return { root, knee: kneeOf(root, foot, cat.facing), foot };
  });
}

const TRUNK =
  "M-33-1C-33-15-18-14-4-12Q10-11 20-13C36-14 38 6 26 12Q12 15-4 12Q-14 10-22 12Q-33 10-33-1";

/** As it lies down its paws slide forward, and the joints fold away under the body. */
function paintLeg(pen: Pen, cat: CatState, { root, knee, foot }: Leg, index: number): void {
  const hind = index % 2 === 0;
  const far = index > 1;
  const folded = 1 - cat.rise;
  const paw = { x: foot.x, y: foot.y - 3 };
  const rest = { x: root.x + cat.facing * (far ? 26 : 19), y: root.y + 9 };
  const toe = between(paw, rest, folded ** 2);
  const joint = between(knee, { x: root.x, y: root.y + 7 }, folded ** 0.7);
  const straighter = between(joint, between(root, toe, 0.55), hind ? 0.25 : 0.55 * cat.rise);
  const fur = GINGER[far ? 0 : 2];
  pen.taper(fur, root, hind ? 11 : 8, straighter, 4.4);
  pen.taper(fur, straighter, 4.4, toe, 3.1);
  pen.taper(LINEN[far ? 0 : 2], toe, 3.3, { x: toe.x + cat.facing * 3, y: toe.y + 0.4 }, 2.9);
}

/** Held high with a hooked tip when it is up, and laid along the ground when it is down. */
function paintTail(pen: Pen, cat: CatState, time: number): void {
  const lively = cat.mood === "calm" ? 1 : 2;
  let at: Point = { x: -29, y: -4 };
  const joints = [at];
  for (let link = 0; link < TAIL_LINKS; link++) {
    const along = link / TAIL_LINKS;
    const wave = Math.sin(time * 1.7 * lively - along * 3) * along * 0.55;
    const up = 3.6 + 1.5 * smooth(0, 0.45, along) - 1.9 * smooth(0.55, 1.05, along);
    const down = 2.2 + 0.95 * smooth(0, 0.45, along) + along ** 3 * 1.6;
    at = polar(at, 5.2, mix(down + wave * along, up + wave, cat.rise));
    joints.push(at);
  }
  pen.line(GINGER[2], 6.4, ...joints);
  for (const link of [3, 5]) pen.taper(GINGER[1], joints[link], 3.2, joints[link], 3.2);
  pen.line(LINEN[2], 6.4, ...joints.slice(-2));
}

function paintEye(pen: Pen, x: number, open: boolean, glad: boolean): void {
  pen.at({ x, y: -1 }, () => {
    if (open) {
      pen.oval(LIGHT.gold, 0, 0, 2.9, 2.7);
      pen.oval(INK, 0.5, 0, 1.5, 2.5);
    } else pen.stroke(INK, 1.2, glad ? "M-2.5 1Q0-2.5 2.5 1" : "M-2.5 0Q0 2.5 2.5 0");
  });
}

function paintHead(pen: Pen, cat: CatState, time: number): void {
  const glad = cat.mood === "purring" || cat.state === "eating";
  const awake = cat.rise > 0.3 && !glad && nowAndThen(time, 4.1, 0.16) < 0.1;
  pen.fill(GINGER[2], HEAD);
  pen.fill(RUST[0], "M-10.5-8L-11-15L-6.5-10.5M8-10.5L11.5-15L12-8");
  pen.stroke(GINGER[0], 1.4, "M-1.5-10v3M2-10.5v4.5M5.5-10v3M-13 1h4M-12 4.5l3-1");
  pen.fill(LINEN[2], "M-4 8Q-2 2 4 1Q10 2 11 8Q4 15-4 8");
  pen.fill(RUST[1], "M2 2.5h4.4L4.2 5.2");
  pen.stroke(INK, 0.7, "M1 7Q3 8.5 4.2 5.5Q5.5 8.5 7.5 7");
  pen.stroke(LINEN[2], 0.5, "M11 5L22 3M11 7L21 8M-4 6L-17 8");
  paintEye(pen, -2.5, awake, glad);
  paintEye(pen, 9.2, awake || (cat.mood === "watchful" && cat.rise <= 0.3), glad);
}

function headPlace(cat: CatState, time: number) {
  const alert = Math.max(cat.rise, cat.mood === "calm" ? 0 : 0.45);
  const munch = cat.state === "eating" ? smooth(0, 0.5, swell(0, 1, progress(cat))) : 0;
  const rub = cat.mood === "purring" ? 0.2 * Math.sin(time * 3) - 0.15 : 0;
  return {
    x: 37 + 3 * munch,
    y: mix(-4, -15, alert) + munch * (9 + 1.2 * Math.sin(time * 12)) + 0.6 * Math.sin(cat.x / 4.1),
    angle: mix(0.2, 0, alert) + 0.25 * munch + rub,
  };
}

function paintBody(pen: Pen, cat: CatState, time: number): void {
  const breath = 1 + (1 - cat.rise) * (0.2 + 0.04 * Math.sin(time * 1.8));
  pen.at({ x: 0, y: 12 }, () => {
    pen.context.scale(1, breath);
    pen.context.translate(0, -12);
    pen.fill(GINGER[2], TRUNK);
    pen.fill(LINEN[2], "M33-4Q36 7 26 12Q14 15 4 13Q22 8 26-4");
    pen.fill(GINGER[1], "M-26-11l5 10 1-12M-15-13l4 14 2-13M-4-12l3 13 3-12.5M7-11.5l2 10 4-10.5");
  });
}

/** What shows that it sleeps, or is pleased, drifting up from its head. */
function paintThoughts(pen: Pen, cat: CatState, time: number): void {
  const asleep = cat.state === "lying" && cat.mood === "calm";
  if (!asleep && cat.mood !== "purring") return;
  for (const lag of [0, 0.5]) {
    const life = cycle(time / (asleep ? 4 : 1.6) + lag);
    const x = cat.x + cat.facing * (46 + 10 * life) + 3 * Math.sin(life * 7);
    pen.at({ x, y: cat.y - 28 - 10 * cat.rise - 26 * life, scale: 0.7 + 0.6 * life }, () => {
      if (asleep) pen.stroke(faded(LINEN[2], 0.8 * swell(0, 1, life)), 1.2, "M-3-3H3L-3 3H3");
      else pen.fill(faded(LIGHT.rose, swell(0, 1, life)), HEART);
    });
  }
}

/** The cat in a world that is enlarged about the origin, to be drawn at SIZE. */
function enlarged({ ground }: Geography, cat: CatState): CatState {
  const under = groundAt(ground, cat.x);
  return { ...cat, x: cat.x / SIZE, y: under / SIZE + cat.y - under };
}

/** Where its mouth is drawn, on the stage. */
export function catMouth(geography: Geography, cat: CatState): Point {
  const { x, y, facing } = enlarged(geography, cat);
  return { x: SIZE * (x + facing * MOUTH.x), y: SIZE * (y + MOUTH.y) };
}

function paintCat({ pen, geography, time, turn }: Painting, cat: CatState): void {
  const ground = geography.ground.map(({ x, y }) => ({ x: x / SIZE, y: y / SIZE }));
  pen.turned(cat.x, turn, cat.tilt, () =>
    pen.at({ x: 0, y: 0, scale: SIZE }, () =>
      paintEnlarged(pen, ground, enlarged(geography, cat), time),
    ),
  );
}

/** Paints it at the size that the rules give it. */
export function paintEnlarged(
  pen: Pen,
  ground: readonly Point[],
  cat: CatState,
  time: number,
): void {
  // Its shorter steps do not end where the server's do, so a lifted paw is put down as it stops.
  const stepping =
    cat.state === "walking" ? smooth(0, 0.3, Math.min(cat.age, cat.duration - cat.age)) : 0;
  const legs = catLegs(ground, cat).map(({ root, foot: { x, y } }) => {
    const foot = { x, y: mix(groundAt(ground, x), y, stepping) };
    return { root, knee: kneeOf(root, foot, cat.facing), foot };
  });
  const trunk = { ...cat, angle: cat.tilt };
  const head = headPlace(cat, time);
  pen.rimmed(() => {
    for (const index of [2, 3]) paintLeg(pen, cat, legs[index], index);
    pen.at(trunk, () => paintTail(pen, cat, time));
    for (const index of [0, 1]) paintLeg(pen, cat, legs[index], index);
    pen.at(trunk, () => {
      pen.taper(GINGER[2], { x: 23, y: -2 }, 11, head, 9);
      paintBody(pen, cat, time);
      pen.at(head, () => paintHead(pen, cat, time));
    });
  }, SUNLIT[2]);
  if (cat.state === "eating") {
    const scale = 0.9 * smooth(1.05, 0.3, progress(cat));
    const mouth = { x: head.x + 3, y: head.y + 8, angle: -1.9, scale };
    pen.at(trunk, () => paintFish(pen, mouth, 0.4 * Math.sin(time * 12)));
  }
  paintThoughts(pen, cat, time);
}

/**
 * (x, y) is the middle of its trunk, between hips and shoulders, and `tilt` is clockwise whichever
 * way it faces. `rise` is 0 when it lies and 1 on its feet. It stands to eat. It is `watchful` when
 * a pointer is near, and `purring` when it is stroked.
 */
export const catPainter: Painter<CatState, CatSettings> = {
  kind: "cat",
  zIndex: 60,
  turnSeconds: 0.6,
  atRest: (cat, { ground, bank }, { range: [from, to] = [bank.from, bank.to] }) => {
    const x = mix(from, to, 0.3);
    const y = groundAt(ground, x) - LYING_HEIGHT;
    return { ...cat, ...RESTING, state: "lying", x, y, facing: 1, tilt: 0, rise: 0, mood: "calm" };
  },
  ashore: paintCat,
};
