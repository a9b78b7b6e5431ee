/** The rift: a paper whirl, motes that shine as its arms pass through them, and its light. */

import { chance, dice } from "../../../math/chance";
import { cycle, mix, smooth, TURN_RAD } from "../../../math/numbers";
import type { GateState } from "../../../world/generated";
import { swell } from "../paper/easing";
import type { Painter, Painting } from "../paper/painter";
import { faded, LIGHT, RIFT } from "../paper/palette";
import type { Pen } from "../paper/pen";
import { polar, polygon } from "../paper/scissors";
import { addGrain, type Sheet, square } from "../paper/sheet";
import type { Workshop } from "../paper/workshop";
import { paintRingLight } from "../scenery/ring";
import type { Geography } from "../world/geography";

/** `wheel` goes round once in this many turns of the rift. */
const WHEEL_TURNS = 64;
/** With inflow, a mote slides inward across a lane this wide, fades, and starts again. */
const LANE = 36;
/** Lanes crossed for each turn of `sink`. */
const CROSSINGS = 48;
const ARMS = 3;
const MOTES = 150;
/** Finer motes, which are part of the whirl and turn with it. */
const DUST = 1500;
/** The arms turn by themselves once in this time, besides following the orbit. */
const DRIFT_SECONDS = 110;
const HALO = 400;
const RAYS = 26;
const BURST_SECONDS = 1.3;
const MOST_BURSTS = 3;
const CENTRE = { x: 0, y: 0 };
const LAYERS = [...RIFT.slice(1), LIGHT.amber, LIGHT.gold, LIGHT.white];

export interface Mote {
  readonly radius: number;
  readonly angle: number;
  /** 0 at the edges of its lane, and 1 in the middle. */
  readonly presence: number;
}

/** How far something that orbits at `radius` has turned. Whole gears never jump as `wheel` wraps. */
export function orbitAngle(gate: Pick<GateState, "wheel">, radius: number): number {
  return gate.wheel * Math.round((WHEEL_TURNS * 180) / (radius + 90));
}

export function moteOf(
  gate: Pick<GateState, "wheel" | "sink">,
  index: number,
  opening: number,
): Mote {
  const lane = mix(LANE / 2 + 6, opening - LANE / 2, chance(21, index) ** 0.7);
  const across = cycle(chance(22, index) + (gate.sink / TURN_RAD) * CROSSINGS);
  return {
    radius: lane + LANE * (0.5 - across),
    angle: TURN_RAD * chance(23, index) + orbitAngle(gate, lane),
    presence: swell(0, 1, across),
  };
}

/** How far an arm trails behind the centre at a radius. */
function trail(radius: number): number {
  return -3.6 * Math.log(1 + radius / 34);
}

/** A disc of radius `hub` with arms that thin to nothing at `reach`. */
function pinwheel(hub: number, reach: number, layer: number): Path2D {
  const edge = [];
  for (let arm = 0; arm < ARMS; arm++) {
    const tip = reach * mix(0.88, 1.08, chance(layer, arm));
    for (let step = -50; step <= 50; step++) {
      const share = Math.abs(step) / 50;
      const radius = mix(tip, hub, share) + chance(step, arm + layer) - 0.5;
      const spread = (Math.sign(step) * share ** 1.5) / 2;
      edge.push(polar(CENTRE, radius, ((arm + spread) * TURN_RAD) / ARMS + trail(radius)));
    }
  }
  return polygon(edge);
}

function paintWhirl(pen: Pen, opening: number): void {
  const disc = new Path2D();
  disc.arc(0, 0, opening + 8, 0, TURN_RAD);
  pen.fill(RIFT[0], disc);
  pen.inside(disc, () => {
    for (const [layer, color] of LAYERS.entries()) {
      const size = 1 - layer / LAYERS.length;
      const outline = pinwheel(opening * 0.42 * size ** 1.3, opening * 1.9 * size ** 1.05, layer);
      pen.paste(color, outline, { lift: 3 * size ** 2 });
    }
  });
  addGrain(pen);
  const roll = dice(25);
  for (let speck = 0; speck < DUST; speck++) {
    const radius = opening * roll(0.03, 1) ** 0.7;
    const { x, y } = polar(
      CENTRE,
      radius,
      trail(radius) + ((speck + roll(-1, 1) ** 3 / 2) * TURN_RAD) / ARMS,
    );
    pen.oval(faded(LIGHT.gold, roll(0.3, 0.9)), x, y, 0.45 + roll() ** 4);
  }
}

function paintRays(pen: Pen, { gate }: Geography): void {
  const roll = dice(26);
  for (let ray = 0; ray < RAYS; ray++) {
    const angle = ((ray + roll(0, 0.5)) * TURN_RAD) / RAYS;
    const half = roll(0.03, 0.09);
    const reach = HALO * roll(0.78, 1);
    const fade = pen.context.createRadialGradient(
      gate.x,
      gate.y,
      gate.radius,
      gate.x,
      gate.y,
      reach,
    );
    fade.addColorStop(0, faded(LIGHT.ember, 0)(pen.inks));
    fade.addColorStop(0.3, faded(LIGHT.ember, 0.34)(pen.inks));
    fade.addColorStop(1, faded(LIGHT.ember, 0)(pen.inks));
    pen.fill(
      fade,
      polygon([gate, polar(gate, reach, angle - half), polar(gate, reach, angle + half)]),
    );
  }
  pen.glow(LIGHT.ember, 1, gate.x, gate.y, HALO);
}

