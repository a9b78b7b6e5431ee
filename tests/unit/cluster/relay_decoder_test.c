#include "../check.h"
#include "../dice.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cluster/rooms/relay_decoder.h"
#include "room/room.h"

enum { EPOCH = 3, RATE = 20, FRAME_NS = 50000000, MS_NS = 1000000 };

/* The owner's clock is an hour ahead of ours, so the offset is negative. */
static const uint64_t AHEAD_NS = (uint64_t)3600 * 1000 * MS_NS;

typedef struct pair {
    named_scene *scene;
    weather_overrides weathers;
    room *room;
    uint64_t due_ns; /* by our clock */
    relay_decoder decoder;
} pair;

static packet snapshot_of(const pair *self, buffer *keyframe) {
    room_write_keyframe(self->room, keyframe);
    return (packet){PACKET_SNAPSHOT,
                    1,
                    EPOCH,
                    .due_ns = self->due_ns + AHEAD_NS,
                    .head = span_of(room_hello(self->room)),
                    .body = span_of(keyframe)};
}

static void open_after(pair *self, uint64_t delay_ns) {
    buffer keyframe = {0};
    packet snapshot = snapshot_of(self, &keyframe);
    assert_true(relay_decoder_open(&self->decoder, &snapshot, self->due_ns + delay_ns));
    buffer_free(&keyframe);
}

static packet next_frame(pair *self) {
    self->due_ns += FRAME_NS;
    room_advance(self->room);
    return (packet){PACKET_FRAME, 1, EPOCH, .due_ns = self->due_ns + AHEAD_NS,
                    .body = span_of(room_frame(self->room))};
}

static bool advance_after(pair *self, uint64_t delay_ns) {
    packet frame = next_frame(self);
    return relay_decoder_advance(&self->decoder, &frame, self->due_ns + delay_ns);
}

static double error_ms(const pair *self) {
    return (double)(int64_t)(self->decoder.due_ns - self->due_ns) / MS_NS;
}

static int set_up(void **state) {
    static const char SCENE[] = "{\"cast\": {\"fireflies\": {\"count\": 4}}}";
    pair *self = *state = memory_take(1, sizeof *self);
    scene_limits limits = scene_limits_default();
    problems found = {0};
    self->scene = named_scene_read("glade", &(folder){0}, SCENE, sizeof SCENE - 1, &limits, &found);
    room_settings settings = {RATE, .seeded = true, .weathers = &self->weathers};
    self->room = room_create(&settings, &(room_address){0}, self->scene, EPOCH);
    problems_free(&found);
    return 0;
}

static int tear_down(void **state) {
    pair *self = *state;
    relay_decoder_free(&self->decoder);
    room_destroy(self->room);
    named_scene_free(self->scene);
    free(self);
    return 0;
}

static void jitter_leaves_no_trace_in_the_clock(void **state) {
    pair *self = *state;
    dice chance = {1};
    open_after(self, 300 * MS_NS);
    for (int frame = 0; frame < 2000; frame++) {
        uint64_t jitter_ns = frame % 20 ? dice_roll(&chance, 40 * MS_NS) : 0;
        assert_true(advance_after(self, MS_NS + jitter_ns));
        assert_near(error_ms(self), 1.25, 0.25);
    }
}

static void clocks_that_drift_apart_are_followed(void **state) {
    pair *self = *state;
    open_after(self, 0);
    for (uint64_t frame = 1; frame <= 2000; frame++) {
        advance_after(self, frame * FRAME_NS / 5000);
    }
    assert_near(error_ms(self), 20, 0.001);
}

static void an_owner_that_sends_late_does_not_move_the_clock(void **state) {
    pair *self = *state;
    open_after(self, 90 * MS_NS);
    packet frame = next_frame(self);
    frame.late_ns = 30 * MS_NS;
    relay_decoder_advance(&self->decoder, &frame, self->due_ns + 31 * MS_NS);
    assert_near(error_ms(self), 1, 0);
}

static void after_a_gap_it_keeps_the_last_state_and_waits_for_a_snapshot(void **state) {
    pair *self = *state;
    open_after(self, 0);
    assert_true(advance_after(self, 0));
    next_frame(self);
    assert_false(advance_after(self, 0));
    assert_true(self->decoder.stream.started);
    assert_int_equal(self->decoder.stream.step, STEPS_PER_SECOND / RATE);
    open_after(self, 0);
    assert_true(advance_after(self, 0));
}

static void after_a_damaged_frame_it_can_still_write_a_keyframe(void **state) {
    pair *self = *state;
    open_after(self, 0);
    packet frame = next_frame(self);
    frame.body.size = 2;
    assert_false(relay_decoder_advance(&self->decoder, &frame, 0));
    assert_true(self->decoder.stream.started);
}

static void a_snapshot_names_its_scene_and_must_agree_with_its_hello(void **state) {
    pair *self = *state;
    buffer keyframe = {0};
    packet snapshot = snapshot_of(self, &keyframe);
    char address[SCENE_ADDRESS_SIZE];
    assert_true(snapshot_read_scene(&snapshot, address));
    assert_string_equal(address, self->scene->asset.address);
    snapshot.epoch++;
    assert_false(relay_decoder_open(&self->decoder, &snapshot, 0));
    buffer_free(&keyframe);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(jitter_leaves_no_trace_in_the_clock),
        TEST(clocks_that_drift_apart_are_followed),
        TEST(an_owner_that_sends_late_does_not_move_the_clock),
        TEST(after_a_gap_it_keeps_the_last_state_and_waits_for_a_snapshot),
        TEST(after_a_damaged_frame_it_can_still_write_a_keyframe),
        TEST(a_snapshot_names_its_scene_and_must_agree_with_its_hello),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
