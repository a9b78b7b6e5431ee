#include "world_fixture.h"

#define NUDGE_RIGHT "{\"type\": \"nudge\", \"x\": 1, \"y\": 0}"

static flight *launch(world *self, double x, double y, double vx, double vy) {
    flight *body = &cloud_of(self)->flight;
    flight_place(body, x, y);
    flight_launch(body, (planar){vx, vy});
    return body;
}

/* The speed that is `speed` after one step of drag. */
static double before_drag(double speed) {
    return speed / exp(-1.1 / 60);
}

static void it_starts_settled_at_home(void **state) {
    run_steps(*state, 10);
    const flight *body = &cloud_of(*state)->flight;
    assert_true(body->still && body->at.x == 800 && body->at.y == 300);
}

static void a_step_is_lift_then_drag_then_travel(void **state) {
    const flight *body = launch(*state, 400, 600, 300, -200);
    double x = 400;
    double y = 600;
    double vx = 300;
    double vy = -200;
    for (int step = 0; step < 60; step++) {
        vy = (vy + (300 - y) * 2 / 60) * exp(-1.1 / 60);
        vx *= exp(-1.1 / 60);
        x += vx / 60;
        y += vy / 60;
        world_step(*state);
        assert_near(body->at.x, x, 1e-9);
        assert_near(body->at.y, y, 1e-9);
    }
    assert_near(body->velocity.x / 300, 1.0 / 3, 0.001);
}

static void it_bobs_about_its_home_height_a_few_times_and_rests(void **state) {
    const flight *body = launch(*state, 400, 700, 0, 0);
    int crossings = 0;
    for (int step = 0; step < 60 * 20; step++) {
        bool below = body->at.y > 300;
        world_step(*state);
        crossings += below != (body->at.y > 300);
    }
    assert_in_range(crossings, 3, 7);
    assert_true(body->still);
    assert_near(body->at.y, 300, 0.5);
}

static void it_settles_only_slower_than_2_and_within_half_a_unit(void **state) {
    const struct {
        double y, vx;
        bool settles;
    } cases[] = {{300, 1.99, true}, {300, 2.01, false}, {300.49, 0, true}, {299.49, 0, false}};
    for (int index = 0; index < 4; index++) {
        const flight *body = launch(*state, 400, cases[index].y, before_drag(cases[index].vx), 0);
        world_step(*state);
        planar at = body->at;
        world_step(*state);
        assert_int_equal(body->at.x == at.x && body->at.y == at.y, cases[index].settles);
    }
}

