// Written by deploy/generate/run from the server's tables. Do not edit.
// A scene is in canonical form, as the server hands it out: defaults are filled in.
// docs/reference/scene-keys.md has its units and ranges.

export type Pair = readonly [number, number];
export type Vector = readonly [number, number, number];

/** "#rrggbb" */
export type Color = string;

export interface Camera {
  /** Where it stands. */
  readonly position: Vector;
  /** What it looks at. */
  readonly target: Vector;
  /** The vertical field of view. */
  readonly fov: number;
}

export interface Moon {
  /** Its direction. */
  readonly azimuth: number;
  /** Its angle above the horizon. */
  readonly elevation: number;
  /** The angle across it; 0 for no moon. */
  readonly size: number;
  /** Its colour. */
  readonly color: Color;
}

export interface Sun {
  /** Its direction. */
  readonly azimuth: number;
  /** How strong it is. */
  readonly intensity: number;
  /** Its colour. */
  readonly color: Color;
}

export interface Sky {
  /** The colour overhead. */
  readonly zenith: Color;
  /** The colour partway down. */
  readonly middle: Color;
  /** The colour at the horizon. */
  readonly horizon: Color;
  /** What far things fade to. */
  readonly haze: Color;
  /** The distance at which the haze has taken most of a thing's colour. */
  readonly visibility: number;
  /** The share of the stars that are out. */
  readonly stars: number;
  /** How strongly the thin, lit clouds near the horizon show; 0 removes them. */
  readonly streaks?: number;
  /** Lines of far hills. */
  readonly ridges: number;
  /** The moon. */
  readonly moon: Moon;
  /** The last light, from low on the horizon. */
  readonly sun: Sun;
}

export interface Ground {
  /** Its colour. */
  readonly color: Color;
  /** What it is mottled with. */
  readonly patches: Color;
  /** How thickly short, still grass grows on it. */
  readonly tufts: number;
}

export interface Palette {
  /** The sky overhead at dusk. */
  readonly sky?: Color;
  /** The afterglow at dusk, and the edges that it lights. */
  readonly horizon?: Color;
  /** The far clouds at dusk. */
  readonly clouds?: Color;
  /** The far peaks and ridges. */
  readonly mountains?: Color;
  /** The near hill, and the mainland. */
  readonly hills?: Color;
  /** The rocks, and the ring. */
  readonly stone?: Color;
  /** The tablet's face. */
  readonly tablet?: Color;
  /** The tablet's text. */
  readonly letters?: Color;
  /** Trees, moss and grass, in summer. */
  readonly foliage?: Color;
  /** Trunks, and the boat. */
  readonly wood?: Color;
  /** The lake's tint over its reflection. */
  readonly water?: Color;
  /** The whirl in the gate. */
  readonly rift?: Color;
  /** Lamps, fireflies, and the heart of the whirl. */
  readonly light?: Color;
}

export interface Day {
  /** A story day of this length, on the room's clock. It begins at dusk, and lingers in dusk and night. */
  readonly minutes?: number;
  /** With `longitude`, the real sun, moon and season of a place. North is positive. */
  readonly latitude?: number;
  /** East is positive. */
  readonly longitude?: number;
  /** Holds the day at this hour. The sun rises at 6 and sets at 18. */
  readonly hour?: number;
  /** Holds one season. */
  readonly season?: "spring" | "summer" | "autumn" | "winter";
}

export interface Weather {
  /** The least and the most cloud cover in clear weather. */
  readonly cover: Pair;
  /** What may come, of `clear`, `rain`, `storm`, `snow` and `fog`. */
  readonly kinds?: readonly ("clear" | "rain" | "storm" | "snow" | "fog")[];
}

export interface Rhythm {
  /** One cycle. */
  readonly period: number;
  /** Where the wave travels: any vector but zero. */
  readonly direction: Vector;
  /** The distance between parts that move in step. */
  readonly wavelength?: number;
  /** Shifts the whole rhythm. */
  readonly phase: number;
}

export interface Light {
  /** How strong it is. */
  readonly intensity: number;
  /** How far it reaches. */
  readonly range: number;
  /** Its colour. */
  readonly color: Color;
}

