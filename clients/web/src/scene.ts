/** A checked scene in canonical form, as the server hands it out: defaults are filled in. */

export type Vector = readonly [number, number, number];

/** "#rrggbb" */
export type Color = string;

export interface Rhythm {
  readonly period: number;
  readonly direction: Vector;
  readonly wavelength?: number;
  readonly phase: number;
}

export interface Scene {
  readonly format: 1;
  readonly name: string;
  readonly view: "meadow" | "404";
  readonly rhythms: Readonly<Record<string, Rhythm>>;
}
