/* The owner's listener: the API, and the console. It runs on the feed's loop, like the metrics, so
 * it answers however busy the workers are. Nothing in it waits. */
#pragma once

#include <uv.h>

#include "admin/admin_settings.h"
#include "feed/feed.h"
#include "gateway/gateway.h"
#include "room/scene_registry.h"

/* All borrowed, until admin_close. */
typedef struct admin_config {
    const admin_settings *settings;
    feed *rooms;
    gateway *gateway;
    const scene_registry *scenes;
    double date_ahead_s; /* the worlds' calendar, less the machine's */
    const asset *files;  /* the console's, with its index.html, and api/openapi.json */
    size_t file_count;
    const logger *log;
} admin_config;

typedef struct admin admin;

/* On failure returns NULL, and appends why to `error`. */
admin *admin_open(uv_loop_t *loop, const admin_config *config, buffer *error);

/* Appends the console's address. A token that was made here is its fragment, which browsers do not
 * send; one that the owner gave is left out. */
void admin_write_link(const admin *self, buffer *out);

/* Before the gateway stops. The memory goes when the loop next turns. */
void admin_close(admin *self);
