/* The timer of an actor's present state. Its age climbs in a straight line, which is free on the
 * wire, and tells a viewer who joins in the middle how far things have got. */
#pragma once

#include <stdbool.h>

#include "world/engine/environment.h"

typedef struct action {
    double age_s, duration_s;
} action;

/* clang-format off */
/* The table's lines for an owner's `action`. */
#define ACTION_FIELDS(owner, longest_s) \
    {"age", REAL(owner, action.age_s, 0, longest_s), WIRE_LINEAR(STEP_S)}, \
    {"duration", REAL(owner, action.duration_s, 0, longest_s), WIRE_HELD(STEP_S), .key = true}

/* The same for a `place` named `at`. In tenths, most of our speeds are a whole number a step. */
#define PLACE_FIELDS(owner) \
    {"x", REAL(owner, at.x, -4096, 4096), WIRE_LINEAR(0.1)}, \
    {"y", REAL(owner, at.y, -4096, 4096), WIRE_LINEAR(0.1)}
/* clang-format on */

/* One that lasts `duration_s`, rounded up to whole steps. */
static inline action action_of(double duration_s) {
    return (action){0, floor(duration_s * STEPS_PER_SECOND + 0.999999) / STEPS_PER_SECOND};
}

/* Moves on one step. Returns whether it is over. */
static inline bool action_advance(action *self) {
    double age_s = (round(self->age_s * STEPS_PER_SECOND) + 1) / STEPS_PER_SECOND;
    self->age_s = fmin(age_s, self->duration_s);
    return self->age_s >= self->duration_s;
}

/* From 0 to 1. */
static inline double action_progress(const action *self) {
    return self->age_s < self->duration_s ? self->age_s / self->duration_s : 1;
}
