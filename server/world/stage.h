/* All that an actor can see of the world, and its one way of speaking: events. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/layout.h"
#include "protocol/message.h"
#include "world/viewer.h"

#define STEP_S (1.0 / STEPS_PER_SECOND)

enum { STAGE_WIDTH = 1600, STAGE_HEIGHT = 1000, STAGE_UNITS_PER_METRE = 40 };

struct actor;

typedef struct event_type {
    const char *name;
    field fields[LAYOUT_MAX_EVENT_FIELDS];
} event_type;

typedef struct event {
    const event_type *type;
    double values[LAYOUT_MAX_EVENT_FIELDS]; /* in the order of the type's fields */
} event;

typedef struct stage {
    /* In a step, the moment at its end. In an input, the end of the step before. */
    uint64_t step;
    double time_s;
    double cover; /* 0 to 1 */
    int viewer_count;

    /* The live pointers as the step began, the most recently heard first. For steps only. */
    pointer *pointers;
    size_t pointer_count;

    /* The rest is reached through functions. */
    size_t pointer_capacity;
    struct crowd *crowd;
    struct rhythm *rhythms;
    size_t rhythm_count;
    struct role *roles;
    size_t role_count;
    event *events;
    size_t event_count;
    size_t event_capacity;
} stage;

/* Moves on to the next step: the clock, the rhythms and the list of live pointers. */
void stage_advance(stage *self);

/* The nearest live pointer within `reach`, or NULL. It looks at each of them. */
const pointer *stage_nearest_pointer(const stage *self, double x, double y, double reach);

/* The named rhythm, from -1 to 1, at the world position (x / 40, -y / 40, 0); 0 if there is none.
 */
double stage_rhythm(const stage *self, const char *name, double x, double y);

/* The gusts' push to the right; one at full strength gives from -1 to 1. */
double stage_gust(const stage *self, double x, double y);

/* Whether no actor covers this place. */
bool stage_is_empty_at(const stage *self, double x, double y);

/* Another actor's struct, or NULL if the scene lacks it. Those earlier in the cast have already
 * taken this step. */
const void *stage_find(const stage *self, const struct actor *other);

/* An actor's notes on a viewer. The actor must be in the scene. */
void *stage_notes(const stage *self, const struct actor *owner, viewer *subject);

/* Reports an event of a type that the actor lists: stage_emit(on, (event){&bite, {waited_s}}). */
void stage_emit(stage *self, event happened);
