/* Whether bytes are a well-formed SVG, by Expat. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

enum { SVG_MAX_ELEMENTS = 20000, SVG_MAX_DEPTH = 128 };

/* Whether it starts as XML does, in any encoding. */
bool svg_is_likely(const uint8_t *bytes, size_t size);

/* If not, appends to `why` what is wrong, as "is ...". If so, it may append a warning there. */
bool svg_check(const uint8_t *bytes, size_t size, buffer *why);
