/* The fixed-point grids of the binary inputs, which the JSON form is rounded to as well. */
#pragma once

enum {
    INPUT_STEPS_PER_UNIT = 8,
    INPUT_STEPS_PER_DEGREE = 64,
    INPUT_STEPS_PER_NUDGE = 1024,
};
