#include "lakeside.h"

static void the_child_pokes_into_the_opening_and_draws_back(void **state) {
    (void)state;
    world *run = lakeside_with("gate stick");
    double least = INFINITY;
    double most = 0;
    for (int step = 0; step < 10 * 60; step++) {
        world_step(run);
        assert_true(lakeside_is(run, "stick.state", "held"));
        least = fmin(least, *lakeside_real(run, "stick.radius"));
        most = fmax(most, *lakeside_real(run, "stick.radius"));
    }
    assert_true(least < lake.gate_radius && most > lake.gate_radius);
    world_destroy(run);
}

static void it_is_caught_as_the_heat_passes_0_3(void **state) {
    (void)state;
    world *run = lakeside_with("gate stick");
    lakeside_point(run, 1, POINTER_MOVE, lake.gate);
    for (int step = 0; step < 60; step++) {
        world_step(run);
        assert_string_equal(lakeside_choice(run, "stick.state"),
                            *lakeside_real(run, "gate.heat") > 0.3 ? "caught" : "held");
    }
    world_destroy(run);
}

static void once_caught_it_sinks_with_the_inflow_and_turns_at_the_orbit_rate(void **state) {
    (void)state;
    world *run = lakeside_with("gate stick");
    lakeside_point(run, 1, POINTER_DOWN, lake.gate);
    lakeside_until(run, "stick.state", "caught");
    double radius = *lakeside_real(run, "stick.radius");
    double angle = *lakeside_real(run, "stick.angle");
    while (radius > 0) {
        assert_true(lakeside_is(run, "stick.state", "caught"));
        world_step(run);
        radius = fmax(0, radius - (50 + 200 * *lakeside_real(run, "gate.inflow")) * DT);
        angle += *lakeside_real(run, "gate.rate") * 180 / (radius + 90) * PI / 180 * DT;
        assert_near(*lakeside_real(run, "stick.radius"), radius, 1e-9);
        assert_near(remainder(*lakeside_real(run, "stick.angle") - angle, TAU), 0, 1e-9);
    }
    assert_true(lakeside_is(run, "stick.state", "gone"));
    world_destroy(run);
}

static void the_child_finds_another_only_once_the_gate_has_cooled(void **state) {
    (void)state;
    world *run = lakeside_with("gate stick");
    lakeside_point(run, 1, POINTER_MOVE, lake.gate);
    lakeside_run(run, 30);
    assert_true(lakeside_is(run, "stick.state", "gone"));
    world_leave(run, 1);
    lakeside_until(run, "stick.state", "fetching");
    assert_true(*lakeside_real(run, "gate.heat") < 0.3);
    assert_true(lakeside_until(run, "stick.state", "held") < 5);
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_child_pokes_into_the_opening_and_draws_back),
        cmocka_unit_test(it_is_caught_as_the_heat_passes_0_3),
        cmocka_unit_test(once_caught_it_sinks_with_the_inflow_and_turns_at_the_orbit_rate),
        cmocka_unit_test(the_child_finds_another_only_once_the_gate_has_cooled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
