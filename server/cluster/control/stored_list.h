/* A page of the rooms that are stored in the bucket. NATS gives all their keys at once, which are
 * therefore read on libuv's pool. */
#pragma once

#include "cluster/node/cluster_node.h"
#include "room/room_list.h"

typedef struct stored_list stored_list;

/* `page` is borrowed, and NULL if NATS did not give the keys. */
typedef void stored_list_done(void *context, const room_list *page);

/* `done` comes later, unless it is cancelled first. The list frees itself. */
stored_list *stored_list_start(const cluster_node *node, const control_command *asked,
                               stored_list_done *done, void *context);
void stored_list_cancel(stored_list *self);
