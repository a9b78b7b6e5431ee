#include "world_fixture.h"

static uint32_t holder_of(world *self) {
    return cloud_of(self)->holder;
}

/* Whether a press there takes the cloud. It is let go again. */
static bool catches(world *self, double x, double y, uint64_t seen_step) {
    input down = {.type = INPUT_POINTER, .pointer = {POINTER_DOWN, x, y, 0, seen_step}};
    world_input(self, 1, &down);
    bool caught = holder_of(self) == 1;
    point(self, 1, POINTER_CANCEL, 0, 0, 0);
    return caught;
}

/* Takes the cloud at home, moves it by (dx, dy) from `first_ms` to `last_ms`, and lets go at
 * `up_ms`, far from the last sample. Returns the throw's event, or NULL. */
static const event *flick(world *self, planar by, double first_ms, double last_ms, double up_ms) {
    flight_place(&cloud_of(self)->flight, 800, 300);
    point(self, 1, POINTER_DOWN, 790, 290, first_ms - 1000);
    point(self, 1, POINTER_MOVE, 700, 400, first_ms);
    point(self, 1, POINTER_MOVE, 700 + by.x, 400 + by.y, last_ms);
    point(self, 1, POINTER_UP, 0, 0, up_ms);
    world_step(self);
    return event_named(self, "throw");
}

static void a_press_takes_it_only_within_its_180_by_110(void **state) {
    assert_true(catches(*state, 890, 355, 0));
    assert_true(catches(*state, 710, 245, 0));
    assert_false(catches(*state, 890.125, 300, 0));
    assert_false(catches(*state, 800, 244.875, 0));
}

static void it_keeps_the_offset_at_which_it_was_taken_and_stays_in_bounds(void **state) {
    const flight *body = &cloud_of(*state)->flight;
    point(*state, 1, POINTER_DOWN, 830, 280, 0);
    point(*state, 1, POINTER_MOVE, 400, 700, 500);
    run_steps(*state, 60);
    assert_true(body->at.x == 370 && body->at.y == 720);
    point(*state, 1, POINTER_MOVE, -4096, 4096, 1000);
    world_step(*state);
    assert_true(body->at.x == 90 && body->at.y == 945);
    assert_null(event_named(*state, "wall_hit"));
}

static void the_first_to_arrive_wins_and_the_other_can_do_nothing_to_it(void **state) {
    world *self = *state;
    point(self, 2, POINTER_DOWN, 800, 300, 900);
    point(self, 1, POINTER_DOWN, 800, 300, 100);
    point(self, 1, POINTER_MOVE, 500, 300, 110);
    point(self, 1, POINTER_UP, 500, 300, 120);
    assert_true(viewer_list_find(&self->env.viewers, 1)->pointer.taken);
    world_step(self);
    assert_int_equal(holder_of(self), 2);
    assert_near(cloud_of(self)->flight.at.x, 800, 0);
}

static void a_press_is_tested_against_what_was_seen_up_to_a_second_ago(void **state) {
    world *self = *state;
    flight_place(&cloud_of(self)->flight, 200, 800);
    run_steps(self, 100);
    flight_place(&cloud_of(self)->flight, 1200, 300);
    run_steps(self, 60);
    assert_false(catches(self, 200, 800, 0));
    assert_false(catches(self, 200, 800, 101));
    assert_false(catches(self, 200, 800, UINT64_MAX));
    world *later = carry_over(self, CLOUD_SCENE, WORLD_KEEP_VIEWERS);
    world_step(later);
    assert_false(catches(later, 200, 800, 100));
    world_destroy(later);
    assert_true(catches(self, 200, 800, 100));
}

static void a_viewer_400_ms_behind_catches_a_flying_cloud_where_it_was_seen(void **state) {
    const flight *body = &cloud_of(*state)->flight;
    flick(*state, (planar){-60, 0}, 0, 40, 40);
    planar seen = body->at;
    run_steps(*state, 24);
    assert_false(catches(*state, seen.x + 10, seen.y, 0));
    assert_true(catches(*state, seen.x + 10, seen.y, 1));
    assert_near(body->at.x, seen.x, 0);
}

