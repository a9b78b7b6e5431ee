#include "cluster/rooms/balancer.h"

#include <stdio.h>
#include <string.h>

#include "cluster/nats/boot_clock.h"

static const double MOST_SHARES = 1.25;

enum {
    UNEVEN_FOR_MS = 3000, /* before any room moves: viewers may be on their way to a new node */
    QUIET_AFTER_MS = 10000,
    NO_VIEWERS_THERE_MS = 5000,
};

static node_load own_load(const balancer *self) {
    const cluster_node *node = self->rooms->node;
    node_load load = {.is_balancing = !self->is_off && !node->has_resigned &&
                                      node->health.state == HEALTH_CHECK_GOOD};
    for (size_t i = 0; i < self->rooms->count; i++) {
        const owner *each = &self->rooms->rooms[i]->owner;
        load.rooms += handover_is_incoming(&each->handover) ||
                      (owner_is_running(each) && each->membership.viewer_count > 0);
    }
    return load;
}

static double share_of_rooms(const peers *others, node_load own) {
    double rooms = (double)own.rooms;
    size_t nodes = 1;
    for (size_t i = 0; i < others->count; i++) {
        if (others->items[i].load.is_balancing) {
            rooms += (double)others->items[i].load.rooms;
            nodes++;
        }
    }
    return rooms / (double)nodes;
}

static bool should_take(node_load taker, uint64_t givers_rooms, double share) {
    return taker.is_balancing && (double)taker.rooms < share && taker.rooms + 2 <= givers_rooms;
}

/* In turn, so that one which refuses does not keep rooms from the rest. 0 if there is none. */
static uint64_t choose_successor(balancer *self, node_load own, double share) {
    const peers *others = &self->rooms->node->peers;
    for (size_t left = others->count; left > 0; left--) {
        const peer *next = &others->items[self->next_peer++ % others->count];
        if (should_take(next->load, own.rooms, share)) {
            return next->node;
        }
    }
    return 0;
}

/* A move frees whatever viewers hold, so the quietest room goes first. One whose frames the
 * successor does not yet need counts as less quiet. */
static uint64_t cost_of_moving(const owner *candidate, uint64_t successor, uint64_t now_ns) {
    uint64_t quiet_ns = boot_clock_after(candidate->disturbed_ns, QUIET_AFTER_MS);
    bool is_watched_there = membership_has_viewers_on(&candidate->membership, successor);
    return boot_clock_after(quiet_ns > now_ns ? quiet_ns - now_ns : 0,
                            is_watched_there ? 0 : NO_VIEWERS_THERE_MS);
}

static owner *choose_room(const balancer *self, uint64_t successor) {
    uint64_t now_ns = boot_clock_now();
    uint64_t least_cost = UINT64_MAX;
    owner *chosen = NULL;
    for (size_t i = 0; i < self->rooms->count; i++) {
        owner *each = &self->rooms->rooms[i]->owner;
        uint64_t cost =
            owner_may_offer(each) ? cost_of_moving(each, successor, now_ns) : UINT64_MAX;
        if (cost < least_cost) {
            least_cost = cost;
            chosen = each;
        }
    }
    return chosen;
}

void balancer_update(balancer *self) {
    peers *others = &self->rooms->node->peers;
    node_load own = own_load(self);
    double share = share_of_rooms(others, own);
    peers_set_load(others, own);
    if (!own.is_balancing || (double)own.rooms <= MOST_SHARES * share) {
        self->within_share_ns = boot_clock_now();
    } else if (boot_clock_now() > boot_clock_after(self->within_share_ns, UNEVEN_FOR_MS)) {
        uint64_t successor = choose_successor(self, own, share);
        owner *chosen = successor ? choose_room(self, successor) : NULL;
        if (chosen) {
            owner_offer(chosen, successor, own.rooms);
        }
    }
}

/* With another copy of the scene, the move would change what the room's viewers see. */
static bool has_same_scene(const cluster_node *node, const char *name, span offered) {
    const named_scene *ours = scene_registry_find(node->scenes, name);
    char theirs[SCENE_ADDRESS_SIZE];
    return ours && scene_address_read(offered.bytes, offered.size, theirs) &&
           strcmp(ours->asset.address, theirs) == 0;
}

void balancer_receive_offer(balancer *self, const packet *offer) {
    cluster_node *node = self->rooms->node;
    char key[ROOM_KEY_SIZE];
    room_address address;
    snprintf(key, sizeof key, "%.*s", (int)offer->body.size, (const char *)offer->body.bytes);
    if (!room_link_read_key(key, &address)) {
        node->counters.bad_packets++;
        return;
    }
    node_load own = own_load(self);
    const cluster_room *known = room_table_find(self->rooms, key);
    bool has_place =
        known ? !known->owner.is_evicted : self->rooms->count < node->settings.most_rooms;
    cluster_room *taken;
    if (has_place && should_take(own, offer->room_count, share_of_rooms(&node->peers, own)) &&
        has_same_scene(node, address.scene, offer->head) &&
        room_table_take(self->rooms, &address, &taken) == FEED_ACCEPTED) {
        owner_receive_offer(&taken->owner, offer);
    }
}
