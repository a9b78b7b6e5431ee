/* The rooms that this node relays, owns, or has a command for. */
#pragma once

#include "cluster/rooms/cluster_room.h"

/* Start with `node` alone. */
typedef struct room_table {
    cluster_node *node;
    cluster_room **rooms; /* in the order of their keys */
    size_t count, capacity;
    bool is_reloading; /* some rooms may still have a scene that has changed */
} room_table;

void room_table_free(room_table *self);

/* NULL if it is not there. */
cluster_room *room_table_find(const room_table *self, const char *key);

/* Finds the room, or adds it, for which another may have to make way. */
feed_refusal room_table_take(room_table *self, const room_address *address, cluster_room **taken);

/* Does one frame's work in each room, and lets go of those that there is no reason to keep. */
void room_table_tick(room_table *self, uint64_t due_ns);

/* Gives a changed scene to as many rooms as there is time for between two frames. */
void room_table_reload_some(room_table *self);
