#include "gateway/limits/planting_log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include <uv.h>

#include "base/memory.h"

typedef struct planter {
    address_digest address;
    int64_t since_s;
    uint32_t viewer;
    room_address room;
} planter;

struct planting_log {
    uv_mutex_t lock;
    planter *ring;
    size_t added, capacity;
};

planting_log *planting_log_create(void) {
    planting_log *self = memory_take(1, sizeof *self);
    uv_mutex_init(&self->lock);
    return self;
}

void planting_log_destroy(planting_log *self) {
    uv_mutex_destroy(&self->lock);
    free(self->ring);
    free(self);
}

void planting_log_add(planting_log *self, const room_address *room, uint32_t viewer,
                      ip_address address) {
    planter added = {address_digest_of(address), time(NULL), viewer, *room};
    uv_mutex_lock(&self->lock);
    size_t at = self->added++ % PLANTING_LOG_MOST;
    self->ring = memory_grow(self->ring, &self->capacity, at + 1, sizeof added);
    self->ring[at] = added;
    uv_mutex_unlock(&self->lock);
}

/* The latest is of age 0. NULL beyond the oldest. */
static const planter *of_age(const planting_log *self, size_t age) {
    bool is_kept = age < self->added && age < PLANTING_LOG_MOST;
    return is_kept ? &self->ring[(self->added - 1 - age) % PLANTING_LOG_MOST] : NULL;
}

bool planting_log_find(planting_log *self, const room_address *room, uint32_t viewer,
                       address_digest *address) {
    uv_mutex_lock(&self->lock);
    const planter *each;
    for (size_t age = 0; (each = of_age(self, age)); age++) {
        if (each->viewer == viewer && room_address_equals(&each->room, room)) {
            *address = each->address;
            break;
        }
    }
    uv_mutex_unlock(&self->lock);
    return each != NULL;
}

void planting_log_write(planting_log *self, address_digest address, buffer *out) {
    buffer_add_text(out, "[");
    uv_mutex_lock(&self->lock);
    const planter *each;
    size_t written = 0;
    for (size_t age = 0; written < PLANTING_LOG_MOST_WRITTEN && (each = of_age(self, age)); age++) {
        if (each->address == address) {
            written++;
            buffer_add_json_comma(out);
            buffer_add_text(out, "{\"scene\":");
            buffer_add_json_string(out, each->room.scene);
            buffer_printf(out, ",\"room\":\"%s\",\"viewer\":%" PRIu32 ",\"since\":%" PRId64 "}",
                          each->room.room, each->viewer, each->since_s);
        }
    }
    uv_mutex_unlock(&self->lock);
    buffer_add_text(out, "]");
}
