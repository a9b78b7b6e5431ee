/**
 * What the server says about the 404 world: its fixed shapes, and each actor's replicated fields.
 * Lengths are stage units with y downward, times are seconds, and angles are radians, clockwise on
 * the screen, unless a field says otherwise.
 */

import type { Point } from "../../../math/coordinates";
import { clamp, smooth } from "../../../math/numbers";
import type { Row, State } from "../../../world/state";

/** What an actor is in the middle of. Both fields start afresh with each change of state. */
export interface Action {
  readonly age: number;
  /** How long it will take if nothing interrupts it. `age` stops there. */
  readonly duration: number;
}

/** An action's progress u, from 0 to 1. */
export function progress(action: Action): number {
  return action.duration > 0 ? clamp(action.age / action.duration) : 1;
}

/** 1 is to the right, -1 to the left. */
export type Facing = 1 | -1;

/** `wheel` goes round once in this many turns of the rift. */
export const WHEEL_TURNS = 64;

export interface Gate {
  readonly mode: "idle" | "hot" | "entered";
  /** Degrees a second. A mote at radius r orbits at rate * 180 / (r + 90). */
  readonly rate: number;
  /** 0 to 1. */
  readonly heat: number;
  /** 0 to 1.8. */
  readonly inflow: number;
  /**
   * The sum of `rate` over time, geared down, from 0 to 2 pi. A mote whose angle is
   * `wheel * Math.round(WHEEL_TURNS * 180 / (r + 90))` orbits by the rule and never jumps.
   */
  readonly wheel: number;
  /** The sum of `inflow` over time, geared down, from 0 to 2 pi. Whole multiples never jump. */
  readonly sink: number;
}

/** The figure holds on at anchor + length * (sin angle, cos angle). */
export interface Rope {
  /** From plumb, positive to the right. */
  readonly angle: number;
  /** Radians a second. */
  readonly rate: number;
  readonly length: number;
  /** The wind's push, in radians a second squared: within 0.45 but for gusts. */
  readonly breeze: number;
}

/** The stick's tip is at gate + radius * (cos angle, sin angle). */
export interface Stick extends Action {
  /**
   * held: the child pokes once in each `duration`, and the stick lies from the tip through `hand`.
   * caught: it spirals in, and the child reaches after it. gone: the child waits, empty-handed.
   * fetching: the child stoops for another, and has it from half way.
   */
  readonly state: "held" | "caught" | "gone" | "fetching";
  readonly radius: number;
  readonly angle: number;
}

/** Its `row` is its index in the tablet's glyphs. A blank has no row. (x, y) is on the stage. */
export interface Letter extends Point, Action {
  /**
   * set: on the stone. falling: in the air. sinking: it met the water `age` ago at this x, and fades
   * with progress. gone: only its ghost shows. returning: it fades in on the stone with progress.
   */
  readonly state: "set" | "falling" | "sinking" | "gone" | "returning";
  /** The tablet's own turn included. */
  readonly angle: number;
}

/** It flies in a straight line, and keeps its row until its contrail has left the widest window. */
export interface Aircraft extends Point {
  readonly kind: "jet" | "propeller";
  /** It was at (x - vx s, y - vy s) s seconds ago, for any s: that is where its contrail lies. */
  readonly vx: number;
  readonly vy: number;
}

/** How long a jet's contrail lasts. */
export function contrailSeconds(cover: number): number {
  return 3 + 80 * smooth(0.2, 0.75, cover);
}

/** (x, y) is its feet, the lift included. */
export interface Jay extends Point, Action {
  /** leaving and returning are flights to and from beyond the top of the stage. */
  readonly state: "perched" | "hopping" | "leaving" | "away" | "returning";
  readonly facing: Facing;
}

/** (x, y) is the end of the line: the float, or the fish from `fight` on. */
export interface Angler extends Point, Action {
  /**
   * bait: the hook is in hand. cast: the float flies. wait: it rests on the water. strike: a bite
   * pulls it under and the rod whips up. fight: the fish swings its way to the boat. land: it is
   * lifted out and held up. lose: the slack line is wound in. toss: the fish flies to the cat, and
   * release: back to the water, both free of the line.
   */
  readonly state:
    | "bait"
    | "cast"
    | "wait"
    | "strike"
    | "fight"
    | "land"
    | "lose"
    | "toss"
    | "release";
  /** Of the latest fish, in pounds: about 1, with no cap. */
  readonly weight: number;
}

/** (x, y) is the middle of its trunk, between hips and shoulders. `catLegs` gives the rest. */
export interface Cat extends Point, Action {
  /** It stands to eat, with the fish at its mouth. */
  readonly state: "lying" | "rising" | "walking" | "standing" | "eating" | "settling";
  readonly facing: Facing;
  /** Of the trunk, clockwise on the screen whichever way it faces. */
  readonly tilt: number;
  /** 0 when lying, 1 when on its feet. */
  readonly rise: number;
  /** watchful: a pointer is near, so a lying cat opens an eye. purring: it is being stroked. */
  readonly mood: "calm" | "watchful" | "purring";
}

/** (x, y) is the feet, or the wheels' contact, or in `swim` the chest at the surface. */
export interface Triathlete extends Point, Action {
  /** In their order. mount and dismount are the pauses to change; stroll leads back to the lake. */
  readonly leg:
    | "swim"
    | "wade"
    | "mount"
    | "bike"
    | "dismount"
    | "run"
    | "climb"
    | "summit"
    | "descend"
    | "rest"
    | "stroll";
  readonly facing: Facing;
}

/** (x, y) is its feet, the hop included. */
export interface Pet extends Point, Action {
  /**
   * seated: on the keystone. leaving, visiting, returning: its trip to the lookout. diving: into the
   * gate's centre. gone: unseen. arriving: out of the rift and up to its seat.
   */
  readonly state: "seated" | "leaving" | "visiting" | "returning" | "diving" | "gone" | "arriving";
  readonly facing: Facing;
  /** Its body's size, and its turn about its middle: 1 and 0 but in the dive and the arrival. */
  readonly scale: number;
  readonly spin: number;
  /** Whether a pointer has its attention, and if so the direction to it, clockwise from +x. */
  readonly watching: boolean;
  readonly gaze: number;
}

export interface LakeState extends State {
  readonly gate?: Gate;
  readonly rope?: Rope;
  readonly stick?: Stick;
  readonly letters?: readonly Row<Letter>[];
  readonly aircraft?: readonly Row<Aircraft>[];
  readonly jay?: Jay;
  readonly angler?: Angler;
  readonly cat?: Cat;
  readonly triathlete?: Triathlete;
  readonly pet?: Pet;
}

/** For passing effects alone: a viewer who has just joined has missed them. */
export type LakeEvent = { readonly time: number } & (
  | { readonly kind: "letter_fell"; readonly vx: number; readonly vy: number }
  | { readonly kind: "splash"; readonly x: number; readonly y: number; readonly size: number }
  | {
      readonly kind: "aircraft";
      readonly model: Aircraft["kind"];
      readonly speed: number;
      /** Height gained for each unit flown. */
      readonly climb: number;
    }
  | { readonly kind: "bite"; readonly waited: number }
  | { readonly kind: "strike_missed" }
  | { readonly kind: "hooked"; readonly weight: number; readonly escapes: boolean }
  | { readonly kind: "jay_hop" | "pet_hop"; readonly distance: number; readonly lift: number }
  | { readonly kind: "gate_entered"; readonly viewer: number }
);
