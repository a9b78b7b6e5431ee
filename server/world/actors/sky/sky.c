/* The sky of a scene with a `day` or with `weather.kinds`: the almanac, and weather that comes in
 * spells. It changes twice a second, which is more often than anyone can see. */

#include "authored/date.h"
#include "world/actors/gusts.h"
#include "world/actors/sky/almanac.h"

enum { CHANGE_STEPS = STEPS_PER_SECOND / 2 };
static const double CHANGE_S = (double)CHANGE_STEPS / STEPS_PER_SECOND;

/* With this wind, what bends does so exactly as its scene says. */
static const double USUAL_WIND = 0.375;

/* A spell of each weather draws its length, intensity and wind from these ranges. */
static const struct {
    double likelihood, seconds[2], intensity[2], wind[2];
    double cover; /* the share of the open sky that it closes */
} SPELLS[] = {
    [WEATHER_CLEAR] = {1, {420, 1080}, {0, 0}, {0.25, 0.55}, 0},
    [WEATHER_RAIN] = {3, {150, 270}, {0.45, 0.9}, {0.35, 0.6}, 1},
    [WEATHER_STORM] = {1, {130, 200}, {0.75, 1}, {0.75, 1}, 1},
    [WEATHER_SNOW] = {3, {200, 330}, {0.5, 1}, {0.15, 0.45}, 0.9},
    [WEATHER_FOG] = {2, {150, 270}, {0.55, 1}, {0.05, 0.2}, 0.6},
};

/* Seconds to go from none to all. */
static const double EASE_S = 60;
static const double ORDERED_RISE_S = 15, ORDERED_FALL_S = 3;
static const double SOAK_S = 30, DRY_S = 180;
static const double SETTLE_S = 70, THAW_S = 150, WINTER_THAW_S = 900;

static const double LONGEST_ORDER_S = 1e9;

/* Gusts come in a wind above this, and at its strongest so often. */
static const double GUSTY_WIND = 0.45;
static const double GUST_EVERY_S = 5;

typedef struct spell {
    weather_type kind;
    double intensity, wind;
} spell;

typedef struct sky {
    scene_day day;
    unsigned kinds;

    uint64_t changes;
    almanac now;
    spell weather;
    double wetness, snow;

    spell chosen; /* by chance */
    double chosen_left_s;
    spell ordered;          /* by the owner */
    double ordered_until_s; /* by the calendar */
    random_source random;
} sky;

static bool may_come(const sky *self, weather_type kind) {
    return self->kinds & (1U << kind);
}

/* Clear weather returns between the others. Where the seasons turn, and it may rain instead, snow
 * waits for winter. */
static double likelihood_of(const sky *self, weather_type kind) {
    bool clears = may_come(self, WEATHER_CLEAR) && self->chosen.kind != WEATHER_CLEAR;
    bool too_warm = kind == WEATHER_SNOW && may_come(self, WEATHER_RAIN) &&
                    almanac_has_seasons(&self->day) && self->now.season != SEASON_WINTER;
    bool barred = clears ? kind != WEATHER_CLEAR : too_warm;
    return may_come(self, kind) && !barred ? SPELLS[kind].likelihood : 0;
}

static double draw_within(sky *self, const double range[2]) {
    return random_between(&self->random, range[0], range[1]);
}

static void begin_spell(sky *self, weather_type kind) {
    self->chosen.kind = kind;
    self->chosen.intensity = draw_within(self, SPELLS[kind].intensity);
    self->chosen.wind = draw_within(self, SPELLS[kind].wind);
    self->chosen_left_s = draw_within(self, SPELLS[kind].seconds);
}

static weather_type draw_kind(sky *self) {
    weather_type drawn = WEATHER_CLEAR;
    double total = 0;
    for (weather_type kind = WEATHER_CLEAR; kind <= WEATHER_FOG; kind++) {
        double likelihood = likelihood_of(self, kind);
        total += likelihood;
        drawn = random_uniform(&self->random) * total < likelihood ? kind : drawn;
    }
    return drawn;
}

static double toward(double value, double goal, double whole_way_s) {
    return clamp(goal, value - CHANGE_S / whole_way_s, value + CHANGE_S / whole_way_s);
}

/* One weather dies away before the next begins. */
static void ease_weather(sky *self, const environment *env) {
    bool is_ordered = environment_date_s(env) < self->ordered_until_s;
    const spell *goal = is_ordered ? &self->ordered : &self->chosen;
    spell *now = &self->weather;
    if (now->kind != goal->kind) {
        now->intensity = toward(now->intensity, 0, is_ordered ? ORDERED_FALL_S : EASE_S);
        now->kind = now->intensity > 0 ? now->kind : goal->kind;
    } else {
        now->intensity =
            toward(now->intensity, goal->intensity, is_ordered ? ORDERED_RISE_S : EASE_S);
    }
    now->wind = toward(now->wind, goal->wind, is_ordered ? ORDERED_RISE_S : EASE_S);
}

static double falling(const sky *self, weather_type kind) {
    return self->weather.kind == kind ? fmin(1, 2 * self->weather.intensity) : 0;
}

static double rainfall(const sky *self) {
    return falling(self, WEATHER_RAIN) + falling(self, WEATHER_STORM);
}

static void weather_the_ground(sky *self) {
    double rain = rainfall(self), snow = falling(self, WEATHER_SNOW);
    bool freezes = self->now.season == SEASON_WINTER && rain == 0;
    double thaw_s = freezes ? WINTER_THAW_S : THAW_S;
    self->wetness = toward(self->wetness, rain, rain > self->wetness ? SOAK_S : DRY_S);
    self->snow = toward(self->snow, snow, snow > self->snow ? SETTLE_S : thaw_s);
}

