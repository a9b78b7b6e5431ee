/* Whether bytes are a binary glTF that the client can draw. What would make its loader fail, fetch
 * another file or run out of memory is refused here, where the author can be told. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

enum { MODEL_MAX_TRIANGLES = 100000, MODEL_MAX_ITEMS = 4096, MODEL_MAX_IMAGES = 16 };

/* Returns the number of triangles, or 0 after appending to `why` what is wrong, as "is ..." or
 * "needs ...". With a good model it may append a warning there. */
size_t model_check(const uint8_t *bytes, size_t size, buffer *why);
