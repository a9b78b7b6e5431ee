/* Where the sun and the moon stand, and the season: at a real place, or in a story. */
#pragma once

#include "scene/day.h"

/* The elevation is signed and without refraction. The azimuth is clockwise from north. */
typedef struct bearing {
    double elevation_rad, azimuth_rad;
} bearing;

typedef struct almanac {
    bearing sun, moon;
    double moon_phase; /* 0 new, 0.5 full */
    season season;
    double season_share; /* 0 as it begins, and 1 once it has taken over from the one before */
} almanac;

/* `time_s` is the room's clock, and `date_s` the calendar. */
almanac almanac_of(const scene_day *day, double time_s, double date_s);

/* Whether its seasons follow one another. */
static inline bool almanac_has_seasons(const scene_day *day) {
    return !day->holds_season && (day->kind == DAY_STORY || day->kind == DAY_PLACE);
}
