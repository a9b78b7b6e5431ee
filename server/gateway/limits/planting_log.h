/* Who has planted lately, so that a ban can take back the marks of an address's earlier
 * connections. A world knows planters only by id. It is in memory alone, and for any thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "feed/room_address.h"
#include "gateway/limits/ban_list.h"

enum {
    PLANTING_LOG_MOST = 16384, /* then the oldest is forgotten */
    PLANTING_LOG_MOST_WRITTEN = 1000,
};

typedef struct planting_log planting_log;

planting_log *planting_log_create(void);
void planting_log_destroy(planting_log *self);

/* Call at a viewer's first planting. */
void planting_log_add(planting_log *self, const room_address *room, uint32_t viewer,
                      ip_address address);

bool planting_log_find(planting_log *self, const room_address *room, uint32_t viewer,
                       address_digest *address);

/* Appends the address's planters, the latest first: [{"scene", "room", "viewer", "since"}], with
 * `since` in seconds from 1970. */
void planting_log_write(planting_log *self, address_digest address, buffer *out);
