/** Loads only the widgets that a scene's view has a use for. */

import type { WidgetKind } from "../stage/widget";
import type { Scene } from "../world/generated";

export async function widgetsFor(
  { view }: Scene,
  inspects: boolean,
): Promise<readonly WidgetKind[]> {
  if (view === "fireflies") return [];
  if (!inspects) return (await (view === "strip" ? import("./people") : import("./list"))).WIDGETS;
  const [{ WIDGETS }, { SkyWidget }] = await Promise.all([
    import("./list"),
    import("./sky/widget"),
  ]);
  return [...WIDGETS, SkyWidget];
}
