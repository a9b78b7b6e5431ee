/* Who is connected, in all and from each address, against the limits. Any thread may use it.
 *
 * A connection counts as a request until it becomes a viewer, and again while it is closing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "gateway/gateway.h"
#include "gateway/policy.h"
#include "protocol/message.h"
#include "protocol/reason.h"

/* What one connection is counted under. */
typedef struct ticket {
    ip_address peer;   /* the other end of the socket */
    ip_address client; /* a viewer's own address, which is not `peer` behind a proxy */
    uint64_t room_hash;
    message_form form;
    bool is_viewer;
} ticket;

typedef struct census_totals {
    unsigned requests;
    unsigned viewers; /* JSON viewers included */
    unsigned json_viewers;
} census_totals;

typedef struct census census;

/* `connections` is how many descriptors there are for requests and viewers together. */
census *census_create(const gateway_limits *limits, unsigned connections, const policy *rules);

/* Every ticket must have been returned. */
void census_destroy(census *self);

/* These two return REASON_NONE, or else change nothing. */
reason census_arrive(census *self, ip_address peer, ticket *issued);
reason census_seat(census *self, ticket *held, ip_address client, const room_address *room,
                   message_form form);

/* Makes a viewer a request again, whatever the limit on those. */
void census_unseat(census *self, ticket *held);
void census_depart(census *self, ticket *held);

census_totals census_count(census *self);
