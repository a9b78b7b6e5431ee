/* Text: its encodings, by iconv, and its characters, by ICU. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

/* Reads the code point that `bytes` starts with. Returns its length, or 0 if it is not UTF-8. */
size_t unicode_read(const uint8_t *bytes, size_t size, uint32_t *code);

/* The length of the longest start of `text` that has at most `size` bytes and cuts no code point.
 */
size_t unicode_prefix(const char *text, size_t size);

/* Whether it has a line break, a tab, an escape or another of ASCII's control characters. */
bool unicode_has_control(const char *text, size_t size);

/* Splits UTF-8 into characters as a reader sees them, which are extended grapheme clusters. Returns
 * how many there are, and gives the offset at which each of the first `capacity` ends. */
size_t unicode_split(const char *text, size_t *ends, size_t capacity);

/* Appends JSON that was saved as UTF-8, UTF-16 or UTF-32 as UTF-8, with every line ending in LF. A
 * byte-order mark becomes U+FEFF. What cannot be converted becomes a byte that is not UTF-8. */
void unicode_decode(const uint8_t *bytes, size_t size, buffer *out);
