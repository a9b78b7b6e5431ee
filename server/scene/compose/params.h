/* A prefab's `params`: values that a use may choose, and that stand in it as "$name". */
#pragma once

#include "authored/document.h"

enum {
    PARAMS_MAX = 32,       /* of one prefab */
    PARAMS_ROOM = 1000000, /* JSON values that all the copies of one scene may have */
};

/* Reports what is wrong with a prefab's `params`, and returns whether nothing is. */
bool params_check(const json_node *prefab);

/* Copies a prefab, less its `params`, with each "$name" replaced. The members of `use` that set
 * them are taken out of it. What comes from the prefab is put on `line`, unless that is 0.
 * Each value takes from `*room`; if that runs out, the copy is incomplete. */
cJSON *params_copy(const cJSON *prefab, const json_node *use, size_t line, size_t *room);
