#include "scene/format.h"

#include <float.h>
#include <string.h>

#define FAR_M 100000 /* keeps every product of a scene's numbers finite, on a GPU too */
#define MAX_ANGLE_RAD 1000000
#define HALF_TURN_RAD 3.141592653589793

#define AT(owner, member) .offset = offsetof(owner, member)
#define RANGE(least, most, in) .min = (least), .max = (most), .unit = (in)
#define METRES RANGE(-FAR_M, FAR_M, "m")
#define RADIANS RANGE(-MAX_ANGLE_RAD, MAX_ANGLE_RAD, "rad")
#define SHARE RANGE(0, 1, NULL)
#define PERIOD RANGE(0.5, 120, "s")
#define FILE_ONLY .optional = true, .is_file_only = true
#define WITH_RHYTHM .needs = "rhythm"
#define WITHOUT_RHYTHM .excludes = "rhythm"

_Static_assert(sizeof(scene_view) == sizeof(int) && sizeof(part_shape) == sizeof(int),
               "KEY_CHOICE writes an int");

static const char *const VIEW_NAMES[] = {"meadow", "404", "strip", "fireflies", NULL};

const char *const SHAPE_NAMES[] = {
    "box",  "sphere", "cylinder", "cone",   "blade", "group", "rock",  "dome",  "disc", "pond",
    "pine", "bush",   "fern",     "flower", "trunk", "text",  "image", "model", NULL};

static const char *const FONT_NAMES[] = {"sans", "serif", "mono", NULL};

const scene_rhythm DEFAULT_RHYTHM = {.direction = {1, 0, 0}};
const part_animation DEFAULT_ANIMATION = {.period_s = 4};

const part_scatter DEFAULT_SCATTER = {
    .count = 100,
    .area = {10, 10},
    .arc_rad = {-HALF_TURN_RAD, HALF_TURN_RAD},
    .variation = {.size = 0.25, .turn_rad = HALF_TURN_RAD, .tint = 0.12},
};

const scene_part DEFAULT_PART = {
    .size = {1, 1, 1},
    .scale = 1,
    .color = 0xb9b2a0,
    .light = {.intensity = 1, .range = 4},
};

const key_rule RHYTHM_KEYS[] = {
    {"period", KEY_NUMBER, AT(scene_rhythm, period_s), PERIOD, .required = true,
     .doc = "One cycle."},
    {"direction", KEY_NUMBERS, AT(scene_rhythm, direction), RANGE(-DBL_MAX, DBL_MAX, NULL),
     .size = 3, .doc = "Where the wave travels: any vector but zero."},
    {"wavelength", KEY_NUMBER, AT(scene_rhythm, wavelength), RANGE(0.5, 1000, "m"),
     .optional = true, .absent = "all are in step",
     .doc = "The distance between parts that move in step."},
    {"phase", KEY_NUMBER, AT(scene_rhythm, phase_rad), RADIANS, .doc = "Shifts the whole rhythm."},
    {0},
};

const key_rule ANIMATION_KEYS[] = {
    {"rhythm", KEY_OTHER, .optional = true, .schema = "{'type':'string'}",
     .doc = "The name of the rhythm to follow."},
    {"sway", KEY_NUMBER, AT(part_animation, sway), RANGE(-10, 10, "m"), WITH_RHYTHM,
     .doc = "Moves by `sway * s` along the rhythm's direction."},
    {"lift", KEY_NUMBER, AT(part_animation, lift), RANGE(-10, 10, "m"), WITH_RHYTHM,
     .doc = "Moves by `lift * s` along the world's up."},
    {"delay", KEY_NUMBER, AT(part_animation, delay_cycles), RANGE(0, 1, "cycle"), WITH_RHYTHM,
     .doc = "Responds later."},
    {"bend", KEY_NUMBER, AT(part_animation, bend_rad), RANGE(-0.6, 0.6, "rad"), WITH_RHYTHM,
     .doc = "Leans downwind about the pivot by `bend * (1 + s) / 2`, so it is upright in the "
            "trough. Gusts add to it. An error if the rhythm is vertical."},
    {"period", KEY_NUMBER, AT(part_animation, period_s), PERIOD, WITHOUT_RHYTHM,
     .doc = "One cycle of its own wave."},
    {"phase", KEY_NUMBER, AT(part_animation, phase_rad), RADIANS, WITHOUT_RHYTHM,
     .doc = "Shifts its own wave."},
    {"amplitude", KEY_NUMBERS, AT(part_animation, amplitude), METRES, .size = 3, WITHOUT_RHYTHM,
     .doc = "Moves by `amplitude * s`."},
    {"angular_velocity", KEY_NUMBERS, AT(part_animation, angular_velocity_rad_s),
     RANGE(-1000, 1000, "rad/s"), .size = 3, WITHOUT_RHYTHM,
     .doc = "Spins about its position by the rotation vector `angular_velocity * t`."},
    {"swing", KEY_NUMBERS, AT(part_animation, swing_rad), RADIANS, .size = 3, WITHOUT_RHYTHM,
     .doc = "Leans about the pivot by the rotation vector `swing * s`."},
    {"pulse", KEY_NUMBER, AT(part_animation, pulse), RANGE(0, 0.45, NULL),
     .doc = "Scales by `1 + pulse * s` about its position."},
    {"glow", KEY_NUMBER, AT(part_animation, glow), SHARE,
     .doc = "Its `emissive` and its `light` are dimmed to `1 - glow * (1 - s) / 2`."},
    {"pivot", KEY_NUMBERS, AT(part_animation, pivot), METRES, .size = 3, .optional = true,
     .absent = "the bottom of its shape",
     .doc = "What it leans about, measured from its position."},
    {0},
};

