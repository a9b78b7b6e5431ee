#include "cluster/numbers.h"

#define KEY "viewers"

enum {
    BLOCK_IDS = 1 << 16,
    ASK_AFTER_IDS = BLOCK_IDS - 16384,    /* leaves time for the answer, */
    GIVE_UP_AFTER_IDS = BLOCK_IDS - 8192, /* and for the next call of numbers_tend */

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

static void start_at(numbers *self, uint32_t first) {
    self->first = first;
    self->has_block = first < FIRST_UNCOUNTED_ID;
    feed_number_viewers_from(self->feed, first);
}

static void ask(numbers *self);

static void on_written(void *context, const answer *given) {
    numbers *self = context;
    if (given->status == ANSWER_OK) {
        start_at(self, (uint32_t)self->wanted_block * BLOCK_IDS + 1);
    } else if (given->status == ANSWER_CONFLICT) {
        ask(self);
    }
}

/* A counter that is missing may have been lost while its first blocks are still in use. */
static void on_read(void *context, const answer *given) {
    numbers *self = context;
    if (given->status != ANSWER_OK && given->status != ANSWER_NO_KEY) {
        return;
    }
    packet counter;
    bool is_there = packet_read(&counter, span_of(&given->value)) && counter.type == PACKET_NUMBERS;
    self->wanted_block = is_there ? counter.serial % BLOCKS : draw(BLOCKS);
    counter = (packet){PACKET_NUMBERS, self->node, .serial = self->wanted_block + 1};
    self->call.answered = on_written;
    bucket_put_packet(self->bucket, &self->call, KEY, &counter, &given->revision);
}

static void ask(numbers *self) {
    self->call.answered = on_read;
    bucket_get(self->bucket, &self->call, KEY);
}

void numbers_init(numbers *self, feed *to, const bucket *in, uint64_t node) {
    *self = (numbers){to, in, node, .call.context = self};
    start_at(self, FIRST_UNCOUNTED_ID + draw(UNCOUNTED_STARTS));
}

void numbers_free(numbers *self) {
    broker_cancel(self->bucket->broker, &self->call);
}

void numbers_tend(numbers *self, bool can_ask) {
    uint32_t used = feed_last_viewer(self->feed) + 1 - self->first;
    if (used > GIVE_UP_AFTER_IDS) {
        start_at(self, FIRST_UNCOUNTED_ID + draw(UNCOUNTED_STARTS));
    }
    if (can_ask && !self->call.ticket && (!self->has_block || used > ASK_AFTER_IDS)) {
        ask(self);
    }
}
