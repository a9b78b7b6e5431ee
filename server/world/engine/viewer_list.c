#include "world/engine/viewer_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Sets `*place` to where the id is, or would go. Ids mostly rise, so most are added at the end. */
static bool locate(const viewer_list *self, uint32_t id, size_t *place) {
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (self->ids[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *place = low;
    return low < self->count && self->ids[low] == id;
}

/* Moves the entries from `from` to the end so that they start at `to`. */
static void shift(viewer_list *self, size_t from, size_t to) {
    size_t moved = self->count - from;
    memmove(self->ids + to, self->ids + from, moved * sizeof(uint32_t));
    memmove(self->records + to, self->records + from, moved * sizeof(viewer *));
    memmove(self->ticks_left + to, self->ticks_left + from, moved);
    self->count = to + moved;
}

void viewer_list_init(viewer_list *self) {
    *self = (viewer_list){0};
    TAILQ_INIT(&self->heard);
}

void viewer_list_free(viewer_list *self) {
    for (size_t place = 0; place < self->count; place++) {
        free(self->records[place]);
    }
    free(self->ids);
    free(self->records);
    free(self->ticks_left);
}

void viewer_list_add(viewer_list *self, uint32_t id) {
    size_t place;
    if (locate(self, id, &place)) {
        return;
    }
    if (self->count == self->capacity) {
        self->ids = memory_grow(self->ids, &self->capacity, self->count + 1, sizeof(uint32_t));
        self->records = memory_resize(self->records, self->capacity, sizeof(viewer *));
        self->ticks_left = memory_resize(self->ticks_left, self->capacity, 1);
    }
    shift(self, place, place + 1);
    self->ids[place] = id;
    self->records[place] = NULL;
    self->ticks_left[place] = NEWCOMER_TICKS + 1; /* the first tick may come at once */
    self->has_newcomers = true;
}

void viewer_list_remove(viewer_list *self, uint32_t id) {
    size_t place;
    if (!locate(self, id, &place)) {
        return;
    }
    if (self->records[place]) {
        TAILQ_REMOVE(&self->heard, self->records[place], link);
        free(self->records[place]);
    }
    shift(self, place + 1, place);
}

bool viewer_list_has(const viewer_list *self, uint32_t id) {
    size_t place;
    return locate(self, id, &place);
}

size_t viewer_list_tick(viewer_list *self) {
    size_t stayed = 0;
    size_t count = self->has_newcomers ? self->count : 0;
    self->has_newcomers = false;
    for (size_t place = 0; place < count; place++) {
        if (self->ticks_left[place]) {
            stayed += --self->ticks_left[place] == 0;
            self->has_newcomers = true;
        }
    }
    return stayed;
}

void viewer_list_settle(viewer_list *self, uint32_t id) {
    size_t place;
    if (locate(self, id, &place)) {
        self->ticks_left[place] = 0;
    }
}

viewer *viewer_list_find(const viewer_list *self, uint32_t id) {
    size_t place;
    return locate(self, id, &place) ? self->records[place] : NULL;
}

viewer *viewer_list_hear(viewer_list *self, uint32_t id, uint64_t step) {
    size_t place;
    if (!locate(self, id, &place)) {
        return NULL;
    }
    viewer *record = self->records[place];
    if (record) {
        TAILQ_REMOVE(&self->heard, record, link);
    } else {
        record = self->records[place] = memory_take(1, sizeof *record + self->notes_size);
        record->id = record->pointer.viewer = id;
    }
    record->heard_step = step;
    TAILQ_INSERT_HEAD(&self->heard, record, link);
    return record;
}
