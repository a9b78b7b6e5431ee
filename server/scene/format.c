#include "scene/format.h"

#include <float.h>

#include "scene/scene.h"

#define FAR_M 100000 /* keeps every product of a scene's numbers finite, on a GPU too */
#define MAX_ANGLE_RAD 1000000

#define AT(owner, member) .offset = offsetof(owner, member)
#define RANGE(least, most, in) .min = (least), .max = (most), .unit = (in)
#define METRES RANGE(-FAR_M, FAR_M, "m")
#define RADIANS RANGE(-MAX_ANGLE_RAD, MAX_ANGLE_RAD, "rad")
#define SHARE RANGE(0, 1, NULL)
#define PERIOD RANGE(0.5, 120, "s")

_Static_assert(sizeof(scene_view) == sizeof(int) && sizeof(part_shape) == sizeof(int),
               "KEY_CHOICE writes an int");

static const char *const VIEW_NAMES[] = {"meadow", "404", NULL};

const char *const SHAPE_NAMES[] = {"box",  "sphere", "cylinder", "cone", "blade", "group",
                                   "rock", "dome",   "disc",     "pond", "pine",  "bush",
                                   "fern", "flower", "trunk",    NULL};

const char *const RHYTHM_MOTION_NAMES[] = {"sway", "lift", "delay", "bend", NULL};
const char *const OWN_MOTION_NAMES[] = {"period",           "phase", "amplitude",
                                        "angular_velocity", "swing", NULL};

const key_rule RHYTHM_KEYS[] = {
    {"period", KEY_NUMBER, AT(scene_rhythm, period_s), PERIOD},
    {"direction", KEY_NUMBERS, AT(scene_rhythm, direction), RANGE(-DBL_MAX, DBL_MAX, NULL),
     .size = 3},
    {"wavelength", KEY_NUMBER, AT(scene_rhythm, wavelength), RANGE(0.5, 1000, "m"),
     .optional = true},
    {"phase", KEY_NUMBER, AT(scene_rhythm, phase_rad), RADIANS},
    {0},
};

const key_rule ANIMATION_KEYS[] = {
    {"rhythm", .type = KEY_OTHER},
    {"sway", KEY_NUMBER, AT(part_animation, sway), RANGE(-10, 10, "m")},
    {"lift", KEY_NUMBER, AT(part_animation, lift), RANGE(-10, 10, "m")},
    {"delay", KEY_NUMBER, AT(part_animation, delay_cycles), RANGE(0, 1, "cycle")},
    {"bend", KEY_NUMBER, AT(part_animation, bend_rad), RANGE(-0.6, 0.6, "rad")},
    {"period", KEY_NUMBER, AT(part_animation, period_s), PERIOD},
    {"phase", KEY_NUMBER, AT(part_animation, phase_rad), RADIANS},
    {"amplitude", KEY_NUMBERS, AT(part_animation, amplitude), METRES, .size = 3},
    {"angular_velocity", KEY_NUMBERS, AT(part_animation, angular_velocity_rad_s),
     RANGE(-1000, 1000, "rad/s"), .size = 3},
    {"swing", KEY_NUMBERS, AT(part_animation, swing_rad), RADIANS, .size = 3},
    {"pulse", KEY_NUMBER, AT(part_animation, pulse), RANGE(0, 0.45, NULL)},
    {"glow", KEY_NUMBER, AT(part_animation, glow), SHARE},
    {"pivot", KEY_NUMBERS, AT(part_animation, pivot), METRES, .size = 3},
    {0},
};

static const key_rule VARIATION_KEYS[] = {
    {"size", KEY_NUMBER, AT(struct scatter_variation, size), RANGE(0, 0.9, NULL)},
    {"turn", KEY_NUMBER, AT(struct scatter_variation, turn_rad), RANGE(0, 3.2, "rad")},
    {"lean", KEY_NUMBER, AT(struct scatter_variation, lean_rad), RANGE(0, 1.6, "rad")},
    {"tint", KEY_NUMBER, AT(struct scatter_variation, tint), SHARE},
    {0},
};

