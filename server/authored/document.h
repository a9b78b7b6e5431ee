/* JSON as people save it: with a byte-order mark, in UTF-16, with comments and trailing commas.
 * Each value knows its line and its key path, so that a mistake can say where it is. keys.h reads
 * objects by table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cjson/cJSON.h>

#include "authored/lenient_json.h"
#include "authored/problems.h"

/* A value and its key path. It points to its parent, which must outlive it. */
typedef struct json_node {
    const cJSON *value; /* NULL: absent */
    const struct json_node *parent;
    size_t index; /* among its siblings */
    problems *found;
} json_node;

/* Returns the root, which is absent if the syntax is beyond repair. A root may come with mistakes
 * in `found`, so that the caller can add its own to them. `size` is under 2 GiB. */
json_node document_read(const void *bytes, size_t size, const lenient_json_rules *rules,
                        problems *found);

/* The same for another file that the first draws on. Its mistakes are told under `name`. */
json_node document_read_other(const char *name, const void *bytes, size_t size,
                              const lenient_json_rules *rules, problems *found);
void document_free(json_node *root);

/* For those who rearrange a document. The first puts a value, with all inside it, on a line. The
 * second gives it the key, or the index in messages, of one that it replaces. */
void document_set_line(cJSON *value, size_t line);
void document_stand_in(cJSON *value, const cJSON *replaced);

/* for (json_node item = json_node_first(&list); item.value; json_node_advance(&item)) */
json_node json_node_first(const json_node *self);
void json_node_advance(json_node *self);

/* As problems_add takes it. */
size_t json_node_line(const json_node *self);

/* Adds "key.path: ..." at the node's line. json_node_mistake returns false. */
bool json_node_mistake(const json_node *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void json_node_warning(const json_node *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds "must be ALLOWED, not WHAT IT IS", and returns false. */
bool json_node_must_be(const json_node *self, const char *allowed);

/* Adds `unknown WHAT "name"`, the nearest of `names` if one is near, and all of them. */
bool json_node_unknown(const json_node *self, const char *what, const char *name,
                       const char *const *names, size_t count);

/* A number, with or without quotes. These three report nothing. */
bool json_node_number(const json_node *self, double *number);

/* true or false, with or without quotes, in any letter case. */
bool json_node_bool(const json_node *self, bool *value);

/* "#rrggbb" or "#rgb". */
bool json_node_color(const json_node *self, uint32_t *color);

/* Whether two names are the same but for letter case, spaces, hyphens and underscores. */
bool document_names_match(const char *a, const char *b);
