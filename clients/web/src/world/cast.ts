/** Finds the actors of each kind in a scene's cast, and each one's part of the state. */

import type { Scene, State } from "./generated";

/** What every view's painters say of themselves. */
export interface PainterOfKind {
  /** The kind of actor that it paints, as a scene's `cast` names it. */
  readonly kind: string;
  /** Where the state has its actor, if that is not under the actor's name. */
  readonly stateKey?: string;
  /** Painters with a higher one paint later, and so in front. Absent: 0. */
  readonly zIndex?: number;
}

export interface Actor<Painter> {
  readonly painter: Painter;
  readonly settings: unknown;
  stateIn(state: State): unknown;
}

/** Every actor of the scene that one of `painters` can paint, from back to front. */
export function actorsOf<Painter extends PainterOfKind>(
  { cast }: Scene,
  painters: readonly Painter[],
): Actor<Painter>[] {
  const entries: [string, { readonly kind?: string }][] = Object.entries(cast);
  const inOrder = [...painters].sort((a, b) => (a.zIndex ?? 0) - (b.zIndex ?? 0));
  return inOrder.flatMap((painter) =>
    entries
      .filter(([name, settings]) => (settings.kind ?? name) === painter.kind)
      .map(([name, settings]) => ({
        painter,
        settings,
        stateIn: (state) => Reflect.get(state, painter.stateKey ?? name),
      })),
  );
}
