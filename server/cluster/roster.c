#include "cluster/roster.h"

#include <assert.h>

void roster_free(roster *self) {
    guest_list_free(&self->guests);
    buffer_free(&self->entries);
}

static void note(roster *self, batch_entry added) {
    if (self->taken == self->entries.size) {
        buffer_clear(&self->entries);
        self->taken = 0;
    }
    batch_entry_write(&added, &self->entries);
}

void roster_join(roster *self, uint32_t viewer) {
    if (guest_list_add(&self->guests, viewer)) {
        note(self, (batch_entry){.type = ENTRY_JOIN, .viewer = viewer});
    }
}

void roster_input(roster *self, uint32_t viewer, const input *sent) {
    guest *from = guest_list_find(&self->guests, viewer);
    if (!from) {
        return;
    }
    if (sent->type != INPUT_VIEWER) {
        from->has_acted = true;
    } else if (sent->viewer.reduced_motion != SWITCH_UNCHANGED) {
        from->reduced_motion = (uint8_t)sent->viewer.reduced_motion;
    }
    note(self, (batch_entry){.type = ENTRY_INPUT, .viewer = viewer, .sent = *sent});
}

void roster_leave(roster *self, uint32_t viewer) {
    if (guest_list_remove(&self->guests, viewer)) {
        note(self, (batch_entry){.type = ENTRY_LEAVE, .viewer = viewer});
    }
}

/* What was lost may have been a viewer letting go. One that has acted therefore leaves and joins
 * within one step, which frees whatever it held. */
static void name_in_roll(roster *self, const guest *named) {
    if (named->has_acted) {
        note(self, (batch_entry){.type = ENTRY_LEAVE, .viewer = named->id});
    }
    note(self, (batch_entry){.type = ENTRY_JOIN, .viewer = named->id});
    if (named->reduced_motion != SWITCH_UNCHANGED) {
        input setting = {.type = INPUT_VIEWER, .viewer.reduced_motion = named->reduced_motion};
        note(self, (batch_entry){.type = ENTRY_INPUT, .viewer = named->id, .sent = setting});
    }
}

void roster_begin_roll(roster *self) {
    self->taken = self->entries.size;
    note(self, (batch_entry){.type = ENTRY_ROLL_BEGINS});
    for (size_t i = 0; i < self->guests.count; i++) {
        name_in_roll(self, &self->guests.items[i]);
    }
    note(self, (batch_entry){.type = ENTRY_ROLL_ENDS});
}

bool roster_has_news(const roster *self) {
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

packet roster_take_batch(roster *self) {
    span body = {self->entries.bytes + self->taken, self->entries.size - self->taken};
    body.size = first_piece(body);
    self->taken += body.size;
    return (packet){.type = PACKET_BATCH, .serial = self->serial++, .body = body};
}
