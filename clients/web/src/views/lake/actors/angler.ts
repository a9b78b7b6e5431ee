/** The angler, the boat, the rod and line, the float and the catch. */

import type { Point } from "../../../math/coordinates";
import { clamp, cycle, mix, smooth, TURN_RAD } from "../../../math/numbers";
import type { AnglerSettings, AnglerState, CatState } from "../../../world/generated";
import { between, swell } from "../paper/easing";
import type { Painter, Painting } from "../paper/painter";
import { faded, GINGER, LIGHT, LINEN, RUST, TEAL, WATER, WOOD } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { points, polar } from "../paper/scissors";
import { type Outfit, paintFigure, poseOf } from "../props/figure";
import { fishScale, paintFish } from "../props/fish";
import { paintLantern } from "../props/lantern";
import { paintAfloat, paintRings, paintSplash } from "../scenery/splashes";
import { progress, RESTING } from "../world/action";
import { catMouth } from "./cat";

/** The boat is nearer than the island, so it is drawn larger. */
const SIZE = 1.25;
const ROD_LENGTH = 86;
const HULL = "M-72-21Q-10-8 58-19Q70-23 78-30Q72-2 52 6H-58Q-70-4-72-21";
const OUTFIT: Outfit = {
  top: GINGER,
  forearms: [GINGER[0], GINGER[2]],
  thighs: TEAL,
  shins: TEAL,
  shoes: WOOD[0],
  coat: "M-6-20Q-11-6-9 4H8Q10-8 5-20",
  headScale: 1.12,
  headwear(pen) {
    pen.fill(LINEN[2], "M-5-2L-1 0Q2 4 7 3Q8 12 2 12Q-6 8-5-2");
    pen.fill(LINEN[1], "M-13-1L-7-5Q-6-12 0-12T7-5.5L14-3Q0-2-13-1");
    pen.stroke(RUST[0], 1.8, "M-6-5.5L6-6");
  },
};

interface Stance {
  /** The rod's angle above the level, and how far its tip is pulled down from that. */
  readonly rod: number;
  readonly bend: number;
  readonly lean: number;
  /** How far the line hangs below straight, as a share of its length. */
  readonly slack: number;
}

function stanceOf(angler: AnglerState, time: number): Stance {
  const u = progress(angler);
  const raised: Stance = { rod: 1.25, bend: 0.05, lean: 0.1, slack: 0.05 };
  const resting = 0.42 + 0.02 * Math.sin(time * 0.9);
  switch (angler.state) {
    case "bait": {
      const windUp = smooth(0.75, 1, u);
      return { ...raised, rod: 1.25 + windUp, lean: 0.1 + 0.2 * swell(0, 0.8, u) - 0.35 * windUp };
    }
    case "cast": {
      const whip = smooth(0, 0.3, u);
      const lean = mix(-0.25, 0.12, whip) + 0.25 * swell(0.1, 1, u);
      return {
        rod: mix(2.25, resting, whip),
        bend: -0.6 * swell(0, 0.3, u),
        lean,
        slack: mix(-0.2, 0.09, u * u),
      };
    }
    case "wait":
      return { rod: resting, bend: 0.1, lean: 0.12 + 0.02 * Math.sin(time * 1.3), slack: 0.09 };
    case "strike": {
      const jerk = swell(0, 1, u ** 0.6);
      return {
        rod: resting + 0.85 * jerk,
        bend: 0.7 * jerk,
        lean: 0.12 - 0.4 * jerk,
        slack: 0.09 * (1 - jerk),
      };
    }
    case "fight": {
      const heave = smooth(0, 0.25, angler.age) * (1 + 0.2 * Math.sin(angler.age * 4));
      const bend = heave * (0.6 + 0.2 * Math.min(3, angler.weight)) + 0.05 * Math.sin(time * 19);
      return { rod: resting + 0.75 * heave, bend, lean: 0.12 - 0.42 * heave, slack: 0 };
    }
    case "land":
      return {
        ...raised,
        bend: mix(0.8, 0.3, smooth(0, 0.35, u)),
        lean: mix(-0.3, 0.1, smooth(0, 0.35, u)),
        slack: 0,
      };
    case "lose": {
      const twang = 0.7 * Math.cos(angler.age * 22) * (1 - u) ** 4;
      return {
        ...raised,
        bend: twang,
        lean: 0.1 - 0.75 * swell(-0.1, 0.5, u) + 0.3 * swell(0.5, 1, u),
        slack: 0.25,
      };
    }
    default:
      return { ...raised, lean: 0.1 + 0.3 * swell(0, 1, u) };
  }
}

