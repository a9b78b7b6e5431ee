/** Defines `<meadow-scene>`. */

export {};
