#include "cluster/viewers/viewer_reporter.h"

#include <assert.h>

void viewer_reporter_free(viewer_reporter *self) {
    viewer_set_free(&self->viewers);
    buffer_free(&self->entries);
}

static void note(viewer_reporter *self, batch_entry added) {
    if (self->taken == self->entries.size) {
        buffer_clear(&self->entries);
        self->taken = 0;
    }
    batch_entry_write(&added, &self->entries);
}

static void note_update(viewer_reporter *self, room_update update) {
    note(self, (batch_entry){ENTRY_UPDATE, update});
}

/* Returns whether the owner needs to know. */
static bool remember(viewer_reporter *self, const room_update *update) {
    if (update->type != UPDATE_INPUT) {
        return (update->type == UPDATE_JOIN ? viewer_set_add : viewer_set_remove)(&self->viewers,
                                                                                  update->viewer);
    }
    const input *sent = &update->sent;
    viewer_entry *from = viewer_set_find(&self->viewers, update->viewer);
    if (from && sent->type != INPUT_VIEWER) {
        from->has_acted = true;
    } else if (from && sent->viewer.reduced_motion != SWITCH_UNCHANGED) {
        from->reduced_motion = (uint8_t)sent->viewer.reduced_motion;
    }
    return from;
}

void viewer_reporter_add(viewer_reporter *self, const room_update *update) {
    if (remember(self, update)) {
        note_update(self, *update);
    }
}

/* What was lost may have been a viewer letting go. One that has acted therefore leaves and joins
 * within one step, which frees whatever it held. */
static void list_viewer(viewer_reporter *self, const viewer_entry *named) {
    if (named->has_acted) {
        note_update(self, (room_update){UPDATE_LEAVE, .viewer = named->id});
    }
    note_update(self, (room_update){UPDATE_JOIN, .viewer = named->id});
    if (named->reduced_motion != SWITCH_UNCHANGED) {
        input setting = {.type = INPUT_VIEWER, .viewer.reduced_motion = named->reduced_motion};
        note_update(self, (room_update){UPDATE_INPUT, .viewer = named->id, .sent = setting});
    }
}

void viewer_reporter_list_all(viewer_reporter *self) {
    self->taken = self->entries.size;
    note(self, (batch_entry){.type = ENTRY_LIST_BEGINS});
    for (size_t i = 0; i < self->viewers.count; i++) {
        list_viewer(self, &self->viewers.items[i]);
    }
    note(self, (batch_entry){.type = ENTRY_LIST_ENDS});
}

bool viewer_reporter_has_unsent(const viewer_reporter *self) {
    return self->taken < self->entries.size;
}

/* The size of as many whole entries as fill a piece. */
static size_t first_piece(span entries) {
    if (entries.size <= PACKET_PIECE_BYTES) {
        return entries.size;
    }
    span rest = entries;
    while (entries.size - rest.size < PACKET_PIECE_BYTES) {
        batch_entry passed;
        bool is_read = batch_entry_read(&passed, &rest);
        assert(is_read);
    }
    return entries.size - rest.size;
}

packet viewer_reporter_take_batch(viewer_reporter *self) {
    span body = {self->entries.bytes + self->taken, self->entries.size - self->taken};
    body.size = first_piece(body);
    self->taken += body.size;
    return (packet){.type = PACKET_BATCH, .serial = self->serial++, .body = body};
}
