#include "room/local/stored_rooms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void stored_rooms_init(stored_rooms *self) {
    *self = (stored_rooms){.next_expiry_s = INFINITY};
    TAILQ_INIT(&self->droppable);
}

static void destroy(stored_room *gone) {
    buffer_free(&gone->checkpoint);
    free(gone);
}

void stored_rooms_free(stored_rooms *self) {
    for (size_t i = 0; i < self->count; i++) {
        destroy(self->rooms[i]);
    }
    free(self->rooms);
}

size_t stored_rooms_place(const stored_rooms *self, const room_address *address) {
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (room_address_compare(&self->rooms[middle]->address, address) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

stored_room *stored_rooms_find(const stored_rooms *self, const room_address *address) {
    size_t place = stored_rooms_place(self, address);
    bool is_there =
        place < self->count && room_address_equals(&self->rooms[place]->address, address);
    return is_there ? self->rooms[place] : NULL;
}

stored_room *stored_rooms_wake(stored_rooms *self, const room_address *address) {
    stored_room *found = stored_rooms_find(self, address);
    if (!found) {
        size_t place = stored_rooms_place(self, address);
        self->rooms =
            memory_grow(self->rooms, &self->capacity, self->count + 1, sizeof(stored_room *));
        memmove(self->rooms + place + 1, self->rooms + place,
                (self->count++ - place) * sizeof(stored_room *));
        found = self->rooms[place] = memory_take(1, sizeof *found);
        found->address = *address;
    } else if (!room_address_is_main(address)) {
        self->asleep_count--;
        if (!found->is_kept) {
            TAILQ_REMOVE(&self->droppable, found, in_droppable);
        }
    }
    return found;
}

void stored_rooms_keep(stored_rooms *self, stored_room *kept, double until_s) {
    self->kept_count -= kept->is_kept;
    kept->keep_until_s = until_s;
    kept->is_kept = until_s > 0 && !room_address_is_main(&kept->address);
    self->kept_count += kept->is_kept;
    if (kept->is_kept) {
        self->next_expiry_s = fmin(self->next_expiry_s, until_s);
    }
}

static void forget(stored_rooms *self, stored_room *gone) {
    size_t place = stored_rooms_place(self, &gone->address);
    memmove(self->rooms + place, self->rooms + place + 1,
            (--self->count - place) * sizeof(stored_room *));
    self->kept_count -= gone->is_kept;
    destroy(gone);
}

void stored_rooms_release(stored_rooms *self, stored_room *released, bool has_checkpoint) {
    released->awake = NULL;
    if (!has_checkpoint) {
        forget(self, released);
    } else if (!room_address_is_main(&released->address)) {
        self->asleep_count++;
        if (!released->is_kept) {
            TAILQ_INSERT_TAIL(&self->droppable, released, in_droppable);
        }
    }
}

void stored_rooms_expire(stored_rooms *self, double date_s) {
    if (date_s <= self->next_expiry_s) {
        return;
    }
    self->next_expiry_s = INFINITY;
    for (size_t i = 0; i < self->count; i++) {
        stored_room *each = self->rooms[i];
        if (each->is_kept) {
            stored_rooms_keep(self, each, each->keep_until_s < date_s ? 0 : each->keep_until_s);
            if (!each->is_kept && !each->awake) {
                TAILQ_INSERT_HEAD(&self->droppable, each, in_droppable);
            }
        }
    }
}

bool stored_rooms_drop_one(stored_rooms *self, size_t most_asleep, room_address *dropped) {
    stored_room *oldest = TAILQ_FIRST(&self->droppable);
    if (self->asleep_count <= most_asleep || !oldest) {
        return false;
    }
    *dropped = oldest->address;
    TAILQ_REMOVE(&self->droppable, oldest, in_droppable);
    self->asleep_count--;
    forget(self, oldest);
    return true;
}