static const key_rule VARIATION_KEYS[] = {
    {"size", KEY_NUMBER, AT(struct scatter_variation, size), RANGE(0, 0.9, NULL),
     .doc = "As a share of its size."},
    {"turn", KEY_NUMBER, AT(struct scatter_variation, turn_rad), RANGE(0, 3.2, "rad"),
     .doc = "About the vertical."},
    {"lean", KEY_NUMBER, AT(struct scatter_variation, lean_rad), RANGE(0, 1.6, "rad"),
     .doc = "From the vertical."},
    {"tint", KEY_NUMBER, AT(struct scatter_variation, tint), SHARE,
     .doc = "As a share of its brightness."},
    {0},
};

const key_rule SCATTER_KEYS[] = {
    {"count", KEY_WHOLE, AT(part_scatter, count), RANGE(1, UINT32_MAX, NULL),
     .doc = "How many copies."},
    {"area", KEY_NUMBERS, AT(part_scatter, area), RANGE(0, FAR_M, "m"), .size = 2, .optional = true,
     .excludes = "ring", .doc = "The rectangle to fill: its full extents along x and z."},
    {"ring", KEY_NUMBERS, AT(part_scatter, ring), RANGE(0, FAR_M, "m"), .size = 2, .optional = true,
     .ordered = true, .absent = "none", .doc = "A ring to fill: its inner and outer radius."},
    {"arc", KEY_NUMBERS, AT(part_scatter, arc_rad), RANGE(-6.3, 6.3, "rad"), .size = 2,
     .optional = true, .ordered = true, .needs = "ring", .absent = "all round",
     .doc = "The stretch of the ring, from one azimuth to another."},
    {"clear", KEY_OTHER,
     .schema = "{'type':'array','maxItems':32,'items':{'type':'array','minItems':3,'maxItems':3,'"
               "items':{'type':'number'}}}",
     .doc = "Circles to keep free, each [x, z, radius] in the parent's frame."},
    {"bias", KEY_NUMBER, AT(part_scatter, bias), SHARE,
     .doc = "Crowds the copies toward an area's +z edge, or a ring's inner edge."},
    {"seed", KEY_WHOLE, AT(part_scatter, seed), RANGE(0, UINT32_MAX, NULL),
     .absent = "from the part's name", .doc = "Another number gives another arrangement."},
    {"variation", KEY_OBJECT, AT(part_scatter, variation), .keys = VARIATION_KEYS,
     .doc = "How far a copy may differ, either way."},
    {0},
};

const key_rule LIGHT_KEYS[] = {
    {"intensity", KEY_NUMBER, AT(part_light, intensity), RANGE(0, 100, NULL),
     .doc = "How strong it is."},
    {"range", KEY_NUMBER, AT(part_light, range), RANGE(0.01, 1000, "m"),
     .doc = "How far it reaches."},
    {"color", KEY_COLOR, AT(part_light, color), .absent = "the part's own", .doc = "Its colour."},
    {0},
};

