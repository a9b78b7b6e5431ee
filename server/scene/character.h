/* Whole characters, as a reader sees them: Unicode's extended grapheme clusters. The tables are
 * our own copy, so that every build splits a text alike. */
#pragma once

#include <stddef.h>

/* The bytes in the first character of `text`, which is valid UTF-8; 0 if it is empty. */
size_t character_length(const char *text);
