/* The cat on the bank. It comes after the angler in the cast, to catch a fish as it arrives. */
#pragma once

#include "world/actors/lake/geography.h"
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

typedef struct cat {
    const geography *lake;
    stretch range; /* where it lives */
    cat_state state;
    action action;
    place at; /* midway between hips and shoulders */
    int facing;
    double tilt_rad;
    double rise; /* 0 lying, 1 on its feet */
    cat_mood mood;
    double purr_s; /* still to go */
    random_source random;
} cat;

extern const actor_kind cat_kind;
