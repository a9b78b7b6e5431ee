#include "cluster/viewers/viewer_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static int compare_id(const void *id, const void *item) {
    uint32_t wanted = *(const uint32_t *)id;
    uint32_t found = ((const viewer_entry *)item)->id;
    return (wanted > found) - (wanted < found);
}

void viewer_set_free(viewer_set *self) {
    free(self->items);
    *self = (viewer_set){0};
}

viewer_entry *viewer_set_find(const viewer_set *self, uint32_t id) {
    return self->count ? bsearch(&id, self->items, self->count, sizeof(viewer_entry), compare_id)
                       : NULL;
}

bool viewer_set_add(viewer_set *self, uint32_t id) {
    if (viewer_set_find(self, id)) {
        return false;
    }
    self->items = memory_grow(self->items, &self->capacity, self->count + 1, sizeof(viewer_entry));

    /* A node's ids mostly rise, so the place is at or near the end. */
    size_t place = self->count++;
    for (; place > 0 && self->items[place - 1].id > id; place--) {
        self->items[place] = self->items[place - 1];
    }
    self->items[place] = (viewer_entry){.id = id};
    return true;
}

bool viewer_set_remove(viewer_set *self, uint32_t id) {
    viewer_entry *gone = viewer_set_find(self, id);
    if (gone) {
        self->count--;
        memmove(gone, gone + 1, (size_t)(self->items + self->count - gone) * sizeof(viewer_entry));
    }
    return gone;
}