static void raise_gust(sky *self, environment *env) {
    double gustiness = (self->weather.wind - GUSTY_WIND) / (1 - GUSTY_WIND);
    if (gustiness > 0 && random_chance(&self->random, gustiness * CHANGE_S / GUST_EVERY_S)) {
        double x = round(random_between(&self->random, -200, 0.5 * STAGE_WIDTH));
        double y = round(random_between(&self->random, 0.65 * STAGE_HEIGHT, 0.9 * STAGE_HEIGHT));
        gusts_raise(env, (place){x, y}, 0, self->weather.wind);
    }
}

/* The weather actor has just set the cover that a clear day has. */
static void close_sky(void *state, environment *env) {
    const sky *self = state;
    double closed = SPELLS[self->weather.kind].cover * clamp(2 * self->weather.intensity, 0, 1);
    env->cover += (1 - env->cover) * closed;
}

static void read_almanac(sky *self, const environment *env) {
    self->now = almanac_of(&self->day, env->time_s, environment_date_s(env));
    self->changes++;
}

static void sky_step(void *state, environment *env) {
    sky *self = state;
    if (env->step % CHANGE_STEPS == 0) {
        read_almanac(self, env);
        self->chosen_left_s -= CHANGE_S;
        if (self->chosen_left_s <= 0 || !may_come(self, self->chosen.kind)) {
            begin_spell(self, draw_kind(self));
        }
        ease_weather(self, env);
        weather_the_ground(self);
        raise_gust(self, env);
    }
    close_sky(self, env);
}

static void sky_start(void *state, const actor_setup *given) {
    sky *self = state;
    unsigned kinds = given->scene->weather.kinds;
    *self = (sky){.day = given->scene->day,
                  .kinds = kinds ? kinds : 1U << WEATHER_CLEAR,
                  .ordered_until_s = DATE_FIRST_S,
                  .random = given->random};
    read_almanac(self, given->env);
    bool opens_clear = may_come(self, WEATHER_CLEAR);
    begin_spell(self, opens_clear ? WEATHER_CLEAR : draw_kind(self));
    self->chosen.wind = opens_clear ? USUAL_WIND : self->chosen.wind;
    self->weather = self->chosen;
    self->wetness = rainfall(self);
    self->snow = falling(self, WEATHER_SNOW);
    close_sky(self, given->env);
}

static void sky_input(void *state, const actor_input *given) {
    sky *self = state;
    if (given->sent->type == INPUT_DATE) {
        read_almanac(self, given->env);
        return;
    }
    weather_type kind = given->sent->weather.kind;
    double intensity = clamp(given->sent->weather.intensity, 0, 1);
    const double *wind = SPELLS[kind].wind;
    self->ordered = (spell){kind, kind == WEATHER_CLEAR ? 0 : intensity,
                            wind[0] + (wind[1] - wind[0]) * intensity};
    double seconds = fmin(given->sent->weather.seconds, LONGEST_ORDER_S);
    self->ordered_until_s = seconds > 0 ? environment_date_s(given->env) + seconds : DATE_FIRST_S;
}

#define ELEVATION(path) REAL(sky, path, -PI / 2, PI / 2), WIRE_HELD(1.0 / 4096)
#define AZIMUTH(path) REAL(sky, path, 0, TAU), WIRE_ANGLE(15, PREDICT_HELD)
#define SHARE(path) REAL(sky, path, 0, 1)

static const state_field fields[] = {
    {"sun_elevation", ELEVATION(now.sun.elevation_rad)},
    {"sun_azimuth", AZIMUTH(now.sun.azimuth_rad)},
    {"moon_elevation", ELEVATION(now.moon.elevation_rad)},
    {"moon_azimuth", AZIMUTH(now.moon.azimuth_rad)},
    {"moon_phase", SHARE(now.moon_phase), WIRE_HELD(1.0 / 1024)},
    {"season", CHOICE(sky, now.season, SEASON_NAMES), WIRE},
    {"season_share", SHARE(now.season_share), WIRE_HELD(1.0 / 256)},
    {"weather", CHOICE(sky, weather.kind, WEATHER_NAMES), WIRE},
    {"intensity", SHARE(weather.intensity), WIRE_HELD(1.0 / 200)},
    {"wind", SHARE(weather.wind), WIRE_HELD(1.0 / 256)},
    {"wetness", SHARE(wetness), WIRE_HELD(1.0 / 128)},
    {"snow", SHARE(snow), WIRE_HELD(1.0 / 128)},
    {"chosen", CHOICE(sky, chosen.kind, WEATHER_NAMES)},
    {"chosen_intensity", SHARE(chosen.intensity)},
    {"chosen_wind", SHARE(chosen.wind)},
    {"chosen_left", REAL(sky, chosen_left_s, 0, 3600)},
    {"ordered", CHOICE(sky, ordered.kind, WEATHER_NAMES)},
    {"ordered_intensity", SHARE(ordered.intensity)},
    {"ordered_wind", SHARE(ordered.wind)},
    {"ordered_until", REAL(sky, ordered_until_s, -1e14, 1e14)},
    {"random", RANDOM(sky, random)},
    {0},
};

const actor_kind sky_kind = {
    .cast = {.name = "sky"},
    .wanted = scene_has_sky,
    .layer = LAYER_AIR,
    .size = sizeof(sky),
    .tables = {{"sky", .fields = fields, COUNTED(sky)}},
    .inputs = TAKES(INPUT_DATE) | TAKES(INPUT_WEATHER),
    .start = sky_start,
    .step = sky_step,
    .input = sky_input,
    .repair = close_sky,
};
