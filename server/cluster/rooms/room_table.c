#include "cluster/rooms/room_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void room_table_free(room_table *self) {
    for (size_t i = 0; i < self->count; i++) {
        cluster_room_destroy(self->rooms[i]);
    }
    free(self->rooms);
    *self = (room_table){.node = self->node};
}

/* Sets `*place` to where the key is, or would go. NULL if it is not there. */
static cluster_room *locate(const room_table *self, const char *key, size_t *place) {
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(self->rooms[middle]->link.key, key);
        if (order == 0) {
            return self->rooms[middle];
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    *place = low;
    return NULL;
}

/* At the limit, a room with no viewers of ours is handed over: the one that has been without any
 * viewers for longest, so that nobody can use up the rooms by passing through them. */
static bool evict_if_full(room_table *self) {
    size_t counted = 0;
    cluster_room *oldest = NULL;
    for (size_t i = 0; i < self->count; i++) {
        cluster_room *each = self->rooms[i];
        counted += !each->owner.is_evicted;
        if (!each->owner.is_evicted && !each->relay.channel &&
            (!oldest || each->owner.watched_ns < oldest->owner.watched_ns)) {
            oldest = each;
        }
    }
    if (counted >= self->node->settings.most_rooms && oldest) {
        oldest->owner.is_evicted = true;
    }
    return counted < self->node->settings.most_rooms || oldest;
}

cluster_room *room_table_find(const room_table *self, const char *key) {
    size_t place;
    return locate(self, key, &place);
}

feed_refusal room_table_take(room_table *self, const room_address *address, cluster_room **taken) {
    char key[ROOM_KEY_SIZE];
    size_t place = 0;
    room_link_write_key(address, key);
    cluster_room *found = locate(self, key, &place);
    if (!found && !scene_registry_find(self->node->scenes, address->scene)) {
        return FEED_UNKNOWN_SCENE;
    }
    if ((!found || found->owner.is_evicted) && !evict_if_full(self) &&
        !room_address_is_main(address)) {
        return FEED_TOO_MANY_ROOMS;
    }
    if (!found) {
        self->rooms =
            memory_grow(self->rooms, &self->capacity, self->count + 1, sizeof(cluster_room *));
        memmove(self->rooms + place + 1, self->rooms + place,
                (self->count++ - place) * sizeof(cluster_room *));
        found = self->rooms[place] = cluster_room_create(self->node, address);
    }
    found->owner.is_evicted = false;
    *taken = found;
    return FEED_ACCEPTED;
}

void room_table_tick(room_table *self, uint64_t due_ns) {
    self->node->room_count = self->count;
    for (size_t i = 0; i < self->count; i++) {
        cluster_room_begin_tick(self->rooms[i], due_ns);
    }
    step_pool_advance(self->node->pool);
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (cluster_room_end_tick(self->rooms[i], due_ns)) {
            self->rooms[kept++] = self->rooms[i];
        } else {
            cluster_room_destroy(self->rooms[i]);
        }
    }
    self->count = kept;
}

void room_table_reload_some(room_table *self) {
    uint64_t until_ns = room_settings_reload_until(&self->node->settings);
    size_t i = 0;
    for (; i < self->count && uv_hrtime() < until_ns; i++) {
        owner_refresh(&self->rooms[i]->owner);
    }
    self->is_reloading = i < self->count;
}