/** Adds a sheet's light in step with the heat, which throbs. */
function shine({ pen, time }: Painting, gate: GateState, sheet: Sheet): void {
  if (gate.heat < 0.02) return;
  const strength = gate.heat * (0.85 + 0.06 * Math.sin(time * 5) + 0.1 * gate.inflow);
  pen.shining(() => pen.faint(strength, () => sheet.blit(pen)));
}

/** A ring of sparks flies out for each visitor who goes through. */
function paintEntries({ pen, events, time }: Painting): void {
  const entries = events.filter(({ kind }) => kind === "gate_entered").slice(-MOST_BURSTS);
  for (const entry of entries) {
    const share = (time - entry.time) / BURST_SECONDS;
    if (share <= 0 || share >= 1) continue;
    for (let spark = 0; spark < 48; spark++) {
      const radius = HALO * mix(0.6, 1, chance(27, spark)) * (1 - (1 - share) ** 3);
      const angle = (spark * TURN_RAD) / 48 + share;
      const tail = polar(CENTRE, radius * (0.7 + 0.3 * share), angle - 0.1 * (1 - share));
      pen.taper(LIGHT.gold, polar(CENTRE, radius, angle), 3.4 * (1 - share), tail, 0);
    }
  }
}

function whirlAngle(gate: GateState, time: number, opening: number): number {
  return orbitAngle(gate, opening * 0.7) + TURN_RAD * cycle(time / DRIFT_SECONDS);
}

function cutSheets(workshop: Workshop, geography: Geography) {
  const { x, y, radius, outer } = geography.gate;
  const whirl = workshop.shining(square(0, 0, radius + 9), (pen) => paintWhirl(pen, radius));
  const light = workshop.shining(square(x, y, outer + 30), (pen) => {
    paintRingLight(pen, geography, 0.3);
    pen.glow(LIGHT.ember, 0.3, x, y, outer + 30);
    pen.glow(LIGHT.gold, 1, x, y, radius * 0.95);
    pen.glow(LIGHT.white, 1, x, y, radius * 0.7);
    for (const reach of [0.5, 0.35]) pen.glow(LIGHT.core, 1, x, y, radius * reach);
  });
  const flare = workshop.shining(square(x, y, outer + 60), (pen) => {
    pen.glow(LIGHT.ember, 0.9, x, y, outer + 60);
    pen.faint(0.5, () => paintRingLight(pen, geography, 1));
    pen.glow(LIGHT.gold, 0.4, x, y, radius);
  });
  const rays = workshop.shining(square(x, y, HALO), (pen) => paintRays(pen, geography));
  return { whirl, light, flare, rays };
}

function paintMotes({ pen, geography, time }: Painting, gate: GateState): void {
  const opening = geography.gate.radius;
  const whirl = whirlAngle(gate, time, opening);
  // The faster the rift, the longer the streak that each mote draws.
  const streak = 0.0045 * gate.rate;
  for (let index = 0; index < MOTES; index++) {
    const { radius, angle, presence } = moteOf(gate, index, opening);
    const onArm = smooth(-0.6, 1, Math.cos(ARMS * (angle - whirl - trail(radius))));
    const twinkle = 0.75 + 0.25 * Math.sin(time * (1 + (index % 5) * 0.5) + index);
    const size = mix(1.2, 3.2, chance(24, index) ** 2) * mix(0.6, 1.15, onArm) * twinkle * presence;
    const color = index % 3 ? LIGHT.gold : LIGHT.white;
    const head = polar(CENTRE, radius, angle);
    if (streak < 0.02) pen.oval(color, head.x, head.y, size);
    else pen.taper(color, head, size, polar(CENTRE, radius + gate.inflow * 9, angle - streak), 0.2);
  }
}

function paintOpening(painting: Painting, gate: GateState): void {
  const { pen, geography, time } = painting;
  const { rays, whirl } = painting.cached(cutSheets);
  shine(painting, gate, rays);
  const angle = whirlAngle(gate, time, geography.gate.radius);
  pen.at({ ...geography.gate, angle }, () => whirl.warp(pen));
}

function paintLight(painting: Painting, gate: GateState): void {
  const { pen, geography } = painting;
  const { light, flare } = painting.cached(cutSheets);
  light.blit(pen);
  shine(painting, gate, flare);
  pen.at(geography.gate, () => {
    paintMotes(painting, gate);
    paintEntries(painting);
  });
}

/**
 * `rate` is in degrees a second: a mote at radius r orbits at rate * 180 / (r + 90). `heat` is 0 to
 * 1, and `inflow` 0 to 1.8. `wheel` and `sink` are the sums of `rate` and of `inflow` over time,
 * geared down, from 0 to 2 pi, so whole multiples of them never jump.
 */
export const gatePainter: Painter<GateState> = {
  kind: "gate",
  atRest: (gate) => ({ ...gate, mode: "idle", rate: 0, heat: 0, inflow: 0 }),
  behindIsland: paintOpening,
  onIsland: paintLight,
};
