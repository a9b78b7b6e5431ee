#include "../check.h"

#include "gateway/limits/message_assembler.h"

enum { START_MS = 1000 * 1000 };

static const gateway_limits LIMITS = {
    .message_bytes = 8, .messages_per_s = 120, .message_burst = 240};
static const uint8_t TEXT[] = "fireflies";

static void a_message_is_the_same_wherever_it_is_split(void **state) {
    for (size_t split = 0; split <= 8; split++) {
        message_assembler self = {0};
        message_chunk first = {.bytes = TEXT, .size = split};
        message_chunk last = {.bytes = TEXT + split, .size = 8 - split, .is_last = true};
        assert_int_equal(message_assembler_add(&self, &LIMITS, START_MS, &first), REASON_NONE);
        assert_int_equal(message_assembler_add(&self, &LIMITS, START_MS, &last), REASON_NONE);
        assert_int_equal(last.size, 8);
        assert_memory_equal(last.bytes, TEXT, 8);
        message_assembler_clear(&self);
    }
}

static void one_byte_too_many_is_refused_as_soon_as_it_is_announced(void **state) {
    message_assembler self = {0};
    message_chunk start = {.bytes = TEXT, .size = 4, .announced = 4};
    assert_int_equal(message_assembler_add(&self, &LIMITS, START_MS, &start), REASON_NONE);
    message_chunk over[] = {{TEXT, 5, 0, true}, {TEXT, 1, 4, false}, {TEXT, 1, SIZE_MAX, false}};
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(message_assembler_add(&self, &LIMITS, START_MS, &over[i]),
                         REASON_MESSAGE_TOO_BIG);
    }
    message_assembler_clear(&self);
}

static void a_burst_may_be_spent_at_once_but_not_saved_up(void **state) {
    message_assembler self = {0};
    for (uint64_t now_ms = START_MS; now_ms <= 2 * START_MS; now_ms += START_MS) {
        for (int i = 0; i < 240; i++) {
            assert_int_equal(message_assembler_count_message(&self, &LIMITS, now_ms), REASON_NONE);
        }
        assert_int_equal(message_assembler_count_message(&self, &LIMITS, now_ms),
                         REASON_TOO_MANY_MESSAGES);
    }
}

static unsigned chunks_allowed(size_t announced) {
    const gateway_limits limits = {.message_bytes = 1000, .messages_per_s = 1, .message_burst = 2};
    message_assembler self = {0};
    unsigned count = 0;
    while (message_assembler_add(&self, &limits, START_MS,
                                 &(message_chunk){TEXT, 1, announced, false}) == REASON_NONE) {
        count++;
    }
    message_assembler_clear(&self);
    return count;
}

static void fragments_count_towards_the_rate_and_chunks_of_one_frame_do_not(void **state) {
    assert_int_equal(chunks_allowed(0), 2 * 32);
    assert_int_equal(chunks_allowed(1), 999);
}

static unsigned seconds_allowed(unsigned per_s) {
    message_assembler self = {0};
    uint64_t sent = 0;
    while (sent < 600 * per_s &&
           message_assembler_count_message(&self, &LIMITS, START_MS + sent * 1000 / per_s) ==
               REASON_NONE) {
        sent++;
    }
    return (unsigned)(sent / per_s);
}

static void the_rate_can_be_kept_for_ever_and_a_little_more_cannot(void **state) {
    assert_int_equal(seconds_allowed(120), 600);
    assert_in_range(seconds_allowed(130), 23, 24);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_is_the_same_wherever_it_is_split),
        cmocka_unit_test(one_byte_too_many_is_refused_as_soon_as_it_is_announced),
        cmocka_unit_test(a_burst_may_be_spent_at_once_but_not_saved_up),
        cmocka_unit_test(fragments_count_towards_the_rate_and_chunks_of_one_frame_do_not),
        cmocka_unit_test(the_rate_can_be_kept_for_ever_and_a_little_more_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
