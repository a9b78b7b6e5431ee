/* Answers the owner's questions about this node's viewers, and keeps its bans like those of the
 * other nodes. Make every call on the feed's thread. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "feed/feed.h"
#include "gateway/workers/worker.h"

/* All borrowed, until the workers have been joined. */
typedef struct moderator_config {
    feed *rooms;
    ban_list *bans;
    planting_log *plantings;
    worker *const *workers;
    unsigned worker_count;
    bool has_peers;
} moderator_config;

typedef struct moderator moderator;

moderator *moderator_create(uv_loop_t *loop, const moderator_config *config);

/* Before the workers are stopped. The memory goes when the loop next turns. */
void moderator_close(moderator *self);