/** The hand that is not on the rod, from the middle of the boat. */
function freeHand(angler: AnglerState, boat: Point, butt: Point, time: number): Point {
  const u = progress(angler);
  const end = { x: (angler.x - boat.x) / SIZE, y: (angler.y - boat.y) / SIZE };
  if (angler.state === "bait") return between(polar(end, 2, time * 9), butt, smooth(0.75, 0.9, u));
  if (angler.state === "land") return between(butt, { x: 31, y: -45 }, smooth(0.1, 0.35, u));
  if (angler.state === "toss" || angler.state === "release") {
    return between(
      polar({ x: 12, y: -36 }, 22, -0.4 - 0.7 * swell(0, 0.6, u)),
      butt,
      smooth(0.6, 1, u),
    );
  }
  const reeling = angler.state === "fight" || angler.state === "lose";
  return polar(butt, 3, reeling ? time * 13 : 2);
}

function paintHull(pen: Pen): void {
  pen.fill(WOOD[2], HULL);
  pen.fill(WOOD[1], "M-67-6Q0 3 67-8Q61 2 52 6H-58");
  pen.stroke(WOOD[1], 0.9, "M-70-13Q0-1 72-17");
  pen.stroke(LINEN[1], 3, "M-72-21Q-10-8 58-19Q70-23 78-30");
  pen.stroke(WOOD[3], 2.4, "M-18-22L-52 4");
  pen.stroke(WOOD[3], 5.5, "M-44-2L-54 5.5");
}

function paintFloat(pen: Pen, at: Point): void {
  pen.at(at, () => {
    pen.stroke(LINEN[2], 1.2, "M0-11V0");
    pen.oval(LINEN[2], 0, -1, 4.2);
    pen.fill(RUST[2], "M-4.2-2A4.3 4.3 0 0 1 4.2-2");
  });
}

/** It stands in a socket behind the seat, and opens as the rain begins. */
function paintUmbrella(pen: Pen, open: number): void {
  pen.faint(8 * open, () =>
    pen.at({ x: -16, y: -14, angle: 0.16 }, () => {
      pen.stroke(WOOD[3], 1.8, "M0 0V-80");
      pen.context.transform(mix(0.1, 1, open), 0, 0, mix(1.6, 1, open), 0, -76);
      pen.fill(RUST[1], "M-38 20Q-32 0 0 0T38 20Q28 15 19 21Q10 15 0 21Q-10 15-19 21Q-28 15-38 20");
      pen.fill(LINEN[2], "M0 0Q-16 5-19 21Q-10 15 0 21ZM0 0Q32 0 38 20Q28 15 19 21Q16 5 0 0");
    }),
  );
}

/** The last frame of a flight is short of its end, so the fish is drawn to arrive before that. */
const ARRIVED = 0.88;

/** Where a fish that has left the line is drawn: on its way to a cat's mouth, or under water. */
function flightOf({ geography, state }: Painting, angler: AnglerState, scale: number): Point {
  const mouths = Object.values(state)
    .filter((actor): actor is CatState => actor?.rise !== undefined)
    .map((cat) => catMouth(geography, cat))
    .sort((one, other) => Math.abs(one.x - angler.x) - Math.abs(other.x - angler.x));
  const under = { x: angler.x, y: geography.boat.y + 34 * scale };
  const end = angler.state === "toss" ? (mouths[0] ?? angler) : under;
  return between(angler, end, smooth(0.5, ARRIVED, progress(angler)));
}

/** Whatever is at the end of the line, or has just left it. */
function paintTackle(painting: Painting, angler: AnglerState): void {
  const { pen, geography, time } = painting;
  const surface = { x: angler.x, y: geography.boat.y + 1 };
  const scale = 1.1 * fishScale(angler.weight);
  const flap = 0.6 * Math.sin(time * 17);
  const u = progress(angler);
  if (angler.state === "fight") {
    const leap = swell(0.55, 1, cycle(angler.age / 1.7));
    const mouth = { x: angler.x, y: angler.y - 1 - 19 * leap * scale, facing: -1, scale };
    paintRings(pen, surface, 34 * scale, cycle(angler.age / 0.85));
    paintSplash(pen, surface, 0.7 * scale, cycle(angler.age / 1.7) * 1.7);
    paintAfloat(pen, surface, () => paintFish(pen, { ...mouth, angle: 0.1 + leap }, flap));
  } else if (angler.state === "land") {
    const angle = -TURN_RAD / 4 + 0.3 * Math.sin(time * 9);
    paintAfloat(pen, surface, () => paintFish(pen, { ...angler, angle, scale }, flap));
  } else if (angler.state === "toss" || angler.state === "release") {
    const flown = clamp(u / ARRIVED);
    const isTossed = angler.state === "toss";
    const angle = TURN_RAD * (flown * (isTossed ? 2 : 0.5) - 0.25);
    const fish = {
      ...flightOf(painting, angler, scale),
      angle,
      scale: isTossed ? mix(scale, 0.6, flown) : scale,
    };
    paintAfloat(pen, surface, () => paintFish(pen, fish, flap));
    if (!isTossed) paintSplash(pen, surface, 0.5 * scale, (u - 0.7) * angler.duration);
  } else {
    const waiting = angler.state === "wait";
    if (waiting) paintRings(pen, surface, 24, cycle(angler.age / 3.2));
    if (angler.state === "strike") paintSplash(pen, surface, 0.6, angler.age);
    const bob = waiting ? Math.sin(time * 2.1) : 0;
    paintAfloat(pen, surface, () => paintFloat(pen, { x: angler.x, y: angler.y + bob }));
  }
}

