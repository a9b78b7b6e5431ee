/** Where objects are on the stage, and which one a press is for. The server's touch.c has the rule. */

import type { Point } from "../../math/coordinates";
import { Projection } from "../../views/meadow/space/projection";
import type { Camera, ObjectState, Part, Scene, Vector } from "../../world/generated";

/** A press may miss by this much, in stage units. */
const PRESS_SLACK = 24;

/** What hello's `geography` has under `objects`. */
interface Survey {
  readonly camera: Camera;
  readonly places: Readonly<Record<string, { readonly box: number[]; readonly depth: number }>>;
}

/** An object as it is seen: its middle, half its size, and how far off it is in metres. */
export interface Target extends Point {
  readonly id: string;
  readonly part: Part;
  readonly half: Point;
  readonly depth: number;
}

export type ObjectStates = Readonly<Record<string, Partial<ObjectState>>>;

export function centreOf({ x = 0, y = 0, z = 0 }: Partial<ObjectState> = {}): Vector {
  return [x, y, z];
}

export function takesPresses({ part }: Target): boolean {
  return Boolean(part.body || part.toggle || part.tap);
}

/** How far a point is outside it, in stage units. */
export function missOf(target: Target, point: Point): number {
  const [across, down] = [Math.abs(point.x - target.x), Math.abs(point.y - target.y)];
  if (target.part.body) return Math.max(0, Math.hypot(across, down) - target.half.x);
  return Math.hypot(...[across - target.half.x, down - target.half.y].map((by) => Math.max(0, by)));
}

function withIds(parts: readonly Part[]): Part[] {
  return parts.flatMap((part) => [...(part.id ? [part] : []), ...withIds(part.children)]);
}

export class Targets {
  /** In the scene's order. */
  readonly all = new Map<string, Target>();
  readonly projection?: Projection;

  constructor(scene: Scene, geography: unknown) {
    const survey = (geography as { objects?: Survey } | null)?.objects;
    if (!survey) return;
    this.projection = new Projection(survey.camera);
    for (const part of withIds(scene.parts)) {
      const id = part.id as string;
      const { box, depth } = survey.places[id];
      const half = { x: (box[2] - box[0]) / 2, y: (box[3] - box[1]) / 2 };
      this.all.set(id, { id, part, half, depth, x: box[0] + half.x, y: box[1] + half.y });
    }
  }

  /** Moves each body to where it is drawn. */
  follow(states: ObjectStates): void {
    const { projection } = this;
    for (const [id, target] of this.all) {
      if (!projection || !target.part.body) continue;
      const seen = projection.project(centreOf(states[id]));
      const radius = (target.part.size[0] * projection.focal) / 2 / seen.depth;
      this.all.set(id, { ...target, ...seen, half: { x: radius, y: radius } });
    }
  }

  /** Bodies come first, then the nearest miss, and then the nearest to the eye. */
  pressedAt(point: Point, slack = PRESS_SLACK): Target | undefined {
    const isHit = (each: Target) => each.depth > 0 && missOf(each, point) <= slack;
    const rank = (each: Target) => (each.part.body && missOf(each, point) <= PRESS_SLACK ? 0 : 1);
    return [...this.all.values()]
      .filter((each) => takesPresses(each) && isHit(each))
      .sort(
        (a, b) => rank(a) - rank(b) || missOf(a, point) - missOf(b, point) || a.depth - b.depth,
      )[0];
  }
}
