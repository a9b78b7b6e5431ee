/* Fireflies: they wander over the meadow, drift toward pointers, and each glows to its own beat. */
#pragma once

#include "world/engine/environment.h"

typedef struct firefly {
    double x, y;
    double heading_rad; /* clockwise from +x */
    double speed;
    double phi_rad, omega_rad_s;
} firefly;

typedef struct fireflies {
    random_source random;
    size_t count;
    firefly rows[];
} fireflies;

extern const actor_kind fireflies_kind;

/* From 0.15 to 1. The browser's fireflyGlow is its twin. */
double firefly_glow(const firefly *self, double time_s);
