/** The triathlete, in the lake, on the bicycle, on foot and on the mountain. */

import type { Point } from "../../../math/coordinates";
import { cycle, mix, smooth, TURN_RAD } from "../../../math/numbers";
import type { TriathleteSettings, TriathleteState } from "../../../world/generated";
import { swell } from "../paper/easing";
import type { Painter, Painting } from "../paper/painter";
import { faded, INK, LIGHT, LINEN, RUST, SKIN, STONE, TEAL } from "../paper/palette";
import type { Pen, Placing } from "../paper/pen";
import { points, polar } from "../paper/scissors";
import {
  blendPoses,
  type Outfit,
  type Pose,
  paintFigure,
  poseOf,
  stridePose,
} from "../props/figure";
import { paintAfloat, paintRings, paintSplash } from "../scenery/splashes";
import { progress } from "../world/action";
import { type Geography, groundAt } from "../world/geography";

const WHEEL_RADIUS = 14;
const CRANK = 6;
const BRACKET = { x: -3, y: -13 };
/** Turns of the wheels for one of the pedals. */
const GEAR = 1.15;
const SADDLE = { x: -11, y: -42 };
const HANDLEBAR = { x: 21, y: -39 };
/** How large it looks on the summit, which is far off. */
const SUMMIT_SCALE = 0.62;
const TRAIL_SLOPE = 0.3;
const STROKE_SECONDS = 1.5;
/** It takes this long to get up from swimming, or down to it. */
const PLUNGE_SECONDS = 0.9;

const STANDING = poseOf({ x: 0, y: -34 }, 0, 0, points(1, -31, 4, -31, 4, 0, -4, 0));
const OUTFIT: Outfit = {
  top: [SKIN[0], RUST[1], SKIN[1]],
  forearms: SKIN,
  thighs: STONE,
  shins: SKIN,
  shoes: LINEN[2],
  headwear(pen) {
    pen.fill(LINEN[2], "M-7 2C-11-11 7-12 7-3L0-2.5Z");
    pen.stroke(RUST[1], 1.5, "M-6-3Q-2-8 4-6");
    pen.stroke(INK, 1.8, "M2-.4H6");
  },
};

const BAREFOOT: Outfit = { ...OUTFIT, shoes: SKIN[1] };

/** Where the pedals are after rolling `distance`. */
function pedalsAt(distance: number): Point[] {
  return [0, Math.PI].map((lag) => polar(BRACKET, CRANK, distance / WHEEL_RADIUS / GEAR + lag));
}

/** Facing right, with the ground at the origin. */
function paintBicycle(pen: Pen, distance: number): void {
  for (const hub of points(-22, -WHEEL_RADIUS, 23, -WHEEL_RADIUS)) {
    const tyre = new Path2D();
    const spokes = new Path2D();
    tyre.arc(hub.x, hub.y, WHEEL_RADIUS - 1, 0, TURN_RAD);
    for (let spoke = 0; spoke < 7; spoke++) {
      const end = polar(hub, WHEEL_RADIUS - 2, distance / WHEEL_RADIUS + (spoke * TURN_RAD) / 7);
      spokes.moveTo(hub.x, hub.y);
      spokes.lineTo(end.x, end.y);
    }
    pen.stroke(faded(LINEN[1], 0.6), 0.6, spokes);
    pen.stroke(INK, 3, tyre);
    pen.stroke(LINEN[1], 0.9, tyre);
  }
  pen.stroke(TEAL[2], 2.2, "M-22-14L-9-33H16L-3-13ZM-3-13L-10-37M23-14L15-38");
  pen.stroke(INK, 2.4, "M-15-38.5H-6M15-38.5H22C27-38 26-32 21-32");
  pen.line(LINEN[1], 1.5, ...pedalsAt(distance));
}

/** The crawl, about the chest at the surface. */
function swimming(age: number): Pose {
  const stroke = (TURN_RAD * age) / STROKE_SECONDS;
  const hands = [0, Math.PI].map((lag) => {
    const { x, y } = polar({ x: 6, y: 0 }, 21, stroke + lag);
    return { x, y: y * 0.62 - 2 };
  });
  const kick = 4 * Math.sin(stroke * 3);
  const ends = [...hands, ...points(-47, 4 + kick, -47, 4 - kick)];
  return poseOf({ x: -15, y: 2 }, 1.4, 0.5 + 0.5 * Math.cos(stroke + 1), ends);
}

function riding(distance: number): Pose {
  return poseOf(SADDLE, 1.05, 0.1, [HANDLEBAR, HANDLEBAR, ...pedalsAt(distance)]);
}

