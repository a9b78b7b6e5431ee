/* Who is here. Most viewers only watch, and cost an id; one who is heard from gets a record. The
 * records are linked from the latest heard backward, so a step visits only those who are active. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "world/engine/viewer.h"

/* A viewer is a newcomer for its first 5 s, which are counted down in ticks. */
enum { NEWCOMER_TICK_STEPS = 6, NEWCOMER_TICKS = 5 * STEPS_PER_SECOND / NEWCOMER_TICK_STEPS };

typedef struct viewer_list {
    uint32_t *ids;       /* ascending */
    viewer **records;    /* beside `ids`; NULL for a viewer who has sent nothing */
    uint8_t *ticks_left; /* beside `ids`; 0 for a viewer who is no newcomer */
    bool has_newcomers;  /* if not, a tick has nothing to do */
    size_t count;
    size_t capacity;
    TAILQ_HEAD(heard_viewers, viewer) heard;
    size_t notes_size; /* of each record */
} viewer_list;

void viewer_list_init(viewer_list *self);
void viewer_list_free(viewer_list *self);

/* Each does nothing if it is already so. */
void viewer_list_add(viewer_list *self, uint32_t id);
void viewer_list_remove(viewer_list *self, uint32_t id);

bool viewer_list_has(const viewer_list *self, uint32_t id);

/* Counts down the newcomers' time, and returns how many have now stayed for all of it. */
size_t viewer_list_tick(viewer_list *self);

/* Ends a newcomer's time at once, so that no tick counts it. */
void viewer_list_settle(viewer_list *self, uint32_t id);

/* NULL if the viewer is not here, or has not been heard from. */
viewer *viewer_list_find(const viewer_list *self, uint32_t id);

/* Makes the viewer the latest heard, with a zeroed record if it had none. NULL if it is not here.
 */
viewer *viewer_list_hear(viewer_list *self, uint32_t id, uint64_t step);
