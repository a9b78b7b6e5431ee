/* What the world knows of someone who has sent it something. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include "protocol/input.h"
#include "protocol/message.h"
#include "world/engine/state_table.h"

enum {
    POINTER_RANGE = 4096, /* no input lies further from the origin on either axis */
    POINTER_LIVE_STEPS = 10 * STEPS_PER_SECOND,
};

typedef struct pointer {
    uint32_t viewer;
    bool present; /* on the stage, moving or not */
    bool pressed;
    bool taken;    /* an actor in front has this press, from its `down` through its `up` */
    double x, y;   /* stage units */
    double vx, vy; /* units a second, by the sender's timestamps; 0 once it rests */
    uint64_t moved_step;
    double from_x, from_y, from_t_ms; /* the sample from which the next velocity is measured */
} pointer;

typedef struct viewer {
    uint32_t id;
    bool reduced_motion;
    pointer pointer;
    uint64_t heard_step;
    TAILQ_ENTRY(viewer) link;               /* to the one heard before it */
    _Alignas(double) unsigned char notes[]; /* each actor's notes on this viewer, end to end */
} viewer;

extern const state_table viewer_table;

/* Takes in a sample that arrives after `step`. */
void pointer_follow(pointer *self, const pointer_input *sample, uint64_t step);

/* Whether it draws actors to it: it is on the stage and has moved in the last ten seconds. */
bool pointer_is_live(const pointer *self, uint64_t step);
