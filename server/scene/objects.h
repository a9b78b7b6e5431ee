/* What visitors can do to a scene: its parts' behaviours, its values and its cues. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "authored/keys.h"
#include "base/buffer.h"

enum {
    OBJECT_NAME_SIZE = 33, /* of an id, a value or a cue: 1 to 32 of a-z 0-9 _ -, and a NUL */
    OBJECT_LABEL_SIZE = 128,
    SCENE_MAX_OBJECTS = 256,
    SCENE_MAX_SOLIDS = 1024,
    SCENE_MAX_VALUES = 64,
    SCENE_MAX_CUES = 64,
    CUE_MAX_ACTIONS = 32,
    VALUE_LIMIT = 999999999, /* either way; a value that is added to stops there */
};

typedef struct object_name {
    char text[OBJECT_NAME_SIZE];
} object_name;

/* A part's id and behaviours. A name that is empty is absent. */
typedef struct part_object {
    object_name id; /* only a solid may have none */
    char label[OBJECT_LABEL_SIZE];
    bool is_toggle, starts_on;
    bool is_body;
    double bounce;
    bool is_solid;
    object_name zone_cue, tap_cue;
} part_object;

typedef enum action_type {
    ACTION_ADD,
    ACTION_SET_VALUE,
    ACTION_SET_TOGGLE,
    ACTION_RESET,
    ACTION_BURST,
    ACTION_GUST,
} action_type;

typedef enum burst_kind { BURST_PETALS, BURST_SPARKS, BURST_CONFETTI } burst_kind;

typedef struct cue_action {
    action_type type;
    int subject;   /* the index of a value or an object; -1 for a burst or gust with no "at" */
    double amount; /* "by", "to" (1 for true) or a gust's strength */
    burst_kind burst;
} cue_action;

typedef struct scene_cue {
    object_name name;
    cue_action actions[CUE_MAX_ACTIONS];
    size_t action_count;
} scene_cue;

typedef struct scene_value {
    object_name name;
    int start;
} scene_value;

/* `{0}` has none. Values and cues are in the order of their names. */
typedef struct scene_objects {
    const part_object **list; /* those with an id, each before its children; the parts own them */
    size_t count;
    scene_value *values;
    size_t value_count;
    scene_cue *cues;
    size_t cue_count;
} scene_objects;

void scene_objects_free(scene_objects *self);

/* Each gives an index, or -1. */
int scene_find_object(const scene_objects *self, const char *id);
int scene_find_value(const scene_objects *self, const char *name);
int scene_find_cue(const scene_objects *self, const char *name);

extern const key_rule TOGGLE_KEYS[], BODY_KEYS[], ZONE_KEYS[], ACTION_KEYS[];
extern const part_object DEFAULT_OBJECT;
extern const cue_action DEFAULT_ACTION;

/* ---- Reading. Parts name cues, and cues name parts, so it takes three passes. ---- */

/* Start with `{into}`. */
typedef struct objects_reader {
    scene_objects *into;
    bool is_flat; /* the view draws no parts */
    size_t id_lines[SCENE_MAX_OBJECTS];
    double solid_count;
    bool names_unread; /* so a name that is not among them is no further mistake */
} objects_reader;

/* What a part and those above it are. `{0}` at the top of a scene. */
typedef struct object_ancestry {
    bool is_scattered, is_under_body;
    bool is_in_solid; /* a solid group with no size stands for its children */
} object_ancestry;

/* Reads the values and the cues' names, from the scene's own keys. */
void objects_read_names(objects_reader *self, const keys_given *scene_keys);

/* Returns NULL for a plain part, or what the caller must free. There are `copies` of the part.
 * Turns `ancestry` from its parent's into its own. */
part_object *objects_read_part(objects_reader *self, const keys_given *part_keys,
                               const double size[3], double copies, object_ancestry *ancestry);

void objects_read_actions(objects_reader *self, const keys_given *scene_keys);

/* ---- Writing. Each appends members of the canonical form, and none if there are none. ---- */

void objects_write_part(const part_object *self, buffer *out);
void objects_write(const scene_objects *self, buffer *out);
