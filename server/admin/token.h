/* The secret that every request to the API must show. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum { TOKEN_LEAST_SAFE_SIZE = 16, TOKEN_MOST_SIZE = 1024 };

/* Appends the token of --admin-token or --admin-token-file, or nothing if both are NULL. On failure
 * appends why to `error`, which never has the token in it. */
bool token_read(const char *text, const char *path, buffer *out, buffer *error);

/* Appends 192 random bits, in hexadecimal. */
bool token_make(buffer *out, buffer *error);

/* The time that it takes says nothing of `token`. `authorization` is the header. */
bool token_is_shown(const char *token, const char *authorization);
