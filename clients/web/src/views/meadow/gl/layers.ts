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
import { PARTS_FRAGMENT, PARTS_VERTEX, WATER_FRAGMENT } from "./shaders";

export type Layers = Record<Layer, Mesh<BufferGeometry, RawShaderMaterial>>;

const OPAQUE = { blending: NoBlending, depthWrite: true };
/** What lies on the ground is drawn after it, and pulled just in front of it. */
const DECAL = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 };

/** The foliage is sorted for the scene's own camera, so any other needs depth. */
function settingsFor({ orbits, foliageOnlyLeans }: Model): Record<Layer, ShaderMaterialParameters> {
  return {
    solids: { ...OPAQUE, side: FrontSide, defines: { OPAQUE: true } },
    ground: { ...OPAQUE, defines: { OPAQUE: true, STILL: true } },
    tufts: { defines: { STILL: true } },
    shadows: { ...DECAL, defines: { STILL: true } },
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

export function createLayers(model: Model, uniforms: Record<string, IUniform>): Layers {
  const { floats, bytes, count, triangles } = model.mesh;
  const usedFloats = floats.subarray(0, count * FLOATS_PER_VERTEX);
  const usedBytes = bytes.subarray(0, count * BYTES_PER_VERTEX);
  const attributes = [
    ...attributesOf(new InterleavedBuffer(usedFloats, FLOATS_PER_VERTEX), FLOAT_ATTRIBUTES),
    ...attributesOf(new InterleavedBuffer(usedBytes, BYTES_PER_VERTEX), BYTE_ATTRIBUTES),
  ];
  const settings = settingsFor(model);
  const layers = LAYERS.map((name) => {
    const geometry = new BufferGeometry();
    for (const [key, attribute] of attributes) geometry.setAttribute(key, attribute);
    geometry.setIndex(new BufferAttribute(new Uint32Array(triangles[name]), 1));
    const material = new RawShaderMaterial({
      name,
      uniforms,
      glslVersion: GLSL3,
      vertexShader: PARTS_VERTEX,
      fragmentShader: PARTS_FRAGMENT,
      side: DoubleSide,
      depthWrite: false,
      blending: CustomBlending,
      blendSrcAlpha: OneFactor,
      ...settings[name],
    });
    const mesh = new Mesh(geometry, material);
    mesh.frustumCulled = false;
    return [name, mesh];
  });
  return Object.fromEntries(layers);
}
