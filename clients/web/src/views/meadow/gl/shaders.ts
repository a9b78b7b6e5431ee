/** The GLSL. A software renderer pays for every instruction, so the light of dusk is baked, the
 * vertex shader does the motion and the rest of the day, and the fragment shader does next to nothing. */

import { CREST_FROM, FULL_GIVE_RAD, ROWS_PER_JOINT, TOGGLED_BY_DAY } from "../model/rig";
import { SKY_SHADING } from "./sky_shading";
import { TABLE_WIDTH_BITS } from "./table";

export const MOST_GUSTS = 4;

/** model/rig.ts writes the joints. With ONLY_LEANS a vertex has at most one, and it only leans. */
const MOTION = `
uniform highp sampler2D joints, clocks;
uniform mat4 worldToStage;
uniform float wind; // multiplies every bend
uniform int gustCount;
uniform vec4 gustPlaces[${MOST_GUSTS}]; // stage x and y, 1 / radius^2, strength
uniform vec3 gustAxes[${MOST_GUSTS}];

const float GUST_LEAN = 3.4; // times half a part's bend

vec4 row(highp sampler2D table, int index) {
  return texelFetch(table, ivec2(index & ${2 ** TABLE_WIDTH_BITS - 1}, index >> ${TABLE_WIDTH_BITS}), 0);
}

// The quaternion that turns about a vector by its length. A GPU's sine is rough, and without
// normalize its error would stretch a long chain of joints.
vec4 turnBy(vec3 vector) {
  float angle = length(vector) + 1e-12;
  return normalize(vec4(vector * (sin(0.5 * angle) / angle), cos(0.5 * angle)));
}

vec3 turn(vec4 by, vec3 vector) {
  return vector + 2.0 * cross(by.xyz, cross(by.xyz, vector) + by.w * vector);
}

vec3 gustAt(vec3 place) {
  vec3 lean = vec3(0.0);
  vec4 stage = worldToStage * vec4(place, 1.0);
  vec2 onStage = stage.xy / max(stage.w, 1e-3);
  for (int gust = 0; gust < gustCount; gust++) {
    vec2 away = onStage - gustPlaces[gust].xy;
    float near = max(0.0, 1.0 - dot(away, away) * gustPlaces[gust].z);
    lean += gustAxes[gust] * (gustPlaces[gust].w * near * near);
  }
  return lean / max(1.0, length(lean));
}

struct Pose {
  vec3 place;
  vec3 tangent;
  float scale;
  float dimming; // 1 - brightness
  float crest;   // how far the wind has it, which makes it paler
  float give;    // the same, at the top of a wave
  vec2 toggled;  // how far a toggle has it off, and whether it is under one
};

// Moves a pose by one joint, and returns the joint above.
int articulate(int joint, inout Pose pose, float isNearest) {
  int first = joint * ${ROWS_PER_JOINT};
  vec4 pivot = row(joints, first);      // w: the wave's clock
  vec4 lean = row(joints, first + 1);   // w: the wave's lag
  vec4 traits = row(joints, first + 2); // lean's bias, glow, pulse, the joint above
  vec4 clock = row(clocks, int(pivot.w)); // its angle, how far a toggle has stilled it, and Pose.toggled
  float wave = sin(clock.x - lean.w) * (1.0 - clock.y);
  float bend = traits.x * length(lean.xyz);
  vec3 gust = gustAt(pivot.xyz);
  vec4 leaning = turnBy(lean.xyz * ((wave + traits.x) * mix(1.0, wind, traits.x)) + gust * (GUST_LEAN * bend));
  vec3 offset = vec3(0.0);
#ifndef ONLY_LEANS
  vec3 centre = row(joints, first + 3).xyz;
  vec4 spin = row(joints, first + 5); // w: its clock
  vec4 turned = row(clocks, int(spin.w)); // an angle about its axis, and a body's own turn
  vec4 spinning = turnBy(spin.xyz * turned.x + turned.yzw);
  vec4 sway = row(joints, first + 4);    // w: a body's row
  vec4 moved = row(clocks, int(sway.w)); // its shift, and its change of scale
  float pulse = 1.0 + traits.z * wave + moved.w;
  offset = sway.xyz * wave + moved.xyz;
  pose.place = centre + turn(spinning, pose.place - centre) * pulse;
  pose.tangent = turn(spinning, pose.tangent);
  pose.scale *= pulse;
#endif
  pose.place = pivot.xyz + offset + turn(leaning, pose.place - pivot.xyz);
  pose.tangent = turn(leaning, pose.tangent);
  pose.toggled = max(pose.toggled, clock.zw);
  pose.dimming += isNearest * traits.y * 0.5 * (1.0 - wave);
  float high = max(0.0, (wave - ${CREST_FROM}) * ${1 / (1 - CREST_FROM)});
  float give = min(1.0, bend / ${FULL_GIVE_RAD});
  pose.crest = max(pose.crest, give * min(1.0, high * high + length(gust)));
  pose.give = max(pose.give, give);
  return int(traits.w);
}
`;