function paintAngler(
  painting: Painting,
  angler: AnglerState,
  { offset = 0 }: AnglerSettings,
): void {
  const { pen, geography, light, time } = painting;
  const boat = { x: geography.boat.x + offset, y: geography.boat.y };
  const { rod, bend, lean, slack } = stanceOf(angler, time);
  const afloat = {
    ...boat,
    scale: SIZE,
    y: boat.y + Math.sin(time * 1.2),
    angle: 0.014 * Math.sin(time * 0.9) + 0.03 * clamp(bend),
  };
  const butt = { x: 15 + 16 * lean, y: -27 - 5 * rod };
  const tip = polar(polar(butt, ROD_LENGTH * 0.6, -rod), ROD_LENGTH * 0.4, bend * 1.5 - rod);
  const ends = [freeHand(angler, boat, butt, time), polar(butt, 5, -rod), ...points(28, 2, 24, 2)];
  const pose = poseOf({ x: 2, y: -17 }, lean, lean * 0.8, ends);

  pen.oval(faded(WATER[0], 0.45), boat.x, boat.y + 3, 74 * SIZE, 6);
  paintRings(pen, { x: boat.x, y: boat.y + 2 }, 120 * SIZE, 0.3 + 0.7 * cycle(time / 5));
  paintAfloat(pen, { x: boat.x, y: boat.y + 2 }, () =>
    pen.at(afloat, () => {
      pen.fill(WOOD[0], "M-72-21Q0-27 78-30L50 0H-58");
      pen.stroke(WOOD[2], 2.2, "M-58-14L-62-62Q-63-70-76-68");
      pen.curve(WOOD[3], 1.8, polar(butt, -10, -rod), polar(butt, ROD_LENGTH * 0.66, -rod), tip);
      paintUmbrella(pen, smooth(0.08, 0.14, light.rain + light.snowfall));
      paintFigure(pen, pose, OUTFIT);
      paintHull(pen);
    }),
  );
  pen.at(afloat, () =>
    paintLantern(pen, { x: -75, y: -68, angle: 0.1 * Math.sin(time * 1.4) }, time),
  );

  const from = polar(
    afloat,
    SIZE * Math.hypot(tip.x, tip.y),
    Math.atan2(tip.y, tip.x) + afloat.angle,
  );
  const free = angler.state === "toss" || angler.state === "release";
  const to = free ? { x: from.x - 6, y: from.y + 70 } : angler;
  const middle = between(from, to, 0.5);
  const sag = Math.min(boat.y, middle.y + slack * Math.abs(to.x - from.x) * 2);
  pen.curve(faded(LIGHT.white, 0.6), 0.8, from, { x: middle.x, y: sag }, to);
  paintTackle(painting, angler);
}

/**
 * (x, y) is the end of the line: the float, or the fish from `fight` on. `weight` is that of the
 * latest fish, in pounds: about 1, with no cap.
 * - bait: the hook is in hand. cast: the float flies. wait: it rests on the water.
 * - strike: a bite pulls it under and the rod whips up.
 * - fight: the fish swings its way to the boat. land: it is lifted out and held up.
 * - lose: the slack line is wound in.
 * - toss: the fish flies to the cat, and release: back to the water, both free of the line.
 */
export const anglerPainter: Painter<AnglerState, AnglerSettings> = {
  kind: "angler",
  zIndex: 80,
  atRest: (_, { boat, fishing }, { offset = 0 }) => ({
    ...RESTING,
    state: "wait",
    x: mix(fishing.from, fishing.to, 0.5) + offset,
    y: boat.y,
    weight: 1,
  }),
  afloat: paintAngler,
};
