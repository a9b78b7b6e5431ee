#include "../check.h"

#include <stdlib.h>

#include "gateway/limits/limiter.h"

enum { ADDRESSES = 1000 };

static const access_rules NO_RULES = {0};
static const room_address ROOMS[] = {{"meadow", "a"}, {"meadow", "b"}, {"404", "a"}};

static ip_address numbered(unsigned number) {
    return (ip_address){{0x20, 0x01, 0x0d, 0xb8, (uint8_t)(number >> 8), (uint8_t)number}};
}

static reason join(limiter *counts, permit *held, unsigned from, size_t room) {
    assert_int_equal(limiter_admit_request(counts, numbered(from), held), REASON_NONE);
    reason why = limiter_admit_viewer(counts, held, numbered(from), &ROOMS[room], FORM_BINARY);
    if (why != REASON_NONE) {
        limiter_release(counts, held);
    }
    return why;
}

static void a_room_counts_against_an_address_until_its_last_viewer_there_leaves(void **state) {
    gateway_limits limits = gateway_default_settings().limits;
    limits.rooms_per_address = 2;
    limiter *counts = limiter_create(&limits, 100, &NO_RULES);
    permit held[4];
    assert_int_equal(join(counts, &held[0], 1, 0), REASON_NONE);
    assert_int_equal(join(counts, &held[1], 1, 1), REASON_NONE);
    assert_int_equal(join(counts, &held[2], 1, 0), REASON_NONE);
    limiter_release(counts, &held[0]);
    assert_int_equal(join(counts, &held[3], 1, 2), REASON_ADDRESS_ROOMS);
    limiter_release(counts, &held[2]);
    assert_int_equal(join(counts, &held[3], 1, 2), REASON_NONE);
    limiter_release(counts, &held[1]);
    limiter_release(counts, &held[3]);
    limiter_destroy(counts);
}

static void a_closing_viewer_frees_its_place_but_not_its_descriptor(void **state) {
    gateway_limits limits = gateway_default_settings().limits;
    limits.viewers = 1;
    limiter *counts = limiter_create(&limits, 2, &NO_RULES);
    permit first, second, third;
    assert_int_equal(join(counts, &first, 1, 0), REASON_NONE);
    assert_int_equal(join(counts, &second, 2, 0), REASON_TOO_MANY_VIEWERS);
    limiter_end_viewing(counts, &first);
    assert_int_equal(join(counts, &second, 2, 0), REASON_NONE);
    assert_int_equal(limiter_admit_request(counts, numbered(3), &third), REASON_OUT_OF_DESCRIPTORS);
    limiter_release(counts, &first);
    limiter_release(counts, &second);
    limiter_destroy(counts);
}

static void each_of_many_addresses_has_its_own_count(void **state) {
    gateway_limits limits = gateway_default_settings().limits;
    limits.viewers_per_address = 1;
    limiter *counts = limiter_create(&limits, 2 * ADDRESSES, &NO_RULES);
    permit *held = test_calloc(ADDRESSES, sizeof *held);
    permit extra;
    for (unsigned i = 0; i < ADDRESSES; i++) {
        assert_int_equal(join(counts, &held[i], i, 0), REASON_NONE);
    }
    assert_int_equal(limiter_count(counts).viewers, ADDRESSES);
    for (unsigned i = 0; i < ADDRESSES; i++) {
        assert_int_equal(join(counts, &extra, i, 0), REASON_ADDRESS_VIEWERS);
        limiter_release(counts, &held[i]);
    }
    assert_int_equal(limiter_count(counts).viewers, 0);
    test_free(held);
    limiter_destroy(counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_counts_against_an_address_until_its_last_viewer_there_leaves),
        cmocka_unit_test(a_closing_viewer_frees_its_place_but_not_its_descriptor),
        cmocka_unit_test(each_of_many_addresses_has_its_own_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
