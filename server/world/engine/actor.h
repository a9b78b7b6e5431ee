/* An actor is a struct, the functions that move it, and tables that describe it. To add one, write
 * its file under actors/ and put it in the list in cast.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "protocol/input.h"
#include "scene/scene.h"
#include "world/engine/environment.h"
#include "world/engine/state_table.h"
#include "world/engine/viewer.h"
#include "world/math/random.h"
#include "world/math/trig.h"

enum { ACTOR_MAX_TABLES = 4, ACTOR_MAX_EVENTS = 6 };

/* One input, on its way through the cast from front to back. Every actor gets every input: one
 * that wants a press for itself sets `from->pointer.taken`, and those behind it must heed that.
 * A viewer who hides the tab or goes is heard as a pointer that leaves. */
typedef struct actor_input {
    environment *env;
    viewer *from;      /* its pointer has already followed the input */
    void *notes;       /* this actor's own on this viewer; they start as zeros */
    const input *sent; /* NULL in `leave` */
} actor_input;

/* Only `name`, `size` and `start` are required. */
typedef struct actor_kind {
    const char *name; /* seeds its generator and names it in a checkpoint: it never changes */
    size_t size;
    state_table tables[ACTOR_MAX_TABLES];
    const event_type *events[ACTOR_MAX_EVENTS];

    /* What it remembers of each viewer, for as long as the viewer stays. */
    size_t notes_size;
    const state_field *notes;

    /* Fills a zeroed struct, copying its settings. Returns false if the scene leaves it out. */
    bool (*start)(void *self, const scene *from, random_source random);
    void (*step)(void *self, environment *env);
    void (*input)(void *self, const actor_input *given);

    /* Whether it fills this place, which is then no empty ground for a gust to start on. */
    bool (*covers)(const void *self, double x, double y);

    /* A viewer who has sent anything goes. */
    void (*leave)(void *self, const actor_input *given);

    /* After a restore, puts right what the fields' ranges cannot: values that must agree with
     * each other, or with a scene that has changed. It leaves a sound state exactly as it is. */
    void (*repair)(void *self, const environment *env);
} actor_kind;

/* An actor's part in one world. */
typedef struct actor {
    const actor_kind *kind;
    void *state;
    size_t notes_offset;                  /* in a viewer's notes */
    state_table tables[ACTOR_MAX_TABLES]; /* the actor's, with their rows counted */
    size_t table_count;
} actor;

/* Every actor, from the back of the stage to the front, and then NULL. They step in this order. */
extern const actor_kind *const ACTOR_KINDS[];
