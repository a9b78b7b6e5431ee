#include "cluster/rooms/lease.h"

#include "cluster/nats/boot_clock.h"

enum {
    RENEW_EVERY_MS = 600,
    RETRY_MS = 200,
    MARGIN_MS = 250, /* for the step that is under way, and for clocks that run unevenly */
};

/* The server starts the key's life when it stores it, which is after we sent it. Counting from
 * before the sending, we give up first, however late the reply is or however long we freeze. */
static void on_reply(void *context, const jetstream_reply *reply) {
    lease *self = context;
    if (self->is_releasing) {
        self->is_releasing = false;
    } else if (reply->status == REPLY_OK && reply->revision) {
        self->revision = reply->revision;
        self->held_until_ns = boot_clock_after(self->sent_ns, LEASE_MS - MARGIN_MS);
        self->next_write_ns = boot_clock_after(self->sent_ns, RENEW_EVERY_MS);
    } else if (reply->status == REPLY_CONFLICT) {
        self->revision = self->held_until_ns = 0;
    }
    self->changed(self->context);
}

void lease_init(lease *self, const bucket *in, const char *key, uint64_t node,
                void (*changed)(void *context), void *context) {
    *self = (lease){in,      key,     node,
                    changed, context, .request = {.on_reply = on_reply, .context = self}};
}

void lease_free(lease *self) {
    nats_client_cancel(self->bucket->nats, &self->request);
}

bool lease_is_held(const lease *self) {
    return boot_clock_now() < self->held_until_ns;
}

bool lease_is_busy(const lease *self) {
    return self->request.request_id;
}

static void write_key(lease *self) {
    self->sent_ns = boot_clock_now();
    self->next_write_ns = boot_clock_after(self->sent_ns, RETRY_MS);
    bucket_put_packet(self->bucket, &self->request, self->key,
                      &(packet){.type = PACKET_LEASE, .sender = self->node}, &self->revision);
}

void lease_acquire(lease *self) {
    uint64_t now_ns = boot_clock_now();
    if (lease_is_busy(self) || now_ns < self->next_write_ns) {
        return;
    }
    /* A store that was lost counts its revisions afresh, so an old one could be someone else's. */
    if (now_ns > boot_clock_after(self->held_until_ns, MARGIN_MS)) {
        self->revision = 0;
    }
    write_key(self);
}

void lease_skip_wait(lease *self) {
    self->next_write_ns = 0;
}

void lease_release(lease *self) {
    bucket_erase(self->bucket, &self->request, self->key, lease_give_away(self));
    self->is_releasing = true;
}

uint64_t lease_give_away(lease *self) {
    uint64_t revision = self->revision;
    self->revision = self->held_until_ns = 0;
    self->next_write_ns = boot_clock_in(RETRY_MS);
    return revision;
}

void lease_take_over(lease *self, uint64_t revision) {
    nats_client_cancel(self->bucket->nats, &self->request);
    self->is_releasing = false;
    self->revision = revision;
    write_key(self);
}
