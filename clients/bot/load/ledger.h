/* What one viewer is owed: every frame after its first, up to the room's clock at the moment that
 * the ledger is closed. That clock is worked out from our own, never from the newest frame, so a
 * server that has fallen behind or stopped is still held to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct ledger {
    unsigned steps_per_frame;
    uint64_t step;      /* the newest that has been counted */
    uint64_t last_step; /* the last that is owed; UINT64_MAX until it is closed */
    double origin_s;    /* when the room's clock read 0, going by the promptest frame so far */
} ledger;

typedef struct ledger_entry {
    uint64_t expected; /* frames that this one accounts for: itself, and any that it skipped */
    bool received;     /* false for a repeat, and for a frame that is not owed */
    double delay_s;    /* compared with the promptest frame */
} ledger_entry;

/* Starts from the first keyframe, which is not itself counted. */
void ledger_open(ledger *self, unsigned rate, uint64_t step, double now_s);

ledger_entry ledger_enter(ledger *self, uint64_t step, double now_s);

/* Nothing that happens after `now_s` is owed. */
void ledger_close(ledger *self, double now_s);

/* The frames that a closed ledger still waits for. */
uint64_t ledger_outstanding(const ledger *self);
