/** A checked scene in canonical form, as the server hands it out: defaults are filled in.
 * Lengths are in metres and angles in radians, in a right-handed world with y upward. */

export type Vector = readonly [number, number, number];
export type Pair = readonly [number, number];

/** "#rrggbb" */
export type Color = string;

export interface Rhythm {
  readonly period: number;
  /** As the author wrote it: not zero, and not always of unit length. */
  readonly direction: Vector;
  /** Absent: all parts are in step. */
  readonly wavelength?: number;
  readonly phase: number;
}

interface Motion {
  readonly pulse: number;
  readonly glow: number;
  /** Absent: the bottom of the shape. */
  readonly pivot?: Vector;
}

export interface RhythmMotion extends Motion {
  /** A key of the scene's `rhythms`. */
  readonly rhythm: string;
  readonly sway: number;
  readonly lift: number;
  readonly delay: number;
  readonly bend: number;
}

export interface OwnMotion extends Motion {
  readonly period: number;
  readonly phase: number;
  readonly amplitude: Vector;
  readonly angular_velocity: Vector;
  readonly swing: Vector;
}

/** `"rhythm" in animation` tells them apart. */
export type Animation = RhythmMotion | OwnMotion;

/** Repeats a part, with its children, around its position. It has an `area` or a `ring`. */
export interface Scatter {
  readonly count: number;
  /** Full extents along x and z. */
  readonly area?: Pair;
  /** Inner and outer radius. */
  readonly ring?: Pair;
  /** With `ring`: from and to, where 0 is toward -z and positive is toward +x. */
  readonly arc?: Pair;
  /** Circles to keep free, each [x, z, radius] in the parent's frame. */
  readonly clear: readonly Vector[];
  /** 0 to 1: crowds the copies toward an area's +z edge, or a ring's inner edge. */
  readonly bias: number;
  readonly seed: number;
  /** How far a copy may differ, either way: size and tint as shares, turn and lean as angles. */
  readonly variation: {
    readonly size: number;
    readonly turn: number;
    readonly lean: number;
    readonly tint: number;
  };
}

export interface Light {
  readonly intensity: number;
  readonly range: number;
  /** The part's own, unless the author gave another. */
  readonly color: Color;
}

/** Each fills the box of its `size`, centred on its position. A `group` draws nothing. */
export type Shape =
  | "box"
  | "sphere"
  | "cylinder"
  | "cone"
  | "blade"
  | "group"
  | "rock"
  | "dome"
  | "disc"
  | "pond"
  | "pine"
  | "bush"
  | "fern"
  | "flower"
  | "trunk";

export interface Part {
  /** Not unique. A part that has none is named after its shape. */
  readonly name: string;
  readonly shape: Shape;
  readonly size: Vector;
  readonly position: Vector;
  readonly rotation: Vector;
  readonly color: Color;
  /** The colour at the top of the shape, which `color` fades to. */
  readonly tip?: Color;
  /** 0 to 4: how strongly it shines in its own colour. */
  readonly emissive: number;
  readonly light?: Light;
  readonly animation?: Animation;
  readonly scatter?: Scatter;
  readonly children: readonly Part[];
}

export interface Camera {
  readonly position: Vector;
  readonly target: Vector;
  /** Vertical, in degrees. */
  readonly fov: number;
}

/** An `azimuth` of 0 is toward -z, and positive is toward +x. */
export interface Sky {
  readonly zenith: Color;
  readonly middle: Color;
  readonly horizon: Color;
  /** What far things fade to. */
  readonly haze: Color;
  /** The distance at which the haze has taken most of a thing's colour. */
  readonly visibility: number;
  /** 0 to 1: how many are out. */
  readonly stars: number;
  /** 0 to 6 lines of far hills. */
  readonly ridges: number;
  readonly moon: {
    readonly azimuth: number;
    readonly elevation: number;
    /** The angle across it; 0 for no moon. */
    readonly size: number;
    readonly color: Color;
  };
  /** The last light, from low on the horizon. */
  readonly sun: { readonly azimuth: number; readonly intensity: number; readonly color: Color };
}

/** The plane y = 0, in `color` mottled with `patches`. */
export interface Ground {
  readonly color: Color;
  readonly patches: Color;
  /** 0 to 1: how thickly short, still grass grows on it. */
  readonly tufts: number;
}

type NoSettings = Readonly<Record<string, never>>;

/** An actor that is absent is not in the world. */
export interface Cast {
  readonly fireflies?: { readonly count: number };
  /** `home` is on the stage. */
  readonly cloud?: { readonly home: Pair };
  /** `characters` is `text`, split as the server split it: one letter falls for each. */
  readonly tablet?: { readonly text: string; readonly characters: readonly string[] };
  readonly aircraft?: NoSettings;
  readonly jay?: NoSettings;
  readonly angler?: { readonly mean_wait: number };
  readonly cat?: NoSettings;
  readonly triathlete?: NoSettings;
  readonly pet?: NoSettings;
  readonly gate?: NoSettings;
  readonly rope?: NoSettings;
  readonly stick?: NoSettings;
}

export interface Scene {
  readonly format: 1;
  readonly name: string;
  readonly view: "meadow" | "404";
  /** Absent: the view frames the parts. */
  readonly camera?: Camera;
  readonly sky: Sky;
  readonly ground: Ground;
  readonly weather: { readonly cover: Pair };
  /** Names are in lower case. */
  readonly rhythms: Readonly<Record<string, Rhythm>>;
  readonly parts: readonly Part[];
  readonly cast: Cast;
}
