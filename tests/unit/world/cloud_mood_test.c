#include "world_fixture.h"

static mood next_mood(world *self) {
    world_step(self);
    return cloud_of(self)->temper.mood;
}

static int steps_in_mood(world *self, mood wanted) {
    int steps = 0;
    while (steps < 1000 && next_mood(self) == wanted) {
        steps++;
    }
    return steps;
}

/* Puts it at home, calm. */
static void soothe(world *self) {
    point(self, 1, POINTER_LEAVE, 0, 0, 0);
    flight_place(&cloud_of(self)->flight, 800, 300);
    cloud_of(self)->temper = (temper){0};
}

static void throw_at(world *self, double speed) {
    soothe(self);
    point(self, 1, POINTER_DOWN, 800, 300, 0);
    point(self, 1, POINTER_MOVE, 800 + speed / 20, 300, 50);
    point(self, 1, POINTER_UP, 800 + speed / 20, 300, 50);
}

static void hit_wall_at(world *self, double speed) {
    flight_place(&cloud_of(self)->flight, 1510, 300);
    flight_launch(&cloud_of(self)->flight, (planar){speed / exp(-1.1 / 60), 0});
}

/* Holds it through `turns` changes of direction, evenly spread over `span_ms`. */
static mood shake(world *self, int turns, double span_ms, double speed, double turn_deg) {
    soothe(self);
    point(self, 1, POINTER_DOWN, 800, 300, 0);
    planar at = {800, 300};
    double leg_ms = span_ms / (turns - 1);
    for (int leg = 0; leg <= turns; leg++) {
        at.x += speed * leg_ms / 1000 * cos(leg * turn_deg * PI / 180);
        at.y += speed * leg_ms / 1000 * sin(leg * turn_deg * PI / 180);
        point(self, 1, POINTER_MOVE, at.x, at.y, (leg + 1) * leg_ms);
    }
    return next_mood(self);
}

/* Four given hits, the last of them `span_steps` after the first. */
static mood bounce(world *self, int span_steps, double speed) {
    soothe(self);
    for (int hit = 0; hit < 3; hit++) {
        hit_wall_at(self, speed);
        assert_int_equal(next_mood(self), MOOD_CALM);
    }
    run_steps(self, span_steps - 3);
    hit_wall_at(self, speed);
    return next_mood(self);
}

static mood press(world *self, double duration_ms, double strayed, double ended) {
    soothe(self);
    point(self, 1, POINTER_DOWN, 800, 300, 0);
    point(self, 1, POINTER_MOVE, 800 + strayed, 300, 10);
    point(self, 1, POINTER_UP, 800 + ended, 300, duration_ms);
    return next_mood(self);
}

static mood stroke_across(world *self, double y, double length, double speed) {
    soothe(self);
    for (int tenth = 0; tenth <= 10; tenth++) {
        double travelled = length * tenth / 10;
        point(self, 1, POINTER_MOVE, 720 + travelled, y, travelled / speed * 1000);
    }
    return next_mood(self);
}

static void a_release_above_2400_makes_it_sulk_for_6_s(void **state) {
    throw_at(*state, 2400);
    assert_int_equal(next_mood(*state), MOOD_HAPPY);
    throw_at(*state, 2402.5);
    assert_int_equal(steps_in_mood(*state, MOOD_SULKING), 6 * 60);
}

static void an_impact_above_2000_makes_it_sulk_for_6_s(void **state) {
    hit_wall_at(*state, 1999.9);
    assert_int_equal(next_mood(*state), MOOD_HAPPY);
    hit_wall_at(*state, 2000.1);
    assert_int_equal(steps_in_mood(*state, MOOD_SULKING), 6 * 60);
}

static void only_a_pet_ends_a_sulk_sooner(void **state) {
    throw_at(*state, 3000);
    point(*state, 2, POINTER_DOWN, 950, 300, 0);
    assert_int_equal(next_mood(*state), MOOD_SULKING);
    point(*state, 2, POINTER_UP, 950, 300, 1000);
    send_json(*state, 2, "{\"type\": \"nudge\", \"x\": 1, \"y\": 0}");
    assert_int_equal(next_mood(*state), MOOD_SULKING);
    send_json(*state, 2, "{\"type\": \"pet\"}");
    assert_int_equal(steps_in_mood(*state, MOOD_PETTED), 90);
    assert_int_equal(next_mood(*state), MOOD_CALM);
}

static void four_sharp_turns_in_a_second_make_it_dizzy_for_3_s(void **state) {
    assert_int_equal(shake(*state, 3, 300, 800, 180), MOOD_HAPPY);
    assert_int_equal(shake(*state, 4, 1001, 800, 180), MOOD_HAPPY);
    assert_int_equal(shake(*state, 4, 1000, 800, 180), MOOD_DIZZY);
    assert_int_equal(1 + steps_in_mood(*state, MOOD_DIZZY), 3 * 60);
}