const key_rule SCATTER_KEYS[] = {
    {"count", KEY_WHOLE, AT(part_scatter, count), RANGE(1, UINT32_MAX, NULL)},
    {"area", KEY_NUMBERS, AT(part_scatter, area), RANGE(0, FAR_M, "m"), .size = 2,
     .optional = true},
    {"ring", KEY_NUMBERS, AT(part_scatter, ring), RANGE(0, FAR_M, "m"), .size = 2,
     .optional = true},
    {"arc", KEY_NUMBERS, AT(part_scatter, arc_rad), RANGE(-6.3, 6.3, "rad"), .size = 2,
     .optional = true},
    {"clear", .type = KEY_OTHER},
    {"bias", KEY_NUMBER, AT(part_scatter, bias), SHARE},
    {"seed", KEY_WHOLE, AT(part_scatter, seed), RANGE(0, UINT32_MAX, NULL)},
    {"variation", KEY_OBJECT, AT(part_scatter, variation), .keys = VARIATION_KEYS},
    {0},
};

const key_rule LIGHT_KEYS[] = {
    {"intensity", KEY_NUMBER, AT(part_light, intensity), RANGE(0, 100, NULL)},
    {"range", KEY_NUMBER, AT(part_light, range), RANGE(0.01, 1000, "m")},
    {"color", KEY_COLOR, AT(part_light, color)},
    {0},
};

const key_rule PART_KEYS[] = {
    {"name", .type = KEY_OTHER},
    {"shape", KEY_CHOICE, AT(scene_part, shape), .names = SHAPE_NAMES},
    {"size", KEY_NUMBERS, AT(scene_part, size), RANGE(0, FAR_M, "m"), .size = 3},
    {"position", KEY_NUMBERS, AT(scene_part, position), METRES, .size = 3},
    {"rotation", KEY_NUMBERS, AT(scene_part, rotation_rad), RADIANS, .size = 3},
    {"color", KEY_COLOR, AT(scene_part, color)},
    {"tip", KEY_COLOR, AT(scene_part, tip), .optional = true},
    {"emissive", KEY_NUMBER, AT(scene_part, emissive), RANGE(0, 4, NULL)},
    {"light", KEY_OTHER, .keys = LIGHT_KEYS},
    {"animation", KEY_OTHER, .keys = ANIMATION_KEYS},
    {"scatter", KEY_OTHER, .keys = SCATTER_KEYS},
    {"children", .type = KEY_OTHER},
    {0},
};

const key_rule CAMERA_KEYS[] = {
    {"position", KEY_NUMBERS, AT(scene_camera, position), METRES, .size = 3},
    {"target", KEY_NUMBERS, AT(scene_camera, target), METRES, .size = 3},
    {"fov", KEY_NUMBER, AT(scene_camera, fov_deg), RANGE(10, 120, "degrees")},
    {0},
};

static const key_rule MOON_KEYS[] = {
    {"azimuth", KEY_NUMBER, AT(struct scene_moon, azimuth_rad), RANGE(-6.3, 6.3, "rad")},
    {"elevation", KEY_NUMBER, AT(struct scene_moon, elevation_rad), RANGE(0, 1.5, "rad")},
    {"size", KEY_NUMBER, AT(struct scene_moon, size_rad), RANGE(0, 0.5, "rad")},
    {"color", KEY_COLOR, AT(struct scene_moon, color)},
    {0},
};

static const key_rule SUN_KEYS[] = {
    {"azimuth", KEY_NUMBER, AT(struct scene_sun, azimuth_rad), RANGE(-6.3, 6.3, "rad")},
    {"intensity", KEY_NUMBER, AT(struct scene_sun, intensity), RANGE(0, 4, NULL)},
    {"color", KEY_COLOR, AT(struct scene_sun, color)},
    {0},
};

static const key_rule SKY_KEYS[] = {
    {"zenith", KEY_COLOR, AT(scene_sky, zenith)},
    {"middle", KEY_COLOR, AT(scene_sky, middle)},
    {"horizon", KEY_COLOR, AT(scene_sky, horizon)},
    {"haze", KEY_COLOR, AT(scene_sky, haze)},
    {"visibility", KEY_NUMBER, AT(scene_sky, visibility), RANGE(1, FAR_M, "m")},
    {"stars", KEY_NUMBER, AT(scene_sky, stars), SHARE},
    {"ridges", KEY_WHOLE, AT(scene_sky, ridges), RANGE(0, 6, NULL)},
    {"moon", KEY_OBJECT, AT(scene_sky, moon), .keys = MOON_KEYS},
    {"sun", KEY_OBJECT, AT(scene_sky, sun), .keys = SUN_KEYS},
    {0},
};

