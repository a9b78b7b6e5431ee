#include "gateway/viewers/room_stream.h"

#include <stdlib.h>

#include "../check.h"
#include "base/memory.h"

enum { RATE = 20 };

/* A worker's stream, and an encoder of one number that climbs ever faster. */
typedef struct pair {
    layout fields;
    stream encoder;
    room_stream follower;
    buffer bytes, scratch;
} pair;

static shared_buffer *take_bytes(pair *self) {
    shared_buffer *taken = shared_buffer_make(self->bytes.bytes, self->bytes.size);
    buffer_clear(&self->bytes);
    return taken;
}

static const char *pass_on(pair *self) {
    shared_buffer *frame = take_bytes(self);
    const char *problem = room_stream_add_frame(&self->follower, frame, 0, &self->scratch);
    shared_buffer_drop(frame);
    return problem;
}

static void write_delta(pair *self) {
    int32_t value = (int32_t)(self->encoder.step * self->encoder.step);
    stream_write_delta(&self->encoder, &value, NULL, 0, &self->bytes);
}

static void advance(pair *self, int frames) {
    for (; frames > 0; frames--) {
        write_delta(self);
        assert_null(pass_on(self));
    }
}

static int set_up(void **state) {
    pair *self = *state = memory_take(1, sizeof *self);
    const field climbing = {"x", .predictor = PREDICT_LINEAR, .quantum = 1};
    layout_add_group(&self->fields, NULL, NULL, 0, &climbing, 1);
    stream_init(&self->encoder, &self->fields, RATE);
    stream_start(&self->encoder, 0, &(int32_t){0});
    hello_write(1, RATE, "scene", NULL, &self->fields, &self->bytes);
    shared_buffer *greeting = take_bytes(self);
    assert_null(room_stream_open(&self->follower, greeting));
    shared_buffer_drop(greeting);
    stream_write_keyframe(&self->encoder, &self->bytes);
    assert_null(pass_on(self));
    return 0;
}

static int tear_down(void **state) {
    pair *self = *state;
    room_stream_free(&self->follower);
    stream_free(&self->encoder);
    layout_free(&self->fields);
    buffer_free(&self->bytes);
    buffer_free(&self->scratch);
    free(self);
    return 0;
}

static void assert_keyframe_is_the_encoders(pair *self) {
    const buffer *message = room_stream_keyframe(&self->follower, FORM_BINARY, &self->scratch);
    stream_write_keyframe(&self->encoder, &self->bytes);
    assert_true(message->size > self->bytes.size);
    assert_memory_equal(message->bytes + message->size - self->bytes.size, self->bytes.bytes,
                        self->bytes.size);
    buffer_clear(&self->bytes);
}

static void frames_are_decoded_only_when_a_keyframe_is_wanted(void **state) {
    pair *self = *state;
    advance(self, 100);
    assert_int_equal(self->follower.step, self->encoder.step);
    assert_int_equal(self->follower.decoder.step, 0);
    assert_keyframe_is_the_encoders(self);
}

static void a_snapshot_stands_for_all_the_frames_before_it(void **state) {
    pair *self = *state;
    advance(self, 100);
    size_t held = self->follower.undecoded.size;
    stream_write_keyframe(&self->encoder, &self->bytes);
    shared_buffer *snapshot = take_bytes(self);
    room_stream_take_snapshot(&self->follower, snapshot);
    shared_buffer_drop(snapshot);
    assert_true(self->follower.undecoded.size < held / 10);
    advance(self, 30);
    assert_keyframe_is_the_encoders(self);
}

static void a_gap_is_reported_at_once(void **state) {
    pair *self = *state;
    write_delta(self);
    buffer_clear(&self->bytes);
    write_delta(self);
    assert_string_equal(pass_on(self), "gap");
}

static void damage_gives_no_keyframe_and_is_reported_at_the_next_frame(void **state) {
    pair *self = *state;
    write_delta(self);
    buffer_add_text(&self->bytes, "more");
    assert_null(pass_on(self));
    assert_int_equal(room_stream_keyframe(&self->follower, FORM_BINARY, &self->scratch)->size, 0);
    write_delta(self);
    assert_string_equal(pass_on(self), "malformed");
}

#define pair_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        pair_test(frames_are_decoded_only_when_a_keyframe_is_wanted),
        pair_test(a_snapshot_stands_for_all_the_frames_before_it),
        pair_test(a_gap_is_reported_at_once),
        pair_test(damage_gives_no_keyframe_and_is_reported_at_the_next_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