export interface AnimationWithRhythm {
  /** The name of the rhythm to follow. */
  readonly rhythm: string;
  /** Moves by `sway * s` along the rhythm's direction. */
  readonly sway: number;
  /** Moves by `lift * s` along the world's up. */
  readonly lift: number;
  /** Responds later. */
  readonly delay: number;
  /** Leans downwind about the pivot by `bend * (1 + s) / 2`, so it is upright in the trough. Gusts add to it. An error if the rhythm is vertical. */
  readonly bend: number;
  /** Scales by `1 + pulse * s` about its position. */
  readonly pulse: number;
  /** Its `emissive` and its `light` are dimmed to `1 - glow * (1 - s) / 2`. */
  readonly glow: number;
  /** What it leans about, measured from its position. */
  readonly pivot?: Vector;
}

export interface AnimationWithoutRhythm {
  /** One cycle of its own wave. */
  readonly period: number;
  /** Shifts its own wave. */
  readonly phase: number;
  /** Moves by `amplitude * s`. */
  readonly amplitude: Vector;
  /** Spins about its position by the rotation vector `angular_velocity * t`. */
  readonly angular_velocity: Vector;
  /** Leans about the pivot by the rotation vector `swing * s`. */
  readonly swing: Vector;
  /** Scales by `1 + pulse * s` about its position. */
  readonly pulse: number;
  /** Its `emissive` and its `light` are dimmed to `1 - glow * (1 - s) / 2`. */
  readonly glow: number;
  /** What it leans about, measured from its position. */
  readonly pivot?: Vector;
}

export type Animation = AnimationWithRhythm | AnimationWithoutRhythm;

export interface Variation {
  /** As a share of its size. */
  readonly size: number;
  /** About the vertical. */
  readonly turn: number;
  /** From the vertical. */
  readonly lean: number;
  /** As a share of its brightness. */
  readonly tint: number;
}

export interface Scatter {
  /** How many copies. */
  readonly count: number;
  /** The rectangle to fill: its full extents along x and z. */
  readonly area?: Pair;
  /** A ring to fill: its inner and outer radius. */
  readonly ring?: Pair;
  /** The stretch of the ring, from one azimuth to another. */
  readonly arc?: Pair;
  /** Circles to keep free, each [x, z, radius] in the parent's frame. */
  readonly clear: readonly Vector[];
  /** Crowds the copies toward an area's +z edge, or a ring's inner edge. */
  readonly bias: number;
  /** Another number gives another arrangement. */
  readonly seed: number;
  /** How far a copy may differ, either way. */
  readonly variation: Variation;
}

export interface Toggle {
  /** How it starts. */
  readonly on: boolean;
}

export interface Body {
  /** The share of its speed that it keeps when it hits something head on. */
  readonly bounce: number;
}

export interface Zone {
  /** The cue to fire. */
  readonly cue: string;
}

export interface Part {
  /** For messages, `pose` and `?inspect`. It need not be unique. */
  readonly name: string;
  /** It fills the box of its `size`. A `group` draws nothing. */
  readonly shape: "box" | "sphere" | "cylinder" | "cone" | "blade" | "group" | "rock" | "dome" | "disc" | "pond" | "pine" | "bush" | "fern" | "flower" | "trunk" | "text" | "image" | "model";
  /** The shape's full extent. A group's default is zero, so that it leans about its position. */
  readonly size: Vector;
  /** The shape's centre, in the parent's frame. */
  readonly position: Vector;
  /** Its turn at rest: the matrix Rx Ry Rz. */
  readonly rotation: Vector;
  /** Its colour. It tints an `image` or a `model`, whose default is white. */
  readonly color: Color;
  /** The colour at its top, to which `color` fades from the bottom. */
  readonly tip?: Color;
  /** How strongly it shines in its own colour. */
  readonly emissive: number;
  /** Shows its exact colour, with no light or haze. */
  readonly unlit?: boolean;
  /** What a [`text`](artwork.md#text) says, in any script. `{name}` shows one of the `values`. */
  readonly text?: string;
  /** The kind of letters of a `text`. */
  readonly font?: "sans" | "serif" | "mono";
  /** The file of an [`image` or a `model`](artwork.md), relative to the scene's. */
  readonly src?: string;
  /** Lights what is near it. */
  readonly light?: Light;
  /** How it moves: with a rhythm, or by itself. `s` is the wave, from -1 to 1. */
  readonly animation?: Animation;
  /** Repeats the part, with its children, around its position. */
  readonly scatter?: Scatter;
  /** Makes it an object, which can have a behaviour and be named by a cue. It is unique, has up to 32 of `a-z 0-9 _ -`, and is not in or under a `scatter`. */
  readonly id?: string;
  /** What a screen reader calls it. */
  readonly label?: string;
  /** A tap flips it. Off, its shine, light and own motion ease to nothing, and so do its children's. */
  readonly toggle?: Toggle;
  /** A ball as wide as the part, to grab, throw and kick. */
  readonly body?: Body;
  /** Bodies bounce off it. On a group with no `size`, they bounce off its children. */
  readonly solid?: boolean;
  /** Fires a cue each time a body's centre enters its box. */
  readonly zone?: Zone;
  /** The cue that a tap fires, at most twice a second. */
  readonly tap?: string;
  /** Parts that inherit its whole transform, but not its size or brightness. */
  readonly children: readonly Part[];
}