static const key_rule GROUND_KEYS[] = {
    {"color", KEY_COLOR, AT(scene_ground, color)},
    {"patches", KEY_COLOR, AT(scene_ground, patches)},
    {"tufts", KEY_NUMBER, AT(scene_ground, tufts), SHARE},
    {0},
};

const key_rule WEATHER_KEYS[] = {
    {"cover", KEY_NUMBERS, AT(scene_weather, cover), SHARE, .size = 2},
    {0},
};

static const key_rule FIREFLIES_KEYS[] = {
    {"count", KEY_WHOLE, AT(cast_fireflies, count), RANGE(0, CAST_MAX_FIREFLIES, NULL)},
    {0},
};

/* The two numbers of `home` have different ranges, which its reader checks. */
static const key_rule CLOUD_KEYS[] = {
    {"home", KEY_NUMBERS, AT(cast_cloud, home), RANGE(-DBL_MAX, DBL_MAX, NULL), .size = 2},
    {0},
};

static const key_rule TABLET_KEYS[] = {
    {"text", .type = KEY_OTHER},
    {"characters", .type = KEY_OTHER},
    {0},
};

static const key_rule ANGLER_KEYS[] = {
    {"mean_wait", KEY_NUMBER, AT(cast_angler, mean_wait_s), RANGE(0.1, 3600, "s")},
    {0},
};

static const key_rule NO_KEYS[] = {{0}};

const key_rule CAST_KEYS[] = {
    {"fireflies", KEY_OTHER, AT(scene_cast, fireflies), .keys = FIREFLIES_KEYS},
    {"cloud", KEY_OTHER, AT(scene_cast, cloud), .keys = CLOUD_KEYS},
    {"tablet", KEY_OTHER, AT(scene_cast, tablet), .keys = TABLET_KEYS},
    {"aircraft", KEY_OTHER, AT(scene_cast, aircraft), .keys = NO_KEYS},
    {"jay", KEY_OTHER, AT(scene_cast, jay), .keys = NO_KEYS},
    {"angler", KEY_OTHER, AT(scene_cast, angler), .keys = ANGLER_KEYS},
    {"cat", KEY_OTHER, AT(scene_cast, cat), .keys = NO_KEYS},
    {"triathlete", KEY_OTHER, AT(scene_cast, triathlete), .keys = NO_KEYS},
    {"pet", KEY_OTHER, AT(scene_cast, pet), .keys = NO_KEYS},
    {"gate", KEY_OTHER, AT(scene_cast, gate), .keys = NO_KEYS},
    {"rope", KEY_OTHER, AT(scene_cast, rope), .keys = NO_KEYS},
    {"stick", KEY_OTHER, AT(scene_cast, stick), .keys = NO_KEYS},
    {0},
};

const key_rule SCENE_KEYS[] = {
    {"$schema", .type = KEY_OTHER},
    {"format", .type = KEY_OTHER},
    {"name", KEY_TEXT, AT(scene, name), .size = SCENE_NAME_SIZE},
    {"view", KEY_CHOICE, AT(scene, view), .names = VIEW_NAMES},
    {"camera", KEY_OBJECT, AT(scene, camera), .keys = CAMERA_KEYS, .optional = true},
    {"sky", KEY_OBJECT, AT(scene, sky), .keys = SKY_KEYS},
    {"ground", KEY_OBJECT, AT(scene, ground), .keys = GROUND_KEYS},
    {"weather", KEY_OTHER, AT(scene, weather), .keys = WEATHER_KEYS},
    {"rhythms", KEY_OTHER, .item_keys = RHYTHM_KEYS},
    {"parts", KEY_OTHER, .item_keys = PART_KEYS},
    {"cast", KEY_OTHER, .keys = CAST_KEYS},
    {0},
};
