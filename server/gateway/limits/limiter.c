#include "gateway/limits/limiter.h"

#include <assert.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/sha.h>

#include "base/memory.h"

typedef struct room_usage {
    uint64_t room_hash;
    unsigned viewers;
} room_usage;

/* One address that is not exempt. It is kept only while it has a connection. */
typedef struct address_usage {
    ip_address address; /* first, so that it can stand for this in comparisons */
    limiter_totals totals;
    unsigned room_count;
    room_usage *rooms;
} address_usage;

struct limiter {
    gateway_limits limits;
    unsigned connections;
    const access_rules *rules;
    uint64_t hash_seed;

    uv_mutex_t lock; /* over the rest */
    limiter_totals totals;
    void *addresses; /* a tsearch() tree of address_usage */
};

limiter *limiter_create(const gateway_limits *limits, unsigned connections,
                        const access_rules *rules) {
    limiter *self = memory_take(1, sizeof *self);
    *self = (limiter){.limits = *limits, .connections = connections, .rules = rules};
    uv_mutex_init(&self->lock);
    if (uv_random(NULL, NULL, &self->hash_seed, sizeof self->hash_seed, 0, NULL) != 0) {
        self->hash_seed = uv_hrtime();
    }
    return self;
}

void limiter_destroy(limiter *self) {
    assert(self->totals.requests == 0 && self->totals.viewers == 0 && !self->addresses);
    uv_mutex_destroy(&self->lock);
    free(self);
}

static int compare_addresses(const void *a, const void *b) {
    return memcmp(a, b, sizeof(ip_address));
}

/* NULL if the address is exempt. Follow with usage_drop_if_empty. */
static address_usage *usage_get(limiter *self, ip_address address) {
    if (ip_set_has(&self->rules->exempt, address)) {
        return NULL;
    }
    address = ip_limit_key(address);
    address_usage **found = tfind(&address, &self->addresses, compare_addresses);
    if (found) {
        return *found;
    }
    address_usage *usage = memory_take(1, sizeof *usage);
    usage->address = address;
    if (!tsearch(usage, &self->addresses, compare_addresses)) {
        abort(); /* out of memory */
    }
    return usage;
}

static void usage_drop_if_empty(limiter *self, address_usage *usage) {
    if (usage && usage->totals.requests == 0 && usage->totals.viewers == 0) {
        tdelete(usage, &self->addresses, compare_addresses);
        free(usage->rooms);
        free(usage);
    }
}

static room_usage *usage_find_room(const address_usage *usage, uint64_t room_hash) {
    for (unsigned i = 0; i < usage->room_count; i++) {
        if (usage->rooms[i].room_hash == room_hash) {
            return &usage->rooms[i];
        }
    }
    return NULL;
}

static void usage_count_room(address_usage *usage, uint64_t room_hash, int change) {
    room_usage *room = usage_find_room(usage, room_hash);
    if (!room) {
        usage->rooms = memory_resize(usage->rooms, usage->room_count + 1, sizeof *room);
        room = &usage->rooms[usage->room_count++];
        *room = (room_usage){.room_hash = room_hash};
    }
    room->viewers += change;
    if (room->viewers == 0) {
        *room = usage->rooms[--usage->room_count];
    }
}

static void totals_change(limiter_totals *totals, const permit *held, int change) {
    if (held->is_viewer) {
        totals->viewers += change;
        totals->json_viewers += held->form == FORM_JSON ? change : 0;
    } else {
        totals->requests += change;
    }
}

/* A proxy's request counts against no address: the client is unknown until it has been read. */
static address_usage *usage_of(limiter *self, const permit *held) {
    if (held->is_viewer) {
        return usage_get(self, held->client);
    }
    return ip_set_has(&self->rules->proxies, held->peer) ? NULL : usage_get(self, held->peer);
}

static void count_permit(limiter *self, const permit *held, int change) {
    totals_change(&self->totals, held, change);
    address_usage *usage = usage_of(self, held);
    if (usage) {
        totals_change(&usage->totals, held, change);
        if (held->is_viewer) {
            usage_count_room(usage, held->room_hash, change);
        }
    }
    usage_drop_if_empty(self, usage);
}

