#include "world_fixture.h"

/* The viewer's place in the state's list of pointers, or -1. */
static int place_of(const world *self, uint32_t viewer_id) {
    cJSON *shown = state_as_json(self);
    int found = -1;
    int place = 0;
    const cJSON *each;
    cJSON_ArrayForEach(each, cJSON_GetObjectItem(shown, "pointers")) {
        found = cJSON_GetObjectItem(each, "viewer")->valuedouble == viewer_id ? place : found;
        place++;
    }
    cJSON_Delete(shown);
    return found;
}

static void move_all(world *self, uint32_t first, uint32_t last) {
    for (uint32_t viewer_id = first; viewer_id <= last; viewer_id++) {
        point(self, viewer_id, POINTER_MOVE, 10 * viewer_id, 900, 0);
    }
}

static void joins_and_leaves_are_counted_once_and_strangers_are_ignored(void **state) {
    world *self = *state;
    const uint32_t joining[] = {9, UINT32_MAX, 5, 9, 0};
    for (size_t index = 0; index < 5; index++) {
        world_join(self, joining[index]);
    }
    assert_int_equal(self->env.viewer_count, 5);
    world_leave(self, 5);
    world_leave(self, 5);
    world_input(self, 5, &(input){.type = INPUT_PET});
    world_step(self);
    assert_int_equal(self->env.viewer_count, 4);
    assert_int_equal(cloud_of(self)->temper.mood, MOOD_CALM);
}

static void every_pointer_acts_but_only_the_first_sixteen_are_shown(void **state) {
    world *self = *state;
    move_all(self, 1, 20);
    world_step(self);
    assert_int_equal(self->env.pointer_count, 20);
    assert_int_equal(place_of(self, 16), 15);
    assert_int_equal(place_of(self, 17), -1);
    assert_int_equal(environment_nearest_pointer(&self->env, 300, 900, 100)->viewer, 20);
    assert_null(environment_nearest_pointer(&self->env, 300, 900, 99));
}

static void a_slot_is_kept_at_rest_while_nobody_waits(void **state) {
    move_all(*state, 1, 16);
    run_steps(*state, 60 * 30);
    assert_int_equal(place_of(*state, 1), 0);
}

static void a_slot_goes_to_one_who_waits_after_two_seconds_of_rest(void **state) {
    move_all(*state, 1, 16);
    run_steps(*state, 60);
    move_all(*state, 1, 2);
    move_all(*state, 4, 17);
    run_steps(*state, 60);
    assert_int_equal(place_of(*state, 3), 2);
    world_step(*state);
    assert_int_equal(place_of(*state, 17), 2);
    assert_int_equal(place_of(*state, 3), -1);
    run_steps(*state, 300); /* all rest now, so nobody waits */
    assert_int_equal(place_of(*state, 3), -1);
}

static void a_slot_that_is_left_goes_to_one_who_waits_at_once(void **state) {
    move_all(*state, 1, 17);
    world_leave(*state, 5);
    world_step(*state);
    assert_int_equal(place_of(*state, 17), 4);
}

static void a_pointer_goes_when_it_leaves_or_its_tab_is_hidden(void **state) {
    world *self = *state;
    move_all(self, 1, 3);
    point(self, 1, POINTER_LEAVE, 0, 0, 0);
    send_json(self, 2, "{\"type\": \"viewer\", \"hidden\": true}");
    send_json(self, 3, "{\"type\": \"viewer\", \"hidden\": false}");
    world_step(self);
    assert_int_equal(self->env.pointer_count, 1);
    assert_int_equal(place_of(self, 3), 0);
}

static void a_pointer_stops_counting_ten_seconds_after_it_last_moved(void **state) {
    world *self = *state;
    move_all(self, 1, 1);
    run_steps(self, 600);
    assert_int_equal(self->env.pointer_count, 1);
    send_json(self, 1, "{\"type\": \"pet\"}");
    world_step(self);
    assert_int_equal(self->env.pointer_count, 0);
}

static void velocity_comes_from_the_senders_clock_and_ends_at_rest(void **state) {
    world *self = *state;
    for (int sample = 0; sample <= 16; sample++) {
        point(self, 1, POINTER_MOVE, 100 + sample / 2.0, 900 - sample / 4.0, 5000 + sample);
    }
    world_step(self);
    assert_near(self->env.pointers[0].vx, 500, 1e-9);
    assert_near(self->env.pointers[0].vy, -250, 1e-9);
    run_steps(self, 10);
    assert_near(self->env.pointers[0].vx, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cloud_test(joins_and_leaves_are_counted_once_and_strangers_are_ignored),
        cloud_test(every_pointer_acts_but_only_the_first_sixteen_are_shown),
        cloud_test(a_slot_is_kept_at_rest_while_nobody_waits),
        cloud_test(a_slot_goes_to_one_who_waits_after_two_seconds_of_rest),
        cloud_test(a_slot_that_is_left_goes_to_one_who_waits_at_once),
        cloud_test(a_pointer_goes_when_it_leaves_or_its_tab_is_hidden),
        cloud_test(a_pointer_stops_counting_ten_seconds_after_it_last_moved),
        cloud_test(velocity_comes_from_the_senders_clock_and_ends_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
