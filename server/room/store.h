/* The `--state` folder: one checkpoint for each room. For the feed's thread alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "feed/feed.h"
#include "log/logger.h"
#include "room/checkpoint.h"

typedef struct store store;

/* Of the rooms that are not in memory, it keeps the checkpoints of the `most_resting` newest.
 * On failure returns NULL and appends why to `error`. */
store *store_open(const char *folder, size_t most_resting, const logger *log, buffer *error);

/* Waits for the writes. Returns whether the last of them worked. */
bool store_close(store *self);

typedef enum store_result {
    STORE_FOUND,
    STORE_NONE,
    STORE_UNREADABLE, /* there is one, so the room must not save over it */
} store_result;

/* A room comes into memory. After STORE_FOUND the caller frees `*out`. */
store_result store_load(store *self, const room_address *address, checkpoint *out);

/* Renames a checkpoint whose world cannot be restored, and says so. False if it is still in the
 * way. */
bool store_set_aside(store *self, const room_address *address, const char *why);

/* Takes the bytes. */
void store_save(store *self, const room_address *address, buffer *bytes);

/* A room that has a checkpoint leaves memory. Trim afterward, but not before loading the room that
 * takes its place: that one's checkpoint may be the oldest. */
void store_rest(store *self, const room_address *address);

/* Deletes the oldest checkpoints of rooms that are not in memory, down to `most_resting` and
 * `spare` more. After a restart those include the rooms whose viewers are about to come back. */
void store_trim(store *self, size_t spare);

uint64_t store_failures(store *self);
