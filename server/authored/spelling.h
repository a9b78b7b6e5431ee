/* "Did you mean": the nearest of some names to a word that is none of them. */
#pragma once

#include <stddef.h>

/* Start with `{.word = ...}`, offer every name, and read `nearest`. */
typedef struct spelling {
    const char *word;
    const char *nearest; /* NULL while nothing is close enough to suggest */
    size_t distance;
} spelling;

/* Letter case is ignored, and two swapped neighbours count as one slip. */
void spelling_offer(spelling *self, const char *name);
