/* The keys `day` and `weather`: how a scene's sky goes on. */
#pragma once

#include <stdbool.h>

#include "authored/keys.h"
#include "protocol/input.h"

typedef enum day_kind {
    DAY_DUSK, /* the sun stays where it is */
    DAY_STORY,
    DAY_PLACE,
    DAY_HOUR,
} day_kind;

typedef enum season { SEASON_SPRING, SEASON_SUMMER, SEASON_AUTUMN, SEASON_WINTER } season;

typedef struct scene_day {
    day_kind kind;
    double minutes;
    double latitude_deg, longitude_deg;
    double hour;
    bool holds_season;
    season season;
} scene_day;

typedef struct scene_weather {
    double cover[2]; /* least and most, within 0 to 1; they may be equal */
    unsigned kinds;  /* a bit for each weather_type that may come; 0 if the file does not say */
} scene_weather;

/* Indexed by season; ends with NULL. */
extern const char *const SEASON_NAMES[];

extern const key_rule DAY_KEYS[];
extern const key_rule WEATHER_KEYS[];

static inline bool day_is_given(const scene_day *self) {
    return self->kind != DAY_DUSK || self->holds_season;
}

/* Each reports every mistake. */
void day_read(scene_day *self, const json_node *object);
void weather_read(scene_weather *self, const json_node *object);

/* Each appends its member of the canonical scene. A day that was not given has none. */
void day_write(const scene_day *self, buffer *out);
void weather_write(const scene_weather *self, buffer *out);
