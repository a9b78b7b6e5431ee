/* Base64 with padding and no line breaks, by OpenSSL. Sizes are under 1 GiB. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/buffer.h"

void base64_encode(const void *bytes, size_t size, buffer *out);

/* Appends the bytes, or nothing and returns false. */
bool base64_decode(const char *text, size_t length, buffer *out);
