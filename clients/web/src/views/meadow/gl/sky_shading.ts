/** The part of the vertex shader that a living sky adds, and the uniforms that it reads. */

import { blend, product } from "../../../math/color";
import type { Light } from "../../../sky/light";
import { CLOUD_SHADE_GLSL, type CloudShadows } from "../nature/cloud_shadows";
import { MATERIALS, turnOf } from "../nature/materials";
import type { Air } from "../space/air";
import { cross, scaled, sum, unit } from "../space/vector";

/** What snow gives back of the light of dusk. */
const SNOW_AT_DUSK = [0.56, 0.58, 0.8] as const;
/** The thickest fog hides half of what is this many depths of the foreground away. */
const FOG_DEPTHS = 2.9;

export const SKY_SHADING = `
in vec4 albedo; // by day; a: where it lies between its season's two tints
in vec4 normal; // a: how much of the sun shines through it
in vec4 nature; // material, how snow catches on it, shade, and how soon it is shed

uniform vec3 afterglow, skylight, sunlight, toSun, snowlight;
uniform vec4 turns[${2 * MATERIALS.length}], cloudShadows;
uniform float snow, fog, clearness, perForeground;
${CLOUD_SHADE_GLSL}

// Takes a surface's colour and haze at dusk to what they are now. Returns how much of it is there.
float weather(vec3 place, float depth, inout vec3 lit, inout float haze) {
  float open = (1.0 - nature.z) * (1.0 - cloudShadeAt(cloudShadows, place.xz * perForeground));
  float facing = smoothstep(-0.15, 0.6, dot(normal.xyz * 2.0 - 1.0, toSun));
  vec3 light = skylight * (0.88 + 0.12 * open) + sunlight * (facing * open);
  lit = lit * afterglow + albedo.rgb * light + sunlight * (0.3 * normal.a * open);

  int first = 2 * int(nature.x * 255.0 + 0.5);
  vec4 from = turns[first], to = turns[first + 1];
  lit = lit * from.a + mix(from.rgb, to.rgb, albedo.a) * dot(lit, vec3(0.25, 0.6, 0.15));
  vec3 drift = mix(vec3(0.76, 0.83, 0.95), vec3(1.0, 0.97, 0.97), albedo.a);
  lit = mix(lit, (snowlight + light) * drift, min(1.0, snow * nature.y));

  float far = depth * fog / (1.0 + 0.5 * max(0.0, place.y) * perForeground);
  haze = 1.0 - (1.0 - haze * clearness) / (1.0 + far * far * (1.0 - 0.7 * glow.a * lampsOn));
  return clamp((1.15 * to.a - nature.w) * 7.0, 0.0, 1.0);
}`;

/** The drawn sun is ahead, and would leave all in shade. The light comes from over a shoulder. */
function toSunOf({ right }: Air["projection"], { sky, day }: Light) {
  const side = 0.62 + 0.18 * Math.sin(sky.sun_azimuth);
  const height = 0.45 + 0.5 * Math.abs(Math.sin(sky.sun_elevation));
  const toViewer = scaled(cross(right, [0, 1, 0]), 0.75 * day - 0.15);
  return unit(sum(sum(scaled(right, side), toViewer), [0, height, 0]));
}

export function skyUniformsOf({ projection, murk }: Air, light: Light, cloudShadows: CloudShadows) {
  const { afterglow, skylight, sunlight } = light;
  return {
    afterglow,
    skylight,
    sunlight,
    toSun: toSunOf(projection, light),
    snowlight: blend(product(afterglow, SNOW_AT_DUSK), [0.16, 0.19, 0.24], light.night),
    turns: MATERIALS.flatMap((material) => turnOf(material, light)),
    cloudShadows,
    snow: 1.15 * light.snow,
    fog: murk / (FOG_DEPTHS * projection.foreground),
    clearness: 1 - 0.3 * light.day,
    perForeground: 1 / projection.foreground,
    rain: light.rain,
    ice: Math.max(0.5 * light.seasons.winter * (1 - light.wetness), 0.6 * light.snow),
    iceColor: blend(
      blend(light.horizon, light.middle, 0.4),
      product(light.tint, [0.62, 0.82, 1]),
      0.3 + 0.4 * light.day,
    ),
  };
}
