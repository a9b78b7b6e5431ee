#pragma once

#include "world/world.h"

enum { RATE = 20, STEPS_PER_FRAME = 60 / RATE };

/* A world and its encoder, as a room keeps them. */
typedef struct encoded_world {
    world *run;
    stream encoder;
    int32_t *slots;
    buffer delta;
} encoded_world;

/* It takes the world, and destroys it at the end. */
encoded_world encoded_world_start(world *run);
void encoded_world_end(encoded_world *self);

/* Takes a frame's steps, and leaves that frame in `delta`. It checks that the encoder has passed
 * over nothing that changed. */
void encoded_world_frame(encoded_world *self);

double encoded_world_mean_bytes(encoded_world *self, int frames);
