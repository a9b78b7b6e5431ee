#include "world/actors/sky/almanac.h"

#include "world/math/trig.h"

/* A story takes place at this latitude, on an equinox that never ends. */
static const double STORY_LATITUDE_DEG = 40;
/* It opens at this hour, under a crescent of this phase. */
static const double DUSK_HOUR = 18.25;
static const double DUSK_MOON_PHASE = 0.181;
static const double STORY_DAYS_IN_A_MONTH = 8;
static const double STORY_DAYS_IN_A_SEASON = 3;
/* A story's seasons turn in the dark: from this share of its day on, for this share of a day. */
static const double STORY_TURN_FROM = 0.3;
static const double STORY_TURN_LENGTH = 0.15;

/* The hour at each of these 24ths of a story day. Dusk and night get more than their share. */
static const struct {
    double at, hour;
} STORY_HOURS[] = {{0, 18.25}, {4, 18.58}, {6, 19.6},  {10, 23},     {12, 28.6},   {13.5, 29.75},
                   {15, 31},   {17, 34},   {19, 38.0}, {20.5, 40.6}, {22.3, 41.7}, {24, 42.25}};

static const double J2000_S = 946728000; /* noon on 1 January 2000 */
static const double DAY_S = 86400;
/* A real season begins this far ahead of its equinox or solstice, so spring at the start of March.
 * It takes over within the next few degrees of the sun's path, which are about as many days. */
static const double SEASON_LEAD_DEG = 19.5;
static const double SEASON_TURN_DEG = 12;
static const double MOON_PARALLAX_DEG = 0.951;

static double fraction(double value) {
    return value - floor(value);
}

static double sin_deg(double angle_deg) {
    return trig_sin(angle_deg * RADIANS_PER_DEGREE);
}

static sine_cosine sincos_deg(double angle_deg) {
    return trig_sincos(angle_deg * RADIANS_PER_DEGREE);
}

/* A direction: toward the meridian on the equator, toward the west, and toward the pole. */
typedef struct direction {
    double meridian, west, pole;
} direction;

/* A near body is seen lower than from the earth's centre, by up to its `parallax_deg`. */
static bearing seen_from(double latitude_deg, direction body, double parallax_deg) {
    sine_cosine latitude = sincos_deg(latitude_deg);
    double up = body.meridian * latitude.cos + body.pole * latitude.sin;
    double north = body.pole * latitude.cos - body.meridian * latitude.sin;
    up -= parallax_deg * RADIANS_PER_DEGREE;
    return (bearing){trig_atan2(up, trig_length(north, body.west)),
                     trig_wrap(trig_atan2(-body.west, north))};
}

/* ---- A real place. The series are the leading terms of those in Meeus's Astronomical Algorithms.
 * `days` counts from J2000. */

static double sun_anomaly_deg(double days) {
    return 357.52911 + 0.98560028 * days;
}

static double sun_longitude_deg(double days) {
    double anomaly = sun_anomaly_deg(days);
    return 280.46077 + 0.98564736 * days + 1.9146 * sin_deg(anomaly) + 0.02 * sin_deg(2 * anomaly);
}

typedef struct ecliptic_place {
    double longitude_deg, latitude_deg;
} ecliptic_place;

static ecliptic_place moon_place(double days) {
    double anomaly = 134.9634 + 13.06499295 * days;
    double twice_elongation = 2 * (297.8502 + 12.19074912 * days);
    double from_node = 93.2721 + 13.22935024 * days;
    return (ecliptic_place){
        218.3164 + 13.17639648 * days + 6.289 * sin_deg(anomaly) +
            1.274 * sin_deg(twice_elongation - anomaly) + 0.658 * sin_deg(twice_elongation) +
            0.214 * sin_deg(2 * anomaly) - 0.185 * sin_deg(sun_anomaly_deg(days)) -
            0.114 * sin_deg(2 * from_node),
        5.128 * sin_deg(from_node) + 0.281 * sin_deg(anomaly + from_node) +
            0.278 * sin_deg(anomaly - from_node) + 0.173 * sin_deg(twice_elongation - from_node)};
}

