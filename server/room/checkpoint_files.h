/* The `--state` folder: one checkpoint for each room. For the feed's thread alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "feed/feed.h"
#include "log/logger.h"
#include "room/checkpoint.h"

typedef struct checkpoint_files checkpoint_files;

/* Of the rooms that are not in memory, it keeps the checkpoints of the `most_unloaded` newest.
 * On failure returns NULL and appends why to `error`. */
checkpoint_files *checkpoint_files_open(const char *folder, size_t most_unloaded, const logger *log,
                                        buffer *error);

/* Waits for the writes. Returns whether the last of them worked. */
bool checkpoint_files_close(checkpoint_files *self);

typedef enum load_result {
    LOAD_FOUND,
    LOAD_NONE,
    LOAD_UNREADABLE, /* there is one, so the room must not save over it */
} load_result;

/* A room comes into memory. After LOAD_FOUND the caller frees `*out`. */
load_result checkpoint_files_load(checkpoint_files *self, const room_address *address,
                                  checkpoint *out);

/* Renames a checkpoint whose world cannot be restored, and says so. False if it is still in the
 * way. */
bool checkpoint_files_set_aside(checkpoint_files *self, const room_address *address,
                                const char *why);

/* Takes the bytes. */
void checkpoint_files_save(checkpoint_files *self, const room_address *address, buffer *bytes);

/* A room that has a checkpoint leaves memory. Trim afterward, but not before loading the room that
 * takes its place: that one's checkpoint may be the oldest. */
void checkpoint_files_release(checkpoint_files *self, const room_address *address);

/* Deletes the oldest checkpoints of rooms that are not in memory, down to `most_unloaded` and
 * `spare` more. After a restart those include the rooms whose viewers are about to come back. */
void checkpoint_files_trim(checkpoint_files *self, size_t spare);

uint64_t checkpoint_files_failures(checkpoint_files *self);
