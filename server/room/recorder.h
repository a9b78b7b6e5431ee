/* The `--record` folder, and a recorder for each room. For the feed's thread alone. */
#pragma once

#include <stdint.h>

#include "feed/feed.h"
#include "log/logger.h"
#include "protocol/input.h"
#include "room/recording.h"

typedef struct archive archive;

/* Recording stops when the folder's recordings reach `most_bytes`; none is ever deleted.
 * On failure returns NULL and appends why to `error`. */
archive *archive_open(const char *folder, uint64_t most_bytes, const logger *log, buffer *error);

/* After its recorders. Waits for the writes. */
void archive_close(archive *self);
uint64_t archive_failures(archive *self);

typedef struct recorder recorder;

/* Starts a new file. With no archive it returns NULL, with which the other calls do nothing. */
recorder *recorder_start(archive *into, const room_address *address);
void recorder_finish(recorder *self);

void recorder_add(recorder *self, record_type type, const void *bytes, size_t size);

/* A join or a leave, or, with `sent`, an input. */
void recorder_add_viewer(recorder *self, record_type type, uint32_t viewer, const input *sent);

/* Hands what has gathered to the disk. */
void recorder_flush(recorder *self);
