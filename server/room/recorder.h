/* The `--record` folder, and a recorder for each room. Different recorders may add and flush at
 * once, on any threads; the rest is for the feed's thread alone. */
#pragma once

#include <stdint.h>

#include "feed/feed.h"
#include "log/logger.h"
#include "room/recording.h"

typedef struct recording_files recording_files;

/* Recording stops when the folder's recordings reach `most_bytes`; none is ever deleted.
 * On failure returns NULL and appends why to `error`. */
recording_files *recording_files_open(const char *folder, uint64_t most_bytes, const logger *log,
                                      buffer *error);

/* After its recorders. Waits for the writes. */
void recording_files_close(recording_files *self);
uint64_t recording_files_failures(recording_files *self);

typedef struct recorder recorder;

/* Starts a new file. If `into` is NULL it returns NULL, on which the other calls do nothing. */
recorder *recorder_start(recording_files *into, const room_address *address);
void recorder_finish(recorder *self);

void recorder_add(recorder *self, record_type type, const void *bytes, size_t size);
void recorder_add_scene(recorder *self, const scene_asset *opened);
void recorder_add_update(recorder *self, const room_update *update);

/* Hands what has gathered to the disk. */
void recorder_flush(recorder *self);
