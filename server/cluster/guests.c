#include "cluster/guests.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int compare_id(const void *id, const void *item) {
    uint32_t wanted = *(const uint32_t *)id;
    uint32_t found = ((const guest *)item)->id;
    return (wanted > found) - (wanted < found);
}

void guest_list_free(guest_list *self) {
    free(self->items);
    *self = (guest_list){0};
}

guest *guest_list_find(const guest_list *self, uint32_t id) {
    return self->count ? bsearch(&id, self->items, self->count, sizeof(guest), compare_id) : NULL;
}

bool guest_list_add(guest_list *self, uint32_t id) {
    if (guest_list_find(self, id)) {
        return false;
    }
    self->items = memory_grow(self->items, &self->capacity, self->count + 1, sizeof(guest));

    /* A node's ids mostly rise, so the place is at or near the end. */
    size_t place = self->count++;
    for (; place > 0 && self->items[place - 1].id > id; place--) {
        self->items[place] = self->items[place - 1];
    }
    self->items[place] = (guest){.id = id};
    return true;
}

bool guest_list_remove(guest_list *self, uint32_t id) {
    guest *gone = guest_list_find(self, id);
    if (gone) {
        self->count--;
        memmove(gone, gone + 1, (size_t)(self->items + self->count - gone) * sizeof(guest));
    }
    return gone;
}