export const PARTS_VERTEX = `
in vec3 position;
in vec4 spine;       // a stroke's tangent and half its width, which is negative at a root
in vec4 links;       // joint, lamp, a gain for the colours, and the haze's warmth (negative if unlit)
in vec4 color;       // at dusk; a: how much haze lies over it
in vec4 glow;        // its own shine and the steady lamps'; a: how much of it is its own shine
in vec4 reflectance; // a: sheen
in vec4 traits;      // side of the stroke, cover, glows, rank (0 if it is not grass)

uniform mat4 worldToClip;
uniform vec2 pixel; // in clip space
uniform float focalPixels, widening, steadyRank, lowest;
uniform float sheen;  // 1 if the wind makes things paler
uniform float pallor; // 1 if all of the grass is at its palest
uniform float lampsOn, pools; // how far lamps shine, and how far their light shows around them
uniform vec3 hazeColor, warmHazeColor, sheenColor;
uniform highp sampler2D lamps;

out vec3 paint;
out vec2 margins; // pixels to each edge of the stroke

#ifdef TEXTURED
out vec2 uv;
out vec3 veil; // what a black surface would show here
#endif

#ifdef WATER
uniform mat4 worldToMirror, worldToSky;
uniform vec3 eye;
out vec3 inMirror, inSky, place;
#endif

${MOTION}

#ifdef SKY
${SKY_SHADING}
#endif

vec3 lamplight(vec3 place) {
  if (links.y < 0.0) return vec3(0.0);
  vec4 lamp = row(lamps, 2 * int(links.y));
  vec3 away = place - lamp.xyz;
  float share = dot(away, away) * lamp.w;
  float near = max(0.0, 1.0 - share);
  return row(lamps, 2 * int(links.y) + 1).rgb * (near * near / (1.0 + 5.0 * share));
}

void main() {
  Pose pose = Pose(position, spine.xyz, 1.0, 0.0, 0.0, 0.0, vec2(0.0));
#ifdef ONLY_LEANS
  if (links.x >= 0.0) articulate(int(links.x), pose, traits.z);
#else
  float isNearest = traits.z;
  for (int joint = int(links.x); joint >= 0; isNearest = 0.0) {
    joint = articulate(joint, pose, isNearest);
  }
#endif
  pose.place.y = max(pose.place.y, lowest);
  vec4 clip = worldToClip * vec4(pose.place, 1.0);
  vec3 lit = color.rgb * links.z;
  float haze = color.a;
  float kept = 1.0;
#ifdef SKY
  if (links.w >= 0.0) kept = weather(pose.place, clip.w, lit, haze);
#endif
  float crest = sheen * pose.crest + (traits.w > 0.0 ? pallor * pose.give : 0.0);
  vec3 added = reflectance.rgb * lamplight(pose.place) + sheenColor * (reflectance.a * crest);
  float own = max(lampsOn, ${TOGGLED_BY_DAY} * pose.toggled.y) * (1.0 - pose.toggled.x);
  float shine = glow.a > 0.0 ? own : pools;
  lit = lit * (1.0 - glow.a * shine) + glow.rgb * (links.z * shine) + added / (1.0 - color.a);
  paint = mix(lit, mix(hazeColor, warmHazeColor, links.w), haze);
  paint = mix(paint, hazeColor * haze, pose.dimming * (glow.a > 0.0 ? shine : 1.0));

  // The edges of a stroke move apart on the screen, half a pixel further than its width.
  vec4 ahead = worldToClip * vec4(pose.tangent, 0.0);
  vec2 heading = normalize((ahead.xy * clip.w - clip.xy * ahead.w) / pixel + 1e-9);
  float side = floor(traits.x * 2.0 + 0.5) - 1.0;
  float halfWidth = abs(spine.w) * pose.scale * (traits.w > 0.0 ? widening : 1.0);
  float presence = kept * (traits.w > steadyRank ? min(1.0, 5.0 * pose.crest) : 1.0);
  if (spine.w < 0.0 && steadyRank <= 1.0) presence = 0.0;
  float reach = presence * abs(side) * max(1.0, 0.5 + halfWidth * focalPixels / max(clip.w, 1e-3));
  clip.xy += vec2(heading.y, -heading.x) * pixel * (side * reach * clip.w);
  margins = reach * vec2(1.0 + side, 1.0 - side) + traits.y;
  gl_Position = clip;

#ifdef TEXTURED
  uv = spine.xy;
  veil = hazeColor * haze;
#endif

#ifdef WATER
  place = pose.place;
  inMirror = (worldToMirror * vec4(place, 1.0)).xyw;
  // It holds more of the sky than real water would, so that even a small pond has all its colours.
  vec3 ray = place - eye;
  ray.y = -1.3 * ray.y - 0.06 * length(ray.xz);
  inSky = (worldToSky * vec4(ray, 0.0)).xyw;
#endif
}`;