export interface CueAction {
  /** Adds to this value. */
  readonly add?: string;
  /** How much. */
  readonly by?: number;
  /** Sets this value, or the toggle with this id. */
  readonly set?: string;
  /** A whole number for a value; `true` or `false` for a toggle. */
  readonly to?: number | boolean;
  /** Puts the object with this id back as the scene has it. */
  readonly reset?: string;
  /** Shows a burst of these. */
  readonly burst?: "petals" | "sparks" | "confetti";
  /** Starts a gust of this strength, toward the right. */
  readonly gust?: number;
  /** The id of the part at which a burst or a gust starts. */
  readonly at?: string;
}

export interface FirefliesSettings {
  /** How many. */
  readonly count: number;
}

export interface CloudSettings {
  /** Where it starts on the stage. */
  readonly home: Pair;
  /** Its colour, from which its lights and shades are mixed. */
  readonly color?: Color;
}

export interface TabletSettings {
  /** Up to 34 whole characters of any script. */
  readonly text: string;
  /** The text, split into the pieces that fall. */
  readonly characters: readonly string[];
}

export interface AircraftSettings {
  /** For an actor with a name of its own. */
  readonly kind?: "aircraft";
}

export interface JaySettings {
  /** For an actor with a name of its own. */
  readonly kind?: "jay";
  /** The perch that it starts on. */
  readonly perch?: number;
  /** How far to the right of each perch it sits, in stage units, so that two can share one. */
  readonly offset?: number;
  /** In the meadow view, the `name` of the parts that it perches on, or of their group. */
  readonly on?: string;
}

export interface AnglerSettings {
  /** For an actor with a name of its own. */
  readonly kind?: "angler";
  /** The mean wait for a bite. */
  readonly mean_wait: number;
  /** How far to the right of its usual place the boat lies, in stage units. */
  readonly offset?: number;
}

export interface CatSettings {
  /** For an actor with a name of its own. */
  readonly kind?: "cat";
  /** The left and right ends of the ground that it lives on, at least 104 stage units apart. */
  readonly range?: Pair;
}

export interface TriathleteSettings {
  /** For an actor with a name of its own. */
  readonly kind?: "triathlete";
  /** How far into the swim it is when a room begins. */
  readonly head_start?: number;
}

export type PetSettings = Readonly<Record<string, never>>;

export type GateSettings = Readonly<Record<string, never>>;

export type RopeSettings = Readonly<Record<string, never>>;

export type StickSettings = Readonly<Record<string, never>>;

export interface GardenSettings {
  /** How many marks it holds. When it is full, the oldest yields to a new one. */
  readonly capacity: number;
}

export interface FishSettings {
  /** For an actor with a name of its own. */
  readonly kind?: "fish";
  /** How many. */
  readonly count: number;
  /** Up to 8 colours. Each fish has one of them in turn, with patches of the next. */
  readonly colors?: readonly Color[];
  /** Of the longest fish. In a small pond they are shorter. */
  readonly length: number;
  /** The `name` of the pond that they live in. */
  readonly pond?: string;
}

