#include "world/engine/viewer.h"

#include <float.h>

/* Samples closer in time than this are too coarse to give a velocity, and add up until they do. */
static const double VELOCITY_BASE_MS = 8;

static const state_field viewer_fields[] = {
    {"id", VIEWER(viewer, id)},
    {"reduced_motion", FLAG(viewer, reduced_motion)},
    {"heard_step", STEP(viewer, heard_step)},
    {"present", FLAG(viewer, pointer.present)},
    {"pressed", FLAG(viewer, pointer.pressed)},
    {"taken", FLAG(viewer, pointer.taken)},
    {"x", REAL(viewer, pointer.x, -POINTER_RANGE, POINTER_RANGE)},
    {"y", REAL(viewer, pointer.y, -POINTER_RANGE, POINTER_RANGE)},
    {"vx", REAL(viewer, pointer.vx, -2e6, 2e6)},
    {"vy", REAL(viewer, pointer.vy, -2e6, 2e6)},
    {"moved_step", STEP(viewer, pointer.moved_step)},
    {"from_x", REAL(viewer, pointer.from_x, -POINTER_RANGE, POINTER_RANGE)},
    {"from_y", REAL(viewer, pointer.from_y, -POINTER_RANGE, POINTER_RANGE)},
    {"from_t", REAL(viewer, pointer.from_t_ms, -DBL_MAX, DBL_MAX)},
    {0},
};

const state_table viewer_table = {.fields = viewer_fields, .starts_zeroed = true};

static void measure_velocity(pointer *self, const pointer_input *sample) {
    double elapsed_ms = sample->t_ms - self->from_t_ms;
    /* A finger comes down anywhere, without having travelled there. */
    if (!self->present || sample->phase == POINTER_DOWN || elapsed_ms < 0) {
        self->vx = 0;
        self->vy = 0;
    } else if (elapsed_ms >= VELOCITY_BASE_MS) {
        self->vx = (sample->x - self->from_x) * 1000 / elapsed_ms;
        self->vy = (sample->y - self->from_y) * 1000 / elapsed_ms;
    } else {
        return;
    }
    self->from_x = sample->x;
    self->from_y = sample->y;
    self->from_t_ms = sample->t_ms;
}

void pointer_follow(pointer *self, const pointer_input *sample, uint64_t step) {
    if (sample->phase == POINTER_DOWN || !self->pressed) {
        self->taken = false;
    }
    if (sample->phase != POINTER_MOVE) {
        self->pressed = sample->phase == POINTER_DOWN;
    }
    if (sample->phase == POINTER_LEAVE) {
        self->present = false;
    } else if (sample->phase != POINTER_CANCEL) { /* browsers give a cancel no true position */
        measure_velocity(self, sample);
        self->present = true;
        self->x = sample->x;
        self->y = sample->y;
        self->moved_step = step;
    }
}

bool pointer_is_live(const pointer *self, uint64_t step) {
    return self->present && step <= self->moved_step + POINTER_LIVE_STEPS;
}
