#include "../check.h"

#include <string.h>

#include "gateway/viewers/frame_ring.h"
#include "gateway/viewers/websocket_frame.h"

enum { KEEP = 40, BIG = 70000 };

static void the_newest_frames_are_always_one_run_of_bytes(void **state) {
    frame_ring frames = {0};
    for (uint64_t head = 0; head < 10 * KEEP; head++) {
        uint8_t content = (uint8_t)head;
        frame_ring_add(&frames, head, FORM_BINARY, &content, 1, KEEP);
        uint64_t cursor = head < KEEP ? 0 : head - KEEP;
        size_t size;
        const uint8_t *run = frame_ring_since(&frames, cursor, &size);
        assert_int_equal(size, 3 * (head - cursor + 1));
        for (; cursor <= head; cursor++, run += 3) {
            assert_memory_equal(run, ((uint8_t[]){0x82, 1, (uint8_t)cursor}), 3);
        }
        assert_null(frame_ring_since(&frames, head + 1, &size));
        assert_true(frames.count <= 2 * KEEP);
    }
    frame_ring_free(&frames);
}

static void big_frames_shorten_the_ring_but_never_below_a_batch(void **state) {
    static const uint8_t content[BIG];
    frame_ring frames = {0};
    size_t size;
    for (uint64_t head = 0; head < 3 * KEEP; head++) {
        frame_ring_add(&frames, head, FORM_JSON, content, BIG, KEEP);
        assert_true(frames.count <= 2 * FRAME_RING_LEAST_FRAMES);
        assert_non_null(frame_ring_since(&frames, head < 8 ? 0 : head - 8, &size));
    }
    frame_ring_free(&frames);
}

static void a_gap_in_the_numbers_forgets_what_came_before(void **state) {
    frame_ring frames = {0};
    size_t size;
    frame_ring_add(&frames, 0, FORM_JSON, "a", 1, KEEP);
    frame_ring_add(&frames, 5, FORM_JSON, "b", 1, KEEP);
    assert_null(frame_ring_since(&frames, 0, &size));
    assert_memory_equal(frame_ring_since(&frames, 5, &size), "\x81\001b", 3);
    frame_ring_free(&frames);
}

static void a_frame_has_the_shortest_header_that_fits(void **state) {
    static const uint8_t content[BIG];
    const struct {
        size_t size, header_size;
        uint8_t header[10];
    } cases[] = {
        {125, 2, {0x82, 125}},
        {126, 4, {0x82, 126, 0, 126}},
        {65535, 4, {0x82, 126, 255, 255}},
        {65536, 10, {0x82, 127, 0, 0, 0, 0, 0, 1, 0, 0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        buffer out = {0};
        websocket_add_message(&out, FORM_BINARY, content, cases[i].size);
        assert_int_equal(out.size, cases[i].header_size + cases[i].size);
        assert_memory_equal(out.bytes, cases[i].header, cases[i].header_size);
        buffer_free(&out);
    }
}

static void every_close_fits_a_control_frame_and_reads_back_as_its_reason(void **state) {
    char long_detail[200] = "";
    memset(long_detail, 'x', sizeof long_detail - 1);
    for (reason why = REASON_NONE; why < REASON_COUNT; why++) {
        for (int is_long = 0; is_long < 2 && reason_describe(why)->close_code; is_long++) {
            buffer out = {0};
            websocket_add_close(&out, why, is_long ? long_detail : NULL);
            assert_in_range(out.bytes[1], 3, 125);
            assert_int_equal(out.bytes[2] << 8 | out.bytes[3], reason_describe(why)->close_code);
            assert_int_equal(reason_read((char *)out.bytes + 4, out.size - 4), why);
            buffer_free(&out);
        }
    }
    assert_int_equal(reason_read("silently: no", 12), REASON_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_newest_frames_are_always_one_run_of_bytes),
        cmocka_unit_test(big_frames_shorten_the_ring_but_never_below_a_batch),
        cmocka_unit_test(a_gap_in_the_numbers_forgets_what_came_before),
        cmocka_unit_test(a_frame_has_the_shortest_header_that_fits),
        cmocka_unit_test(every_close_fits_a_control_frame_and_reads_back_as_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
