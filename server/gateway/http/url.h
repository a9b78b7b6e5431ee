/* The escapes of paths and queries. Whatever people type is taken: a % that begins no escape stands
 * for itself, and so does %00, so that the results are C strings. Each call appends to `out`. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "base/string_view.h"

void url_decode(string_view text, buffer *out);

/* Decodes a path, merges its doubled slashes and resolves its dots. The result begins with a slash,
 * and `out` must be empty. */
void url_normalize_path(const char *path, buffer *out);

/* The first value of `key` that is not empty, with + as a space. False if there is none. */
bool url_find_parameter(const char *query, const char *key, buffer *out);
