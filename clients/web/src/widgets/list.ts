/** A visitor's widgets, from back to front. A press goes to the foremost one that it hits. */

import type { WidgetKind } from "../stage/widget";
import { CloudWidget } from "./cloud/widget";
import { GateWidget } from "./gate/widget";
import { HintsWidget } from "./hints/widget";
import { ObjectsWidget } from "./objects/widget";
import { PanWidget } from "./pan/widget";
import { WIDGETS as PEOPLE } from "./people";
import { SoundWidget } from "./sound/widget";

export const WIDGETS: readonly WidgetKind[] = [
  ...PEOPLE,
  GateWidget,
  ObjectsWidget,
  CloudWidget,
  PanWidget,
  HintsWidget,
  SoundWidget,
];
