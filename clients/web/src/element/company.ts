/** What the count says to a visitor who is alone: who came before, or that they may be the first. */

import type { StringKey } from "../ui/strings";
import { markKindOf } from "../world/garden";
import type { Scene, State } from "../world/generated";

/** Today's visits may include this one, so it takes two to tell of anyone else. */
export function companyOf({ viewers, visits, garden }: State, scene: Scene): [StringKey, number] {
  const kind = markKindOf(scene);
  if (viewers > 1) return ["viewers", viewers];
  if (visits?.today > 1) return ["visitsToday", visits.today];
  if (visits?.yesterday > 0) return ["visitsYesterday", visits.yesterday];
  if (garden?.length) return [`${kind}Count`, garden.length];
  return [garden ? `${kind}First` : "welcome", 0];
}
