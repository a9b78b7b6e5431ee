#include "gateway/limits/limiter.h"

#include <assert.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/sha.h>

#include "base/memory.h"
#include "gateway/limits/quota_table.h"

enum { NS_PER_S = 1000 * 1000 * 1000, MINUTE_S = 60, DAY_S = 24 * 60 * 60 };

/* An IPv4 address counts once. An IPv6 address counts in three networks, since a device is given a
 * /64, a home a /56 and a site a /48, and each of those may have so many times the allowance. */
static const struct { unsigned bits, shares; } SCOPES[] = {{64, 1}, {56, 2}, {48, 8}};

typedef struct network_key {
    ip_address base;
    uint64_t scope; /* an index of SCOPES */
} network_key;

typedef struct room_usage {
    uint64_t room_hash;
    unsigned viewers;
} room_usage;

/* One network that is not exempt. It is kept only while it has a connection. */
typedef struct network_usage {
    network_key key; /* first, so that it can stand for this in comparisons */
    limiter_totals totals;
    unsigned room_count;
    room_usage *rooms;
} network_usage;

struct limiter {
    gateway_limits limits;
    unsigned connections;
    const access_rules *rules;
    ban_list *bans;
    uint8_t hash_seed[16];

    uv_mutex_t lock; /* over the rest */
    limiter_totals totals;
    void *networks; /* a tsearch() tree of network_usage */

    /* These outlast connections, so they hold hashes and no address. */
    quota_table *recent_rooms; /* by network and room */
    quota_table *new_rooms;    /* by network */
    quota_table *plantings;    /* by network and room */
};

limiter *limiter_create(const gateway_limits *limits, unsigned connections,
                        const access_rules *rules) {
    limiter *self = memory_take(1, sizeof *self);
    *self = (limiter){.limits = *limits,
                      .connections = connections,
                      .rules = rules,
                      .bans = ban_list_create(),
                      .recent_rooms = quota_table_create(MINUTE_S),
                      .new_rooms = quota_table_create(MINUTE_S),
                      .plantings = quota_table_create(DAY_S)};
    uv_mutex_init(&self->lock);
    if (uv_random(NULL, NULL, self->hash_seed, sizeof self->hash_seed, 0, NULL) != 0) {
        uint64_t now_ns = uv_hrtime();
        memcpy(self->hash_seed, &now_ns, sizeof now_ns);
    }
    return self;
}

void limiter_destroy(limiter *self) {
    assert(self->totals.requests == 0 && self->totals.viewers == 0 && !self->networks);
    uv_mutex_destroy(&self->lock);
    ban_list_destroy(self->bans);
    quota_table_destroy(self->recent_rooms);
    quota_table_destroy(self->new_rooms);
    quota_table_destroy(self->plantings);
    free(self);
}

/* Peers choose what is hashed, so the seed is secret: things with one hash would count as one. */
static uint64_t hash(const limiter *self, const void *bytes, size_t size) {
    uint8_t seeded[sizeof self->hash_seed + sizeof(room_address)], digest[SHA256_DIGEST_LENGTH];
    assert(size <= sizeof(room_address));
    memcpy(seeded, self->hash_seed, sizeof self->hash_seed);
    memcpy(seeded + sizeof self->hash_seed, bytes, size);
    SHA256(seeded, sizeof self->hash_seed + size, digest);
    return bytes_read_unsigned(digest, sizeof(uint64_t));
}

static ip_address address_of(const permit *held) {
    return held->is_viewer ? held->client : held->peer;
}

/* A proxy's request counts against no address: the client is unknown until it has been read. */
static size_t count_scopes(const limiter *self, const permit *held) {
    if (ip_set_has(&self->rules->exempt, address_of(held)) ||
        (!held->is_viewer && ip_set_has(&self->rules->proxies, held->peer))) {
        return 0;
    }
    return ip_is_v4(address_of(held)) ? 1 : sizeof SCOPES / sizeof *SCOPES;
}

static network_key key_of(const permit *held, size_t scope) {
    return (network_key){ip_keep_prefix(address_of(held), SCOPES[scope].bits), scope};
}

