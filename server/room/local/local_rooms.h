/* The feed's source on a single machine: it starts, steps, saves and frees the rooms. */
#pragma once

#include <uv.h>

#include "room/room.h"
#include "room/state_folder.h"

typedef struct local_rooms local_rooms;

/* Attaches itself to `to`, and listens to `scenes` for changes. `folder` may be NULL. */
local_rooms *local_rooms_create(uv_loop_t *loop, feed *to, scene_registry *scenes,
                                const room_settings *settings, state_folder *folder);

/* Call it before the viewers are sent away: their rooms are in use, however new. */
void local_rooms_note_stop(local_rooms *self);

/* After feed_destroy. Saves the rooms, and returns whether that worked for each of them. The memory
 * goes as the loop runs out. */
bool local_rooms_destroy(local_rooms *self);

/* In Prometheus's text format. */
void local_rooms_write_metrics(const local_rooms *self, buffer *out);
