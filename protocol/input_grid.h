/* The fixed-point grids of the binary inputs, which the JSON form is rounded to as well. */
#pragma once

#include <math.h>
#include <stdint.h>

enum {
    INPUT_STEPS_PER_UNIT = 8,
    INPUT_STEPS_PER_DEGREE = 64,
    INPUT_STEPS_PER_NUDGE = 1024,
};

static inline int16_t input_grid_slot(double value, double steps) {
    return (int16_t)fmin(fmax(round(value * steps), INT16_MIN), INT16_MAX);
}
