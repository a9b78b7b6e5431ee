#include "scene/day.h"

#define DAY_CHOICES "\"minutes\", \"latitude\" with \"longitude\", or \"hour\""

const char *const SEASON_NAMES[] = {"spring", "summer", "autumn", "winter", NULL};

const key_rule DAY_KEYS[] = {
    {"minutes", KEY_NUMBER, offsetof(scene_day, minutes), .min = 1, .max = 10080, .unit = "minutes",
     .optional = true, .absent = "none", .excludes = "hour",
     .doc = "A story day of this length, on the room's clock. It begins at dusk, and lingers in "
            "dusk and night."},
    {"latitude", KEY_NUMBER, offsetof(scene_day, latitude_deg), .min = -90, .max = 90,
     .unit = "degrees", .optional = true, .absent = "none", .needs = "longitude",
     .excludes = "minutes",
     .doc = "With `longitude`, the real sun, moon and season of a place. North is positive."},
    {"longitude", KEY_NUMBER, offsetof(scene_day, longitude_deg), .min = -180, .max = 180,
     .unit = "degrees", .optional = true, .absent = "none", .needs = "latitude", .excludes = "hour",
     .doc = "East is positive."},
    {"hour", KEY_NUMBER, offsetof(scene_day, hour), .max = 24, .optional = true, .absent = "none",
     .doc = "Holds the day at this hour. The sun rises at 6 and sets at 18."},
    {"season", KEY_CHOICE, offsetof(scene_day, season), .names = SEASON_NAMES, .optional = true,
     .absent = "a place's own; by turns in a story day; else summer", .doc = "Holds one season."},
    {0},
};

const key_rule WEATHER_KEYS[] = {
    {"cover", KEY_NUMBERS, offsetof(scene_weather, cover), .max = 1, .size = 2, .ordered = true,
     .doc = "The least and the most cloud cover in clear weather."},
    {"kinds", KEY_OTHER, .optional = true, .absent = "always clear",
     .schema =
         "{'type':'array','minItems':1,'items':{'enum':['clear','rain','storm','snow','fog']}}",
     .doc = "What may come, of `clear`, `rain`, `storm`, `snow` and `fog`."},
    {0},
};

void day_read(scene_day *self, const json_node *object) {
    keys_given given;
    if (!keys_read(object, DAY_KEYS, self, &given)) {
        return;
    }
    bool story = keys_find(&given, "minutes"), held = keys_find(&given, "hour");
    bool north = keys_find(&given, "latitude"), east = keys_find(&given, "longitude");
    self->holds_season = keys_find(&given, "season");
    self->kind = story ? DAY_STORY : held ? DAY_HOUR : north || east ? DAY_PLACE : DAY_DUSK;
    if (story + held + (north || east) > 1) {
        json_node_mistake(object, "mixes kinds of day: give only one of " DAY_CHOICES);
    } else if (north != east) {
        json_node_mistake(object, "a place needs \"%s\" too", north ? "longitude" : "latitude");
    } else if (!object->value->child) {
        json_node_mistake(object, "is empty: give " DAY_CHOICES);
    }
}

void day_write(const scene_day *self, buffer *out) {
    static const char *const KEYS_OF[][3] = {
        [DAY_STORY] = {"minutes"}, [DAY_PLACE] = {"latitude", "longitude"}, [DAY_HOUR] = {"hour"}};
    if (!day_is_given(self)) {
        return;
    }
    buffer_add_json_key(out, "day");
    buffer_add_text(out, "{");
    for (const char *const *key = KEYS_OF[self->kind]; *key; key++) {
        keys_write_one(DAY_KEYS, *key, self, out);
    }
    if (self->holds_season) {
        keys_write_one(DAY_KEYS, "season", self, out);
    }
    buffer_add_text(out, "}");
}

void weather_read(scene_weather *self, const json_node *object) {
    keys_given given;
    const json_node *list =
        keys_read(object, WEATHER_KEYS, self, &given) ? keys_find(&given, "kinds") : NULL;
    if (!list) {
        return;
    }
    if (!cJSON_IsArray(list->value) || !list->value->child) {
        json_node_must_be(list, "a list of at least one weather, such as [\"clear\", \"rain\"]");
        return;
    }
    for (json_node item = json_node_first(list); item.value; json_node_advance(&item)) {
        int kind;
        if (key_read(&item, &(key_rule){"weather", KEY_CHOICE, .names = WEATHER_NAMES}, &kind)) {
            self->kinds |= 1U << kind;
        }
    }
}

void weather_write(const scene_weather *self, buffer *out) {
    buffer_add_json_key(out, "weather");
    buffer_add_text(out, "{");
    keys_write(WEATHER_KEYS, self, out);
    if (self->kinds) {
        buffer_add_json_key(out, "kinds");
        buffer_add_text(out, "[");
        for (unsigned kind = 0; WEATHER_NAMES[kind]; kind++) {
            if (self->kinds & (1U << kind)) {
                buffer_add_json_comma(out);
                buffer_add_json_string(out, WEATHER_NAMES[kind]);
            }
        }
        buffer_add_text(out, "]");
    }
    buffer_add_text(out, "}");
}
