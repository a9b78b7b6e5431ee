/* The inside of a world, shared by the three files that implement world.h: world.c runs it,
 * world_output.c describes it, and world_save.c saves it. Tests may look too. */
#pragma once

#include "base/buffer.h"
#include "world/engine/environment.h"

/* A table that appears in the state, and the struct that it describes. */
typedef struct shown_table {
    state_table table;
    const void *owner;
    size_t first_slot, slot_count; /* none if it is not on the wire */
} shown_table;

/* A shown table that can change on the wire. Every frame reads these, so they are kept small. */
typedef struct streamed_table {
    const shown_table *shown;
    slot_run changing;
    const uint64_t *changes; /* NULL if they are not counted */
    uint64_t sent_changes;
    bool is_moving; /* see stream_put */
} streamed_table;

struct world {
    environment env; /* its events are those of the coming step */

    event *last_events;
    size_t last_event_count;
    size_t last_event_capacity;

    streamed_table *streamed_tables;
    size_t streamed_table_count;
    size_t own_table_count;  /* of those; the rest are made tables, which share one count */
    const made_tables *made; /* NULL if no actor has any */
    uint64_t sent_made_changes;
    bool are_made_moving;

    shown_table *shown_tables;
    size_t shown_table_count;
    size_t shown_table_capacity;
    const event_type *event_types[LAYOUT_MAX_EVENT_KINDS]; /* beside the layout's kinds */
    layout layout;
    buffer geography;
    cJSON *absent_actors; /* as they were saved, by name; may be NULL */
};

/* Fills the shown tables and the layout, once the cast is known. */
void world_lay_out(struct world *self);
