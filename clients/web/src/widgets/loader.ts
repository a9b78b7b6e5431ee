/** Loads only the widgets that a scene's view has a use for. */

import type { WidgetKind } from "../stage/widget";
import type { Scene } from "../world/generated";

export async function widgetsFor(
  { view }: Scene,
  inspects: boolean,
): Promise<readonly WidgetKind[]> {
  if (view === "fireflies") return [];
  return (await (view === "strip" && !inspects ? import("./people") : import("./list"))).WIDGETS;
}
