/* Counts connections, in all and by address, and enforces their limits. Any thread may use it.
 *
 * A connection counts as a request until it becomes a viewer, and again while it is closing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "feed/feed.h"
#include "gateway/config/access_rules.h"
#include "gateway/config/settings.h"
#include "gateway/limits/ban_list.h"
#include "protocol/message.h"
#include "protocol/reason.h"

/* What one connection is counted under. */
typedef struct permit {
    ip_address peer;   /* the other end of the socket */
    ip_address client; /* a viewer's own address, which is not `peer` behind a proxy */
    uint64_t room_hash;
    message_form form;
    bool is_viewer;
} permit;

typedef struct limiter_totals {
    unsigned requests;
    unsigned viewers; /* JSON viewers included */
    unsigned json_viewers;
} limiter_totals;

typedef struct limiter limiter;

/* `connections` is how many descriptors there are for requests and viewers together. */
limiter *limiter_create(const gateway_limits *limits, unsigned connections,
                        const access_rules *rules);

/* Every permit must have been released. */
void limiter_destroy(limiter *self);

/* These two return REASON_NONE, or else change nothing. */
reason limiter_admit_request(limiter *self, ip_address peer, permit *issued);
reason limiter_admit_viewer(limiter *self, permit *held, ip_address client,
                            const room_address *room, message_form form);

/* What limiter_admit_viewer would say. */
reason limiter_check_viewer(limiter *self, const permit *held, ip_address client,
                            const room_address *room, message_form form);

/* Whether a request's connection may stay open after its answer. That is so while half the places
 * for requests are free, so idle connections never keep anyone out. */
bool limiter_allows_idling(limiter *self, const permit *held);

/* Counts a viewer's planting against its address and room, unless the day's have been used up. */
bool limiter_admit_planting(limiter *self, const permit *held);

/* Makes a viewer a request again, whatever the limit on those. */
void limiter_end_viewing(limiter *self, permit *held);
void limiter_release(limiter *self, permit *held);

limiter_totals limiter_count(limiter *self);

/* No address that is on it becomes a viewer, exempt or not. */
ban_list *limiter_bans(limiter *self);
