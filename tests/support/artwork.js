// Small images and models, made by code, and folders that hold them beside a scene.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { scratch } from "./daemon.js";

/** 8 x 8 pixels of #2060e0. */
export const BLUE_JPEG = Buffer.from(
  "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAMCAgMCAgMDAwMEAwMEBQgFBQQEBQoHBwYIDAoMDAsKCwsNDhIQDQ4RDgsLEBYQERMUFRUVDA8XGBYUGBIUFRT/2wBDAQMEBAUEBQkFBQkUDQsNFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBT/wAARCAAIAAgDAREAAhEBAxEB/8QAFAABAAAAAAAAAAAAAAAAAAAAB//EABQQAQAAAAAAAAAAAAAAAAAAAAD/xAAVAQEBAAAAAAAAAAAAAAAAAAAHCP/EABQRAQAAAAAAAAAAAAAAAAAAAAD/2gAMAwEAAhEDEQA/ABxZAPf/2Q==",
  "base64",
);
/** 8 x 8 pixels of #20e060. */
export const GREEN_WEBP = Buffer.from(
  "UklGRh4AAABXRUJQVlA4TBEAAAAvB8ABAAdQ8IIUrP+BiOh/AAA=",
  "base64",
);

export function svg(inside, attributes = 'viewBox="0 0 10 10"') {
  return `<svg xmlns="http://www.w3.org/2000/svg" ${attributes}>${inside}</svg>`;
}

function words(order, ...numbers) {
  const bytes = Buffer.alloc(4 * numbers.length);
  for (const [at, number] of numbers.entries()) bytes[`writeUInt32${order}`](number, 4 * at);
  return bytes;
}

function pngChunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const checksum = gzipSync(body).subarray(-8).readUInt32LE(); // Node 18 has no crc32 of its own
  return Buffer.concat([words("BE", data.length), body, words("BE", checksum)]);
}

/** `rows` are lists of [red, green, blue, opacity]. `size` is what its header claims. */
export function png(rows, size = [rows[0].length, rows.length]) {
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    pngChunk("IHDR", Buffer.concat([words("BE", ...size), Buffer.from([8, 6, 0, 0, 0])])),
    pngChunk("IDAT", deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row.flat()])))),
    pngChunk("IEND", Buffer.alloc(0)),
  ]);
}

const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

/** A square that faces +z, far from the origin and 10 wide. `change` may edit its description. */
export function glb({ color = [1, 1, 1, 1], texture, change } = {}) {
  const views = [
    new Float32Array([50, 0, 0, 60, 0, 0, 60, 10, 0, 50, 10, 0]),
    new Float32Array([0, 1, 1, 1, 1, 0, 0, 0]),
    new Uint16Array([0, 1, 2, 0, 2, 3]),
  ].map((numbers) => Buffer.from(numbers.buffer));
  if (texture) views.push(texture);
  const offsetOf = (view) => Buffer.concat(views.slice(0, view)).length;
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [
      { primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] },
    ],
    materials: [
      {
        pbrMetallicRoughness: { baseColorFactor: color, baseColorTexture: texture && { index: 0 } },
      },
    ],
    ...(texture && {
      textures: [{ source: 0, sampler: 0 }],
      samplers: [{ magFilter: 9728 }],
      images: [{ bufferView: 3, mimeType: "image/png" }],
    }),
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 4,
        type: "VEC3",
        min: [50, 0, 0],
        max: [60, 10, 0],
      },
      { bufferView: 1, componentType: 5126, count: 4, type: "VEC2" },
      { bufferView: 2, componentType: 5123, count: 6, type: "SCALAR" },
    ],
    bufferViews: views.map((view, at) => ({
      buffer: 0,
      byteOffset: offsetOf(at),
      byteLength: view.length,
    })),
    buffers: [{ byteLength: offsetOf(views.length) }],
  };
  change?.(json);
  const chunks = [
    ["JSON", padded(Buffer.from(JSON.stringify(json)), " ")],
    ["BIN\0", padded(Buffer.concat(views), 0)],
  ].map(([type, data]) => Buffer.concat([words("LE", data.length), Buffer.from(type), data]));
  const body = Buffer.concat(chunks);
  return Buffer.concat([Buffer.from("glTF"), words("LE", 2, 12 + body.length), body]);
}

/** Writes `files`, by path, into a new folder, and returns that. An object is written as JSON. */
export function folderWith(t, files) {
  const folder = join(scratch(t), "scenes");
  for (const [name, contents] of Object.entries(files)) {
    const isRaw = typeof contents === "string" || Buffer.isBuffer(contents);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? contents : JSON.stringify(contents));
  }
  return folder;
}
