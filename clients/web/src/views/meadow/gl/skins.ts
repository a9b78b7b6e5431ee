/** The skins of texts, images and models as three.js's textures, each with a material. */

import {
  ClampToEdgeWrapping,
  DoubleSide,
  FrontSide,
  LinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NoBlending,
  OneFactor,
  type RawShaderMaterial,
  RepeatWrapping,
  type ShaderMaterialParameters,
  Texture,
} from "three";
import type { Skin } from "../artwork/skin";

const WRAPS = {
  repeat: RepeatWrapping,
  mirror: MirroredRepeatWrapping,
  clamp: ClampToEdgeWrapping,
};
const ANISOTROPY = 4;

/** `paint` is what a white surface shows, and `veil` what a black one does. */
const SKIN_FRAGMENT = `
precision highp float;
in vec3 paint, veil;
in vec2 margins, uv;
uniform sampler2D skin;
uniform float cutoff;
out vec4 result;

void main() {
  vec4 texel = texture(skin, uv);
  if (texel.a < cutoff) discard;
#ifdef OPAQUE
  texel.a = 1.0;
#endif
  result = vec4(veil * texel.a + (paint - veil) * texel.rgb, texel.a) * margins.x;
}`;

function textureOf({ picture, blends, wraps = ["clamp", "clamp"], isPixelated }: Skin): Texture {
  const texture = new Texture(picture);
  [texture.wrapS, texture.wrapT] = wraps.map((wrap) => WRAPS[wrap]);
  texture.magFilter = isPixelated ? NearestFilter : LinearFilter;
  texture.anisotropy = ANISOTROPY;
  texture.flipY = false;
  texture.premultiplyAlpha = blends;
  texture.needsUpdate = true;
  return texture;
}

export class Skins {
  /** In the order of the skins. */
  readonly materials: readonly RawShaderMaterial[];
  private readonly textures: readonly Texture[];

  constructor(
    private readonly skins: readonly Skin[],
    createMaterial: (settings: ShaderMaterialParameters) => RawShaderMaterial,
  ) {
    this.textures = skins.map(textureOf);
    this.materials = skins.map(({ blends, cutoff }, at) =>
      createMaterial({
        fragmentShader: SKIN_FRAGMENT,
        uniforms: { skin: { value: this.textures[at] }, cutoff: { value: cutoff } },
        defines: { TEXTURED: true, OPAQUE: !blends },
        depthWrite: true,
        side: blends ? DoubleSide : FrontSide,
        ...(blends ? { blendSrc: OneFactor } : { blending: NoBlending }),
      }),
    );
  }

  /** Paints again the texts whose values have changed, and gives their skins, counted from 1. */
  update(values: Readonly<Record<string, number>>): number[] {
    const changed = this.skins.flatMap((skin, at) => (skin.update?.(values) ? 1 + at : []));
    for (const skin of changed) this.textures[skin - 1].needsUpdate = true;
    return changed;
  }

  dispose(): void {
    for (const owned of [...this.textures, ...this.materials]) owned.dispose();
  }
}
