/* Counts the rooms that are kept, and drops the checkpoints that are too old or too many, the
 * oldest first, but never one that is kept or a scene's `main`. Every node does so, and two that
 * drop the same value do no harm. */
#pragma once

#include "cluster/nats/bucket.h"
#include "room/room_settings.h"

/* It points into itself, so it must not be moved. */
typedef struct bucket_sweeper {
    const bucket *bucket;
    const room_settings *settings;
    uint64_t kept_count;
    uint64_t value_count;

    nats_request counting, sweeping;
    uint64_t count_at_ns, sweep_at_ns, restart_at_ns;
    uint64_t revision; /* all before it has been dropped, or is to stay */
} bucket_sweeper;

void bucket_sweeper_init(bucket_sweeper *self, const bucket *in, const room_settings *settings);
void bucket_sweeper_free(bucket_sweeper *self);

/* Counts again, at the next update. */
void bucket_sweeper_recount(bucket_sweeper *self);

/* Call several times a second. */
void bucket_sweeper_update(bucket_sweeper *self);
