/* Tables that say which keys an object may have, what each may be, and where it goes in a struct.
 * One table drives the reader, its messages and the writer. deploy/generate/run makes the schema,
 * the TypeScript types and the manual's tables from the same rows. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "authored/document.h"
#include "base/buffer.h"

enum { KEYS_MAX = 64 }; /* in one table */

#define KEY_ONE_LINE "must be one line, with no tab or other control character"

typedef enum key_type {
    KEY_NUMBER,  /* a double from `min` to `max` */
    KEY_WHOLE,   /* a uint32_t from `min` to `max` */
    KEY_NUMBERS, /* `size` doubles, each from `min` to `max` */
    KEY_BOOL,
    KEY_COLOR,  /* "#rrggbb" or "#rgb", into a uint32_t */
    KEY_CHOICE, /* one of `names`, as its index, into an enum */
    KEY_TEXT,   /* one line, into a char[size] */
    KEY_OBJECT, /* a struct that `keys` describes */
    KEY_OTHER,  /* the caller reads and writes it */
} key_type;

/* A table is an array of these that ends with `{0}`. */
typedef struct key_rule {
    const char *name;
    key_type type;
    size_t offset;
    double min, max;  /* -DBL_MAX and DBL_MAX: any finite number */
    const char *unit; /* for messages; may be NULL */
    size_t size;
    const char *const *names; /* ends with NULL */
    const struct key_rule *keys;
    const struct key_rule *item_keys;     /* of each object in a KEY_OTHER list or map */
    bool optional;                        /* it may have no value, so keys_write leaves it out */
    bool ordered;                         /* a pair whose first number is not the greater */
    bool (*written_if)(const void *from); /* keys_write has an optional key where this holds */

    /* These describe the key. Where they state a rule, the caller enforces it. */
    const char *doc;      /* what it means, in whole sentences of Markdown */
    const char *absent;   /* its default in words, where that is not one fixed value */
    const char *schema;   /* JSON Schema for what `type` does not say, with ' for quotes */
    const void *defaults; /* for `keys` or `item_keys`, if their struct is not at `offset` */
    const char *needs, *excludes; /* the name of another key of the table */
    bool required;
    bool is_file_only; /* a scene as the client gets it never has it */
} key_rule;

/* The members that an object had. */
typedef struct keys_given {
    const key_rule *keys;
    json_node members[KEYS_MAX]; /* in the table's order */
} keys_given;

/* Reads an object's members into `into`, and reports each that is unknown, repeated or not allowed.
 * What is absent or wrong keeps its value. `given` may be NULL. Returns false if it is no object.
 */
bool keys_read(const json_node *object, const key_rule *keys, void *into, keys_given *given);

/* The member for a key of the table, or NULL if the object did not have it. */
const json_node *keys_find(const keys_given *given, const char *name);

/* Reads one value to `rule->offset` of `into`, or reports why not. */
bool key_read(const json_node *value, const key_rule *rule, void *into);

/* Appends `"key":value` for each key that is not optional or KEY_OTHER, with no braces. */
void keys_write(const key_rule *keys, const void *from, buffer *out);

/* The same for one key, optional or not. */
void keys_write_one(const key_rule *keys, const char *name, const void *from, buffer *out);

/* Appends the value alone. */
void key_write(const key_rule *rule, const void *from, buffer *out);

/* Appends a JSON list. */
void key_write_numbers(const double *numbers, size_t count, buffer *out);
