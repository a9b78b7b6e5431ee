/* The feed's source on a single machine: it starts, steps, saves and frees the rooms. */
#pragma once

#include <uv.h>

#include "room/checkpoint_files.h"
#include "room/room.h"

typedef struct local_rooms local_rooms;

/* Attaches itself to `to`, and listens to `scenes` for changes. `files` may be NULL. */
local_rooms *local_rooms_create(uv_loop_t *loop, feed *to, scene_registry *scenes,
                                const room_settings *settings, checkpoint_files *files);

/* After feed_destroy. Saves every room. The memory goes when the loop next turns. */
void local_rooms_destroy(local_rooms *self);

/* In Prometheus's text format. */
void local_rooms_write_metrics(const local_rooms *self, buffer *out);