static void a_sharp_turn_is_faster_than_400_and_more_than_120_degrees(void **state) {
    assert_int_equal(shake(*state, 4, 600, 399.9, 180), MOOD_HAPPY);
    assert_int_equal(shake(*state, 4, 600, 400.1, 180), MOOD_DIZZY);
    assert_int_equal(shake(*state, 4, 600, 800, 119.9), MOOD_HAPPY);
    assert_int_equal(shake(*state, 4, 600, 800, 120.1), MOOD_DIZZY);
}

static void a_hand_that_slows_into_each_turn_still_shakes_it(void **state) {
    point(*state, 1, POINTER_DOWN, 800, 300, 0);
    for (int t_ms = 4; t_ms <= 800; t_ms += 4) {
        point(*state, 1, POINTER_MOVE, 800 + 60 * sin(2 * PI * 3 * t_ms / 1000), 300, t_ms);
    }
    assert_int_equal(next_mood(*state), MOOD_DIZZY);
}

static void four_bounces_in_one_and_a_half_seconds_make_it_dizzy_for_3_s(void **state) {
    assert_int_equal(bounce(*state, 91, 300), MOOD_CALM);
    assert_int_equal(bounce(*state, 90, 300), MOOD_DIZZY);
    assert_int_equal(1 + steps_in_mood(*state, MOOD_DIZZY), 3 * 60);
}

static void a_hit_slower_than_60_is_no_bounce(void **state) {
    assert_int_equal(bounce(*state, 10, 59.9), MOOD_CALM);
    assert_int_equal(bounce(*state, 10, 60.1), MOOD_DIZZY);
}

static void a_press_let_go_within_250_ms_and_8_units_is_a_pet(void **state) {
    assert_int_equal(press(*state, 250, 8, 8), MOOD_PETTED);
    assert_int_equal(press(*state, 250.1, 0, 0), MOOD_CALM);
    assert_int_equal(press(*state, 200, 0, 8.125), MOOD_CALM);
    assert_int_equal(press(*state, 200, 8.125, 0), MOOD_CALM);
}

static void a_slow_stroke_across_half_of_it_is_a_pet(void **state) {
    assert_int_equal(stroke_across(*state, 300, 91, 399), MOOD_PETTED);
    assert_int_equal(stroke_across(*state, 300, 89, 399), MOOD_CALM);
    assert_int_equal(stroke_across(*state, 300, 160, 401), MOOD_CALM);
    assert_int_equal(stroke_across(*state, 360, 160, 200), MOOD_CALM);
}

static void carrying_it_slowly_is_no_stroke(void **state) {
    point(*state, 1, POINTER_DOWN, 800, 300, 0);
    for (int sample = 1; sample <= 50; sample++) {
        point(*state, 1, POINTER_MOVE, 800 + 4 * sample, 300, 20 * sample);
    }
    assert_int_equal(next_mood(*state), MOOD_HAPPY);
}

static void it_is_happy_while_faster_than_600(void **state) {
    flight_launch(&cloud_of(*state)->flight, (planar){600.1 / exp(-1.1 / 60), 0});
    assert_int_equal(steps_in_mood(*state, MOOD_HAPPY), 1);
    flight_launch(&cloud_of(*state)->flight, (planar){599.9 / exp(-1.1 / 60), 0});
    assert_int_equal(next_mood(*state), MOOD_CALM);
}

static void sulking_beats_dizzy_beats_petted_beats_happy(void **state) {
    assert_int_equal(shake(*state, 4, 600, 800, 180), MOOD_DIZZY);
    temper_throw(&cloud_of(*state)->temper, 3000);
    assert_int_equal(next_mood(*state), MOOD_SULKING);
    send_json(*state, 2, "{\"type\": \"pet\"}");
    assert_int_equal(steps_in_mood(*state, MOOD_DIZZY), 3 * 60 - 2);
    send_json(*state, 2, "{\"type\": \"activate\", \"target\": \"cloud\"}");
    assert_int_equal(steps_in_mood(*state, MOOD_PETTED), 90);
    assert_int_equal(next_mood(*state), MOOD_HAPPY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cloud_test(a_release_above_2400_makes_it_sulk_for_6_s),
        cloud_test(an_impact_above_2000_makes_it_sulk_for_6_s),
        cloud_test(only_a_pet_ends_a_sulk_sooner),
        cloud_test(four_sharp_turns_in_a_second_make_it_dizzy_for_3_s),
        cloud_test(a_sharp_turn_is_faster_than_400_and_more_than_120_degrees),
        cloud_test(a_hand_that_slows_into_each_turn_still_shakes_it),
        cloud_test(four_bounces_in_one_and_a_half_seconds_make_it_dizzy_for_3_s),
        cloud_test(a_hit_slower_than_60_is_no_bounce),
        cloud_test(a_press_let_go_within_250_ms_and_8_units_is_a_pet),
        cloud_test(a_slow_stroke_across_half_of_it_is_a_pet),
        cloud_test(carrying_it_slowly_is_no_stroke),
        cloud_test(it_is_happy_while_faster_than_600),
        cloud_test(sulking_beats_dizzy_beats_petted_beats_happy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