export interface Cast {
  /** Lights that gather at a pointer. */
  readonly fireflies?: FirefliesSettings;
  /** The cloud that anyone can throw. Only in the meadow or 404 view. */
  readonly cloud?: CloudSettings;
  /** The stone whose letters fall. Only in the 404 view. */
  readonly tablet?: TabletSettings;
  /** Jets and propeller planes. Only in the meadow or 404 view. A scene may have several. */
  readonly aircraft?: AircraftSettings;
  /** A jay that hops from perch to perch. Only in the meadow or 404 view. A scene may have several. */
  readonly jay?: JaySettings;
  /** An angler in a boat. Only in the 404 view. A scene may have several. */
  readonly angler?: AnglerSettings;
  /** A cat that dozes, strolls, and purrs when stroked. Only in the meadow or 404 view. A scene may have several. */
  readonly cat?: CatSettings;
  /** A triathlete who swims, cycles and climbs the mountain. Only in the 404 view. A scene may have several. */
  readonly triathlete?: TriathleteSettings;
  /** The pet on the keystone. Only in the 404 view. Needs `gate`. */
  readonly pet?: PetSettings;
  /** The ring of stones that leads home. Only in the 404 view. */
  readonly gate?: GateSettings;
  /** The rope. Only in the 404 view. Needs `gate`. */
  readonly rope?: RopeSettings;
  /** The child with a stick. Only in the 404 view. Needs `gate`. */
  readonly stick?: StickSettings;
  /** What visitors leave for 30 days: flowers on open ground, or in the 404 view lanterns on the lake. Only in the meadow or 404 or strip view. */
  readonly garden?: GardenSettings;
  /** Fish that swim in a pond, and come to a pointer. Only in the meadow view. A scene may have several. */
  readonly fish?: FishSettings;
}

export interface Scene {
  /** Where an editor finds the schema. */
  readonly $schema?: string;
  /** The file format. One newer than the daemon's is refused. */
  readonly format: 1;
  /** The title. The scene's address uses the file's name. */
  readonly name: string;
  /** `meadow` draws the parts in 3D; `404` draws the lake; `strip` is a band of grass for a footer; `fireflies` draws them alone, on a transparent ground. */
  readonly view: "meadow" | "404" | "strip" | "fireflies";
  /** Where the meadow view is seen from. */
  readonly camera?: Camera;
  /** The meadow view's sky and light: dusk, by default. */
  readonly sky: Sky;
  /** The plane y = 0. */
  readonly ground: Ground;
  /** The 404 view's colours, by material. Each is the material's main tone at dusk: its lights and shades, and its colours at other hours, are mixed from that. */
  readonly palette?: Palette;
  /** How the sun, the moon and the seasons go on. */
  readonly day?: Day;
  /** The weather that all viewers share. */
  readonly weather: Weather;
  /** Travelling waves, by name, that parts can follow. A name has up to 47 bytes and no dot or bracket, and appears in the state with A to Z in lower case. */
  readonly rhythms: Readonly<Record<string, Rhythm>>;
  /** The shapes of the meadow view. */
  readonly parts: readonly Part[];
  /** Whole numbers, by name, that a room keeps. Each is given as it starts. */
  readonly values?: Readonly<Record<string, number>>;
  /** Lists of actions, by name, that a `zone`, a `tap` or the owner can fire. */
  readonly cues?: Readonly<Record<string, readonly CueAction[]>>;
  /** The actors: each is its settings, `true` for the defaults, or `false` to leave it out. */
  readonly cast: Cast;
}

export interface RhythmsState {
  readonly phase: number;
}

export interface GustsRow {
  readonly row: number;
  readonly x: number;
  readonly y: number;
  readonly heading: number;
  readonly strength: number;
  readonly radius: number;
}

export interface PointersRow {
  readonly row: number;
  readonly viewer: number | null;
  readonly x: number;
  readonly y: number;
}

export interface VisitsState {
  readonly today: number;
  readonly yesterday: number;
}

export interface WispsRow {
  readonly row: number;
  readonly viewer: number | null;
  readonly x: number;
  readonly y: number;
}

