#include "encoded_world.h"
#include "world_fixture.h"

enum { SECOND = 60, DAY_S = 24 * 60 * 60 };

static void assert_visits(const world *self, int today, int yesterday) {
    cJSON *state = state_as_json(self);
    assert_int_equal(json_member(json_member(state, "visits"), "today")->valueint, today);
    assert_int_equal(json_member(json_member(state, "visits"), "yesterday")->valueint, yesterday);
    cJSON_Delete(state);
}

/* The viewer's wisp, or NULL. The caller deletes it. */
static cJSON *wisp_of(const world *self, int viewer_id) {
    cJSON *state = state_as_json(self), *each, *found = NULL;
    cJSON_ArrayForEach(each, json_member(state, "wisps")) {
        found =
            json_member(each, "viewer")->valueint == viewer_id ? cJSON_Duplicate(each, 1) : found;
    }
    cJSON_Delete(state);
    return found;
}

static bool has_wisp(const world *self, int viewer_id) {
    cJSON *wisp = wisp_of(self, viewer_id);
    bool found = wisp;
    cJSON_Delete(wisp);
    return found;
}

static void a_visit_is_5_s_of_staying_and_counts_once(void **state) {
    run_steps(*state, 5 * SECOND - 1);
    assert_visits(*state, 0, 0);
    world_leave(*state, 2);
    run_steps(*state, SECOND / 4);
    assert_visits(*state, 1, 0);
    world *reloaded = carry_over(*state, CLOUD_SCENE, WORLD_KEEP_VIEWERS);
    run_steps(reloaded, 20 * SECOND);
    assert_visits(reloaded, 1, 0);
    world_destroy(reloaded);
}

static void a_reconnection_is_no_visit_and_a_reload_loses_none(void **state) {
    send_json(*state, 2, "{\"type\": \"resume\"}");
    run_steps(*state, 4 * SECOND);
    world *reloaded = carry_over(*state, CLOUD_SCENE, WORLD_KEEP_VIEWERS);
    run_steps(reloaded, 2 * SECOND);
    assert_visits(reloaded, 1, 0);
    world_destroy(reloaded);
}

static void at_midnight_today_becomes_yesterday_and_a_day_later_nothing(void **state) {
    const double midnight_s = WORLD_DEFAULT_DATE_S + DAY_S / 2.0;
    world_input(*state, 0, &(input){.type = INPUT_DATE, .date = {midnight_s - 8}});
    run_steps(*state, 7 * SECOND);
    assert_visits(*state, 2, 0);
    run_steps(*state, 2 * SECOND);
    assert_visits(*state, 0, 2);
    world_input(*state, 0, &(input){.type = INPUT_DATE, .date = {midnight_s - 1}});
    run_steps(*state, 2 * SECOND);
    assert_visits(*state, 0, 2);
    world_input(*state, 0, &(input){.type = INPUT_DATE, .date = {midnight_s + DAY_S}});
    assert_visits(*state, 0, 0);
}

static void sixteen_viewers_have_wisps_and_a_freed_one_passes_on(void **state) {
    for (uint32_t viewer_id = 3; viewer_id <= 17; viewer_id++) {
        world_step(*state);
        world_join(*state, viewer_id);
    }
    world_step(*state);
    assert_true(has_wisp(*state, 1) && has_wisp(*state, 16) && !has_wisp(*state, 17));
    world_leave(*state, 5);
    world_step(*state);
    assert_true(has_wisp(*state, 17) && !has_wisp(*state, 5));
}

static void a_wisp_rests_where_a_finger_was_lifted(void **state) {
    world_step(*state);
    point(*state, 1, POINTER_DOWN, 300, 700, 0);
    point(*state, 1, POINTER_UP, 320, 710, 50);
    point(*state, 1, POINTER_LEAVE, 0, 0, 2050);
    cJSON *wisp = wisp_of(*state, 1);
    assert_true(json_member(wisp, "x")->valueint == 320 && json_member(wisp, "y")->valueint == 710);
    cJSON_Delete(wisp);
}

static void a_viewer_greets_at_most_once_a_second(void **state) {
    for (int step = 0; step <= 2 * SECOND; step++) {
        send_json(*state, 2, "{\"type\": \"greet\", \"sign\": \"heart\"}");
        world_step(*state);
        const event *greeted = event_named(*state, "greeted");
        assert_int_equal(greeted != NULL, step % SECOND == 0);
        assert_true(!greeted || (greeted->values[0] == 2 && greeted->values[1] == SIGN_HEART));
    }
}

static void every_greeting_of_32_at_once_is_heard(void **state) {
    for (uint32_t viewer_id = 1; viewer_id <= 32; viewer_id++) {
        send_json(*state, viewer_id, "{\"type\": \"greet\"}");
    }
    size_t heard = 0;
    for (int step = 0; step < SECOND / 3; step++) {
        world_step(*state);
        heard += ((world *)*state)->last_event_count;
    }
    assert_int_equal(heard, 32);
}

static void deltas_stay_under_200_bytes_while_4000_greet_each_second(void **state) {
    (void)state;
    encoded_world live = encoded_world_start(world_of(MEADOW_SCENE, 1));
    const uint32_t first_id = 0x70000000; /* ids are at their longest in an old cluster */
    for (uint32_t index = 0; index < 4000; index++) {
        world_join(live.run, first_id + index);
    }
    encoded_world_frame(&live); /* which seats the wisps, and gives the fireflies their slopes */
    for (uint32_t frame = 0; frame < 5 * RATE; frame++) {
        for (uint32_t index = frame % RATE; index < 4000; index += RATE) {
            world_input(live.run, first_id + index, &(input){.type = INPUT_GREET});
        }
        encoded_world_frame(&live);
        assert_non_null(event_named(live.run, "greeted"));
        assert_in_range(live.delta.size, 1, 199);
    }
    encoded_world_end(&live);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cloud_test(a_visit_is_5_s_of_staying_and_counts_once),
        cloud_test(a_reconnection_is_no_visit_and_a_reload_loses_none),
        cloud_test(at_midnight_today_becomes_yesterday_and_a_day_later_nothing),
        cloud_test(sixteen_viewers_have_wisps_and_a_freed_one_passes_on),
        cloud_test(a_wisp_rests_where_a_finger_was_lifted),
        cloud_test(a_viewer_greets_at_most_once_a_second),
        cloud_test(every_greeting_of_32_at_once_is_heard),
        cmocka_unit_test(deltas_stay_under_200_bytes_while_4000_greet_each_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
