#include "gateway/census.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "gateway/chain.h"
#include "gateway/lookup.h"

typedef struct attendance {
    uint64_t room_hash;
    unsigned viewers;
} attendance;

/* One address that is not exempt. It is kept only while it has a connection. */
typedef struct household {
    lookup_entry entry;
    ip_address address;
    census_totals totals;
    unsigned room_count;
    attendance *rooms;
} household;

struct census {
    gateway_limits limits;
    unsigned connections;
    const policy *rules;

    uv_mutex_t lock; /* over the rest */
    census_totals totals;
    lookup households;
};

census *census_create(const gateway_limits *limits, unsigned connections, const policy *rules) {
    census *self = memory_take(1, sizeof *self);
    *self = (census){.limits = *limits, .connections = connections, .rules = rules};
    uv_mutex_init(&self->lock);
    lookup_init(&self->households, sizeof(ip_address));
    return self;
}

void census_destroy(census *self) {
    assert(self->totals.requests == 0 && self->totals.viewers == 0 && self->households.count == 0);
    lookup_free(&self->households);
    uv_mutex_destroy(&self->lock);
    free(self);
}

/* NULL if the address is exempt. Follow with household_close. */
static household *household_open(census *self, ip_address address) {
    if (ip_set_has(&self->rules->exempt, address)) {
        return NULL;
    }
    address = ip_household(address);
    lookup_entry *found = lookup_find(&self->households, &address);
    if (found) {
        return OWNER_OF(found, household, entry);
    }
    household *home = memory_take(1, sizeof *home);
    home->address = address;
    lookup_add(&self->households, &home->entry, &home->address);
    return home;
}

static void household_close(census *self, household *home) {
    if (home && home->totals.requests == 0 && home->totals.viewers == 0) {
        lookup_remove(&self->households, &home->entry);
        free(home->rooms);
        free(home);
    }
}

static attendance *household_find_room(const household *home, uint64_t room_hash) {
    for (unsigned i = 0; i < home->room_count; i++) {
        if (home->rooms[i].room_hash == room_hash) {
            return &home->rooms[i];
        }
    }
    return NULL;
}

static void household_count_room(household *home, uint64_t room_hash, int change) {
    attendance *room = household_find_room(home, room_hash);
    if (!room) {
        home->rooms = memory_resize(home->rooms, home->room_count + 1, sizeof *room);
        room = &home->rooms[home->room_count++];
        *room = (attendance){.room_hash = room_hash};
    }
    room->viewers += change;
    if (room->viewers == 0) {
        *room = home->rooms[--home->room_count];
    }
}

static void totals_change(census_totals *totals, const ticket *held, int change) {
    if (held->is_viewer) {
        totals->viewers += change;
        totals->json_viewers += held->form == FORM_JSON ? change : 0;
    } else {
        totals->requests += change;
    }
}

/* Whose request this is cannot be known until it has been read, so a proxy's are nobody's. */
static household *household_of(census *self, const ticket *held) {
    if (held->is_viewer) {
        return household_open(self, held->client);
    }
    return ip_set_has(&self->rules->proxies, held->peer) ? NULL : household_open(self, held->peer);
}

static void count_ticket(census *self, const ticket *held, int change) {
    totals_change(&self->totals, held, change);
    household *home = household_of(self, held);
    if (home) {
        totals_change(&home->totals, held, change);
        if (held->is_viewer) {
            household_count_room(home, held->room_hash, change);
        }
    }
    household_close(self, home);
}

static reason judge_request(const census *self, const household *home) {
    if (home && home->totals.requests >= self->limits.requests_per_address) {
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

static reason judge_viewer(const census *self, const household *home, const ticket *wanted) {
    const gateway_limits *limits = &self->limits;
    bool is_json = wanted->form == FORM_JSON;
    if (self->totals.viewers >= limits->viewers) {
        return REASON_TOO_MANY_VIEWERS;
    }
    if (is_json && self->totals.json_viewers >= limits->json_viewers) {
        return REASON_TOO_MANY_JSON_VIEWERS;
    }
    if (!home) {
        return REASON_NONE;
    }
    if (home->totals.viewers >= limits->viewers_per_address) {
        return REASON_ADDRESS_VIEWERS;
    }
    if (is_json && home->totals.json_viewers >= limits->json_viewers_per_address) {
        return REASON_ADDRESS_JSON_VIEWERS;
    }
    bool is_new_room = !household_find_room(home, wanted->room_hash);
    return is_new_room && home->room_count >= limits->rooms_per_address ? REASON_ADDRESS_ROOMS
                                                                        : REASON_NONE;
}

/* Counts `wanted` in place of `held`, which may be NULL, if the limits allow it. */
static reason apply(census *self, const ticket *held, const ticket *wanted) {
    uv_mutex_lock(&self->lock);
    household *home = household_of(self, wanted);
    reason why = wanted->is_viewer ? judge_viewer(self, home, wanted) : judge_request(self, home);
    if (why == REASON_NONE) {
        count_ticket(self, wanted, +1);
        if (held) {
            count_ticket(self, held, -1);
        }
    }
    household_close(self, home);
    uv_mutex_unlock(&self->lock);
    return why;
}

reason census_arrive(census *self, ip_address peer, ticket *issued) {
    *issued = (ticket){.peer = peer};
    return apply(self, NULL, issued);
}

reason census_seat(census *self, ticket *held, ip_address client, const room_address *room,
                   message_form form) {
    uint64_t room_hash = lookup_hash(&self->households, room, sizeof *room);
    ticket wanted = {held->peer, client, room_hash, form, .is_viewer = true};
    reason why = apply(self, held, &wanted);
    if (why == REASON_NONE) {
        *held = wanted;
    }
    return why;
}

void census_unseat(census *self, ticket *held) {
    uv_mutex_lock(&self->lock);
    count_ticket(self, held, -1);
    held->is_viewer = false;
    count_ticket(self, held, +1);
    uv_mutex_unlock(&self->lock);
}

void census_depart(census *self, ticket *held) {
    uv_mutex_lock(&self->lock);
    count_ticket(self, held, -1);
    uv_mutex_unlock(&self->lock);
}

census_totals census_count(census *self) {
    uv_mutex_lock(&self->lock);
    census_totals totals = self->totals;
    uv_mutex_unlock(&self->lock);
    return totals;
}
