/* The feed's source on a single machine: it starts, steps, saves and frees the rooms. */
#pragma once

#include <stddef.h>

#include <uv.h>

#include "feed/feed.h"
#include "log/logger.h"
#include "room/catalog.h"
#include "room/room.h"
#include "room/store.h"

typedef struct host_settings {
    room_settings room;
    size_t most_rooms;
    double linger_s;     /* how long an empty room stays in memory */
    double checkpoint_s; /* between a room's checkpoints */
    store *store;        /* may be NULL */
    const logger *log;
} host_settings;

host_settings host_default_settings(void);

typedef struct host host;

/* Attaches itself to `to`, and listens to `scenes` for changes. */
host *host_create(uv_loop_t *loop, feed *to, catalog *scenes, const host_settings *settings);

/* After feed_destroy. Saves every room. The memory goes when the loop next turns. */
void host_destroy(host *self);

/* In Prometheus's text format. */
void host_write_metrics(const host *self, buffer *out);
