/* Several actors of one kind. */
#include "encoded_world.h"
#include "lake_fixture.h"

#include <string.h>

#define CAST(members) "{\"view\": 404, \"cast\": {" members "}}"
#define TWO_JAYS CAST("\"jay\": {}, \"blue\": {\"kind\": \"jay\", \"perch\": 2, \"offset\": 12}")

static void a_second_jay_has_its_own_settings_and_leaves_the_first_as_it_was(void **state) {
    world *both = *state = world_of(TWO_JAYS, 1), *alone = world_of(CAST("\"jay\": {}"), 1);
    assert_near(lake_place(both, "blue").x, LAKE->perches[2].x + 12, 0);
    assert_true(*lake_real(both, "blue.duration") != *lake_real(both, "jay.duration"));
    for (int step = 0; step < 3600; step++) {
        world_step(both);
        world_step(alone);
        assert_near(place_distance(lake_place(both, "jay"), lake_place(alone, "jay")), 0, 0);
    }
    assert_int_equal(world_layout(alone)->event_kinds[0].field_count, 2);
    world_destroy(alone);
}

static void each_has_its_name_in_the_state_and_in_its_events(void **state) {
    (void)state;
    encoded_world live = encoded_world_start(world_of(TWO_JAYS, 1));
    buffer printed = {0}, sent = {0};
    stream decoder;
    stream_init(&decoder, world_layout(live.run), RATE);
    stream_write_keyframe(&live.encoder, &live.delta);
    for (int frame = 0; frame < 60 * RATE; frame++) {
        assert_int_equal(stream_read(&decoder, live.delta.bytes, live.delta.size), STREAM_OK);
        stream_write_json(&decoder, &sent);
        encoded_world_frame(&live);
    }
    stream_free(&decoder);
    for (int step = 0; step < 3600; step++) {
        world_step(live.run);
        write_last_state(live.run, &printed);
    }
    const char *const expected[] = {"\"blue\":{\"state\"", "\"actor\":\"blue\"",
                                    "\"actor\":\"jay\""};
    for (size_t i = 0; i < 3; i++) {
        assert_non_null(strstr(buffer_text(&printed), expected[i]));
        assert_non_null(strstr(buffer_text(&sent), expected[i]));
    }
    buffer_free(&printed);
    buffer_free(&sent);
    encoded_world_end(&live);
}

static void a_checkpoint_keeps_each_by_its_name(void **state) {
    world *self = *state = world_of(TWO_JAYS, 1);
    run_steps(self, 1000);
    world *same = carry_over(self, TWO_JAYS, WORLD_KEEP_VIEWERS);
    world *fewer =
        carry_over(self, CAST("\"blue\": {\"kind\": \"jay\", \"offset\": 12}"), WORLD_KEEP_VIEWERS);
    run_steps(self, 1000);
    run_steps(same, 1000);
    run_steps(fewer, 1000);
    assert_true(worlds_agree(self, same));
    assert_near(*lake_real(fewer, "blue.age"), *lake_real(self, "blue.age"), 0);
    world_destroy(same);
    world_destroy(fewer);
}

static void the_second_angler_feeds_the_second_cat_in_its_own_range(void **state) {
    world *self = *state =
        world_of(CAST("\"angler\": {\"mean_wait\": 3600}, \"cat\": {},"
                      "\"guest\": {\"kind\": \"angler\", \"mean_wait\": 1, \"offset\": 700},"
                      "\"tom\": {\"kind\": \"cat\", \"range\": [1050, 1250]}"),
                 1);
    for (int step = 0; !lake_is(self, "tom.state", "eating"); step++) {
        assert_true(step < THREE_MINUTES);
        world_step(self);
        assert_false(lake_is(self, "cat.state", "eating"));
        assert_in_range(lake_place(self, "tom").x, 1050, 1250);
        assert_true(lake_place(self, "guest").x > 900);
    }
}

static void a_head_start_sets_triathletes_apart(void **state) {
    world *self = *state = world_of(
        CAST("\"triathlete\": {}, \"last\": {\"kind\": \"triathlete\", \"head_start\": 10}"), 1);
    assert_near(lake_place(self, "last").x - lake_place(self, "triathlete").x, 360, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_second_jay_has_its_own_settings_and_leaves_the_first_as_it_was),
        cmocka_unit_test(each_has_its_name_in_the_state_and_in_its_events),
        world_test(a_checkpoint_keeps_each_by_its_name),
        world_test(the_second_angler_feeds_the_second_cat_in_its_own_range),
        world_test(a_head_start_sets_triathletes_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
