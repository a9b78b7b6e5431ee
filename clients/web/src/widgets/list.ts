/** Every widget, from back to front. A press goes to the foremost one that it hits. */

import type { WidgetKind } from "../stage/widget";
import { CloudWidget } from "./cloud/widget";
import { GardenWidget } from "./garden/widget";
import { GateWidget } from "./gate/widget";
import { HintsWidget } from "./hints/widget";
import { ObjectsWidget } from "./objects/widget";
import { PanWidget } from "./pan/widget";
import { SkyWidget } from "./sky/widget";
import { SoundWidget } from "./sound/widget";
import { VisitorsWidget } from "./visitors/widget";

export const WIDGETS: readonly WidgetKind[] = [
  GardenWidget,
  VisitorsWidget,
  GateWidget,
  ObjectsWidget,
  CloudWidget,
  PanWidget,
  HintsWidget,
  SkyWidget,
  SoundWidget,
];
