#include "cluster/lease.h"

#include "cluster/moment.h"

enum {
    RENEW_EVERY_MS = 600,
    RETRY_MS = 200,
    MARGIN_MS = 250, /* for the step that is under way, and for clocks that run unevenly */
};

/* The server starts the key's life when it stores it, which is after we sent it. Counting from
 * before the sending, we give up first, however late the answer is or however long we freeze. */
static void on_answer(void *context, const answer *given) {
    lease *self = context;
    if (self->is_releasing) {
        self->is_releasing = false;
    } else if (given->status == ANSWER_OK && given->revision) {
        self->revision = given->revision;
        self->held_until_ns = moment_after(self->sent_ns, LEASE_MS - MARGIN_MS);
        self->next_write_ns = moment_after(self->sent_ns, RENEW_EVERY_MS);
    } else if (given->status == ANSWER_CONFLICT) {
        self->revision = self->held_until_ns = 0;
    }
    self->changed(self->context);
}

void lease_init(lease *self, const bucket *in, const char *key, uint64_t node,
                void (*changed)(void *context), void *context) {
    *self =
        (lease){in, key, node, changed, context, .call = {.answered = on_answer, .context = self}};
}

void lease_free(lease *self) {
    broker_cancel(self->bucket->broker, &self->call);
}

bool lease_is_held(const lease *self) {
    return moment_now() < self->held_until_ns;
}

bool lease_is_busy(const lease *self) {
    return self->call.ticket;
}

void lease_pursue(lease *self) {
    uint64_t now_ns = moment_now();
    if (lease_is_busy(self) || now_ns < self->next_write_ns) {
        return;
    }
    /* A store that was lost counts its revisions afresh, so an old one could be someone else's. */
    if (now_ns > moment_after(self->held_until_ns, MARGIN_MS)) {
        self->revision = 0;
    }
    self->sent_ns = now_ns;
    self->next_write_ns = moment_after(now_ns, RETRY_MS);
    bucket_put_packet(self->bucket, &self->call, self->key,
                      &(packet){.type = PACKET_LEASE, .sender = self->node}, &self->revision);
}

void lease_hurry(lease *self) {
    self->next_write_ns = 0;
}

void lease_release(lease *self) {
    bucket_erase(self->bucket, &self->call, self->key, self->revision);
    self->is_releasing = true;
    self->revision = self->held_until_ns = 0;
    self->next_write_ns = moment_in(RETRY_MS);
}
