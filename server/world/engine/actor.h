/* A kind of actor is one file under actors/: its settings, its state, the functions that move it
 * and the tables that describe it. docs/internals/adding-an-actor.md builds one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "protocol/input.h"
#include "scene/scene.h"
#include "world/engine/state_table.h"
#include "world/engine/viewer.h"
#include "world/math/place.h"
#include "world/math/random.h"

enum { ACTOR_MAX_TABLES = 4, ACTOR_MAX_EVENTS = 6 };

/* Actors step and go on the wire from the back to the front, and hear inputs from the front to the
 * back. Within a layer they keep the order of ACTOR_KINDS. */
typedef enum actor_layer {
    LAYER_AIR = -3,
    LAYER_SCENERY,
    LAYER_ON_SCENERY,
    LAYER_MIDDLE, /* 0, the default */
    LAYER_FRONT,
    LAYER_RESTING, /* only held fields that seldom change: last on the wire, they cost next to
                      nothing */
} actor_layer;

typedef struct environment environment;

/* The last field is kept free: it names the actor where a scene has several of the kind. */
typedef struct event_type {
    const char *name;
    field fields[LAYOUT_MAX_EVENT_FIELDS];
} event_type;

typedef struct event {
    const event_type *type;
    double values[LAYOUT_MAX_EVENT_FIELDS]; /* in the order of the type's fields */
} event;

/* What a new actor is given. Only the geography outlives the call: copy what you need. */
typedef struct actor_setup {
    const void *settings; /* the struct that the kind's keys describe */
    const scene *scene;
    const struct geography *geography; /* NULL if the view has none */
    environment *env;
    random_source random; /* seeded by the actor's name */
} actor_setup;

/* One input, on its way from front to back. An actor that wants a press for itself sets
 * `from->pointer.taken`, and those behind it must heed that. A viewer who hides the tab or goes is
 * heard as a pointer that leaves. A server-only input has no `from` and no `notes`. */
typedef struct actor_input {
    environment *env;
    viewer *from;      /* its pointer has already followed the input */
    void *notes;       /* this actor's own on this viewer; they start as zeros */
    const input *sent; /* NULL in `leave` */
} actor_input;

/* A table that an actor makes as it starts, because the scene decides its name or its fields. */
typedef struct made_table {
    state_table table;
    void *owner;        /* the struct that it describes */
    const bool *in_use; /* while this is false, a checkpoint leaves it out; may be NULL */
    char saved_as[48];  /* its key in a checkpoint */
} made_table;

/* They go last on the wire, and are quantised again only once `changes` has risen. */
typedef struct made_tables {
    made_table *tables;
    size_t count;
    uint64_t changes; /* from 1 */
} made_tables;

#define TAKES(type) (1U << (type))

#define KEEP_FOREVER 1e15

/* Only `cast.name` and `size` are required. */
typedef struct actor_kind {
    cast_kind cast; /* how a scene file asks for it */
    actor_layer layer;
    bool (*wanted)(const scene *from); /* for a kind that no cast names: which worlds have it */
    unsigned since_version; /* a world under an earlier version of the simulation lacks it */

    /* Of its state, which starts zeroed. A table with the kind's name takes the actor's name in the
     * JSON state and on the wire. A kind with `cast.many` shows no other table. */
    size_t size;
    state_table tables[ACTOR_MAX_TABLES];
    bool saved_at_top; /* a checkpoint has its one table beside "actors", not within */

    const made_tables *(*made_tables)(const void *self); /* one kind in a world may have these */

    const event_type *events[ACTOR_MAX_EVENTS];
    /* The names of an event's first field, where the scene decides them. With none, it is left out.
     */
    const char *const *(*event_names)(const void *self, const event_type *type);

    /* TAKES(INPUT_POINTER) | ... An input with a target goes only to the actor of that name. */
    unsigned inputs;
    bool hears_any_target;

    /* What it remembers of each viewer, for as long as the viewer stays. */
    size_t notes_size;
    const state_field *notes;

    void (*start)(void *self, const actor_setup *given);
    void (*stop)(void *self); /* frees what `start` took */
    void (*step)(void *self, environment *env);
    void (*input)(void *self, const actor_input *given);

    /* A viewer who has sent anything goes. */
    void (*leave)(void *self, const actor_input *given);

    /* After a restore, puts right what the fields' ranges cannot: values that must agree with
     * each other, or with a scene that has changed. It leaves a sound state exactly as it is. */
    void (*repair)(void *self, environment *env);

    /* The date, in seconds since 1970, until which it holds something that must not be lost: 0 if
     * it holds nothing, or KEEP_FOREVER. Its room's checkpoint is not dropped before then. */
    double (*keep_until)(const void *self);

    /* Whether the scene has what an owner's command names. Without it, the answer is yes. */
    bool (*knows)(const void *self, const input *sent);

    /* Appends members of hello's `geography`, in a view that has none of its own. */
    void (*write_geography)(const void *self, buffer *out);

    /* What other actors can ask of it through the environment, without knowing its kind. */
    bool (*covers)(const void *self, double x, double y);
    double (*gust)(const void *self, double x, double y);
    place (*catches_at)(const void *self);
} actor_kind;

/* `kind` must come from ACTOR_KINDS. */
static inline const actor_kind *actor_kind_of(const cast_kind *kind) {
    return (const actor_kind *)kind;
}

/* One instance of a kind, in one world. */
typedef struct actor {
    const actor_kind *kind;
    void *state;
    size_t prefetched_size; /* so much of its state is likely to be read in a frame */
    char name[CAST_NAME_SIZE];
    size_t ordinal;      /* among the actors of its kind, from 0 */
    size_t notes_offset; /* in a viewer's notes */
    state_table *tables; /* the kind's, with their rows counted */
    size_t table_count;
} actor;

static inline size_t event_field_count(const event_type *self) {
    size_t count = 0;
    while (count < LAYOUT_MAX_EVENT_FIELDS - 1 && self->fields[count].name) {
        count++;
    }
    return count;
}
