#include "cluster/viewers/viewer_reporter.h"

#include <assert.h>

void viewer_reporter_free(viewer_reporter *self) {
    viewer_set_free(&self->viewers);
    buffer_free(&self->entries);
}

static void drop_entries(viewer_reporter *self) {
    buffer_clear(&self->entries);
    self->taken = 0;
}

/* Returns whether the owner needs to know. */
static bool remember(viewer_reporter *self, const room_update *update) {
    if (update->type == UPDATE_INPUT) {
        return viewer_set_note_input(&self->viewers, update);
    }
    return (update->type == UPDATE_JOIN ? viewer_set_add : viewer_set_remove)(&self->viewers,
                                                                              update->viewer);
}

void viewer_reporter_add(viewer_reporter *self, const room_update *update) {
    if (!viewer_reporter_has_unsent(self)) {
        drop_entries(self);
    }
    if (remember(self, update)) {
        batch_entry_write(&(batch_entry){ENTRY_UPDATE, *update}, &self->entries);
    }
}

void viewer_reporter_list_all(viewer_reporter *self) {
    drop_entries(self);
    viewer_set_write_list(&self->viewers, &self->entries);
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
