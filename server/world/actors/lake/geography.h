/* The fixed shapes of the 404 world, in stage units. The painter gets these same numbers. */
#pragma once

#include "base/buffer.h"
#include "scene/cast.h"
#include "world/math/place.h"

enum { GROUND_POINTS = 25, TRAIL_POINTS = 27, PERCH_COUNT = 4 };

typedef struct stretch {
    double from, to; /* along x */
} stretch;

typedef struct geography {
    double water;                /* the y of the water line */
    place ground[GROUND_POINTS]; /* left to right; both ends are under water */
    place gate;
    double gate_radius, gate_outer_radius;
    place tablet;
    double tablet_width, tablet_height, tablet_angle_rad;
    place anchor;        /* of the rope */
    place ledge, hand;   /* the child's feet, and its hold on the stick */
    place seat, lookout; /* the pet's, on the keystone and on the left ridge */
    place perches[PERCH_COUNT];
    place boat;
    stretch fishing; /* where the float lands */
    stretch bank;    /* where the cat lives */
    stretch swim;    /* between two places where the ground is equally deep */
    stretch bike;
    place trail[TRAIL_POINTS]; /* from the ground to the summit */
} geography;

/* NULL if the view has none. It lasts as long as the program. */
const geography *geography_of(scene_view view);

/* The y of the ground at `x`. It is level beyond its ends. */
double geography_ground(const geography *self, double x);

/* Appends it as a JSON object, with the cast's text laid out on the tablet; or `null`. */
void geography_write(const geography *self, const scene_cast *cast, buffer *out);
