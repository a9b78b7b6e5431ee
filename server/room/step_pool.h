/* Advances many rooms at once. Rooms share nothing that a step changes, so each gives the same
 * frame on any thread. The caller takes part, and does nothing else until all are done: no other
 * code ever meets a room that is being stepped. */
#pragma once

#include "room/room.h"

typedef struct step_pool step_pool;

/* `most_threads` counts the caller's. The others start when there are rooms enough for them. */
step_pool *step_pool_create(unsigned most_threads);
void step_pool_destroy(step_pool *self);

void step_pool_add(step_pool *self, room *due);

/* Calls room_advance on each room that was added since the last call. */
void step_pool_advance(step_pool *self);

/* In Prometheus's text format. */
void step_pool_write_metrics(const step_pool *self, buffer *out);
