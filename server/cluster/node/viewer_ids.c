#include "cluster/node/viewer_ids.h"

#define KEY "viewers"

enum {
    BLOCK_IDS = 1 << 16,
    ASK_AFTER_IDS = BLOCK_IDS - 16384,    /* leaves time for the reply, */
    GIVE_UP_AFTER_IDS = BLOCK_IDS - 8192, /* and for the next call of viewer_ids_update */

    /* Blocks make up the ids to 2^30, and come round again. The rest, to 2^31, are for outages. */
    BLOCKS = 1 << 14,
    FIRST_UNCOUNTED_ID = BLOCKS * BLOCK_IDS + 1,
    UNCOUNTED_STARTS = (BLOCKS - 1) * BLOCK_IDS,
};

static uint32_t draw(uint32_t below) {
    uint64_t bits;
    if (uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL) != 0) {
        bits = uv_hrtime();
    }
    return (uint32_t)(bits % below);
}

static void start_at(viewer_ids *self, uint32_t first) {
    self->first = first;
    self->has_block = first < FIRST_UNCOUNTED_ID;
    feed_number_viewers_from(self->feed, first);
}

static void ask(viewer_ids *self);

static void on_written(void *context, const jetstream_reply *reply) {
    viewer_ids *self = context;
    if (reply->status == REPLY_OK) {
        start_at(self, (uint32_t)self->wanted_block * BLOCK_IDS + 1);
    } else if (reply->status == REPLY_CONFLICT) {
        ask(self);
    }
}

/* A counter that is missing may have been lost while its first blocks are still in use. */
static void on_read(void *context, const jetstream_reply *reply) {
    viewer_ids *self = context;
    if (reply->status != REPLY_OK && reply->status != REPLY_NO_KEY) {
        return;
    }
    packet counter;
    bool is_there =
        packet_read(&counter, span_of(&reply->value)) && counter.type == PACKET_VIEWER_IDS;
    self->wanted_block = is_there ? counter.serial % BLOCKS : draw(BLOCKS);
    counter = (packet){PACKET_VIEWER_IDS, self->node, .serial = self->wanted_block + 1};
    self->request.on_reply = on_written;
    bucket_put_packet(self->bucket, &self->request, KEY, &counter, &reply->revision);
}

static void ask(viewer_ids *self) {
    self->request.on_reply = on_read;
    bucket_get(self->bucket, &self->request, KEY);
}

void viewer_ids_init(viewer_ids *self, feed *to, const bucket *in, uint64_t node) {
    *self = (viewer_ids){to, in, node, .request.context = self};
    start_at(self, FIRST_UNCOUNTED_ID + draw(UNCOUNTED_STARTS));
}

void viewer_ids_free(viewer_ids *self) {
    nats_client_cancel(self->bucket->nats, &self->request);
}

void viewer_ids_update(viewer_ids *self, bool can_ask) {
    uint32_t used = feed_last_viewer(self->feed) + 1 - self->first;
    if (used > GIVE_UP_AFTER_IDS) {
        start_at(self, FIRST_UNCOUNTED_ID + draw(UNCOUNTED_STARTS));
    }
    if (can_ask && !self->request.request_id && (!self->has_block || used > ASK_AFTER_IDS)) {
        ask(self);
    }
}
