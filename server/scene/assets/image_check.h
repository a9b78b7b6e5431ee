/* Whether bytes are a whole PNG, JPEG or WebP. It reads the container and decodes no pixels: that
 * is the browser's job. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

enum { IMAGE_MAX_SIDE = 8192, IMAGE_MAX_PIXELS = 1 << 24 };

/* "png", "jpg" or "webp", by its first bytes; NULL for anything else. */
const char *image_suffix(const uint8_t *bytes, size_t size);

/* Returns the number of pixels, or 0 after appending to `why` what is wrong, as "is ...". */
size_t image_check(const uint8_t *bytes, size_t size, buffer *why);
