/* What an active viewer does: one role of a script, over and over, or else it wanders the stage. */
#pragma once

#include <stdint.h>

#include "clients/bot/roles.h"
#include "protocol/input.h"

typedef struct hand {
    const role *role; /* NULL for the wanderer */
    double round_s;   /* from one start of the script to the next */
    double start_s;
    double quirk; /* 0 to 1: what makes this wanderer's path its own */
    uint64_t taken;
} hand;

/* The `number`th hand of a crowd, from 0. `script` may be empty. They start over the second after
 * `now_s`, in no particular order, so that it is not the earliest to join who get the slots. */
hand hand_make(const roles *script, unsigned number, double now_s);

/* When the next input should be sent. */
double hand_due_s(const hand *self);

input hand_take(hand *self);
