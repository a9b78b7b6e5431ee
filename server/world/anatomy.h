/* The inside of a world, shared by the three files that implement world.h: world.c runs it,
 * report.c tells of it, and save.c keeps it. Tests may look too. */
#pragma once

#include "world/actor.h"
#include "world/crowd.h"
#include "world/rhythm.h"
#include "world/weather.h"
#include "world/world.h"

/* A table that appears in the state, and the struct that it describes. */
typedef struct exhibit {
    table table;
    const void *owner;
    bool on_wire;
    size_t group_index;
} exhibit;

struct world {
    stage stage; /* its events are those of the coming step */
    crowd crowd;
    weather weather;

    event *last_events;
    size_t last_event_count;
    size_t last_event_capacity;

    exhibit *exhibits;
    size_t exhibit_count;
    size_t exhibit_capacity;
    const event_type *event_types[LAYOUT_MAX_EVENT_KINDS]; /* beside the layout's kinds */
    layout layout;
    buffer geography;
};

/* Fills the exhibits and the layout, once the cast is known. */
void world_lay_out(world *self);
