/** The model as three.js objects: one for each layer, all over the same vertex buffers. */

import {
  BufferAttribute,
  BufferGeometry,
  CustomBlending,
  DoubleSide,
  FrontSide,
  GLSL3,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  type IUniform,
  Mesh,
  NoBlending,
  OneFactor,
  RawShaderMaterial,
  type ShaderMaterialParameters,
} from "three";
import {
  BYTE_ATTRIBUTES,
  BYTES_PER_VERTEX,
  FLOAT_ATTRIBUTES,
  FLOATS_PER_VERTEX,
  LAYERS,
  type Layer,
} from "../model/mesh";
import type { Model } from "../model/model";
import type { Choice, ChosenLayer, Pieces, Run } from "../model/pieces";
import { NATURE_ATTRIBUTES, NATURE_BYTES } from "../nature/nature";
import { PARTS_FRAGMENT, PARTS_VERTEX, WATER_FRAGMENT } from "./shaders";

export type Layers = Record<Layer, Mesh<BufferGeometry, RawShaderMaterial[]>>;

type Drawable = Pick<Model, "mesh" | "lives" | "orbits" | "foliageOnlyLeans">;

const OPAQUE = { blending: NoBlending, depthWrite: true };
/** What lies on the ground is drawn after it, and pulled just in front of it. */
const DECAL = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 };

/** Layers with equal `defines` share a program, and each program costs a CPU 0.1 s to compile.
 * The foliage is sorted for the scene's own camera, so any other needs depth. */
function settingsFor({
  orbits,
  foliageOnlyLeans,
}: Drawable): Record<Layer, ShaderMaterialParameters> {
  return {
    solids: { ...OPAQUE, side: FrontSide },
    ground: OPAQUE,
    tufts: {},
    shadows: DECAL,
    water: { ...DECAL, defines: { WATER: true }, fragmentShader: WATER_FRAGMENT },
    outlines: {},
    foliage: {
      depthWrite: orbits,
      defines: { ONLY_LEANS: foliageOnlyLeans, CUT_OUT: orbits },
    },
  };
}

function attributesOf(buffer: InterleavedBuffer, lengths: Readonly<Record<string, number>>) {
  const isBytes = !(buffer.array instanceof Float32Array);
  let offset = 0;
  return Object.entries(lengths).map(([name, length]) => {
    offset += length;
    return [
      name,
      new InterleavedBufferAttribute(buffer, length, offset - length, isBytes),
    ] as const;
  });
}

/** `settings` may add uniforms to those that all share. */
export function createMaterial(
  uniforms: Record<string, IUniform>,
  lives: boolean,
  settings: ShaderMaterialParameters,
): RawShaderMaterial {
  return new RawShaderMaterial({
    glslVersion: GLSL3,
    vertexShader: PARTS_VERTEX,
    fragmentShader: PARTS_FRAGMENT,
    side: DoubleSide,
    depthWrite: false,
    blending: CustomBlending,
    blendSrcAlpha: OneFactor,
    ...settings,
    uniforms: { ...uniforms, ...settings.uniforms },
    defines: { ...settings.defines, SKY: lives },
  });
}

function meshOf(
  attributes: BufferGeometry["attributes"],
  indices: Uint32Array,
  materials: RawShaderMaterial[],
): Layers[Layer] {
  const geometry = new BufferGeometry();
  Object.assign(geometry.attributes, attributes);
  geometry.setIndex(new BufferAttribute(indices, 1));
  geometry.addGroup(0, indices.length);
  const mesh = new Mesh(geometry, materials);
  mesh.frustumCulled = false;
  return mesh;
}

/** Each has its own material, and then those of the skins. */
export function createLayers(
  model: Drawable,
  uniforms: Record<string, IUniform>,
  skins: readonly RawShaderMaterial[],
): Layers {
  const { floats, bytes, count, triangles } = model.mesh;
  const usedFloats = floats.subarray(0, count * FLOATS_PER_VERTEX);
  const usedBytes = bytes.subarray(0, count * BYTES_PER_VERTEX);
  const usedNatures = model.mesh.natures.subarray(0, count * NATURE_BYTES);
  const attributes = Object.fromEntries([
    ...attributesOf(new InterleavedBuffer(usedFloats, FLOATS_PER_VERTEX), FLOAT_ATTRIBUTES),
    ...attributesOf(new InterleavedBuffer(usedBytes, BYTES_PER_VERTEX), BYTE_ATTRIBUTES),
    ...attributesOf(
      new InterleavedBuffer(usedNatures, NATURE_BYTES),
      model.lives ? NATURE_ATTRIBUTES : {},
    ),
  ]);
  const settings = settingsFor(model);
  const layers = LAYERS.map((name) => {
    const material = createMaterial(uniforms, model.lives, { name, ...settings[name] });
    return [name, meshOf(attributes, new Uint32Array(triangles[name]), [material, ...skins])];
  });
  return Object.fromEntries(layers);
}

function showRuns({ geometry }: Layers[Layer], runs: readonly Run[]): void {
  geometry.clearGroups();
  for (const { start, count, skin } of runs) geometry.addGroup(start, count, skin);
}

/** Makes a layer draw only the chosen pieces. */
export function chooseIn(layers: Layers, layer: ChosenLayer, pieces: Pieces, choice: Choice): void {
  const indices = layers[layer].geometry.getIndex() as BufferAttribute;
  const runs: Run[] = [];
  pieces.choose(layer, choice, indices.array as Uint32Array, runs);
  showRuns(layers[layer], runs);
  indices.needsUpdate = true;
}

/** A layer's twin with one choice for good, which costs nothing to turn to in each frame. */
export function twinOf(layers: Layers, layer: ChosenLayer, pieces: Pieces, choice: Choice) {
  const { geometry, material } = layers[layer];
  const indices = new Uint32Array(geometry.getIndex()?.count ?? 0);
  const runs: Run[] = [];
  const count = pieces.choose(layer, choice, indices, runs);
  const twin = meshOf(geometry.attributes, indices.slice(0, count), material);
  showRuns(twin, runs);
  return twin;
}
