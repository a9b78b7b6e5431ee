#include "../check.h"
#include "clients/bot/load/frame_counter.h"
#include "clients/bot/load/input_source.h"
#include "clients/bot/load/latency_probe.h"
#include "clients/bot/load/report.h"

enum { RATE = 20, ME = 7, SOMEONE_ELSE = 8 };

static void a_keyframe_that_skips_steps_is_loss(void **state) {
    (void)state;
    frame_counter counter;
    frame_counter_open(&counter, RATE, 600, 0);
    assert_int_equal(frame_counter_add(&counter, 603, 0.05).expected, 1);
    frame_count skip = frame_counter_add(&counter, 633, 0.55);
    assert_int_equal(skip.expected, 10);
    assert_true(skip.received);
    assert_false(frame_counter_add(&counter, 633, 0.56).received);
}

static void frames_held_back_by_pacing_are_owed_and_later_ones_are_not(void **state) {
    (void)state;
    frame_counter counter;
    frame_counter_open(&counter, RATE, 0, 10);
    frame_counter_close(&counter, 10.26);
    assert_int_equal(frame_counter_outstanding(&counter), 5);
    assert_near(frame_counter_add(&counter, 3, 10.4).delay_s, 0.35, 1e-3);
    for (uint64_t frame = 2; frame <= 8; frame++) {
        assert_int_equal(frame_counter_add(&counter, 3 * frame, 10.4).expected, frame <= 5);
    }
    assert_int_equal(frame_counter_outstanding(&counter), 0);
}

static void a_server_that_falls_behind_is_held_to_its_promptest_frame(void **state) {
    (void)state;
    frame_counter counter;
    frame_counter_open(&counter, RATE, 0, 0.3); /* late: the clock started at 0 */
    frame_counter_add(&counter, 30, 0.5);
    frame_counter_add(&counter, 33, 3);
    frame_counter_close(&counter, 3.01);
    assert_int_equal(frame_counter_outstanding(&counter), 60 - 11);
}

static void a_percentile_is_never_too_low_and_within_a_hundredth(void **state) {
    (void)state;
    static histogram durations;
    assert_true(isnan(histogram_percentile_s(&durations, 0.5)));
    for (int ms = 1; ms <= 1000; ms++) {
        histogram_add(&durations, ms / 1e3);
    }
    assert_near(histogram_percentile_s(&durations, 0.5), 0.5025, 0.0025);
    assert_near(histogram_percentile_s(&durations, 0.99), 0.995, 0.005);
    assert_near(histogram_percentile_s(&durations, 1), 1, 0);
}

typedef struct bench {
    layout fields;
    stream state;
    latency_probe timer;
    histogram latencies;
} bench;

static int set_up_pointers(void **state) {
    static const field POINTER[] = {{.name = "viewer", .type = FIELD_ID},
                                    {.name = "x", .quantum = 1},
                                    {.name = "y", .quantum = 1}};
    bench *self = *state = test_calloc(1, sizeof *self);
    layout_add_group(&self->fields, "pointers", NULL, 2, POINTER, 3);
    stream_init(&self->state, &self->fields, RATE);
    latency_probe_init(&self->timer, &self->fields);
    return 0;
}

static int tear_down_pointers(void **state) {
    bench *self = *state;
    stream_free(&self->state);
    layout_free(&self->fields);
    test_free(self);
    return 0;
}

static void move(bench *self, double x, double due_s, double sent_s) {
    input sample = {.type = INPUT_POINTER, .pointer = {.phase = POINTER_MOVE, .x = x}};
    latency_probe_note_input(&self->timer, &sample, due_s, sent_s, &self->latencies);
}

static void show(bench *self, int32_t viewer, int32_t x, double now_s) {
    self->state.slots[group_slot(self->fields.groups, 0, 1)] = viewer;
    self->state.slots[group_slot(self->fields.groups, 1, 1)] = x;
    latency_probe_read_frame(&self->timer, &self->state, ME, now_s, &self->latencies);
}

static void latency_runs_from_when_a_sample_was_due_even_if_it_is_overtaken(void **state) {
    bench *self = *state;
    move(self, 10, 0, 0);
    show(self, ME, 10, 0.05);
    move(self, 20, 0.1, 0.3);
    move(self, 30, 0.2, 0.3);
    move(self, 40, 0.3, 0.3);
    show(self, ME, 10, 0.31);
    assert_int_equal(self->latencies.count, 0);
    show(self, ME, 30, 0.35);
    assert_int_equal(self->latencies.count, 2);
    assert_near(self->latencies.max_s, 0.25, 1e-9);
}

