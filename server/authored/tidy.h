/* The pass that turns JSON as people save it into the strict JSON that cJSON reads. It drops
 * comments and trailing commas, bounds the nesting, notes each value's line, and explains syntax
 * errors. Callers use document.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "authored/problems.h"
#include "base/buffer.h"

typedef struct tidy_mark {
    int line;     /* of the value, or of its key if it has one */
    bool is_bare; /* a word with no quotes, such as NaN, that was written out as a string */
} tidy_mark;

typedef struct tidied {
    buffer json;
    tidy_mark *marks; /* one for each value, in the order in which they start */
    size_t mark_count, mark_capacity;
} tidied;

typedef struct tidy_rules {
    size_t max_depth;     /* of brackets and braces; at most 900 */
    const char *too_deep; /* what to say beyond it, or NULL */
    bool is_sequence;     /* any number of values, as in JSON Lines: they become one list */
    bool has_secrets;     /* so a syntax error must not quote the text */
} tidy_rules;

/* `text` is settled UTF-8. Returns whether `self` holds JSON, which it may despite mistakes. */
bool tidy(tidied *self, const buffer *text, const tidy_rules *rules, problems *found);

void tidied_free(tidied *self);

/* Reads a whole text as a decimal number, such as "-1.5e3", "+2" or ".5". It may be infinite. */
bool tidy_read_number(const char *text, size_t length, double *number);
