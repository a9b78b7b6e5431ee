/* The angler in the boat: bait, cast, wait, strike, fight, and then land the fish or lose it. */
#pragma once

#include "world/actors/lake/geography.h"
#include "world/engine/action.h"

typedef enum angler_state {
    ANGLER_BAIT,
    ANGLER_CAST,
    ANGLER_WAIT,
    ANGLER_STRIKE,
    ANGLER_FIGHT,
    ANGLER_LAND,
    ANGLER_LOSE,
    ANGLER_TOSS,
    ANGLER_RELEASE,
} angler_state;

typedef struct angler {
    angler_state state;
    action action;
    place at;       /* the float, or the fish */
    place from, to; /* of its present move */
    double weight_lb;
    bool escapes;
    bool for_cat; /* from the landing of a fish until the cat has it */
    bool served;  /* a toss ended in this step */
    double mean_wait_s;
    place boat;
    stretch fishing; /* where the float lands */
    random_source random;
} angler;

extern const actor_kind angler_kind;
