#include "cluster/viewers/membership.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cluster/nats/boot_clock.h"

enum { MOST_NODES = 4096, MOST_VIEWERS = 1 << 24, ROLL_CALL_EVERY_MS = 500 };

void membership_free(membership *self) {
    for (size_t i = 0; i < self->node_count; i++) {
        viewer_set_free(&self->nodes[i].viewers);
    }
    free(self->nodes);
    *self = (membership){0};
}

/* Two nodes have the same id only by a rare accident. The two viewers then act as one, who stays
 * for as long as either does. */
static void apply_unless_shared(membership *self, const node_viewers *from, update_type type,
                                uint32_t viewer) {
    for (size_t i = 0; i < self->node_count; i++) {
        if (&self->nodes[i] != from && viewer_set_find(&self->nodes[i].viewers, viewer)) {
            return;
        }
    }
    self->viewer_count += type == UPDATE_JOIN ? 1 : -1;
    self->apply(self->context, &(room_update){.type = type, .viewer = viewer});
}

static void add_viewer(membership *self, node_viewers *into, uint32_t viewer) {
    viewer_entry *known = viewer_set_find(&into->viewers, viewer);
    if (known) {
        known->is_unconfirmed = false;
    } else if (self->viewer_count < MOST_VIEWERS) {
        viewer_set_add(&into->viewers, viewer);
        apply_unless_shared(self, into, UPDATE_JOIN, viewer);
    }
}

static void remove_viewer(membership *self, node_viewers *from, uint32_t viewer) {
    if (viewer_set_remove(&from->viewers, viewer)) {
        apply_unless_shared(self, from, UPDATE_LEAVE, viewer);
    }
}

static void unconfirm_all(node_viewers *self) {
    for (size_t i = 0; i < self->viewers.count; i++) {
        self->viewers.items[i].is_unconfirmed = true;
    }
}

static void remove_unconfirmed(membership *self, node_viewers *from) {
    for (size_t i = from->viewers.count; i-- > 0;) {
        if (from->viewers.items[i].is_unconfirmed) {
            remove_viewer(self, from, from->viewers.items[i].id);
        }
    }
}

static void follow(membership *self, node_viewers *from, const batch_entry *next) {
    const room_update *update = &next->update;
    if (next->type == ENTRY_LIST_BEGINS) {
        unconfirm_all(from);
    } else if (next->type == ENTRY_LIST_ENDS) {
        remove_unconfirmed(self, from);
    } else if (update->type == UPDATE_JOIN) {
        add_viewer(self, from, update->viewer);
    } else if (update->type == UPDATE_LEAVE) {
        remove_viewer(self, from, update->viewer);
    } else if (viewer_set_note_input(&from->viewers, update)) {
        self->apply(self->context, update);
    }
}

static node_viewers *find(const membership *self, uint64_t node) {
    for (size_t i = 0; i < self->node_count; i++) {
        if (self->nodes[i].node == node) {
            return &self->nodes[i];
        }
    }
    return NULL;
}

/* NULL if it is new and there is no place for it. */
static node_viewers *find_or_add(membership *self, uint64_t node) {
    node_viewers *known = find(self, node);
    if (known || self->node_count == MOST_NODES) {
        return known;
    }
    self->nodes =
        memory_grow(self->nodes, &self->node_capacity, self->node_count + 1, sizeof(node_viewers));
    self->nodes[self->node_count] = (node_viewers){
        .node = node, .quiet_until_ns = boot_clock_after(self->called_all_ns, ROLL_CALL_EVERY_MS)};
    return &self->nodes[self->node_count++];
}

static void follow_batch(membership *self, node_viewers *from, const packet *batch,
                         uint64_t now_ns) {
    span rest = batch->body;
    bool begins_list = rest.size > 0 && rest.bytes[0] == ENTRY_LIST_BEGINS;
    from->is_in_order = begins_list || (from->is_in_order && batch->serial == from->next_serial);
    from->next_serial = batch->serial + 1;
    from->heard_ns = now_ns;
    while (from->is_in_order && rest.size > 0) {
        batch_entry next;
        from->is_in_order = batch_entry_read(&next, &rest);
        if (from->is_in_order) {
            follow(self, from, &next);
        }
    }
}

bool membership_receive(membership *self, const packet *batch, uint64_t now_ns) {
    node_viewers *from = find_or_add(self, batch->sender);
    if (!from) {
        return false;
    }
    follow_batch(self, from, batch, now_ns);
    if (from->is_in_order || now_ns < from->quiet_until_ns) {
        return false;
    }
    from->quiet_until_ns = boot_clock_after(now_ns, ROLL_CALL_EVERY_MS);
    return true;
}

void membership_write_lists(const membership *self, buffer *bundle) {
    buffer list = {0};
    for (size_t i = 0; i < self->node_count; i++) {
        const node_viewers *each = &self->nodes[i];
        if (each->is_in_order) {
            buffer_clear(&list);
            viewer_set_write_list(&each->viewers, &list);
            packet_bundle_add(bundle,
                              &(packet){PACKET_BATCH, each->node, .serial = each->next_serial - 1,
                                        .body = span_of(&list)});
        }
    }
    buffer_free(&list);
}

/* A node that is left out of order is asked for its list at its next batch. */
void membership_receive_bundle(membership *self, span bundle, uint64_t now_ns) {
    for (packet batch; packet_bundle_take(&bundle, &batch);) {
        node_viewers *from = find_or_add(self, batch.sender);
        if (from && batch.serial >= from->next_serial) {
            follow_batch(self, from, &batch, now_ns);
        }
    }
}

bool membership_has_viewers_on(const membership *self, uint64_t node) {
    const node_viewers *found = find(self, node);
    return found && found->viewers.count > 0;
}

void membership_sweep(membership *self, uint64_t now_ns) {
    for (size_t i = self->node_count; i-- > 0;) {
        node_viewers *each = &self->nodes[i];
        if (now_ns > boot_clock_after(each->heard_ns, MEMBERSHIP_SILENCE_MS)) {
            unconfirm_all(each);
            remove_unconfirmed(self, each);
            viewer_set_free(&each->viewers);
            *each = self->nodes[--self->node_count];
        }
    }
}
