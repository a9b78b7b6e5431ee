/** The hindmost widgets, for the other visitors and their marks. A strip needs no more. */

import type { WidgetKind } from "../stage/widget";
import { GardenWidget } from "./garden/widget";
import { VisitorsWidget } from "./visitors/widget";

export const WIDGETS: readonly WidgetKind[] = [GardenWidget, VisitorsWidget];