static reason check_request(const limiter *self, const address_usage *usage) {
    if (usage && usage->totals.requests >= self->limits.requests_per_address) {
        return REASON_ADDRESS_REQUESTS;
    }
    if (self->totals.requests >= self->limits.requests) {
        return REASON_TOO_MANY_REQUESTS;
    }
    if (self->totals.requests + self->totals.viewers >= self->connections) {
        return REASON_OUT_OF_DESCRIPTORS;
    }
    return REASON_NONE;
}

static reason check_viewer(const limiter *self, const address_usage *usage, const permit *wanted) {
    const gateway_limits *limits = &self->limits;
    bool is_json = wanted->form == FORM_JSON;
    if (self->totals.viewers >= limits->viewers) {
        return REASON_TOO_MANY_VIEWERS;
    }
    if (is_json && self->totals.json_viewers >= limits->json_viewers) {
        return REASON_TOO_MANY_JSON_VIEWERS;
    }
    if (!usage) {
        return REASON_NONE;
    }
    if (usage->totals.viewers >= limits->viewers_per_address) {
        return REASON_ADDRESS_VIEWERS;
    }
    if (is_json && usage->totals.json_viewers >= limits->json_viewers_per_address) {
        return REASON_ADDRESS_JSON_VIEWERS;
    }
    bool is_new_room = !usage_find_room(usage, wanted->room_hash);
    return is_new_room && usage->room_count >= limits->rooms_per_address ? REASON_ADDRESS_ROOMS
                                                                         : REASON_NONE;
}

/* Counts `wanted` in place of `held`, which may be NULL, if the limits allow it. */
static reason apply(limiter *self, const permit *held, const permit *wanted) {
    uv_mutex_lock(&self->lock);
    address_usage *usage = usage_of(self, wanted);
    reason why = wanted->is_viewer ? check_viewer(self, usage, wanted) : check_request(self, usage);
    if (why == REASON_NONE) {
        count_permit(self, wanted, +1);
        if (held) {
            count_permit(self, held, -1);
        }
    }
    usage_drop_if_empty(self, usage);
    uv_mutex_unlock(&self->lock);
    return why;
}

reason limiter_admit_request(limiter *self, ip_address peer, permit *issued) {
    *issued = (permit){.peer = peer};
    return apply(self, NULL, issued);
}

/* Peers choose the names, so the seed is secret: rooms with one hash would count as one. */
static uint64_t hash_room(const limiter *self, const room_address *room) {
    uint8_t seeded[sizeof self->hash_seed + sizeof *room], digest[SHA256_DIGEST_LENGTH];
    memcpy(seeded, &self->hash_seed, sizeof self->hash_seed);
    memcpy(seeded + sizeof self->hash_seed, room, sizeof *room);
    return bytes_read_unsigned(SHA256(seeded, sizeof seeded, digest), sizeof(uint64_t));
}

reason limiter_admit_viewer(limiter *self, permit *held, ip_address client,
                            const room_address *room, message_form form) {
    permit wanted = {held->peer, client, hash_room(self, room), form, .is_viewer = true};
    reason why = apply(self, held, &wanted);
    if (why == REASON_NONE) {
        *held = wanted;
    }
    return why;
}

void limiter_end_viewing(limiter *self, permit *held) {
    uv_mutex_lock(&self->lock);
    count_permit(self, held, -1);
    held->is_viewer = false;
    count_permit(self, held, +1);
    uv_mutex_unlock(&self->lock);
}

void limiter_release(limiter *self, permit *held) {
    uv_mutex_lock(&self->lock);
    count_permit(self, held, -1);
    uv_mutex_unlock(&self->lock);
}

limiter_totals limiter_count(limiter *self) {
    uv_mutex_lock(&self->lock);
    limiter_totals totals = self->totals;
    uv_mutex_unlock(&self->lock);
    return totals;
}
