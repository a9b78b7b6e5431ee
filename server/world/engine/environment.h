/* All that an actor can see of the world, and its one way of speaking: events. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/layout.h"
#include "protocol/message.h"
#include "world/engine/viewer.h"

#define STEP_S (1.0 / STEPS_PER_SECOND)

enum { STAGE_WIDTH = 1600, STAGE_HEIGHT = 1000, STAGE_UNITS_PER_METRE = 40 };

struct actor_kind;

typedef struct event_type {
    const char *name;
    field fields[LAYOUT_MAX_EVENT_FIELDS];
} event_type;

typedef struct event {
    const event_type *type;
    double values[LAYOUT_MAX_EVENT_FIELDS]; /* in the order of the type's fields */
} event;

typedef struct environment {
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
    struct viewer_list *viewers;
    struct rhythm *rhythms;
    size_t rhythm_count;
    struct actor *actors;
    size_t actor_count;
    event *events;
    size_t event_count;
    size_t event_capacity;
} environment;

/* Moves on to the next step: the clock, the rhythms and the list of live pointers. */
void environment_advance(environment *self);

/* The nearest live pointer within `reach`, or NULL. It looks at each of them. */
const pointer *environment_nearest_pointer(const environment *self, double x, double y,
                                           double reach);

/* The named rhythm, from -1 to 1, at the world position (x / 40, -y / 40, 0); 0 if there is none.
 */
double environment_rhythm(const environment *self, const char *name, double x, double y);

/* The gusts' push to the right; one at full strength gives from -1 to 1. */
double environment_gust(const environment *self, double x, double y);

/* Whether no actor covers this place. */
bool environment_is_empty_at(const environment *self, double x, double y);

/* Another actor's struct, or NULL if the scene lacks it. Those earlier in the cast have already
 * taken this step. */
const void *environment_find(const environment *self, const struct actor_kind *other);

/* An actor's notes on a viewer. The actor must be in the scene. */
void *environment_notes(const environment *self, const struct actor_kind *owner, viewer *subject);

/* Reports an event of a type that the actor lists: environment_emit(env, (event){&bite,
 * {waited_s}}). */
void environment_emit(environment *self, event happened);
