/** Every widget, from back to front. A press goes to the foremost one that it hits. */

import type { WidgetKind } from "../stage/widget";
import { CloudWidget } from "./cloud/widget";
import { GateWidget } from "./gate/widget";
import { PanWidget } from "./pan/widget";
import { PointersWidget } from "./pointers/widget";

export const WIDGETS: readonly WidgetKind[] = [GateWidget, PointersWidget, CloudWidget, PanWidget];
