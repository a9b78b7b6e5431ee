/* How the cloud feels about what is done to it. */
#pragma once

#include <stdbool.h>

#include "protocol/message.h"
#include "world/actors/cloud/flight.h"

enum {
    SULK_STEPS = 6 * STEPS_PER_SECOND,
    DIZZY_STEPS = 3 * STEPS_PER_SECOND,
    PETTED_STEPS = 3 * STEPS_PER_SECOND / 2,
    STREAK_MEMORY = 3, /* the fourth makes it dizzy */
};

/* From the weakest to the strongest. */
typedef enum mood { MOOD_CALM, MOOD_HAPPY, MOOD_PETTED, MOOD_DIZZY, MOOD_SULKING } mood;

/* When something last happened, the latest first. */
typedef struct streak {
    int count;
    double times_ms[STREAK_MEMORY];
} streak;

typedef struct temper {
    mood mood;
    int sulk_steps, dizzy_steps, petted_steps; /* left to run */
    streak bounces;
    streak turns;
    planar heading; /* the hand's velocity when it was last fast */
} temper;

/* One viewer's pointer, passing over the cloud. */
typedef struct stroke {
    bool touching;
    planar at;
    double length;
} stroke;

void temper_grab(temper *self);

/* The holder's hand, at its own time `t_ms`. */
void temper_shake(temper *self, planar velocity, double t_ms);

void temper_throw(temper *self, double speed);
void temper_hit(temper *self, double speed, double time_s);
void temper_pet(temper *self);

/* Chooses this step's mood, and lets each wear off a little. */
void temper_step(temper *self, bool held, double speed);

/* Follows a pointer that is on the cloud or not. Returns whether it has made a whole stroke. */
bool stroke_follow(stroke *self, bool touching, planar at, double speed);
