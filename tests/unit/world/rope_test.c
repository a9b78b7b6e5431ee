#include "lake_fixture.h"

static world *open_in_a_breeze(void) {
    scene_rhythm breeze = {"breeze", .period_s = 7, .direction = {1, 0, 0}, .wavelength = 9};
    scene from = lake_scene("gate rope");
    from.rhythms = &breeze;
    from.rhythm_count = 1;
    return lake_open(&from);
}

static void undriven_a_small_swing_takes_about_3_6_seconds(void **state) {
    (void)state;
    world *run = lake_with("gate rope");
    double *angle = lake_real(run, "rope.angle");
    *angle = 0.05;
    double crossings_s[6];
    for (size_t count = 0; count < 6;) {
        double before = *angle;
        world_step(run);
        if (before > 0 && *angle <= 0) {
            crossings_s[count++] = run->env.time_s - DT * *angle / (*angle - before);
        }
        assert_true(run->env.step < THREE_MINUTES);
    }
    double period_s = (crossings_s[5] - crossings_s[0]) / 5;
    assert_near(period_s, 3.6, 0.05);
    assert_near(period_s, TAU / sqrt(400.0 / 132 - 0.35 * 0.35 / 4), 0.01);
    world_destroy(run);
}

static void every_term_of_its_equation_acts(void **state) {
    (void)state;
    world *run = open_in_a_breeze();
    double angle = 0;
    double rate = 0;
    double length = 132;
    lake_point(run, 1, POINTER_MOVE, LAKE->gate);
    for (int step = 1; step <= 20 * 60; step++) {
        world_step(run);
        double t = step * DT;
        double heat = *lake_real(run, "gate.heat");
        double breeze = 0.45 * sin(TAU * (t / 7 - LAKE->anchor.x / 40 / 9));
        length += (132 + 56 * heat - length) * 1.5 * DT;
        rate += (-400 / length * sin(angle) - 0.35 * rate + breeze + 5 * heat * sin(2.4 * t)) * DT;
        angle += rate * DT;
        if (fabs(angle) >= 1.1) {
            angle = copysign(1.1, angle);
            rate = 0;
        }
        assert_near(*lake_real(run, "rope.breeze"), breeze, 1e-9);
        assert_near(*lake_real(run, "rope.length"), length, 1e-9);
        assert_near(*lake_real(run, "rope.angle"), angle, 1e-6);
    }
    assert_near(length, 132 + 56, 0.01);
    world_destroy(run);
}

static void at_either_clamp_it_stops_and_then_swings_back(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        world *run = lake_with("gate rope");
        *lake_real(run, "rope.angle") = side * 1.09;
        *lake_real(run, "rope.rate") = side * 3;
        world_step(run);
        assert_near(*lake_real(run, "rope.angle"), side * 1.1, 0);
        assert_near(*lake_real(run, "rope.rate"), 0, 0);
        world_step(run);
        assert_true(fabs(*lake_real(run, "rope.angle")) < 1.1);
        world_destroy(run);
    }
}

static void with_no_breeze_it_hangs_still_until_a_gust_passes(void **state) {
    (void)state;
    world *run = lake_with("gate rope");
    lake_run(run, 5);
    assert_near(*lake_real(run, "rope.angle"), 0, 0);
    lake_point(run, 1, POINTER_MOVE, (place){LAKE->anchor.x - 330, LAKE->anchor.y});
    world_step(run);
    lake_point(run, 1, POINTER_MOVE, (place){LAKE->anchor.x - 300, LAKE->anchor.y});
    lake_run(run, 1);
    assert_true(*lake_real(run, "rope.breeze") > 0.1);
    assert_true(*lake_real(run, "rope.angle") > 0.02);
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undriven_a_small_swing_takes_about_3_6_seconds),
        cmocka_unit_test(every_term_of_its_equation_acts),
        cmocka_unit_test(at_either_clamp_it_stops_and_then_swings_back),
        cmocka_unit_test(with_no_breeze_it_hangs_still_until_a_gust_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