static void a_throw_is_the_last_sample_less_the_first_over_their_time_apart(void **state) {
    const event *thrown = flick(*state, (planar){30, -20}, 5000, 5050, 5060);
    assert_non_null(thrown);
    assert_near(thrown->values[0], 30 / 0.05, 1e-9);
    assert_near(thrown->values[1], -20 / 0.05, 1e-9);
    assert_near(cloud_of(*state)->flight.at.x, 740 + 600 * exp(-1.1 / 60) / 60, 1e-9);
    assert_int_equal(holder_of(*state), 0);
}

static void only_samples_at_most_80_ms_older_than_the_up_count(void **state) {
    assert_non_null(flick(*state, (planar){30, 0}, 1.0 * 1000, 1050, 1.08 * 1000));
    assert_null(flick(*state, (planar){30, 0}, 1000, 1050, 1080.1));
    assert_near(cloud_of(*state)->flight.velocity.x, 0, 0);
}

static void the_down_is_a_sample_and_the_up_is_not(void **state) {
    point(*state, 1, POINTER_DOWN, 800, 300, 0);
    point(*state, 1, POINTER_UP, 840, 300, 40);
    world_step(*state);
    assert_null(event_named(*state, "throw"));
    point(*state, 1, POINTER_DOWN, 800, 300, 1000);
    point(*state, 1, POINTER_MOVE, 840, 300, 1040);
    point(*state, 1, POINTER_UP, 840, 300, 1070);
    world_step(*state);
    assert_near(event_named(*state, "throw")->values[0], 1000, 1e-9);
}

static void samples_under_16_ms_apart_count_as_16(void **state) {
    assert_near(flick(*state, (planar){17, 0}, 0, 17, 20)->values[0], 1000, 1e-9);
    assert_near(flick(*state, (planar){16, 0}, 0, 15, 20)->values[0], 1000, 1e-9);
    assert_near(flick(*state, (planar){16, 0}, 0, 0, 0)->values[0], 1000, 1e-9);
    assert_near(flick(*state, (planar){16, 0}, 30, 0, 40)->values[0], 1000, 1e-9);
}

static void a_throws_length_is_capped_at_3200(void **state) {
    assert_near(flick(*state, (planar){159.875, 0}, 0, 50, 50)->values[0], 3197.5, 1e-9);
    const event *capped = flick(*state, (planar){96.75, 129}, 0, 50, 50);
    assert_near(capped->values[0], 3200 * 0.6, 1e-9);
    assert_near(capped->values[1], 3200 * 0.8, 1e-9);
}

static void a_fast_mouse_is_measured_over_the_whole_80_ms(void **state) {
    point(*state, 1, POINTER_DOWN, 800, 300, 0);
    for (int t_ms = 1; t_ms <= 300; t_ms++) {
        point(*state, 1, POINTER_MOVE, t_ms <= 220 ? 800 : 840, 300, t_ms);
    }
    point(*state, 1, POINTER_UP, 840, 300, 300);
    world_step(*state);
    assert_near(event_named(*state, "throw")->values[0], 40 / 0.08, 1e-9);
}

static void a_flood_of_throws_in_one_step_is_reported_as_the_last(void **state) {
    world *self = *state;
    for (int count = 1; count <= 100; count++) {
        double x = cloud_of(self)->flight.at.x;
        point(self, 1, POINTER_DOWN, x, 300, 0);
        point(self, 1, POINTER_MOVE, x + count / 8.0, 300, 50);
        point(self, 1, POINTER_UP, x, 300, 50);
    }
    world_step(self);
    assert_int_equal(self->last_event_count, 1);
    assert_near(event_named(self, "throw")->values[0], 100 / 8.0 / 0.05, 1e-9);
}

static void cancel_leave_a_hidden_tab_and_a_lost_viewer_drop_it_with_no_throw(void **state) {
    world *self = *state;
    for (int way = 0; way < 4; way++) {
        flight_place(&cloud_of(self)->flight, 800, 300);
        point(self, 1, POINTER_DOWN, 800, 300, 0);
        point(self, 1, POINTER_MOVE, 900, 400, 20);
        if (way < 2) {
            point(self, 1, way ? POINTER_LEAVE : POINTER_CANCEL, 0, 0, 30);
        } else if (way == 2) {
            send_json(self, 1, "{\"type\": \"viewer\", \"hidden\": true}");
        } else {
            world_leave(self, 1);
        }
        world_step(self);
        assert_int_equal(holder_of(self), 0);
        assert_null(event_named(self, "throw"));
        assert_true(cloud_of(self)->flight.at.x == 900 && cloud_of(self)->flight.at.y < 400);
    }
}

