#include "world/actors/gusts.h"
#include "world_fixture.h"

static const gust *gust_rows(world *self) {
    return ((gusts *)state_of(self, &gusts_kind))->rows;
}

static int count_gusts(world *self) {
    int count = 0;
    for (int row = 0; row < GUSTS_MAX; row++) {
        count += gust_rows(self)[row].present;
    }
    return count;
}

/* A tenth of a second's movement that ends at (x, y). */
static void sweep(world *self, uint32_t viewer_id, double x, double y, double vx, double vy) {
    point(self, viewer_id, POINTER_LEAVE, 0, 0, 0);
    point(self, viewer_id, POINTER_MOVE, x - vx / 10, y - vy / 10, 0);
    point(self, viewer_id, POINTER_MOVE, x, y, 100);
}

static void a_sweep_must_be_faster_than_900(void **state) {
    sweep(*state, 1, 400, 800, 900, 0);
    assert_int_equal(count_gusts(*state), 0);
    sweep(*state, 1, 400, 800, 902.5, 0);
    assert_int_equal(count_gusts(*state), 1);
}

static void a_gust_starts_at_the_pointer_travels_its_way_and_dies_in_three_seconds(void **state) {
    sweep(*state, 1, 400, 800, 1200, -1600);
    const gust *started = gust_rows(*state);
    assert_near(started->x, 400, 0);
    assert_near(started->y, 800, 0);
    run_steps(*state, 30);
    assert_true(started->x > 450 && started->strength > 0.8 && started->strength <= 1);
    assert_near((started->y - 800) / (started->x - 400), -1600.0 / 1200, 1e-9);
    run_steps(*state, 149);
    assert_true(started->present && started->strength < 0.01);
    run_steps(*state, 2);
    assert_false(started->present);
}

static void a_viewer_starts_at_most_one_a_second(void **state) {
    sweep(*state, 1, 400, 800, 2000, 0);
    run_steps(*state, 59);
    sweep(*state, 1, 400, 800, 2000, 0);
    assert_int_equal(count_gusts(*state), 1);
    world_step(*state);
    sweep(*state, 1, 400, 800, 2000, 0);
    assert_int_equal(count_gusts(*state), 2);
}

static void a_fifth_gust_is_not_started(void **state) {
    for (uint32_t viewer_id = 1; viewer_id <= 5; viewer_id++) {
        sweep(*state, viewer_id, 100 * viewer_id, 800, 2000, 0);
    }
    assert_int_equal(count_gusts(*state), 4);
    for (int row = 0; row < 4; row++) {
        assert_near(gust_rows(*state)[row].x, 100 * (row + 1), 0);
    }
}

static void the_cloud_is_no_empty_ground_and_a_drag_of_it_is_no_sweep(void **state) {
    sweep(*state, 1, 800, 300, 2000, 0);
    point(*state, 1, POINTER_DOWN, 800, 300, 200);
    point(*state, 2, POINTER_DOWN, 800, 300, 200);
    point(*state, 1, POINTER_MOVE, 800, 1100, 250);
    point(*state, 2, POINTER_MOVE, 200, 800, 250);
    assert_int_equal(count_gusts(*state), 0);
    point(*state, 2, POINTER_UP, 200, 800, 260);
    point(*state, 2, POINTER_MOVE, 400, 800, 300);
    assert_int_equal(count_gusts(*state), 1);
}

static void two_taps_far_apart_and_repeated_timestamps_are_no_sweep(void **state) {
    point(*state, 1, POINTER_DOWN, 100, 800, 0);
    point(*state, 1, POINTER_UP, 100, 800, 50);
    point(*state, 1, POINTER_DOWN, 1500, 800, 100);
    point(*state, 1, POINTER_MOVE, 1501, 800, 100);
    point(*state, 1, POINTER_MOVE, 1502, 800, 116);
    assert_int_equal(count_gusts(*state), 0);
}

static void a_gust_pushes_by_its_reach_and_its_heading(void **state) {
    world *self = *state;
    sweep(self, 1, 1200, 800, -1200, 1600);
    run_steps(self, 30);
    gust now = *gust_rows(self);
    assert_near(environment_gust(&self->env, now.x, now.y), -0.6 * now.strength, 1e-12);
    assert_near(environment_gust(&self->env, now.x, now.y + now.radius / 2),
                -0.6 * now.strength * 0.75 * 0.75, 1e-12);
    assert_near(environment_gust(&self->env, now.x + now.radius + 1, now.y), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cloud_test(a_sweep_must_be_faster_than_900),
        cloud_test(a_gust_starts_at_the_pointer_travels_its_way_and_dies_in_three_seconds),
        cloud_test(a_viewer_starts_at_most_one_a_second),
        cloud_test(a_fifth_gust_is_not_started),
        cloud_test(the_cloud_is_no_empty_ground_and_a_drag_of_it_is_no_sweep),
        cloud_test(two_taps_far_apart_and_repeated_timestamps_are_no_sweep),
        cloud_test(a_gust_pushes_by_its_reach_and_its_heading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