static void waiting_for_a_slot_is_not_latency(void **state) {
    bench *self = *state;
    for (int i = 1; i <= 2 * LATENCY_PROBE_PENDING_MAX; i++) {
        move(self, i, i, i);
        show(self, SOMEONE_ELSE, i, i + 0.5);
    }
    move(self, 900, 1000, 1000);
    show(self, ME, 900, 1000.5);
    move(self, 901, 1001, 1001);
    show(self, ME, 901, 1001.25);
    assert_int_equal(self->latencies.count, 1);
    assert_near(self->latencies.max_s, 0.25, 1e-9);
}

static void samples_that_are_never_shown_count_against_the_server(void **state) {
    bench *self = *state;
    show(self, ME, 0, 0);
    for (int i = 1; i <= LATENCY_PROBE_PENDING_MAX + 1; i++) {
        move(self, i, i, i);
    }
    assert_near(self->latencies.max_s, LATENCY_PROBE_PENDING_MAX, 0);
}

static void the_wanderer_keeps_moving_on_the_stage_too_slowly_for_a_gust(void **state) {
    (void)state;
    for (unsigned number = 0; number < 50; number++) {
        input_source wanderer = input_source_make(&(tracks){0}, number, 0);
        pointer_input last = input_source_take(&wanderer).pointer;
        while (input_source_due_s(&wanderer) < 60) {
            pointer_input next = input_source_take(&wanderer).pointer;
            double speed = hypot(next.x - last.x, next.y - last.y) / (next.t_ms - last.t_ms) * 1e3;
            assert_true(speed > 30 && speed < 900);
            assert_true(next.x > 0 && next.x < 1600 && next.y > 0 && next.y < 1000);
            last = next;
        }
    }
}

static void a_script_repeats_after_a_rest_and_its_clock_runs_on(void **state) {
    (void)state;
    script_entry entry = {.at_s = 2, .sent = {.type = INPUT_POINTER, .pointer.t_ms = 50}};
    tracks script = {.items = &(track){.entries = &entry, .count = 1}, .count = 1, .length_s = 2};
    input_source scripted = input_source_make(&script, 0, 100);
    assert_near(input_source_due_s(&scripted), 102, 0);
    assert_near(input_source_take(&scripted).pointer.t_ms, 50, 0);
    assert_near(input_source_due_s(&scripted), 105, 0);
    assert_near(input_source_take(&scripted).pointer.t_ms, 3050, 0);
}

static void reasons_past_the_last_row_are_still_counted(void **state) {
    (void)state;
    static reasons counted;
    for (unsigned code = 1; code <= REPORT_REASONS_MAX + 9; code++) {
        reasons_add(&counted, &(ending){.kind = ENDING_REFUSED, .code = code});
    }
    assert_string_equal(counted.rows[0].name, "http_1");
    assert_string_equal(counted.rows[REPORT_REASONS_MAX - 1].name, "other");
    assert_int_equal(counted.rows[REPORT_REASONS_MAX - 1].count, 10);
}

#define POINTER_TEST(name) \
    cmocka_unit_test_setup_teardown(name, set_up_pointers, tear_down_pointers)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_keyframe_that_skips_steps_is_loss),
        cmocka_unit_test(frames_held_back_by_pacing_are_owed_and_later_ones_are_not),
        cmocka_unit_test(a_server_that_falls_behind_is_held_to_its_promptest_frame),
        cmocka_unit_test(a_percentile_is_never_too_low_and_within_a_hundredth),
        POINTER_TEST(latency_runs_from_when_a_sample_was_due_even_if_it_is_overtaken),
        POINTER_TEST(waiting_for_a_slot_is_not_latency),
        POINTER_TEST(samples_that_are_never_shown_count_against_the_server),
        cmocka_unit_test(the_wanderer_keeps_moving_on_the_stage_too_slowly_for_a_gust),
        cmocka_unit_test(a_script_repeats_after_a_rest_and_its_clock_runs_on),
        cmocka_unit_test(reasons_past_the_last_row_are_still_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
