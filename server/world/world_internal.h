/* The inside of a world, shared by the three files that implement world.h: world.c runs it,
 * world_output.c describes it, and world_save.c saves it. Tests may look too. */
#pragma once

#include "base/buffer.h"
#include "world/engine/environment.h"

/* A table that appears in the state, and the struct that it describes. */
typedef struct shown_table {
    state_table table;
    const void *owner;
    bool on_wire;
    size_t group_index;

    /* For a table that seldom changes: its rows as they were last quantised, and what that gave. */
    void *quantised_rows;
    int32_t *slots;
} shown_table;

struct world {
    environment env; /* its events are those of the coming step */

    event *last_events;
    size_t last_event_count;
    size_t last_event_capacity;

    shown_table *shown_tables;
    size_t shown_table_count;
    size_t shown_table_capacity;
    size_t fixed_table_count; /* those after them are made tables */
    const made_tables *made;  /* NULL if no actor has any */
    size_t fixed_slot_count;
    uint64_t quantised_changes; /* of the made tables, at the last world_update_slots */
    const event_type *event_types[LAYOUT_MAX_EVENT_KINDS]; /* beside the layout's kinds */
    layout layout;
    buffer geography;
    cJSON *absent_actors; /* as they were saved, by name; may be NULL */
};

/* Fills the shown tables and the layout, once the cast is known. */
void world_lay_out(struct world *self);