export interface FirefliesRow {
  readonly row: number;
  readonly x: number;
  readonly y: number;
  readonly phi: number;
  readonly omega: number;
}

export interface CloudState {
  readonly x: number;
  readonly y: number;
  readonly squash: number;
  readonly axis: "x" | "y";
  readonly mood: "calm" | "happy" | "petted" | "dizzy" | "sulking";
  readonly holder: number | null;
}

export interface LettersRow {
  readonly row: number;
  readonly state: "set" | "falling" | "sinking" | "gone" | "returning";
  readonly age: number;
  readonly duration: number;
  readonly x: number;
  readonly y: number;
  readonly angle: number;
}

export interface AircraftRow {
  readonly row: number;
  readonly kind: "jet" | "propeller";
  readonly x: number;
  readonly y: number;
  readonly vx: number;
  readonly vy: number;
}

export interface JayState {
  readonly depth: number;
  readonly rest_x: number;
  readonly rest_y: number;
  readonly rest_depth: number;
  readonly state: "perched" | "hopping" | "leaving" | "away" | "returning";
  readonly age: number;
  readonly duration: number;
  readonly x: number;
  readonly y: number;
  readonly facing: number;
}

export interface AnglerState {
  readonly state: "bait" | "cast" | "wait" | "strike" | "fight" | "land" | "lose" | "toss" | "release";
  readonly age: number;
  readonly duration: number;
  readonly x: number;
  readonly y: number;
  readonly weight: number;
}

export interface CatState {
  readonly ground: number;
  readonly scale: number;
  readonly depth: number;
  readonly state: "lying" | "rising" | "walking" | "standing" | "eating" | "settling";
  readonly age: number;
  readonly duration: number;
  readonly x: number;
  readonly y: number;
  readonly facing: number;
  readonly tilt: number;
  readonly rise: number;
  readonly mood: "calm" | "watchful" | "purring";
}

export interface TriathleteState {
  readonly leg: "swim" | "wade" | "mount" | "bike" | "dismount" | "run" | "climb" | "summit" | "descend" | "rest" | "stroll";
  readonly age: number;
  readonly duration: number;
  readonly x: number;
  readonly y: number;
  readonly facing: number;
}

export interface PetState {
  readonly state: "seated" | "leaving" | "visiting" | "returning" | "diving" | "gone" | "arriving";
  readonly age: number;
  readonly duration: number;
  readonly x: number;
  readonly y: number;
  readonly facing: number;
  readonly scale: number;
  readonly spin: number;
  readonly watching: boolean;
  readonly gaze: number;
}

export interface GateState {
  readonly mode: "idle" | "hot" | "entered";
  readonly rate: number;
  readonly heat: number;
  readonly inflow: number;
  readonly wheel: number;
  readonly sink: number;
}

export interface RopeState {
  readonly angle: number;
  readonly rate: number;
  readonly length: number;
  readonly breeze: number;
}

export interface StickState {
  readonly state: "held" | "caught" | "gone" | "fetching";
  readonly age: number;
  readonly duration: number;
  readonly radius: number;
  readonly angle: number;
}

export interface SkyState {
  readonly sun_elevation: number;
  readonly sun_azimuth: number;
  readonly moon_elevation: number;
  readonly moon_azimuth: number;
  readonly moon_phase: number;
  readonly season: "spring" | "summer" | "autumn" | "winter";
  readonly season_share: number;
  readonly weather: "clear" | "rain" | "storm" | "snow" | "fog";
  readonly intensity: number;
  readonly wind: number;
  readonly wetness: number;
  readonly snow: number;
}

export interface GardenCalendarState {
  readonly start: number;
}

export interface GardenRow {
  readonly row: number;
  readonly x: number;
  readonly y: number;
  readonly kind: "flower" | "lantern";
  readonly planted: number;
}

export interface FishRow {
  readonly row: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly heading: number;
  readonly length: number;
  readonly lured: boolean;
}

export interface ObjectState {
  readonly on: boolean;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly holder: number | null;
}

