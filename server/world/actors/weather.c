/* How much of the sky is covered: two slow swells that never quite repeat. */

#include "world/engine/environment.h"

static const double SLOW_PERIOD_S = 613;
static const double QUICK_PERIOD_S = 227;
static const double SLOW_SHARE = 0.7;

typedef struct weather {
    double slow_phase_rad, quick_phase_rad; /* at time 0 */
    double least, most;
} weather;

static void weather_step(void *state, environment *env) {
    const weather *self = state;
    double slow = trig_sin(self->slow_phase_rad + TAU / SLOW_PERIOD_S * env->time_s);
    double quick = trig_sin(self->quick_phase_rad + TAU / QUICK_PERIOD_S * env->time_s);
    double share = (1 + SLOW_SHARE * slow + (1 - SLOW_SHARE) * quick) / 2;
    env->cover = clamp(self->least + (self->most - self->least) * share, self->least, self->most);
}

static void weather_start(void *state, const actor_setup *given) {
    weather *self = state;
    random_source random = given->random;
    self->least = given->scene->weather.cover[0];
    self->most = given->scene->weather.cover[1];
    self->slow_phase_rad = random_between(&random, 0, TAU);
    self->quick_phase_rad = random_between(&random, 0, TAU);
    weather_step(self, given->env);
}

static const state_field fields[] = {
    {"slow_phase", REAL(weather, slow_phase_rad, 0, TAU)},
    {"quick_phase", REAL(weather, quick_phase_rad, 0, TAU)},
    {0},
};

const actor_kind weather_kind = {
    .cast = {.name = "weather"},
    .layer = LAYER_AIR,
    .size = sizeof(weather),
    .tables = {{"weather", .fields = fields}},
    .saved_at_top = true,
    .start = weather_start,
    .step = weather_step,
    .repair = weather_step,
};