static void each_wall_puts_it_back_reports_the_hit_and_returns_six_tenths(void **state) {
    const planar edges[] = {{90, 300}, {1510, 300}, {400, 55}, {400, 945}};
    const planar outward[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (int side = WALL_LEFT; side <= WALL_BOTTOM; side++) {
        planar edge = edges[side];
        planar out = outward[side];
        const flight *body = launch(*state, edge.x, edge.y, 1000 * out.x, 1000 * out.y);
        double speed = (1000 + out.y * (300 - edge.y) * 2 / 60) * exp(-1.1 / 60);
        world_step(*state);
        const event *hit = event_named(*state, "wall_hit");
        assert_non_null(hit);
        assert_near(hit->values[0], side, 0);
        assert_near(hit->values[1], speed, 1e-9);
        assert_true(body->at.x == edge.x && body->at.y == edge.y);
        assert_near(body->velocity.x, -0.6 * speed * out.x, 1e-9);
        assert_near(body->velocity.y, -0.6 * speed * out.y, 1e-9);
    }
}

static void stopping_short_of_a_wall_is_no_hit_and_a_corner_is_two(void **state) {
    world *self = *state;
    launch(self, 100.01, 300, before_drag(-600), 0);
    world_step(self);
    assert_int_equal(self->last_event_count, 0);
    launch(self, 91, 56, -900, -900);
    world_step(self);
    assert_int_equal(self->last_event_count, 2);
}

static void a_harder_hit_squashes_it_more_against_that_wall(void **state) {
    const squash *shape = &cloud_of(*state)->squash;
    double before = 0;
    for (int speed = 200; speed <= 3200; speed += 200) {
        bool sideways = speed % 400;
        launch(*state, 1510, 945, sideways ? speed : -1, sideways ? -1 : speed);
        world_step(*state);
        assert_true(shape->amount > before && shape->amount < 0.5);
        assert_int_equal(shape->axis, sideways ? AXIS_X : AXIS_Y);
        before = shape->amount;
    }
}

static void the_shape_recovers_with_one_visible_rebound(void **state) {
    (void)state;
    for (int speed = 800; speed <= 3200; speed += 800) {
        squash shape = {0};
        squash_hit(&shape, (wall_hit){WALL_LEFT, speed});
        int swings = 0;
        double side = 1;
        for (int step = 0; step < 90; step++) {
            squash_step(&shape);
            if (shape.amount * side < -0.02) { /* two units, on the cloud's height */
                swings++;
                side = -side;
            }
        }
        assert_int_equal(swings, 1);
        assert_near(shape.amount, 0, 0);
    }
}

static void a_nudge_wakes_it_and_adds_500_in_its_direction(void **state) {
    const flight *body = &cloud_of(*state)->flight;
    send_json(*state, 1, "{\"type\": \"nudge\", \"x\": 0, \"y\": 0}");
    assert_true(body->still);
    send_json(*state, 1, "{\"type\": \"nudge\", \"x\": -1, \"y\": 1}");
    assert_false(body->still);
    assert_near(body->velocity.x, -500 * sqrt(0.5), 1e-9);
    assert_near(body->velocity.y, 500 * sqrt(0.5), 1e-9);
}

static void nudges_never_raise_the_speed_past_1500(void **state) {
    const double before[] = {999, 1001, 2000, -2400};
    const double after[] = {1499, 1500, 2000, -1900};
    for (int index = 0; index < 4; index++) {
        const flight *body = launch(*state, 800, 300, before[index], 0);
        send_json(*state, 1, NUDGE_RIGHT);
        assert_near(body->velocity.x, after[index], 1e-9);
    }
}

static bool nudge_counts(world *self, uint32_t viewer_id) {
    const flight *body = launch(self, 800, 300, 0, 0);
    send_json(self, viewer_id, NUDGE_RIGHT);
    return body->velocity.x > 0;
}

static void a_viewer_gets_five_nudges_in_any_second(void **state) {
    for (int nudge = 0; nudge < 5; nudge++) {
        assert_true(nudge_counts(*state, 1));
        run_steps(*state, 10);
    }
    run_steps(*state, 9);
    assert_false(nudge_counts(*state, 1));
    assert_true(nudge_counts(*state, 2));
    world_step(*state);
    assert_true(nudge_counts(*state, 1));
    assert_false(nudge_counts(*state, 1));
}

static void a_held_cloud_takes_no_nudge(void **state) {
    point(*state, 1, POINTER_DOWN, 800, 300, 0);
    assert_false(nudge_counts(*state, 2));
}

static void with_reduced_motion_a_nudge_puts_it_40_units_on_and_there_it_stays(void **state) {
    const flight *body = &cloud_of(*state)->flight;
    send_json(*state, 1, "{\"type\": \"viewer\", \"reduced_motion\": true}");
    send_json(*state, 1, "{\"type\": \"nudge\", \"x\": 0, \"y\": 1}");
    run_steps(*state, 300);
    assert_true(body->at.x == 800 && body->at.y == 340);
    send_json(*state, 2, NUDGE_RIGHT);
    run_steps(*state, 30);
    assert_true(body->at.x > 800 && body->at.y < 340);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cloud_test(it_starts_settled_at_home),
        cloud_test(a_step_is_lift_then_drag_then_travel),
        cloud_test(it_bobs_about_its_home_height_a_few_times_and_rests),
        cloud_test(it_settles_only_slower_than_2_and_within_half_a_unit),
        cloud_test(each_wall_puts_it_back_reports_the_hit_and_returns_six_tenths),
        cloud_test(stopping_short_of_a_wall_is_no_hit_and_a_corner_is_two),
        cloud_test(a_harder_hit_squashes_it_more_against_that_wall),
        cmocka_unit_test(the_shape_recovers_with_one_visible_rebound),
        cloud_test(a_nudge_wakes_it_and_adds_500_in_its_direction),
        cloud_test(nudges_never_raise_the_speed_past_1500),
        cloud_test(a_viewer_gets_five_nudges_in_any_second),
        cloud_test(a_held_cloud_takes_no_nudge),
        cloud_test(with_reduced_motion_a_nudge_puts_it_40_units_on_and_there_it_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