function landPose(athlete: TriathleteState, time: number): Pose {
  const { age, x } = athlete;
  const u = progress(athlete);
  switch (athlete.leg) {
    case "mount":
    case "dismount": {
      const seated = smooth(0.15, 0.9, athlete.leg === "mount" ? u : 1 - u);
      const pose = blendPoses(STANDING, riding(x), seated);
      const over = swell(0.2, 1, seated);
      const far = { x: pose.feet[1].x - 26 * over, y: pose.feet[1].y - 26 * over };
      return { ...pose, feet: [pose.feet[0], far] };
    }
    case "bike":
      return riding(x);
    case "run":
      return stridePose(x / 58, 22, 1);
    case "climb":
      return stridePose(age * 0.85, 18, 0.2, TRAIL_SLOPE);
    case "descend":
      return stridePose(age * 1.9, 20, 0.8, -TRAIL_SLOPE);
    case "summit": {
      const hop = -7 * Math.abs(Math.sin(u * TURN_RAD * 1.5));
      const ends = points(13, -75 + hop, -12, -75 + hop, 6, hop, -6, hop);
      return blendPoses(
        STANDING,
        poseOf({ x: 0, y: -34 + hop }, -0.05, -0.4, ends),
        smooth(0, 0.4, swell(0, 1, u)),
      );
    }
    case "rest": {
      const pant = 0.05 * Math.sin(time * 4);
      const spent = poseOf(
        { x: 0, y: -5 },
        -0.45 + pant,
        -0.4,
        points(-17, -2, -14, -2, 22, 0, 30, 0),
      );
      return blendPoses(STANDING, spent, smooth(0, 0.35, swell(0, 1, u)));
    }
    default:
      return stridePose(x / 40, 22, 0);
  }
}

/** Both wheels of a bicycle at `x` rest on the ground. */
function onWheels({ ground }: Geography, x: number): Placing {
  const [rear, front] = [groundAt(ground, x - 22), groundAt(ground, x + 22)];
  return { x, y: (rear + front) / 2, angle: Math.atan2(front - rear, 44) };
}

function paintParkedBicycle({ pen, geography }: Painting, athlete: TriathleteState): void {
  const { leg } = athlete;
  if (leg === "mount" || leg === "bike" || leg === "dismount") return;
  const returned = leg === "stroll" ? progress(athlete) : +(leg === "swim" || leg === "wade");
  const park = (x: number, opacity: number) =>
    pen.faint(opacity, () => pen.at(onWheels(geography, x), () => paintBicycle(pen, x)));
  park(geography.course.bike_from, smooth(0.5, 0.7, returned));
  park(geography.course.bike_to, smooth(0.5, 0.3, returned));
}

/** Whether it is in front of the island's water line, and so is painted over the water. */
function isWet(athlete: TriathleteState, { water }: Geography): boolean {
  return athlete.y > water;
}

function paintTriathleteAshore(painting: Painting, athlete: TriathleteState): void {
  const { pen, geography, time, turn } = painting;
  paintParkedBicycle(painting, athlete);
  if (isWet(athlete, geography)) return;
  const { trail } = geography.course;
  const { leg, x, y, facing } = athlete;
  const mounted = leg === "mount" || leg === "bike" || leg === "dismount";
  const high = leg === "climb" || leg === "summit" || leg === "descend";
  const height = high ? (trail[0].y - y) / (trail[0].y - trail[trail.length - 1].y) : 0;
  const place = mounted
    ? onWheels(geography, x)
    : { x, y, facing, scale: mix(1, SUMMIT_SCALE, height) };
  const outfit = leg === "wade" ? BAREFOOT : OUTFIT;
  const bicycle = mounted ? () => paintBicycle(pen, x) : undefined;
  const figure = () => paintFigure(pen, landPose(athlete, time), outfit, bicycle);
  pen.rimmed(() => pen.turned(x, turn, 0, () => pen.at(place, figure)));
}

function paintWake(pen: Pen, surface: Point, facing: number, age: number): void {
  const stroke = cycle((2 * age) / STROKE_SECONDS);
  paintRings(pen, { x: surface.x - facing * 54 * stroke, y: surface.y + 1 }, 46, stroke);
  paintSplash(pen, { x: surface.x + facing * 24, y: surface.y }, 0.45, stroke * 0.75);
  paintSplash(pen, { x: surface.x - facing * 46, y: surface.y }, 0.4, cycle(age * 2) * 0.6);
  pen.at({ ...surface, facing }, () => {
    pen.fill(faded(LIGHT.white, 0.6), "M27 0Q20-3 12 0Q-20 1-84 7Q-20 4 27 0");
  });
}

function paintTriathleteAfloat(
  { pen, geography, time, turn }: Painting,
  athlete: TriathleteState,
): void {
  if (!isWet(athlete, geography)) return;
  const { leg, age, duration } = athlete;
  const fromSwim = leg === "swim" ? 0 : leg === "wade" ? age : duration - age;
  const upright = smooth(0, PLUNGE_SECONDS, fromSwim);
  const surface = { x: athlete.x, y: mix(geography.course.lane, geography.water, upright) };
  const pose = blendPoses(swimming(leg === "swim" ? age : 0), landPose(athlete, time), upright);
  const figure = () => pen.at(athlete, () => paintFigure(pen, pose, BAREFOOT));
  paintAfloat(pen, surface, () => pen.turned(athlete.x, turn, 0, figure));
  if (leg === "swim") paintWake(pen, surface, athlete.facing * turn, age);
  else paintRings(pen, { ...surface, y: surface.y + 2 }, 34, cycle(age * 1.2));
}

/**
 * (x, y) is the feet, or the wheels' contact, or in `swim` the chest at the surface. `mount` and
 * `dismount` are the pauses to change, and `stroll` leads back to the lake.
 */
export const triathletePainter: Painter<TriathleteState, TriathleteSettings> = {
  kind: "triathlete",
  zIndex: 70,
  turnSeconds: 0.5,
  atRest: (_, { ground, course }, { head_start = 0 }) => {
    const x = course.bike_to + 60 + (head_start % 7) * 20;
    return { leg: "rest", age: 5, duration: 10, x, y: groundAt(ground, x), facing: 1 };
  },
  ashore: paintTriathleteAshore,
  afloat: paintTriathleteAfloat,
};
