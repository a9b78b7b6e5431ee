/* Laying one object of a scene file over another, as `extends` and `use` do. The members that are
 * moved keep their lines, so a mistake found later still says where it was written. */
#pragma once

#include "authored/keys.h"

/* The first member of that name, in any spelling. Absent if there is none, or it is no object. */
json_node merge_find(const json_node *object, const char *name);

/* The rule for a key, in any spelling. NULL if there is none, or no `keys`. */
const key_rule *merge_find_rule(const key_rule *keys, const char *name);

/* Takes a member out of its object or list. The caller owns it. NULL if it is absent. */
cJSON *merge_take(const json_node *member);

/* Appends `value` to an object, as if it had been written on `line`. */
void merge_add(const json_node *object, const char *name, cJSON *value, size_t line);

/* Moves into `over` the members of `base` that it lacks. Objects that both have are merged in the
 * same way, and lists of parts are joined. `keys` says which keys rule one another out. */
void merge_objects(const json_node *over, const json_node *base, const key_rule *keys);

/* Removes the members that are null, which have by now hidden those of the base. */
void merge_finish(const json_node *object);
