/** Reads a binary glTF with three.js's loader, and is fetched only by scenes that have a model. */

import {
  Box3,
  type BufferGeometry,
  Color,
  DoubleSide,
  Matrix3,
  type Mesh,
  type MeshStandardMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  RepeatWrapping,
  Texture,
  Vector2,
  Vector3,
} from "three";
import { GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { decodePicture, FAINT, type Patch, type Sculpture, type Skin } from "./skin";

/** The loader would fetch each image from a `blob:` address, which a strict page forbids. This has
 * it note the image's number instead, and so also spares the maps that are never shown. */
function noteImages(parser: GLTFParser) {
  parser.loadImageSource = async (image) => Object.assign(new Texture(), { userData: { image } });
  return { name: "note_images" };
}

function wrapOf(mode: number) {
  if (mode === RepeatWrapping) return "repeat";
  return mode === MirroredRepeatWrapping ? "mirror" : "clamp";
}

class SkinMaker {
  private readonly made = new Map<string, Promise<Skin>>();

  constructor(private readonly parser: GLTFParser) {}

  skinOf({ map, transparent, alphaTest }: MeshStandardMaterial): Promise<Skin> | undefined {
    if (!map && !transparent) return undefined;
    const traits = {
      blends: transparent,
      cutoff: transparent ? FAINT : alphaTest,
      wraps: map ? [map.wrapS, map.wrapT].map(wrapOf) : undefined,
      isPixelated: map?.magFilter === NearestFilter,
    };
    const key = JSON.stringify([map?.userData.image, traits]);
    const skin =
      this.made.get(key) ??
      this.pictureOf(map, transparent).then((picture) => ({ picture, ...traits }));
    this.made.set(key, skin);
    return skin;
  }

  private async pictureOf(map: Texture | null, blends: boolean): Promise<ImageBitmap> {
    if (!map) return createImageBitmap(new ImageData(new Uint8ClampedArray(4).fill(255), 1, 1));
    const { bufferView } = this.parser.json.images[map.userData.image];
    const bytes = await this.parser.getDependency("bufferView", bufferView);
    return decodePicture(bytes, blends ? "premultiply" : "none");
  }
}

/** Without normals, a glTF is shaded flat. */
function withNormals(geometry: BufferGeometry): BufferGeometry {
  if (geometry.hasAttribute("normal")) return geometry;
  const flat = geometry.index ? geometry.toNonIndexed() : geometry;
  flat.computeVertexNormals();
  return flat;
}

function shapeOf(mesh: Mesh) {
  const { position, normal } = mesh.geometry.attributes;
  const { index } = mesh.geometry;
  const positions = new Float32Array(3 * position.count);
  const normals = new Float32Array(3 * position.count);
  const turn = new Matrix3().getNormalMatrix(mesh.matrixWorld);
  const vector = new Vector3();
  for (let at = 0; at < position.count; at++) {
    mesh
      .getVertexPosition(at, vector)
      .applyMatrix4(mesh.matrixWorld)
      .toArray(positions, 3 * at);
    vector
      .fromBufferAttribute(normal, at)
      .applyNormalMatrix(turn)
      .toArray(normals, 3 * at);
  }
  const length = 3 * Math.floor((index ?? position).count / 3);
  const indices = Uint32Array.from({ length }, (_, at) =>
    Math.min(index ? index.getX(at) : at, position.count - 1),
  );
  if (mesh.matrixWorld.determinant() < 0) indices.reverse();
  return { positions, normals, indices };
}

function paintOf({ attributes }: BufferGeometry, material: MeshStandardMaterial) {
  const { map, emissive, emissiveIntensity, emissiveMap } = material;
  const { position, color } = attributes;
  const glow = emissive && !emissiveMap ? Math.max(emissive.r, emissive.g, emissive.b) : 0;
  const shine = Math.min(glow * emissiveIntensity, 2) || 0;
  const base = material.color.clone();
  if (shine > 0) base.lerp(emissive.clone().multiplyScalar(1 / glow), Math.min(1, shine));
  const uv = attributes[map?.channel ? `uv${map.channel}` : "uv"];
  map?.updateMatrix();
  const colors = new Float32Array(4 * position.count);
  const uvs = new Float32Array(2 * position.count);
  const [own, place] = [new Color(), new Vector2()];
  for (let at = 0; at < position.count; at++) {
    own.set(1, 1, 1);
    if (color) own.fromBufferAttribute(color, at);
    own
      .multiply(base)
      .convertLinearToSRGB()
      .toArray(colors, 4 * at);
    const opacity = material.opacity * (color?.itemSize === 4 ? color.getW(at) : 1);
    colors[4 * at + 3] = material.transparent ? opacity : 1;
    if (map && uv)
      place
        .set(uv.getX(at), uv.getY(at))
        .applyMatrix3(map.matrix)
        .toArray(uvs, 2 * at);
  }
  return { colors, uvs, emissive: shine };
}

async function patchOf(mesh: Mesh, skins: SkinMaker): Promise<Patch> {
  const material = mesh.material as MeshStandardMaterial;
  mesh.geometry = withNormals(mesh.geometry);
  return {
    ...shapeOf(mesh),
    ...paintOf(mesh.geometry, material),
    skin: await skins.skinOf(material),
    isTwoSided: material.side === DoubleSide,
    isUnlit: material.type === "MeshBasicMaterial",
  };
}

export async function readModel(bytes: ArrayBuffer): Promise<Sculpture> {
  const { scene, parser } = await new GLTFLoader().register(noteImages).parseAsync(bytes, "");
  scene.updateMatrixWorld(true);
  const meshes = scene.getObjectsByProperty("isMesh", true) as Mesh[];
  const skins = new SkinMaker(parser);
  const patches = await Promise.all(
    meshes.filter((mesh) => mesh.geometry.attributes.position).map((mesh) => patchOf(mesh, skins)),
  );
  const box = new Box3();
  for (const { positions } of patches) box.union(new Box3().setFromArray(positions));
  return { patches, least: box.min.toArray(), most: box.max.toArray() };
}
