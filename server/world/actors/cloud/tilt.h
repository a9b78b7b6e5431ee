/* One viewer's phone, and the pull that tipping it puts on the cloud. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/input.h"
#include "protocol/message.h"
#include "world/actors/cloud/flight.h"

enum {
    TILT_PULL = 1800, /* units a second squared, at a quarter turn from level */
    TILT_SILENCE_STEPS = 2 * STEPS_PER_SECOND,
};

typedef struct attitude {
    double beta_deg, gamma_deg;
} attitude;

/* `{0}` is off. */
typedef struct tilt {
    bool on;
    attitude level;
    attitude changed; /* where its last real change left it */
    uint64_t changed_step;
    uint64_t sampled_step;
    planar pull;
} tilt;

/* Takes in a sample, or the switching off, that arrives after `step`. */
void tilt_follow(tilt *self, const tilt_input *sample, uint64_t step);

/* Whether its pull counts in `step`: it is on, and has neither gone silent nor been put down. */
bool tilt_counts(const tilt *self, uint64_t step);