export const PARTS_FRAGMENT = `
precision highp float;
in vec3 paint;
in vec2 margins;
out vec4 result;

void main() {
  result = vec4(paint, min(margins.x, margins.y));
#ifdef CUT_OUT
  if (result.a < 0.4) discard;
#endif
}`;

export const WATER_FRAGMENT = `
precision highp float;
in vec3 paint, inMirror, inSky, place;
in vec2 margins;
uniform sampler2D mirror, restlessMirror, sky;
uniform float ripple; // radians; it wraps, so only whole multiples of it may be used
uniform vec2 rippleSize;
uniform float rain, ice;
uniform vec3 iceColor;
out vec4 result;

// Each cell of a grid has a drop's ring, which widens and fades in its own time.
float ringAt(vec2 spot) {
  vec2 cell = floor(spot);
  vec3 own = fract(dot(cell, vec2(0.7549, 0.5698)) * vec3(7.0, 13.0, 29.0) + cell.x * cell.y * 0.37);
  float age = fract(own.z + ripple * ${9 / (2 * Math.PI)});
  float away = length(spot - cell - 0.35 - 0.3 * own.xy) - 0.35 * age;
  return max(0.0, 1.0 - 24.0 * abs(away)) * (1.0 - age) * step(own.x, rain + 0.2);
}

void main() {
  float swell = sin(place.z * 9.0 + sin(place.x * 1.3 + ripple) * 1.5 - 2.0 * ripple);
  float wavelet = sin(place.z * 23.0 + place.x * 1.1 + 3.0 * ripple);
  vec2 shift = rippleSize * vec2(swell + 0.6 * wavelet, swell) * max(0.0, 1.0 - 2.0 * ice);
  vec3 above = texture(sky, inSky.xy / inSky.z * 0.5 + 0.5 + shift * vec2(1.0, 4.0)).rgb;
  vec2 spot = inMirror.xy / inMirror.z * 0.5 + 0.5 + shift;
  vec4 restless = texture(restlessMirror, spot);
  vec4 mirrored = restless + texture(mirror, spot) * (1.0 - restless.a);
  vec3 reflected = mix(above, mirrored.rgb + above * (1.0 - mirrored.a), 0.88);
  float glint = smoothstep(1.25, 1.6, swell + 0.6 * wavelet) * max(0.0, 1.0 - 2.0 * ice);
  result = vec4(mix(reflected, above, 0.35 * glint) * 0.82 + paint * 0.35, margins.x);
#ifdef SKY
  result.rgb = mix(result.rgb, iceColor, ice);
  if (rain > 0.0) result.rgb += min(0.3, rain) * ringAt(place.xz * 1.25);
#endif
}`;

export const HALOS_VERTEX = `
in vec3 position; // in clip space; z is the brightness of the core
in vec2 corner;
in vec3 color;
out vec3 tint;
out vec3 spot;

void main() {
  tint = color;
  spot = vec3(corner, position.z);
  gl_Position = vec4(position.xy, 0.0, 1.0);
}`;

export const HALOS_FRAGMENT = `
precision highp float;
in vec3 tint;
in vec3 spot;
out vec4 result;

void main() {
  float far = dot(spot.xy, spot.xy);
  float near = max(0.0, 1.0 - far);
  float core = spot.z / (1.0 + 26000.0 * far * far);
  vec3 light = min(tint * (near * near / (1.0 + 14.0 * far)) + core * vec3(1.0, 0.94, 0.62), 1.0);
  result = vec4(light, max(light.r, max(light.g, light.b)));
}`;