const key_rule PART_KEYS[] = {
    {"name", KEY_OTHER, .absent = "its shape's", .schema = "{'type':'string','maxLength':127}",
     .doc = "For messages, `pose` and `?inspect`. It need not be unique."},
    {"use", KEY_OTHER, FILE_ONLY, .schema = "{'type':'string'}",
     .doc = "Starts from a [prefab](prefabs.md): one of the scene's, or of the shipped kit. The "
            "part's other keys set its params, or override its keys."},
    {"params", KEY_OTHER, FILE_ONLY, .schema = "{'type':'object'}",
     .doc = "Only at the top of a prefab: values that a use may choose, with their defaults."},
    {"shape", KEY_CHOICE, AT(scene_part, shape), .names = SHAPE_NAMES,
     .doc = "It fills the box of its `size`. A `group` draws nothing."},
    {"size", KEY_NUMBERS, AT(scene_part, size), RANGE(0, FAR_M, "m"), .size = 3,
     .doc = "The shape's full extent. A group's default is zero, so that it leans about its "
            "position."},
    {"position", KEY_NUMBERS, AT(scene_part, position), METRES, .size = 3,
     .doc = "The shape's centre, in the parent's frame."},
    {"at", KEY_NUMBERS, AT(scene_part, at), METRES, .size = 2, FILE_ONLY, .absent = "none",
     .doc = "Sets the x and z of its position, and leaves its height."},
    {"scale", KEY_NUMBER, AT(scene_part, scale), RANGE(0.001, 1000, NULL), FILE_ONLY,
     .doc = "Multiplies its size, and every length of its light, its motion and its children."},
    {"rotation", KEY_NUMBERS, AT(scene_part, rotation_rad), RADIANS, .size = 3,
     .doc = "Its turn at rest: the matrix Rx Ry Rz."},
    {"color", KEY_COLOR, AT(scene_part, color),
     .doc = "Its colour. It tints an `image` or a `model`, whose default is white."},
    {"tip", KEY_COLOR, AT(scene_part, tip), .optional = true, .absent = "none",
     .doc = "The colour at its top, to which `color` fades from the bottom."},
    {"emissive", KEY_NUMBER, AT(scene_part, emissive), RANGE(0, 4, NULL),
     .doc = "How strongly it shines in its own colour."},
    {"unlit", KEY_BOOL, AT(scene_part, unlit), .optional = true,
     .doc = "Shows its exact colour, with no light or haze."},
    {"text", KEY_OTHER, .optional = true, .schema = "{'type':'string','maxLength':500}",
     .doc = "What a [`text`](artwork.md#text) says, in any script. `{name}` shows one of the "
            "`values`."},
    {"font", KEY_CHOICE, AT(scene_part, font), .names = FONT_NAMES, .optional = true,
     .doc = "The kind of letters of a `text`."},
    {"src", KEY_OTHER, .optional = true, .schema = "{'type':'string'}",
     .doc = "The file of an [`image` or a `model`](artwork.md), relative to the scene's."},
    {"light", KEY_OTHER, .keys = LIGHT_KEYS, AT(scene_part, light), .optional = true,
     .doc = "Lights what is near it."},
    {"animation", KEY_OTHER, .keys = ANIMATION_KEYS, .defaults = &DEFAULT_ANIMATION,
     .optional = true,
     .doc = "How it moves: with a rhythm, or by itself. `s` is the wave, from -1 to 1."},
    {"scatter", KEY_OTHER, .keys = SCATTER_KEYS, .defaults = &DEFAULT_SCATTER, .optional = true,
     .doc = "Repeats the part, with its children, around its position."},
    {"id", KEY_OTHER, .optional = true,
     .schema = "{'type':'string','pattern':'^[a-z0-9_-]{1,32}$'}",
     .doc = "Makes it an object, which can have a behaviour and be named by a cue. It is unique, "
            "has up to 32 of `a-z 0-9 _ -`, and is not in or under a `scatter`."},
    {"label", KEY_OTHER, .optional = true, .needs = "id", .absent = "its id",
     .schema = "{'type':'string','maxLength':127}", .doc = "What a screen reader calls it."},
    {"toggle", KEY_OTHER, .keys = TOGGLE_KEYS, .defaults = &DEFAULT_OBJECT, .optional = true,
     .needs = "id", .schema = "{'type':['object','boolean']}",
     .doc = "A tap flips it. Off, its shine, light and own motion ease to nothing, and so do its "
            "children's."},
    {"body", KEY_OTHER, .keys = BODY_KEYS, .defaults = &DEFAULT_OBJECT, .optional = true,
     .needs = "id", .schema = "{'type':['object','boolean']}",
     .doc = "A ball as wide as the part, to grab, throw and kick."},
    {"solid", KEY_OTHER, .optional = true, .schema = "{'type':'boolean','default':false}",
     .doc = "Bodies bounce off it. On a group with no `size`, they bounce off its children."},
    {"zone", KEY_OTHER, .keys = ZONE_KEYS, .defaults = &DEFAULT_OBJECT, .optional = true,
     .needs = "id", .doc = "Fires a cue each time a body's centre enters its box."},
    {"tap", KEY_OTHER, .optional = true, .needs = "id",
     .schema = "{'type':'string','maxLength':32}",
     .doc = "The cue that a tap fires, at most twice a second."},
    {"children", KEY_OTHER, .schema = "{'type':'array','items':{'$ref':'#/definitions/part'}}",
     .doc = "Parts that inherit its whole transform, but not its size or brightness."},
    {0},
};

