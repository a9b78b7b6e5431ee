#include "../check.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cluster/node/viewer_ids.h"

enum {
    BLOCK = 65536,
    BLOCKS = 16384,
    COUNTED_IDS = BLOCK * BLOCKS,
    IDS_BETWEEN_HOUSEKEEPING = 1000
};

/* The client is never connected, so its requests go nowhere, and the test answers them. */
typedef struct node {
    uv_loop_t loop;
    nats_client nats;
    bucket bucket;
    viewer_ids viewer_ids;
} node;

static void reply_with(node *self, jetstream_reply reply) {
    nats_request *asked = &self->viewer_ids.request;
    assert_true(asked->request_id);
    nats_client_cancel(&self->nats, asked);
    asked->on_reply(asked->context, &reply);
    buffer_free(&reply.value);
}

static void reply_with_counter(node *self, uint64_t free_block, reply_status written) {
    jetstream_reply counter = {.revision = 1};
    packet_write(&(packet){PACKET_VIEWER_IDS, 2, .serial = free_block}, &counter.value);
    reply_with(self, counter);
    reply_with(self, (jetstream_reply){.status = written});
}

static uint32_t next_id(node *self) {
    return feed_next_viewer(self->viewer_ids.feed);
}

/* Gives out ids from `first` on, until they jump or it asks for a block. Returns the last. */
static uint32_t run_down(node *self, uint32_t first, bool can_ask) {
    uint32_t id = next_id(self);
    assert_int_equal(id, first);
    for (uint32_t expected = first; id == expected && !self->viewer_ids.request.request_id;
         expected++) {
        assert_true(id - first < BLOCK);
        if (id % IDS_BETWEEN_HOUSEKEEPING == 0) {
            viewer_ids_update(&self->viewer_ids, can_ask);
        }
        id = next_id(self);
    }
    return id;
}

static int set_up(void **state) {
    node *self = *state = memory_take(1, sizeof *self);
    uv_loop_init(&self->loop);
    self->nats.first_request_id = 1;
    self->bucket.nats = &self->nats;
    viewer_ids_init(&self->viewer_ids, feed_create(&self->loop), &self->bucket, 1);
    viewer_ids_update(&self->viewer_ids, true);
    return 0;
}

static int tear_down(void **state) {
    node *self = *state;
    viewer_ids_free(&self->viewer_ids);
    feed_destroy(self->viewer_ids.feed);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    free(self->nats.requests);
    free(self);
    return 0;
}

static void a_new_block_is_taken_before_the_last_runs_out_and_they_come_round(void **state) {
    reply_with_counter(*state, BLOCKS - 1, REPLY_OK);
    assert_in_range(run_down(*state, COUNTED_IDS - BLOCK + 1, true), COUNTED_IDS - BLOCK / 2,
                    COUNTED_IDS);
    reply_with_counter(*state, BLOCKS, REPLY_OK);
    assert_int_equal(next_id(*state), 1);
}

static void a_block_that_another_node_took_first_is_not_used(void **state) {
    reply_with_counter(*state, 5, REPLY_CONFLICT);
    assert_in_range(next_id(*state), COUNTED_IDS + 1, INT32_MAX);
    reply_with_counter(*state, 6, REPLY_OK);
    assert_int_equal(next_id(*state), 6 * BLOCK + 1);
}

static void in_an_outage_ids_leave_the_blocks_rather_than_run_into_the_next(void **state) {
    node *self = *state;
    reply_with_counter(self, 5, REPLY_OK);
    assert_in_range(run_down(self, 5 * BLOCK + 1, false), COUNTED_IDS + 1, INT32_MAX);
    viewer_ids_update(&self->viewer_ids, true);
    reply_with_counter(self, 9, REPLY_OK);
    assert_int_equal(next_id(self), 9 * BLOCK + 1);
}

#define WITH_NODE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_NODE(a_new_block_is_taken_before_the_last_runs_out_and_they_come_round),
        WITH_NODE(a_block_that_another_node_took_first_is_not_used),
        WITH_NODE(in_an_outage_ids_leave_the_blocks_rather_than_run_into_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
