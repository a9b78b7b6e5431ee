/* What an active viewer does: one track of a script, over and over, or else it wanders the stage.
 */
#pragma once

#include <stdint.h>

#include "clients/bot/tracks.h"
#include "protocol/input.h"

typedef struct input_source {
    const track *track; /* NULL for the wanderer */
    double round_s;     /* from one start of the script to the next */
    double start_s;
    double offset; /* 0 to 1: what makes this wanderer's path its own */
    uint64_t taken;
} input_source;

/* A load test's `number`th source, from 0. `script` may be empty. They start over the second after
 * `now_s`, in no particular order, so that it is not the earliest to join who get the slots. */
input_source input_source_make(const tracks *script, unsigned number, double now_s);

/* When the next input should be sent. */
double input_source_due_s(const input_source *self);

input input_source_take(input_source *self);
