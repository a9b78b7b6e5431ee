#include "cluster/muster.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cluster/moment.h"

enum { MOST_PARTIES = 4096, MOST_VIEWERS = 1 << 24, ROLL_CALL_EVERY_MS = 500 };

void muster_free(muster *self) {
    for (size_t i = 0; i < self->party_count; i++) {
        guest_list_free(&self->parties[i].guests);
    }
    free(self->parties);
    *self = (muster){0};
}

/* Two nodes have the same id only by a rare accident. The two viewers then act as one, who stays
 * for as long as either does. */
static void tell_unless_shared(muster *self, const party *from, entry_type type, uint32_t viewer) {
    for (size_t i = 0; i < self->party_count; i++) {
        if (&self->parties[i] != from && guest_list_find(&self->parties[i].guests, viewer)) {
            return;
        }
    }
    self->viewers += type == ENTRY_JOIN ? 1 : -1;
    self->apply(self->context, &(batch_entry){.type = type, .viewer = viewer});
}

static void admit(muster *self, party *into, uint32_t viewer) {
    guest *known = guest_list_find(&into->guests, viewer);
    if (known) {
        known->is_in_doubt = false;
    } else if (self->viewers < MOST_VIEWERS) {
        guest_list_add(&into->guests, viewer);
        tell_unless_shared(self, into, ENTRY_JOIN, viewer);
    }
}

static void dismiss(muster *self, party *from, uint32_t viewer) {
    if (guest_list_remove(&from->guests, viewer)) {
        tell_unless_shared(self, from, ENTRY_LEAVE, viewer);
    }
}

static void doubt_all(party *self) {
    for (size_t i = 0; i < self->guests.count; i++) {
        self->guests.items[i].is_in_doubt = true;
    }
}

static void dismiss_doubtful(muster *self, party *from) {
    for (size_t i = from->guests.count; i-- > 0;) {
        if (from->guests.items[i].is_in_doubt) {
            dismiss(self, from, from->guests.items[i].id);
        }
    }
}

static void follow(muster *self, party *from, const batch_entry *next) {
    switch (next->type) {
    case ENTRY_JOIN:
        admit(self, from, next->viewer);
        break;
    case ENTRY_INPUT:
        if (guest_list_find(&from->guests, next->viewer)) {
            self->apply(self->context, next);
        }
        break;
    case ENTRY_LEAVE:
        dismiss(self, from, next->viewer);
        break;
    case ENTRY_ROLL_BEGINS:
        doubt_all(from);
        break;
    case ENTRY_ROLL_ENDS:
        dismiss_doubtful(self, from);
        break;
    }
}

/* NULL if it is new and there is no place for it. */
static party *find_or_add(muster *self, uint64_t node) {
    for (size_t i = 0; i < self->party_count; i++) {
        if (self->parties[i].node == node) {
            return &self->parties[i];
        }
    }
    if (self->party_count == MOST_PARTIES) {
        return NULL;
    }
    self->parties =
        memory_grow(self->parties, &self->party_capacity, self->party_count + 1, sizeof(party));
    self->parties[self->party_count] = (party){
        .node = node, .quiet_until_ns = moment_after(self->called_all_ns, ROLL_CALL_EVERY_MS)};
    return &self->parties[self->party_count++];
}

bool muster_hear(muster *self, const packet *batch, uint64_t now_ns) {
    party *from = find_or_add(self, batch->sender);
    if (!from) {
        return false;
    }
    span rest = batch->body;
    bool begins_roll = rest.size > 0 && rest.bytes[0] == ENTRY_ROLL_BEGINS;
    from->is_in_order = begins_roll || (from->is_in_order && batch->serial == from->next_serial);
    from->next_serial = batch->serial + 1;
    from->heard_ns = now_ns;
    while (from->is_in_order && rest.size > 0) {
        batch_entry next;
        from->is_in_order = batch_entry_read(&next, &rest);
        if (from->is_in_order) {
            follow(self, from, &next);
        }
    }
    if (from->is_in_order || now_ns < from->quiet_until_ns) {
        return false;
    }
    from->quiet_until_ns = moment_after(now_ns, ROLL_CALL_EVERY_MS);
    return true;
}

void muster_sweep(muster *self, uint64_t now_ns) {
    for (size_t i = self->party_count; i-- > 0;) {
        party *each = &self->parties[i];
        if (now_ns > moment_after(each->heard_ns, MUSTER_SILENCE_MS)) {
            doubt_all(each);
            dismiss_doubtful(self, each);
            guest_list_free(&each->guests);
            *each = self->parties[--self->party_count];
        }
    }
}
