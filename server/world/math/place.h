/* A point on the stage, in stage units. y grows downward. */
#pragma once

#include "world/math/trig.h"

typedef struct place {
    double x, y;
} place;

static inline double place_distance(place from, place to) {
    return trig_length(to.x - from.x, to.y - from.y);
}

/* The place `u` of the way along the straight line. */
static inline place place_between(place from, place to, double u) {
    return (place){from.x + (to.x - from.x) * u, from.y + (to.y - from.y) * u};
}

/* The same, on a hop or a toss of `height`. */
static inline place place_on_hop(place from, place to, double height, double u) {
    place at = place_between(from, to, u);
    at.y -= 4 * height * u * (1 - u);
    return at;
}