export interface State {
  readonly viewers: number;
  readonly cover: number;
  readonly rhythms: Readonly<Record<string, RhythmsState>>;
  readonly gusts: readonly GustsRow[];
  readonly pointers: readonly PointersRow[];
  readonly visits: VisitsState;
  readonly wisps: readonly WispsRow[];
  readonly fireflies?: readonly FirefliesRow[];
  readonly cloud?: CloudState;
  readonly letters?: readonly LettersRow[];
  readonly aircraft?: readonly AircraftRow[];
  readonly jay?: JayState;
  readonly angler?: AnglerState;
  readonly cat?: CatState;
  readonly triathlete?: TriathleteState;
  readonly pet?: PetState;
  readonly gate?: GateState;
  readonly rope?: RopeState;
  readonly stick?: StickState;
  readonly sky?: SkyState;
  readonly garden_calendar?: GardenCalendarState;
  readonly garden?: readonly GardenRow[];
  readonly fish?: readonly FishRow[];
  readonly objects?: Readonly<Record<string, Partial<ObjectState>>>;
  readonly values?: Readonly<Record<string, number>>;
}

export interface ThrowEvent {
  readonly kind: "throw";
  readonly time: number;
  readonly vx: number;
  readonly vy: number;
}

export interface WallHitEvent {
  readonly kind: "wall_hit";
  readonly time: number;
  readonly wall: "left" | "right" | "top" | "bottom";
  readonly speed: number;
}

export interface LetterFellEvent {
  readonly kind: "letter_fell";
  readonly time: number;
  readonly vx: number;
  readonly vy: number;
}

export interface AircraftEvent {
  readonly kind: "aircraft";
  readonly time: number;
  readonly model: "jet" | "propeller";
  readonly speed: number;
  readonly climb: number;
  readonly actor?: string;
}

export interface JayHopEvent {
  readonly kind: "jay_hop";
  readonly time: number;
  readonly distance: number;
  readonly lift: number;
  readonly actor?: string;
}

export interface BiteEvent {
  readonly kind: "bite";
  readonly time: number;
  readonly waited: number;
  readonly actor?: string;
}

export interface StrikeMissedEvent {
  readonly kind: "strike_missed";
  readonly time: number;
  readonly actor?: string;
}

export interface HookedEvent {
  readonly kind: "hooked";
  readonly time: number;
  readonly weight: number;
  readonly escapes: boolean;
  readonly actor?: string;
}

export interface SplashEvent {
  readonly kind: "splash";
  readonly time: number;
  readonly x: number;
  readonly y: number;
  readonly size: number;
  readonly actor?: string;
}

export interface PetHopEvent {
  readonly kind: "pet_hop";
  readonly time: number;
  readonly distance: number;
  readonly lift: number;
}

export interface GateEnteredEvent {
  readonly kind: "gate_entered";
  readonly time: number;
  readonly viewer: number | null;
}

export interface GreetedEvent {
  readonly kind: "greeted";
  readonly time: number;
  readonly viewer: number | null;
  readonly sign: "wave" | "heart" | "note" | "star";
}

export interface PlantedEvent {
  readonly kind: "planted";
  readonly time: number;
  readonly viewer: number | null;
  readonly x: number;
  readonly y: number;
}

export interface PlantRefusedEvent {
  readonly kind: "plant_refused";
  readonly time: number;
  readonly viewer: number | null;
  readonly why: "too_soon" | "daily_limit" | "no_place" | "no_storage";
}

export interface ToggledEvent {
  readonly kind: "toggled";
  readonly time: number;
  readonly object: string;
  readonly on: boolean;
}

export interface BouncedEvent {
  readonly kind: "bounced";
  readonly time: number;
  readonly object: string;
  readonly speed: number;
}

export interface CueEvent {
  readonly kind: "cue";
  readonly time: number;
  readonly name: string;
}

/** `time` is the room's clock when it happened, in seconds. */
export type WorldEvent =
  | ThrowEvent
  | WallHitEvent
  | LetterFellEvent
  | AircraftEvent
  | JayHopEvent
  | BiteEvent
  | StrikeMissedEvent
  | HookedEvent
  | SplashEvent
  | PetHopEvent
  | GateEnteredEvent
  | GreetedEvent
  | PlantedEvent
  | PlantRefusedEvent
  | ToggledEvent
  | BouncedEvent
  | CueEvent;
