/* All that an actor can see of the world, and its one way of speaking: events. */
#pragma once

#include "protocol/message.h"
#include "world/engine/actor.h"
#include "world/engine/rhythm.h"
#include "world/engine/viewer_list.h"

#define STEP_S (1.0 / STEPS_PER_SECOND)

enum { STAGE_WIDTH = 1600, STAGE_HEIGHT = 1000, STAGE_UNITS_PER_METRE = 40 };

struct environment {
    unsigned version; /* of the simulation, whose rules apply: see WORLD_VERSION */

    /* In a step, the moment at its end. In an input, the end of the step before. */
    uint64_t step;
    double time_s;
    double date_at_start_s; /* what the calendar makes of time 0: see environment_date_s */
    double cover;           /* of the sky, 0 to 1; the weather sets it */
    int viewer_count;
    viewer_list viewers;
    bool viewers_changed; /* someone has joined or left since the step before */

    /* The live pointers as the step began, the most recently heard first. For steps only. */
    pointer *pointers;
    size_t pointer_count;

    /* The rest is reached through functions. */
    size_t pointer_capacity;
    const actor *acting; /* whose function is running */
    rhythm *rhythms;
    size_t rhythm_count;
    actor *actors;
    size_t actor_count;
    event *events;
    size_t event_count;
    size_t event_capacity;
    uint64_t kept_changes;
    bool is_store_full;
};

/* Moves on to the next step: the clock, the rhythms and the list of live pointers. */
void environment_advance(environment *self);

/* The date, in seconds since 1970. It keeps pace with the steps, and an INPUT_DATE moves it either
 * way: after a room has stood empty, say. Nothing but the calendar jumps then. */
static inline double environment_date_s(const environment *self) {
    return self->date_at_start_s + self->time_s;
}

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

/* The state of an actor of another kind, or NULL if the scene lacks it. Those in layers further
 * back have already taken this step. Where a kind allows many, actors pair off by their ordinals:
 * the second cat finds the second angler. */
const void *environment_find(const environment *self, const actor_kind *other);

/* Where the acting actor's partner would catch what it tossed. False if it has none. */
bool environment_find_catcher(const environment *self, place *at);

/* The acting actor's notes on a viewer. */
static inline void *environment_notes(const environment *self, viewer *subject) {
    return subject->notes + self->acting->notes_offset;
}

/* Reports an event of a type that the kind lists: environment_emit(env, (event){&bite, {3}}). */
void environment_emit(environment *self, event happened);

/* Says that something which must not be lost has just changed, so the room is saved at once. */
static inline void environment_keep(environment *self) {
    self->kept_changes++;
}

/* False while the room could not store a new mark, which should then be refused. */
static inline bool environment_may_keep(const environment *self) {
    return !self->is_store_full;
}
