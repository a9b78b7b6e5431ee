/* The keys of the last commands that a room has obeyed. They are saved with its world, so that a
 * command which is sent again after a crash is either there with its key, or not there at all. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum { COMMAND_KEYS_MOST = 4096 };

/* `{0}` has none. */
typedef struct command_keys {
    buffer text; /* as it is saved: 16 hexadecimal digits for each, the oldest first */
} command_keys;

/* Takes the whole keys at the start of `saved`, which may be NULL. */
void command_keys_restore(command_keys *self, const char *saved);
void command_keys_free(command_keys *self);

bool command_keys_has(const command_keys *self, uint64_t key);
void command_keys_add(command_keys *self, uint64_t key);