static direction direction_of(ecliptic_place body, double days, double longitude_deg) {
    sine_cosine along = sincos_deg(body.longitude_deg), above = sincos_deg(body.latitude_deg);
    sine_cosine tilt = sincos_deg(23.4393 - 3.56e-7 * days);
    sine_cosine sidereal = sincos_deg(280.46062 + 360.98564737 * days + longitude_deg);
    double x = above.cos * along.cos;
    double y = above.cos * along.sin * tilt.cos - above.sin * tilt.sin;
    return (direction){x * sidereal.cos + y * sidereal.sin, x * sidereal.sin - y * sidereal.cos,
                       above.cos * along.sin * tilt.sin + above.sin * tilt.cos};
}

static almanac at_place(const scene_day *day, double date_s) {
    double days = (date_s - J2000_S) / DAY_S;
    ecliptic_place sun = {sun_longitude_deg(days), 0}, moon = moon_place(days);
    double north = day->latitude_deg, east = day->longitude_deg;
    double seasons = (sun.longitude_deg + SEASON_LEAD_DEG) / 90 + (north < 0 ? 2 : 0);
    return (almanac){
        .sun = seen_from(north, direction_of(sun, days, east), 0),
        .moon = seen_from(north, direction_of(moon, days, east), MOON_PARALLAX_DEG),
        .moon_phase = fraction((moon.longitude_deg - sun.longitude_deg) / 360),
        .season = (season)((int64_t)floor(seasons) & 3),
        .season_share = fmin(1, fraction(seasons) * 90 / SEASON_TURN_DEG),
    };
}

/* ---- A story. The browser's skyAtHour is the twin of a held hour. */

static bearing story_bearing(double hour) {
    sine_cosine angle = sincos_deg(15 * (hour - 12));
    return seen_from(STORY_LATITUDE_DEG, (direction){angle.cos, angle.sin, 0}, 0);
}

/* The moon is behind the sun by its phase. */
static almanac at_hour(double hour, double moon_phase) {
    return (almanac){.sun = story_bearing(hour),
                     .moon = story_bearing(hour - 24 * moon_phase),
                     .moon_phase = fraction(moon_phase),
                     .season = SEASON_SUMMER,
                     .season_share = 1};
}

/* Its phase is whichever leaves the moon where it stands at dusk. */
static almanac held_at(double hour) {
    return at_hour(hour, DUSK_MOON_PHASE + (hour - DUSK_HOUR) / 24);
}

static almanac in_story(double days) {
    double at = 24 * fraction(days);
    size_t next = 1;
    while (STORY_HOURS[next].at < at) {
        next++;
    }
    double from = STORY_HOURS[next - 1].at, hour = STORY_HOURS[next - 1].hour;
    hour += (STORY_HOURS[next].hour - hour) * (at - from) / (STORY_HOURS[next].at - from);
    double months = (floor(days) + (hour - DUSK_HOUR) / 24) / STORY_DAYS_IN_A_MONTH;
    almanac now = at_hour(hour, DUSK_MOON_PHASE + months);

    double seasons = (days - STORY_TURN_FROM) / STORY_DAYS_IN_A_SEASON;
    if (seasons >= 1) {
        now.season = (season)((SEASON_SUMMER + (int64_t)seasons) & 3);
        now.season_share = fmin(1, fraction(seasons) * STORY_DAYS_IN_A_SEASON / STORY_TURN_LENGTH);
    }
    return now;
}

almanac almanac_of(const scene_day *day, double time_s, double date_s) {
    almanac now = day->kind == DAY_PLACE   ? at_place(day, date_s)
                  : day->kind == DAY_STORY ? in_story(time_s / (60 * day->minutes))
                                           : held_at(day->kind == DAY_HOUR ? day->hour : DUSK_HOUR);
    if (day->holds_season) {
        now.season = day->season;
        now.season_share = 1;
    }
    return now;
}
