/* A borrowed piece of a string, and ways to split the lists in headers and flags. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct string_view {
    const char *text; /* not ended by a NUL */
    size_t size;
} string_view;

/* NULL gives an empty view. */
string_view string_view_of(const char *text);

/* Cuts off what comes before the first `separator`, or after the last, and returns it with no
 * blanks around it. With no separator that is all of it. */
string_view string_view_take_first(string_view *self, char separator);
string_view string_view_take_last(string_view *self, char separator);

bool string_view_equals(string_view self, const char *text);
bool string_view_equals_any_case(string_view self, const char *text);

/* Copies it with a NUL after it. False if it does not fit. */
bool string_view_copy(string_view self, char *out, size_t capacity);

/* Reads decimal digits and nothing else. False if they are missing, or say more than `most`. */
bool string_view_read_number(string_view self, unsigned most, unsigned *number);
