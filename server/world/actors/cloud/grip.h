/* A hand on the cloud: its samples, and the throw or the pat that they come to. All times here are
 * the holder's own, so that the network's jitter cannot change a throw. */
#pragma once

#include <stdbool.h>

#include "protocol/input.h"
#include "world/actors/cloud/flight.h"

/* Enough for the last 80 ms of a mouse that reports a thousand times a second. */
enum { GRIP_SAMPLES = 96 };

typedef struct grip_sample {
    planar at;
    double t_ms;
} grip_sample;

typedef struct grip {
    planar offset; /* from the pointer to the cloud's centre */
    grip_sample down;
    bool strayed; /* too far from `down` for a pat */
    int count;    /* of `samples`, a ring that is written next at `next` */
    int next;
    grip_sample samples[GRIP_SAMPLES];
} grip;

/* Allows a microsecond, since times in milliseconds are seldom exact in binary. */
static inline bool is_within_ms(double elapsed_ms, double limit_ms) {
    return elapsed_ms <= limit_ms + 0.001;
}

/* Starts afresh, on a cloud that was seen at `centre`. */
void grip_take(grip *self, const pointer_input *down, planar centre);

void grip_move(grip *self, const pointer_input *move);

/* Whether the press that ends with `up` was brief and still. */
bool grip_is_pat(const grip *self, const pointer_input *up);

/* Returns false if there are too few fresh samples for a throw. */
bool grip_throw(const grip *self, const pointer_input *up, planar *velocity);
