/* Which actors a scene has, and their settings. The kinds come from the caller: this library knows
 * none of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "authored/keys.h"
#include "base/buffer.h"

enum {
    CAST_NAME_SIZE = 33,
    CAST_MAX_NAMED = 32, /* actors whose names are not their kinds' */
};

typedef enum scene_view {
    VIEW_MEADOW,
    VIEW_404,
    VIEW_STRIP,
    VIEW_FIREFLIES,
    VIEW_COUNT
} scene_view;

/* For a set of views. */
enum {
    IN_MEADOW = 1 << VIEW_MEADOW,
    IN_404 = 1 << VIEW_404,
    IN_STRIP = 1 << VIEW_STRIP,
    IN_FIREFLIES = 1 << VIEW_FIREFLIES
};

struct scene;

/* What a scene file may say of a kind of actor. A list of kinds ends with NULL. */
typedef struct cast_kind {
    const char *name;
    const char *state_name; /* its one actor's name in states and checkpoints, if not `name` */
    const char *doc;        /* a sentence for the manual and the schema */

    unsigned views;         /* that it may be cast in; 0: every world has it, and no cast does */
    unsigned default_views; /* in which a scene with no "cast" has it */
    const char *needs;      /* another kind, which the cast must have too */
    bool many;              /* whether a scene may have more than one */

    /* Its settings, if it has any. The canonical form has an `optional` key only where it differs
     * from the default, so adding such a key leaves every scene's hash as it was. */
    const key_rule *keys;
    size_t size;
    const void *defaults;
    const void *view_defaults[VIEW_COUNT]; /* in place of `defaults`, where not NULL */

    /* For what the keys cannot do alone. Each runs after them; `write` appends members. */
    void (*read)(void *settings, const keys_given *given);
    void (*write)(const void *settings, buffer *out);

    /* Reports what the rest of the scene lacks for this actor, such as water. */
    void (*check)(const void *settings, const struct scene *from, const json_node *actor);
} cast_kind;

typedef struct cast_entry {
    char name[CAST_NAME_SIZE];
    const cast_kind *kind;
    void *settings;
} cast_entry;

/* In the order of the kinds. Within one, the actor with the kind's own name comes first, and the
 * rest by name. `{0}` is an empty cast. */
typedef struct scene_cast {
    cast_entry *entries;
    size_t count;
} scene_cast;

/* Appends an actor, and returns its settings, which hold the defaults. */
void *cast_add(scene_cast *self, const cast_kind *kind, const char *name, scene_view view);
void cast_free(scene_cast *self);

/* NULL if there is none of that name. */
const cast_entry *cast_find(const scene_cast *self, const char *name);

/* Makes a table with a key for each kind that a cast may have. Returns how many. */
size_t cast_keys(const cast_kind *const *kinds, key_rule keys[KEYS_MAX + 1]);

/* Fills an empty cast, and reports every mistake. `object` is NULL if the file has no cast. */
void cast_read(scene_cast *self, const json_node *object, const cast_kind *const *kinds,
               scene_view view);

/* Runs each actor's `check`, once the scene's parts have been read. */
void cast_check(const scene_cast *self, const json_node *object, const struct scene *from);

/* Appends the canonical form, a JSON object. */
void cast_write(const scene_cast *self, scene_view view, buffer *out);
