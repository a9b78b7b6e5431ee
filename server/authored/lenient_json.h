/* The pass that turns JSON as people save it into the strict JSON that cJSON reads. It drops
 * comments and trailing commas, bounds the nesting, notes each value's line, and explains syntax
 * errors. Callers use document.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "authored/problems.h"
#include "base/buffer.h"

typedef struct value_origin {
    int line;     /* of the value, or of its key if it has one */
    bool is_bare; /* a word with no quotes, such as NaN, that was written out as a string */
    bool has_nul; /* in its text or its key, which cJSON cuts short there */
} value_origin;

typedef struct strict_json {
    buffer json;
    value_origin *origins; /* one for each value, in the order in which they start */
    size_t origin_count, origin_capacity;
} strict_json;

typedef struct lenient_json_rules {
    size_t max_depth;     /* of brackets and braces; at most 900 */
    const char *too_deep; /* what to say beyond it, or NULL */
    bool is_sequence;     /* any number of values, as in JSON Lines: they become one list */
    bool has_secrets;     /* so a syntax error must not quote the text */
} lenient_json_rules;

/* `text` comes from unicode_decode. Returns whether `self` holds JSON, which it may despite
 * mistakes. */
bool lenient_json_convert(strict_json *self, const buffer *text, const lenient_json_rules *rules,
                          problems *found);

void strict_json_free(strict_json *self);

/* Reads a whole text as a decimal number, such as "-1.5e3", "+2" or ".5". It may be infinite. */
bool lenient_json_number(const char *text, size_t length, double *number);
