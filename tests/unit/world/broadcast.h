#pragma once

#include "world/world.h"

enum { RATE = 20, STEPS_PER_FRAME = 60 / RATE };

/* A world and its encoder, as a room keeps them. */
typedef struct broadcast {
    world *run;
    stream encoder;
    int32_t *slots;
    buffer delta;
} broadcast;

/* It takes the world, and destroys it at the end. */
broadcast broadcast_start(world *run);
void broadcast_end(broadcast *self);

/* Takes a frame's steps, and leaves that frame in `delta`. */
void broadcast_frame(broadcast *self);

double broadcast_mean_bytes(broadcast *self, int frames);
