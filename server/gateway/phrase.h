/* A piece of someone else's text, and the lists with commas that headers and flags are made of. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct phrase {
    const char *text; /* not ended by a NUL */
    size_t size;
} phrase;

/* NULL gives an empty phrase. */
phrase phrase_of(const char *text);

/* Cuts off what comes before the first `separator`, or after the last, and returns it with no
 * blanks around it. With no separator that is all of it. */
phrase phrase_take_first(phrase *self, char separator);
phrase phrase_take_last(phrase *self, char separator);

bool phrase_is(phrase self, const char *text);
bool phrase_is_any_case(phrase self, const char *text);

/* Copies it with a NUL after it. False if it does not fit. */
bool phrase_copy(phrase self, char *out, size_t capacity);

/* Reads decimal digits and nothing else. False if they are missing, or say more than `most`. */
bool phrase_read_number(phrase self, unsigned most, unsigned *number);
