/* JSON as people save it: with a byte-order mark, in UTF-16, with comments and trailing commas.
 * Each value knows its line and its key path, so that a mistake can say where it is. keys.h reads
 * objects by table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <cjson/cJSON.h>

#include "authored/problems.h"
#include "authored/tidy.h"

/* A value and the way to it. It points to its parent, so it lives on the stack of a descent. */
typedef struct node {
    const cJSON *value; /* NULL: absent */
    const struct node *parent;
    size_t index; /* among its siblings */
    problems *found;
} node;

/* Returns the root, which is absent if the syntax is beyond repair. A root may come with mistakes
 * in `found`, so that the caller can add its own to them. `size` is under 2 GiB. */
node document_read(const void *bytes, size_t size, const tidy_rules *rules, problems *found);
void document_free(node *root);

/* for (node item = node_first(&list); item.value; node_advance(&item)) */
node node_first(const node *self);
void node_advance(node *self);

size_t node_line(const node *self);

/* Adds "key.path: ..." at the node's line. node_mistake returns false. */
bool node_mistake(const node *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
void node_warning(const node *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds "must be ALLOWED, not WHAT IT IS", and returns false. */
bool node_must_be(const node *self, const char *allowed);

/* Adds `unknown WHAT "name"`, the nearest of `names` if one is near, and all of them. */
bool node_unknown(const node *self, const char *what, const char *name, const char *const *names,
                  size_t count);

/* A number, with or without quotes. These two report nothing. */
bool node_number(const node *self, double *number);

/* true or false, with or without quotes, in any letter case. */
bool node_bool(const node *self, bool *value);

/* Whether two names are the same but for letter case, spaces, hyphens and underscores. */
bool document_names_match(const char *a, const char *b);
