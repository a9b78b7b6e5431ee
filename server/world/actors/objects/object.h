/* The state of a room's objects, which the files of this folder share: survey.c makes it from a
 * scene, tables.c describes it, touch.c lets viewers at it, cues.c acts on it, and objects.c is the
 * actor that calls them. */
#pragma once

#include <string.h>

#include "world/actors/cloud/grip.h"
#include "world/actors/objects/body.h"
#include "world/engine/fair_play.h"

enum {
    TRAIL_STEPS = STEPS_PER_SECOND, /* how far into the past a press may reach */
    HOLD_STEPS = 15 * STEPS_PER_SECOND,
};

/* What a body needs only while it moves or is held. */
typedef struct handling {
    bool has_trail;
    uint64_t moved_step;
    vector trail[TRAIL_STEPS + 1]; /* where it was after each step, a ring */

    bool is_gripped;
    grip grip;
    place hand;   /* where the holder would have its centre */
    double depth; /* from the eye, as it was taken */
    fair_play turns;
} handling;

/* A rectangle of the stage. */
typedef struct stage_box {
    double left, top, right, bottom;
} stage_box;

typedef struct object {
    part_object is;
    stage_box seen; /* the part and its children at rest, and as far as they sway */
    double depth;   /* negative if it is behind the eye */

    bool on, reported_on;
    bool was_set; /* by a viewer or a cue. Until then it follows the scene's file */
    double set_date_s;
    uint64_t may_tap_step;

    body body;
    bool was_moved;     /* the same as `was_set`, for a body */
    vector known_home;  /* differs from the body's only after a scene's edit */
    handling *handling; /* NULL if it is no body */
} object;

typedef struct room_value {
    scene_value is;
    int now;
    bool was_set;
} room_value;

typedef struct objects {
    /* At rest, a frame reads these alone, so they share a cache line. */
    bool is_busy; /* otherwise a step has nothing to do */
    made_tables made;

    camera camera;
    object *list; /* in the order of the scene's */
    size_t count;
    arena arena;
    size_t zone_cues[SCENE_MAX_OBJECTS]; /* beside the arena's zones */
    room_value values[SCENE_MAX_VALUES];
    size_t value_count;
    scene_cue *cues;
    size_t cue_count;

    state_field value_fields[SCENE_MAX_VALUES + 1], value_set_fields[SCENE_MAX_VALUES + 1];
    const char *ids[SCENE_MAX_OBJECTS + 1], *cue_names[SCENE_MAX_CUES + 1];
} objects;

/* Its notes on a viewer. */
typedef struct objects_notes {
    bool may_hold;        /* false saves looking */
    uint64_t pushed_step; /* up to which its kicks and nudges are paid for */
    fair_play_notes turns;
} objects_notes;

/* Call it on any change from outside a step, so that the next step and frame take it up. */
static inline void objects_stir(objects *self) {
    self->is_busy = true;
    self->made.changes++;
}

static inline bool object_takes_presses(const object *self) {
    return self->is.is_toggle || self->is.is_body || *self->is.tap_cue.text;
}

/* The index of a name in a list that ends with NULL, or -1. */
static inline int name_index(const char *const *names, const char *name) {
    for (int index = 0; names[index]; index++) {
        if (strcmp(names[index], name) == 0) {
            return index;
        }
    }
    return -1;
}