static const key_rule CAMERA_KEYS[] = {
    {"position", KEY_NUMBERS, AT(scene_camera, position), METRES, .size = 3,
     .doc = "Where it stands."},
    {"target", KEY_NUMBERS, AT(scene_camera, target), METRES, .size = 3,
     .doc = "What it looks at."},
    {"fov", KEY_NUMBER, AT(scene_camera, fov_deg), RANGE(10, 120, "degrees"),
     .doc = "The vertical field of view."},
    {0},
};

static const key_rule MOON_KEYS[] = {
    {"azimuth", KEY_NUMBER, AT(struct scene_moon, azimuth_rad), RANGE(-6.3, 6.3, "rad"),
     .doc = "Its direction."},
    {"elevation", KEY_NUMBER, AT(struct scene_moon, elevation_rad), RANGE(0, 1.5, "rad"),
     .doc = "Its angle above the horizon."},
    {"size", KEY_NUMBER, AT(struct scene_moon, size_rad), RANGE(0, 0.5, "rad"),
     .doc = "The angle across it; 0 for no moon."},
    {"color", KEY_COLOR, AT(struct scene_moon, color), .doc = "Its colour."},
    {0},
};

static const key_rule SUN_KEYS[] = {
    {"azimuth", KEY_NUMBER, AT(struct scene_sun, azimuth_rad), RANGE(-6.3, 6.3, "rad"),
     .doc = "Its direction."},
    {"intensity", KEY_NUMBER, AT(struct scene_sun, intensity), RANGE(0, 4, NULL),
     .doc = "How strong it is."},
    {"color", KEY_COLOR, AT(struct scene_sun, color), .doc = "Its colour."},
    {0},
};

static bool has_fewer_streaks(const void *sky) {
    return ((const scene_sky *)sky)->streaks < 1;
}

static const key_rule SKY_KEYS[] = {
    {"zenith", KEY_COLOR, AT(scene_sky, zenith), .doc = "The colour overhead."},
    {"middle", KEY_COLOR, AT(scene_sky, middle), .doc = "The colour partway down."},
    {"horizon", KEY_COLOR, AT(scene_sky, horizon), .doc = "The colour at the horizon."},
    {"haze", KEY_COLOR, AT(scene_sky, haze), .doc = "What far things fade to."},
    {"visibility", KEY_NUMBER, AT(scene_sky, visibility), RANGE(1, FAR_M, "m"),
     .doc = "The distance at which the haze has taken most of a thing's colour."},
    {"stars", KEY_NUMBER, AT(scene_sky, stars), SHARE,
     .doc = "The share of the stars that are out."},
    {"streaks", KEY_NUMBER, AT(scene_sky, streaks), SHARE, .optional = true,
     .written_if = has_fewer_streaks,
     .doc = "How strongly the thin, lit clouds near the horizon show; 0 removes them."},
    {"ridges", KEY_WHOLE, AT(scene_sky, ridges), RANGE(0, 6, NULL), .doc = "Lines of far hills."},
    {"moon", KEY_OBJECT, AT(scene_sky, moon), .keys = MOON_KEYS, .doc = "The moon."},
    {"sun", KEY_OBJECT, AT(scene_sky, sun), .keys = SUN_KEYS,
     .doc = "The last light, from low on the horizon."},
    {0},
};

static const key_rule GROUND_KEYS[] = {
    {"color", KEY_COLOR, AT(scene_ground, color), .doc = "Its colour."},
    {"patches", KEY_COLOR, AT(scene_ground, patches), .doc = "What it is mottled with."},
    {"tufts", KEY_NUMBER, AT(scene_ground, tufts), SHARE,
     .doc = "How thickly short, still grass grows on it."},
    {0},
};

