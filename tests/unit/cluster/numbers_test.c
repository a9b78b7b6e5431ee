#include "../check.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cluster/numbers.h"

enum { BLOCK = 65536, BLOCKS = 16384, COUNTED_IDS = BLOCK * BLOCKS, IDS_BETWEEN_CHORES = 1000 };

/* The broker is never up, so its requests go nowhere, and the test answers them. */
typedef struct node {
    uv_loop_t loop;
    broker broker;
    bucket bucket;
    numbers numbers;
} node;

static void answer_with(node *self, answer given) {
    call *asked = &self->numbers.call;
    assert_true(asked->ticket);
    broker_cancel(&self->broker, asked);
    asked->answered(asked->context, &given);
    buffer_free(&given.value);
}

static void answer_with_counter(node *self, uint64_t free_block, answer_status written) {
    answer counter = {.revision = 1};
    packet_write(&(packet){PACKET_NUMBERS, 2, .serial = free_block}, &counter.value);
    answer_with(self, counter);
    answer_with(self, (answer){.status = written});
}

static uint32_t next_id(node *self) {
    return feed_next_viewer(self->numbers.feed);
}

/* Gives out ids from `first` on, until they jump or it asks for a block. Returns the last. */
static uint32_t run_down(node *self, uint32_t first, bool can_ask) {
    uint32_t id = next_id(self);
    assert_int_equal(id, first);
    for (uint32_t expected = first; id == expected && !self->numbers.call.ticket; expected++) {
        assert_true(id - first < BLOCK);
        if (id % IDS_BETWEEN_CHORES == 0) {
            numbers_tend(&self->numbers, can_ask);
        }
        id = next_id(self);
    }
    return id;
}

static int set_up(void **state) {
    node *self = *state = memory_take(1, sizeof *self);
    uv_loop_init(&self->loop);
    self->broker.first_ticket = 1;
    self->bucket.broker = &self->broker;
    numbers_init(&self->numbers, feed_create(&self->loop), &self->bucket, 1);
    numbers_tend(&self->numbers, true);
    return 0;
}

static int tear_down(void **state) {
    node *self = *state;
    numbers_free(&self->numbers);
    feed_destroy(self->numbers.feed);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    free(self->broker.calls);
    free(self);
    return 0;
}

static void a_new_block_is_taken_before_the_last_runs_out_and_they_come_round(void **state) {
    answer_with_counter(*state, BLOCKS - 1, ANSWER_OK);
    assert_in_range(run_down(*state, COUNTED_IDS - BLOCK + 1, true), COUNTED_IDS - BLOCK / 2,
                    COUNTED_IDS);
    answer_with_counter(*state, BLOCKS, ANSWER_OK);
    assert_int_equal(next_id(*state), 1);
}

static void a_block_that_another_node_took_first_is_not_used(void **state) {
    answer_with_counter(*state, 5, ANSWER_CONFLICT);
    assert_in_range(next_id(*state), COUNTED_IDS + 1, INT32_MAX);
    answer_with_counter(*state, 6, ANSWER_OK);
    assert_int_equal(next_id(*state), 6 * BLOCK + 1);
}

static void in_an_outage_ids_leave_the_blocks_rather_than_run_into_the_next(void **state) {
    node *self = *state;
    answer_with_counter(self, 5, ANSWER_OK);
    assert_in_range(run_down(self, 5 * BLOCK + 1, false), COUNTED_IDS + 1, INT32_MAX);
    numbers_tend(&self->numbers, true);
    answer_with_counter(self, 9, ANSWER_OK);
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
