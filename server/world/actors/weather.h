/* How much of the sky is covered: two slow swells that never quite repeat. */
#pragma once

#include "scene/scene.h"
#include "world/engine/state_table.h"
#include "world/math/random.h"

typedef struct weather {
    double slow_phase_rad, quick_phase_rad; /* at time 0 */
    double least, most;
} weather;

extern const state_table weather_table;

weather weather_start(const scene_weather *from, random_source random);

/* Within the scene's range. */
double weather_cover(const weather *self, double time_s);
