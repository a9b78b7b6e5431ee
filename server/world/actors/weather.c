#include "world/actors/weather.h"

#include "world/math/trig.h"

static const double SLOW_PERIOD_S = 613;
static const double QUICK_PERIOD_S = 227;
static const double SLOW_SHARE = 0.7;

static const state_field weather_fields[] = {
    {"slow_phase", REAL(weather, slow_phase_rad, 0, TAU)},
    {"quick_phase", REAL(weather, quick_phase_rad, 0, TAU)},
    {0},
};

const state_table weather_table = {.fields = weather_fields};

weather weather_start(const scene_weather *from, random_source random) {
    weather self = {.least = from->cover[0], .most = from->cover[1]};
    self.slow_phase_rad = random_between(&random, 0, TAU);
    self.quick_phase_rad = random_between(&random, 0, TAU);
    return self;
}

double weather_cover(const weather *self, double time_s) {
    double slow = trig_sin(self->slow_phase_rad + TAU / SLOW_PERIOD_S * time_s);
    double quick = trig_sin(self->quick_phase_rad + TAU / QUICK_PERIOD_S * time_s);
    double share = (1 + SLOW_SHARE * slow + (1 - SLOW_SHARE) * quick) / 2;
    return clamp(self->least + (self->most - self->least) * share, self->least, self->most);
}