static void it_drops_after_15_s_in_one_hand_which_must_then_wait_2_s(void **state) {
    point(*state, 1, POINTER_DOWN, 800, 300, 0);
    run_steps(*state, 15 * 60 - 1);
    assert_int_equal(holder_of(*state), 1);
    world_step(*state);
    assert_int_equal(holder_of(*state), 0);
    point(*state, 2, POINTER_DOWN, 800, 300, 0);
    run_steps(*state, 2 * 60 - 1);
    assert_int_equal(holder_of(*state), 2);
    point(*state, 2, POINTER_CANCEL, 0, 0, 0);
    assert_false(catches(*state, 800, 300, 0));
    world_step(*state);
    assert_true(catches(*state, 800, 300, 0));
}

static void taking_it_back_within_a_quarter_second_does_not_restart_the_15_s(void **state) {
    for (uint32_t viewer_id = 1; viewer_id <= 2; viewer_id++) {
        point(*state, viewer_id, POINTER_DOWN, 800, 300, 0);
        run_steps(*state, 600);
        point(*state, viewer_id, POINTER_UP, 800, 300, 10000);
        run_steps(*state, viewer_id == 1 ? 14 : 15);
        point(*state, viewer_id, POINTER_DOWN, 800, 300, 10250);
        run_steps(*state, 300);
        assert_int_equal(holder_of(*state), viewer_id == 1 ? 0 : 2);
    }
}

static void an_up_with_no_down_does_nothing(void **state) {
    point(*state, 1, POINTER_MOVE, 700, 300, 0);
    point(*state, 1, POINTER_MOVE, 800, 300, 20);
    point(*state, 1, POINTER_UP, 800, 300, 30);
    world_step(*state);
    assert_true(cloud_of(*state)->flight.still);
    assert_int_equal(cloud_of(*state)->temper.mood, MOOD_CALM);
}

static void with_reduced_motion_it_stays_where_it_is_let_go(void **state) {
    send_json(*state, 1, "{\"type\": \"viewer\", \"reduced_motion\": true}");
    assert_null(flick(*state, (planar){200, 100}, 0, 20, 20));
    run_steps(*state, 300);
    const cloud *sky = cloud_of(*state);
    assert_true(sky->flight.at.x == 910 && sky->flight.at.y == 510);
    assert_int_equal(sky->temper.mood, MOOD_CALM);
    send_json(*state, 1, "{\"type\": \"viewer\", \"reduced_motion\": false}");
    assert_non_null(flick(*state, (planar){200, 100}, 0, 20, 20));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cloud_test(a_press_takes_it_only_within_its_180_by_110),
        cloud_test(it_keeps_the_offset_at_which_it_was_taken_and_stays_in_bounds),
        cloud_test(the_first_to_arrive_wins_and_the_other_can_do_nothing_to_it),
        cloud_test(a_press_is_tested_against_what_was_seen_up_to_a_second_ago),
        cloud_test(a_viewer_400_ms_behind_catches_a_flying_cloud_where_it_was_seen),
        cloud_test(a_throw_is_the_last_sample_less_the_first_over_their_time_apart),
        cloud_test(only_samples_at_most_80_ms_older_than_the_up_count),
        cloud_test(the_down_is_a_sample_and_the_up_is_not),
        cloud_test(samples_under_16_ms_apart_count_as_16),
        cloud_test(a_throws_length_is_capped_at_3200),
        cloud_test(a_fast_mouse_is_measured_over_the_whole_80_ms),
        cloud_test(a_flood_of_throws_in_one_step_is_reported_as_the_last),
        cloud_test(cancel_leave_a_hidden_tab_and_a_lost_viewer_drop_it_with_no_throw),
        cloud_test(it_drops_after_15_s_in_one_hand_which_must_then_wait_2_s),
        cloud_test(taking_it_back_within_a_quarter_second_does_not_restart_the_15_s),
        cloud_test(an_up_with_no_down_does_nothing),
        cloud_test(with_reduced_motion_it_stays_where_it_is_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
