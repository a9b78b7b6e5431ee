/** What a screen reader is told of the picture. */

import type { Strings } from "../ui/strings";
import type { Scene } from "../world/generated";

export function describeScene({ name, view, cast }: Scene, strings: Strings): string {
  const sentences = [
    strings.get(view === "404" ? "pictureOfLake" : "pictureOfMeadow", { name }),
    cast.tablet && strings.get("pictureTablet", { text: cast.tablet.text }),
    cast.fireflies && strings.get("pictureFireflies"),
  ];
  return sentences.filter(Boolean).join(" ");
}
