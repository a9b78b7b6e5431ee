/* Gusts: a quick sweep of a pointer over empty ground sends a puff of wind on its way. */
#pragma once

#include "world/engine/environment.h"

enum { GUSTS_MAX = 4 };

typedef struct gust {
    bool present;
    double x, y;
    double heading_rad; /* clockwise from +x */
    double strength;    /* 0 to 1 */
    double radius;
    double peak; /* the strength that it swells to */
    int age_steps;
} gust;

typedef struct gusts {
    gust rows[GUSTS_MAX];
} gusts;

extern const actor_kind gusts_kind;

/* Starts one for another actor, unless there are as many as there may be. `peak` is from 0 to 1. */
void gusts_raise(environment *env, place at, double heading_rad, double peak);

/* How much of it is felt at a place, from 0 to 1. The browser's gustAt is its twin. */
double gust_at(const gust *self, double x, double y);
