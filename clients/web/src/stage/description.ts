/** What a screen reader is told of the picture. */

import type { Strings } from "../ui/strings";
import type { Part, Scene } from "../world/generated";

const PICTURES = {
  meadow: "pictureOfMeadow",
  404: "pictureOfLake",
  strip: "pictureOfMeadow",
  fireflies: undefined,
} as const;

/** A text that shows a value is left out, since this is not kept up to date. */
function textsOf(parts: readonly Part[]): string[] {
  return parts.flatMap(({ text, children }) => [
    ...(text && !text.includes("{") ? [text] : []),
    ...textsOf(children),
  ]);
}

export function describeScene({ name, view, cast, parts }: Scene, strings: Strings): string {
  const texts = view === "meadow" ? [...new Set(textsOf(parts))] : [];
  const picture = PICTURES[view];
  const sentences = [
    picture ? strings.get(picture, { name }) : `${name}.`,
    cast.tablet && strings.get("pictureTablet", { text: cast.tablet.text }),
    texts.length > 0 && strings.get("pictureText", { text: texts.join("; ") }),
    cast.fireflies && strings.get("pictureFireflies"),
  ];
  return sentences.filter(Boolean).join(" ");
}
