/* The one cloud that a room shares. The other files here each hold one of its rules. */
#pragma once

#include "world/actors/cloud/flight.h"
#include "world/actors/cloud/grip.h"
#include "world/actors/cloud/mood.h"
#include "world/actors/cloud/tilt.h"
#include "world/engine/environment.h"
#include "world/engine/fair_play.h"

enum {
    CLOUD_HOLD_STEPS = 15 * STEPS_PER_SECOND,
    CLOUD_TRAIL_STEPS = STEPS_PER_SECOND, /* how far into the past a press may reach */
    CLOUD_NUDGES_A_SECOND = 5,
};

typedef struct cloud {
    flight flight;
    squash squash;
    temper temper;

    uint32_t holder;  /* 0 if it is free */
    bool held_gently; /* by one who wants reduced motion */
    int held_steps;
    grip grip;
    uint32_t last_holder;
    uint64_t released_step;
    fair_play turns;

    /* A step reports its last throw alone, or one viewer's flood would swell everyone's frames. */
    bool thrown;
    planar thrown_velocity;

    planar trail[CLOUD_TRAIL_STEPS + 1]; /* where it was after each step, a ring */
    uint64_t tilted_step;                /* nobody's tilt counts after this one */
    planar known_home;                   /* differs from the flight's only after a scene's edit */
} cloud;

/* Its notes on a viewer. */
typedef struct cloud_notes {
    uint64_t may_take_step;
    uint64_t may_nudge_steps[CLOUD_NUDGES_A_SECOND];
    stroke stroke;
    tilt tilt;
    fair_play_notes turns;
} cloud_notes;

extern const actor_kind cloud_kind;
