#include "cluster/rooms/handover.h"

#include "cluster/nats/boot_clock.h"

enum {
    /* The successor waits for longer than the owner may take. */
    ACCEPT_WITHIN_MS = 500,
    TRANSFER_WITHIN_MS = 1500,
    SUCCESSOR_WAITS_MS = 3000,

    MOST_BACKLOG_BYTES = 4 << 20, /* a batch past this is lost, as the network might lose it */
};

static void enter(handover *self, handover_state state, uint64_t within_ms) {
    self->state = state;
    self->deadline_ns = boot_clock_in(within_ms);
}

static void send_to_peer(const handover *self, packet sent) {
    sent.sender = self->link->node->id;
    room_link_publish(self->link, SUBJECT_OF_INPUTS, &sent);
}

void handover_end(handover *self) {
    buffer_free(&self->lists);
    buffer_free(&self->backlog);
    *self = (handover){.link = self->link};
}

void handover_update(handover *self) {
    if (self->state != HANDOVER_NONE && boot_clock_now() > self->deadline_ns) {
        handover_end(self);
    }
}

void handover_offer(handover *self, uint64_t successor, packet offer) {
    self->peer = successor;
    enter(self, HANDOVER_OFFERED, ACCEPT_WITHIN_MS);
    peers_send(&self->link->node->peers, successor, offer);
}

void handover_receive_acceptance(handover *self, const packet *heard) {
    handover_update(self);
    if (self->state == HANDOVER_OFFERED && heard->sender == self->peer) {
        enter(self, HANDOVER_ACCEPTED, TRANSFER_WITHIN_MS);
    }
}

void handover_note_saved(handover *self, const membership *viewers) {
    if (self->state == HANDOVER_ACCEPTED) {
        self->state = HANDOVER_SAVED;
        membership_write_lists(viewers, &self->lists);
    }
}

void handover_transfer(handover *self, uint64_t lease_revision) {
    send_to_peer(self, (packet){PACKET_TRANSFER, .serial = lease_revision, .successor = self->peer,
                                .body = span_of(&self->lists)});
    self->link->node->counters.handovers++;
    handover_end(self);
}

void handover_accept(handover *self, const packet *offer) {
    self->peer = offer->sender;
    enter(self, HANDOVER_AWAITED, SUCCESSOR_WAITS_MS);
    room_link_listen_to_inputs(self->link, true);
    send_to_peer(self, (packet){.type = PACKET_ACCEPTANCE});
}

void handover_keep_batch(handover *self, const packet *batch) {
    if (self->backlog.size < MOST_BACKLOG_BYTES) {
        packet_bundle_add(&self->backlog, batch);
    }
}

bool handover_receive_transfer(handover *self, const packet *heard) {
    if (self->state != HANDOVER_AWAITED || heard->sender != self->peer ||
        heard->successor != self->link->node->id) {
        return false;
    }
    enter(self, HANDOVER_TRANSFERRED, SUCCESSOR_WAITS_MS);
    buffer_add(&self->lists, heard->body.bytes, heard->body.size);
    return true;
}

bool handover_is_incoming(const handover *self) {
    return self->state == HANDOVER_AWAITED || self->state == HANDOVER_TRANSFERRED;
}