static int compare_keys(const void *a, const void *b) {
    return memcmp(a, b, sizeof(network_key));
}

static const network_usage *usage_read(const limiter *self, const permit *held, size_t scope) {
    static const network_usage NONE = {0};
    network_key key = key_of(held, scope);
    network_usage **found = tfind(&key, &self->networks, compare_keys);
    return found ? *found : &NONE;
}

static network_usage *usage_find_or_add(limiter *self, network_key key) {
    network_usage **found = tfind(&key, &self->networks, compare_keys);
    if (found) {
        return *found;
    }
    network_usage *usage = memory_take(1, sizeof *usage);
    usage->key = key;
    if (!tsearch(usage, &self->networks, compare_keys)) {
        abort(); /* out of memory */
    }
    return usage;
}

static room_usage *usage_find_room(const network_usage *usage, uint64_t room_hash) {
    for (unsigned i = 0; i < usage->room_count; i++) {
        if (usage->rooms[i].room_hash == room_hash) {
            return &usage->rooms[i];
        }
    }
    return NULL;
}

static void usage_count_room(network_usage *usage, uint64_t room_hash, int change) {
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

static void count_permit(limiter *self, const permit *held, int change) {
    totals_change(&self->totals, held, change);
    for (size_t scope = count_scopes(self, held); scope-- > 0;) {
        network_usage *usage = usage_find_or_add(self, key_of(held, scope));
        totals_change(&usage->totals, held, change);
        if (held->is_viewer) {
            usage_count_room(usage, held->room_hash, change);
        }
        if (usage->totals.requests == 0 && usage->totals.viewers == 0) {
            tdelete(usage, &self->networks, compare_keys);
            free(usage->rooms);
            free(usage);
        }
    }
}

static uint32_t now_s(void) {
    return (uint32_t)(uv_hrtime() / NS_PER_S);
}

/* `room_hash` is 0 for a quota over all rooms. */
static uint64_t quota_key(const limiter *self, const permit *held, size_t scope,
                          uint64_t room_hash) {
    network_key key = key_of(held, scope);
    return hash(self, &key, sizeof key) ^ room_hash;
}

static bool has_quota(const limiter *self, quota_table *table, const permit *held,
                      uint64_t room_hash, unsigned most) {
    for (size_t scope = count_scopes(self, held); scope-- > 0;) {
        if (quota_table_count(table, quota_key(self, held, scope, room_hash), now_s()) >=
            most * SCOPES[scope].shares) {
            return false;
        }
    }
    return true;
}

static void use_quota(limiter *self, quota_table *table, const permit *held, uint64_t room_hash) {
    for (size_t scope = count_scopes(self, held); scope-- > 0;) {
        quota_table_add(table, quota_key(self, held, scope, room_hash), now_s());
    }
}

/* Coming back to a room is free, and so is a scene's main room. */
static bool is_new_room(const limiter *self, const permit *wanted, const room_address *room) {
    return count_scopes(self, wanted) && strcmp(room->room, "main") != 0 &&
           !usage_find_room(usage_read(self, wanted, 0), wanted->room_hash) &&
           !quota_table_count(self->recent_rooms, quota_key(self, wanted, 0, wanted->room_hash),
                              now_s());
}

/* Whether one more would leave requests within one of `parts` of each limit on them. */
static reason check_request(const limiter *self, const permit *wanted, unsigned parts) {
    for (size_t scope = count_scopes(self, wanted); scope-- > 0;) {
        if (usage_read(self, wanted, scope)->totals.requests * parts >=
            self->limits.requests_per_address * SCOPES[scope].shares) {
            return REASON_ADDRESS_REQUESTS;
        }
    }
    if (self->totals.requests * parts >= self->limits.requests) {
        return REASON_TOO_MANY_REQUESTS;
    }
    if (self->totals.requests * parts + self->totals.viewers >= self->connections) {
        return REASON_OUT_OF_DESCRIPTORS;
    }
    return REASON_NONE;
}

static reason check_network(const limiter *self, const permit *wanted, size_t scope) {
    const gateway_limits *limits = &self->limits;
    const network_usage *usage = usage_read(self, wanted, scope);
    unsigned shares = SCOPES[scope].shares;
    if (usage->totals.viewers >= limits->viewers_per_address * shares) {
        return REASON_ADDRESS_VIEWERS;
    }
    if (wanted->form == FORM_JSON &&
        usage->totals.json_viewers >= limits->json_viewers_per_address * shares) {
        return REASON_ADDRESS_JSON_VIEWERS;
    }
    bool is_there = usage_find_room(usage, wanted->room_hash) != NULL;
    return !is_there && usage->room_count >= limits->rooms_per_address * shares
               ? REASON_ADDRESS_ROOMS
               : REASON_NONE;
}

static reason check_viewer(const limiter *self, const permit *wanted, bool opens_room) {
    if (ban_list_has(self->bans, wanted->client)) {
        return REASON_BANNED;
    }
    if (self->totals.viewers >= self->limits.viewers) {
        return REASON_TOO_MANY_VIEWERS;
    }
    if (wanted->form == FORM_JSON && self->totals.json_viewers >= self->limits.json_viewers) {
        return REASON_TOO_MANY_JSON_VIEWERS;
    }
    for (size_t scope = count_scopes(self, wanted); scope-- > 0;) {
        reason why = check_network(self, wanted, scope);
        if (why != REASON_NONE) {
            return why;
        }
    }
    return opens_room &&
                   !has_quota(self, self->new_rooms, wanted, 0, self->limits.new_rooms_per_address)
               ? REASON_ADDRESS_NEW_ROOMS
               : REASON_NONE;
}

reason limiter_admit_request(limiter *self, ip_address peer, permit *issued) {
    *issued = (permit){.peer = peer};
    uv_mutex_lock(&self->lock);
    reason why = check_request(self, issued, 1);
    if (why == REASON_NONE) {
        count_permit(self, issued, +1);
    }
    uv_mutex_unlock(&self->lock);
    return why;
}

bool limiter_allows_idling(limiter *self, const permit *held) {
    uv_mutex_lock(&self->lock);
    bool allows = check_request(self, held, 2) == REASON_NONE;
    uv_mutex_unlock(&self->lock);
    return allows;
}

static permit viewer_permit(const limiter *self, const permit *held, ip_address client,
                            const room_address *room, message_form form) {
    return (permit){held->peer, client, hash(self, room, sizeof *room), form, .is_viewer = true};
}

reason limiter_check_viewer(limiter *self, const permit *held, ip_address client,
                            const room_address *room, message_form form) {
    permit wanted = viewer_permit(self, held, client, room, form);
    uv_mutex_lock(&self->lock);
    reason why = check_viewer(self, &wanted, is_new_room(self, &wanted, room));
    uv_mutex_unlock(&self->lock);
    return why;
}

reason limiter_admit_viewer(limiter *self, permit *held, ip_address client,
                            const room_address *room, message_form form) {
    permit wanted = viewer_permit(self, held, client, room, form);
    uv_mutex_lock(&self->lock);
    bool opens_room = is_new_room(self, &wanted, room);
    reason why = check_viewer(self, &wanted, opens_room);
    if (why == REASON_NONE) {
        if (opens_room) {
            use_quota(self, self->new_rooms, &wanted, 0);
            use_quota(self, self->recent_rooms, &wanted, wanted.room_hash);
        }
        count_permit(self, &wanted, +1);
        count_permit(self, held, -1);
        *held = wanted;
    }
    uv_mutex_unlock(&self->lock);
    return why;
}

bool limiter_admit_planting(limiter *self, const permit *held) {
    uv_mutex_lock(&self->lock);
    bool is_allowed =
        has_quota(self, self->plantings, held, held->room_hash, self->limits.plantings_per_address);
    if (is_allowed) {
        use_quota(self, self->plantings, held, held->room_hash);
    }
    uv_mutex_unlock(&self->lock);
    return is_allowed;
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

ban_list *limiter_bans(limiter *self) {
    return self->bans;
}

limiter_totals limiter_count(limiter *self) {
    uv_mutex_lock(&self->lock);
    limiter_totals totals = self->totals;
    uv_mutex_unlock(&self->lock);
    return totals;
}
