/* The fixed shapes of the 404 world, in stage units. The painter gets these same numbers. */
#pragma once

#include "base/buffer.h"
#include "scene/scene.h"

enum { GROUND_POINTS = 25, TRAIL_POINTS = 27, PERCH_COUNT = 4 };

typedef struct place {
    double x, y;
} place;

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

extern const geography lake;

/* The y of the ground at `x`. It is level beyond its ends. */
double geography_ground(double x);

/* Appends the lake, with the scene's text laid out on its tablet, as a JSON object. */
void geography_write(const scene *from, buffer *out);

double place_distance(place from, place to);

/* The place `u` of the way along the straight line. */
place place_between(place from, place to, double u);

/* The same, on a hop or a toss of `height`. */
place place_on_hop(place from, place to, double height, double u);
