/**
 * Every string that a visitor reads or hears. `{name}` stands for a value. A string that depends on
 * `{count}` has a form for each of its language's plural categories. The keys are public, since a
 * page may replace any of them through the element's `strings`.
 */

export const ENGLISH = {
  // The controls
  pause: "Pause",
  play: "Play",
  switchScene: "Switch scene",
  copyLink: "Copy link",
  linkCopied: "Link copied. Whoever opens it joins you here.",
  copyByHand: "Copy this link",
  rejoining: "Connection lost. Rejoining…",

  // A narrow view
  lookLeft: "Look left",
  lookRight: "Look right",
  findCloud: "Show where the cloud is",

  // Visitors
  viewers: { one: "Just you here", other: "{count} here" },

  // The picture, for a screen reader
  pictureOfMeadow: "{name}: a landscape at dusk, shared by everyone here.",
  pictureOfLake: "{name}: a lake at dusk, and a ring of stones, shared by everyone here.",
  pictureTablet: "A stone tablet reads: {text}.",
  pictureText: "Lettering reads: {text}.",
  pictureFireflies: "Fireflies gather at each visitor's pointer.",

  // The cloud
  cloud: "The cloud, {mood}. Arrow keys push it, and Enter pets it.",
  calm: "calm",
  happy: "happy",
  petted: "petted",
  dizzy: "dizzy",
  sulking: "sulking",
  tilt: "Tilt",
  tiltHowTo: "Tip your device to slide the cloud.",
  tiltPaused: "Tilt stays off while motion is paused.",
  tiltNeedsHttps: "Tilt needs a secure (https) address.",
  tiltNoSensor: "This device reports no tilt.",
  tiltDenied: "This page may not use the motion sensors.",

  // The ways home
  goHome: "Go home",
  gate: "The gate. Enter it to go home.",
  missing: "Nothing at {path}",
};
