/* A travelling wave. Its phase is added up step by step, rather than worked out from the clock, so
 * that an author can change the period of a running scene without a jump. */
#pragma once

#include "scene/scene.h"
#include "world/engine/state_table.h"

typedef struct rhythm {
    char name[RHYTHM_NAME_SIZE];
    double phase_rad; /* in [0, 2 pi), the scene's `phase` included */
    double included_shift_rad;

    double shift_rad; /* the scene's `phase` */
    double step_rad;
    double lag_x, lag_y; /* radians behind, for each metre along the world's x and y */
} rhythm;

extern const state_field rhythm_fields[];

rhythm rhythm_start(const scene_rhythm *from);
void rhythm_step(rhythm *self);

/* From -1 to 1, at the world position (x, y, 0). */
double rhythm_at(const rhythm *self, double x_m, double y_m);

/* After a restore: shifts the phase by as much as the scene's `phase` has changed. */
void rhythm_repair(rhythm *self);
