/** The chosen colours of the 404 world. A material's tones run from dark to light. */

import { type Rgb, rgb } from "../../../math/color";
import type { Season } from "../../../sky/light";
import type { Hour } from "../../../sky/palettes";

export type Tones = readonly Rgb[];

/** What the light of the hour falls on. `day` is its colour in summer, under white light. */
export interface Solid extends Partial<Record<Season, Tones>> {
  readonly dusk: Tones;
  readonly day: Tones;
  /** How far it fades into the haze, whitens under snow, and keeps its own colour in poor light. */
  readonly far?: number;
  readonly snowy?: number;
  readonly kept?: number;
}

function tones(colors: string): Tones {
  return colors.split(" ").map((digits) => rgb(`#${digits}`));
}

function solid(dusk: string, day: string, more?: Partial<Solid>): Solid {
  return { dusk: tones(dusk), day: tones(day), ...more };
}

/** What shines, and so is the same at every hour. */
export const SHINING = {
  light: tones("e2664a f0a08e f7b56d ffdc94 fff8e2"),
  rift: tones("191540 291e55 472b6c 874579 db837c"),
};

/** The sky from the zenith down, its clouds, and the edges that its brightest part lights. */
// biome-ignore format: a table
export const AIR: Record<Hour, Record<"sky" | "cloud" | "sunlit", Tones>> = {
  night:   air("070b26 0c1438 14204e 1e3064 2c467e 446898", "18224e 243466 32467a 465c90", "485e98 7c9cd4 b4ccf0"),
  dawn:    air("26346e 4a5596 8a7cb4 d49ab4 fbbfae ffe2bc", "5c60a0 8c7cb4 c898bc f4b4b8", "b090b4 ffc4bc ffe4cc"),
  sunrise: air("4a7cc4 7a9cd6 b4b8dc f0c8c0 ffdcb0 fff0c4", "d8d0ec f4d4d4 ffe0d0 ffecd4", "d8a890 ffd8a8 fff0c8"),
  morning: air("3f8ada 62a8e6 8ec8ee bce0ec e4f0e0 fff6d4", "ffffff d0e0f8 f0f4fe fdfaf4", "d0c4a0 fff2cc fffce8"),
  noon:    air("2a78d8 4498e6 6cb8f0 9cd6f4 c8ecf2 f2f8e0", "ffffff c8dcf8 eef4fe fdfcf8", "d0c8a4 fff6d8 fffef0"),
  golden:  air("34509c 6270b0 b08cb0 eca48c ffc47c ffe49c", "8c7cb0 d09cac f0b09c ffc898", "d8905c ffc070 ffe8a0"),
  dusk:    air("1a1f4a 33336a 67497f b36c85 e99a83 f2c090", "413c76 5c4982 815887 b67188", "b9788a f0a08e ffdc94"),
};

function air(sky: string, cloud: string, sunlit: string) {
  return { sky: tones(sky), cloud: tones(cloud), sunlit: tones(sunlit) };
}

const GREEN = "151f38 1c3145 284751 3e615e 6c8672";
const SUMMER = "205440 347440 58983c 88bc48 c0dc68";
const FRAME = ["0c0e20 141931 1a293e", "143c2c 205434 34703c"] as const;
const STRAW = tones("4c3820 6c4c2c 8c6c3c");
/** The crew stay in sight at night, by the light of the rift and of their lanterns. */
const CREW = { kept: 0.55 };

export const SOLIDS = {
  farRidge: solid("655082 7f5c88 a8718a cf908c", "8c9cc8 98acd4 b8c8dc dce8e4", {
    far: 0.35,
    snowy: 0.5,
  }),
  nearRidge: solid("3b3f6b 4b4876 615380 8f6888", "4c8c84 64a08c 84b498 b0cca4", {
    far: 0.22,
    snowy: 0.6,
    autumn: tones("787c6c 988c6c b8a078 d4bc90"),
    winter: tones("607c88 7c949c 9cb0b0 c0ccc8"),
  }),
  hill: solid("1d2745 273454 324362 41566d", "28604c 3c7c50 5c9c54 88b85c", {
    far: 0.12,
    snowy: 0.9,
    autumn: tones("4c5040 7c6c3c ac803c d0a048"),
    winter: tones("385058 506c6c 748c84 a0b0a4"),
  }),
  stone: solid("21203f 353255 4c446a 6a5b7e 947d92", "605474 907e8c bca498 dcc4a0 f0e0bc"),
  tablet: solid("a8949c cbb2a9", "f8e4c4 fff4dc", { kept: 0.8 }),
  letter: solid("21203f", "342848", { kept: 0.8 }),
  leaf: solid(GREEN, SUMMER, {
    snowy: 1,
    spring: tones("2c6440 48883c 70b040 a0d050 d8ec80"),
    autumn: tones("4c4834 7c6834 a88c38 d0ac44 ecd070"),
    winter: tones("3c5054 5c7070 849488 b4c0b0 e4ece4"),
  }),
  crown: solid(GREEN, SUMMER, {
    spring: tones("b06488 e088a8 fcb0c4 ffd4e0 fff4f4"),
    autumn: tones("8c3030 d04c28 f07c28 fcac34 ffd858"),
  }),
  needle: solid(GREEN, "1c5044 28684c 3c8050 64a058 98c470"),
  bough: solid(...FRAME, {
    spring: tones("28502c c87898 f4b0c4"),
    autumn: tones("68281c a04020 cc6824"),
    winter: tones("382c34 4c4048 685c64"),
  }),
  reed: solid(...FRAME, { autumn: STRAW, winter: STRAW }),
  wood: solid("2a1f33 47303d 6e4947 9a6c58", "4c3434 845840 ac7848 d09c64", { kept: 0.3 }),
  water: solid("111742 1f2663 4a4488 a48cb8", "1464a4 1c88b8 40b0c8 d0f0f0"),
  snow: solid("8c84b8 d0b8d0", "e4ecfc ffffff", { kept: 0.25 }),
  linen: solid("8f8598 c4b5b4 eee0cd", "c8c0c4 f0e8dc fffaf0", CREW),
  skin: solid("a96f5e d9a082", "e09878 f4bc98", CREW),
  rust: solid("7d3740 b04f48 cf7355", "b84440 e45844 f07c50", CREW),
  ginger: solid("8c4c3a b0663f d48d55", "c86c38 e48840 f4a450", CREW),
  blue: solid("182143 25396f 3d64ab 6c9bd6", "243468 3454a0 4478d4 7cb0f0", CREW),
  teal: solid("27626c 47949a 8fc7bb", "2c8088 48b0ac 90dccc", CREW),
};

export const MATERIALS = { shining: SHINING, air: AIR, solids: SOLIDS };

export type Materials = typeof MATERIALS;
export type Material = keyof typeof SHINING | keyof typeof AIR.dusk | keyof typeof SOLIDS;
