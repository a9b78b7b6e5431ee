/**
 * Every string that a visitor reads or hears. `{name}` stands for a value. A string that depends on
 * `{count}` has a form for each of its language's plural categories. The keys are public, since a
 * page may replace any of them through the element's `strings`. languages/ has the translations.
 */

export const ENGLISH = {
  // The controls
  pause: "Pause",
  play: "Play",
  sound: "Sound",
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
  viewers: "{count} here",
  visitsToday: { one: "{count} visit today", other: "{count} visits today" },
  visitsYesterday: { one: "{count} visit yesterday", other: "{count} visits yesterday" },
  welcome: "Welcome",
  hideVisitors: "Hide other visitors",
  greet: "Greet the others",
  greeted: "Another visitor greets you.",
  wave: "Wave",
  heart: "Send a heart",
  note: "Send a tune",
  star: "Send a star",

  // The garden
  flowerPlant: "Plant a flower",
  flowerPlanted: "Planted. Come back tomorrow to see it bloom.",
  flowerFirst: "Plant the first flower",
  flowerCount: { one: "{count} flower planted", other: "{count} flowers planted" },
  lanternPlant: "Float a lantern",
  lanternPlanted: "Afloat, for all who come after you.",
  lanternFirst: "Float the first lantern",
  lanternCount: { one: "{count} lantern afloat", other: "{count} lanterns afloat" },
  plantMarker: "Arrow keys choose the place. Enter confirms it, and Escape cancels.",
  plantWait: {
    one: "Yours is still settling in. You can add another in a second.",
    other: "Yours is still settling in. You can add another in {count} seconds.",
  },
  plantTooSoon: "Yours is still settling in. You can add another in a minute.",
  plantDailyLimit: "That is plenty for one day, thank you. Come back tomorrow.",
  plantNoPlace: "Sorry, there is no open place for one here.",
  plantNoStorage: "Sorry, this site cannot keep any more just now.",

  // Hints for a first visit
  throwHint: "Grab the cloud, and throw it",
  flowerHint: "Tap the grass to plant a flower",
  lanternHint: "Tap the water to float a lantern",
  lookHint: "Drag to look around",
  greetHint: "The little lights are other visitors. Tap one to wave",

  // The picture, for a screen reader
  pictureOfMeadow: "{name}: a landscape, shared by everyone here.",
  pictureOfLake: "{name}: a lake and a ring of stones, shared by everyone here.",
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

  // The sliders of ?inspect
  hour: "Hour",
  weather: "Weather",
  season: "Season",
  followRoom: "Follow the room",
  clear: "clear",
  fog: "fog",
  rain: "rain",
  storm: "storm",
  snow: "snow",
  spring: "spring",
  summer: "summer",
  autumn: "autumn",
  winter: "winter",

  // A scene's objects
  body: "{label}. Arrow keys push it, and Enter kicks it.",

  // The ways home
  goHome: "Go home",
  gate: "The gate. Enter it to go home.",
  missing: "Nothing at {path}",
  suggestions: "Perhaps you meant",
};

/** What the daemon's own page says without a script. The build writes it into page.html. */
export const PAGE = {
  gallery: "Gallery",
  description: "A living scene that everyone on this page shares.",
  notFound: "Page not found",
  nothingAt: "There is nothing at {path}.",
  thisAddress: "this address",
  waiting: "The scene will appear as soon as it can be reached.",
  needsScript: "It needs JavaScript.",
};

export type StringKey = keyof typeof ENGLISH;
export type Plural = { readonly [Form in Intl.LDMLPluralRule]?: string } & {
  readonly other: string;
};
/** Each file of languages/ has both of these, so none can lack a string. */
export type Translation = { readonly [Key in StringKey]: string | Plural };
export type PageWords = typeof PAGE;
