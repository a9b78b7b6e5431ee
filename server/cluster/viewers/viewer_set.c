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

bool viewer_set_note_input(viewer_set *self, const room_update *update) {
    const input *sent = &update->sent;
    viewer_entry *from = viewer_set_find(self, update->viewer);
    if (from && sent->type != INPUT_VIEWER) {
        from->has_acted = true;
    } else if (from && sent->viewer.reduced_motion != SWITCH_UNCHANGED) {
        from->reduced_motion = (uint8_t)sent->viewer.reduced_motion;
    }
    return from;
}

static void write_update(room_update update, buffer *out) {
    batch_entry_write(&(batch_entry){ENTRY_UPDATE, update}, out);
}

/* What was lost may have been a viewer letting go. One that has acted therefore leaves and joins
 * within one step, which frees whatever it held. */
static void write_viewer(const viewer_entry *named, buffer *out) {
    if (named->has_acted) {
        write_update((room_update){UPDATE_LEAVE, .viewer = named->id}, out);
    }
    write_update((room_update){UPDATE_JOIN, .viewer = named->id}, out);
    if (named->reduced_motion != SWITCH_UNCHANGED) {
        input setting = {.type = INPUT_VIEWER, .viewer.reduced_motion = named->reduced_motion};
        write_update((room_update){UPDATE_INPUT, .viewer = named->id, .sent = setting}, out);
    }
}

void viewer_set_write_list(const viewer_set *self, buffer *out) {
    batch_entry_write(&(batch_entry){.type = ENTRY_LIST_BEGINS}, out);
    for (size_t i = 0; i < self->count; i++) {
        write_viewer(&self->items[i], out);
    }
    batch_entry_write(&(batch_entry){.type = ENTRY_LIST_ENDS}, out);
}