const key_rule SCENE_KEYS[] = {
    {"$schema", KEY_OTHER, .optional = true, .schema = "{'type':'string'}",
     .doc = "Where an editor finds the schema."},
    {"format", KEY_OTHER, .schema = "{'enum':[1],'default':1}",
     .doc = "The file format. One newer than the daemon's is refused."},
    {"extends", KEY_OTHER, FILE_ONLY, .schema = "{'type':['string','integer']}",
     .doc = "A shipped scene or another file to [start from](prefabs.md#extends). Keys override "
            "its keys, and parts are added to its parts."},
    {"without", KEY_OTHER, FILE_ONLY, .needs = "extends",
     .schema = "{'type':'array','maxItems':256,'items':{'type':'string'}}",
     .doc = "Inherited parts to leave out, by `name`, `id` or `use`."},
    {"name", KEY_TEXT, AT(scene, name), .size = SCENE_NAME_SIZE,
     .doc = "The title. The scene's address uses the file's name."},
    {"view", KEY_CHOICE, AT(scene, view), .names = VIEW_NAMES,
     .doc = "`meadow` draws the parts in 3D; `404` draws the lake; `strip` is a band of grass for "
            "a footer; `fireflies` draws them alone, on a transparent ground."},
    {"camera", KEY_OBJECT, AT(scene, camera), .keys = CAMERA_KEYS, .optional = true,
     .absent = "frames the parts", .doc = "Where the meadow view is seen from."},
    {"sky", KEY_OBJECT, AT(scene, sky), .keys = SKY_KEYS,
     .doc = "The meadow view's sky and light: dusk, by default."},
    {"ground", KEY_OBJECT, AT(scene, ground), .keys = GROUND_KEYS, .doc = "The plane y = 0."},
    {"palette", KEY_OTHER, AT(scene, palette), .keys = PALETTE_KEYS, .optional = true,
     .absent = "the lake's own",
     .doc = "The 404 view's colours, by material. Each is the material's main tone at dusk: its "
            "lights and shades, and its colours at other hours, are mixed from that."},
    {"day", KEY_OTHER, AT(scene, day), .keys = DAY_KEYS, .optional = true, .absent = "a fixed dusk",
     .doc = "How the sun, the moon and the seasons go on."},
    {"weather", KEY_OTHER, AT(scene, weather), .keys = WEATHER_KEYS,
     .doc = "The weather that all viewers share."},
    {"rhythms", KEY_OTHER, .item_keys = RHYTHM_KEYS, .defaults = &DEFAULT_RHYTHM,
     .schema = "{'type':'object','propertyNames':{'pattern':'^[^.\\\\[\\\\]]+$','maxLength':47}}",
     .doc = "Travelling waves, by name, that parts can follow. A name has up to 47 bytes and no "
            "dot or bracket, and appears in the state with A to Z in lower case."},
    {"prefabs", KEY_OTHER, FILE_ONLY,
     .schema = "{'type':'object','maxProperties':256,'additionalProperties':{'type':'object'}}",
     .doc = "Parts, by name, to [`use`](prefabs.md) any number of times."},
    {"parts", KEY_OTHER, .item_keys = PART_KEYS, .defaults = &DEFAULT_PART,
     .schema = "{'type':'array'}", .doc = "The shapes of the meadow view."},
    {"values", KEY_OTHER, .optional = true,
     .schema = "{'type':'object','maxProperties':64,'additionalProperties':{'type':'integer',"
               "'minimum':-999999999,'maximum':999999999}}",
     .doc = "Whole numbers, by name, that a room keeps. Each is given as it starts."},
    {"cues", KEY_OTHER, .item_keys = ACTION_KEYS, .defaults = &DEFAULT_ACTION, .optional = true,
     .schema = "{'type':'object','maxProperties':64,'additionalProperties':{'type':'array',"
               "'maxItems':32}}",
     .doc = "Lists of actions, by name, that a `zone`, a `tap` or the owner can fire."},
    {"assets", KEY_OTHER, FILE_ONLY,
     .schema = "{'type':'object','additionalProperties':{'type':'string'}}",
     .doc = "Files in base64, by the name that `src` gives. The canonical form has all of its own "
            "here."},
    {"cast", KEY_OTHER, .absent = "none in a meadow, all in the 404 view",
     .doc =
         "The actors: each is its settings, `true` for the defaults, or `false` to leave it out."},
    {0},
};

void scene_keys(const cast_kind *const *kinds, key_rule keys[KEYS_MAX + 1],
                key_rule actors[KEYS_MAX + 1]) {
    cast_keys(kinds, actors);
    memcpy(keys, SCENE_KEYS, sizeof SCENE_KEYS);
    for (key_rule *rule = keys; rule->name; rule++) {
        rule->keys = strcmp(rule->name, "cast") == 0 ? actors : rule->keys;
    }
}
