/* The cat, on the lake's bank or a meadow's ground. It comes after the angler in the cast, to catch
 * a fish as it arrives. */
#pragma once

#include "world/actors/wildlife/habitat.h"
#include "world/engine/action.h"

typedef enum cat_state {
    CAT_LYING,
    CAT_RISING,
    CAT_WALKING,
    CAT_STANDING,
    CAT_EATING,
    CAT_SETTLING,
} cat_state;

typedef enum cat_mood { CAT_CALM, CAT_WATCHFUL, CAT_PURRING } cat_mood;

/* All that its pose depends on, of what a step can change. */
typedef struct cat_stance {
    double x, rise;
    int facing; /* 0 for no stance */
} cat_stance;

typedef struct cat {
    const geography *land; /* in the cat's own units, with y from `floor` */
    double floor;          /* a y on the stage */
    double scale;          /* stage units to one of its own; 1 by the lake */
    double depth;          /* metres ahead of the eye, in the meadow view */
    lane home;             /* where the last three come from, in that view */
    stretch range;         /* where it lives */
    cat_state state;
    action action;
    place at; /* midway between hips and shoulders */
    int facing;
    double tilt_rad;
    double rise;      /* 0 lying, 1 on its feet */
    cat_stance posed; /* what `at.y` and the tilt were last worked out for */
    cat_mood mood;
    double purr_s; /* still to go */
    random_source random;
} cat;

extern const actor_kind cat_kind;
