#include "lake_fixture.h"

static void the_child_pokes_into_the_opening_and_draws_back(void **state) {
    (void)state;
    world *run = lake_with("gate stick");
    double least = INFINITY;
    double most = 0;
    for (int step = 0; step < 10 * 60; step++) {
        world_step(run);
        assert_true(lake_is(run, "stick.state", "held"));
        least = fmin(least, *lake_real(run, "stick.radius"));
        most = fmax(most, *lake_real(run, "stick.radius"));
    }
    assert_true(least < LAKE->gate_radius && most > LAKE->gate_radius);
    world_destroy(run);
}

static void it_is_caught_as_the_heat_passes_0_3(void **state) {
    (void)state;
    world *run = lake_with("gate stick");
    lake_point(run, 1, POINTER_MOVE, LAKE->gate);
    for (int step = 0; step < 60; step++) {
        world_step(run);
        assert_string_equal(lake_choice(run, "stick.state"),
                            *lake_real(run, "gate.heat") > 0.3 ? "caught" : "held");
    }
    world_destroy(run);
}

static void once_caught_it_sinks_with_the_inflow_and_turns_at_the_orbit_rate(void **state) {
    (void)state;
    world *run = lake_with("gate stick");
    lake_point(run, 1, POINTER_DOWN, LAKE->gate);
    lake_until(run, "stick.state", "caught");
    double radius = *lake_real(run, "stick.radius");
    double angle = *lake_real(run, "stick.angle");
    while (radius > 0) {
        assert_true(lake_is(run, "stick.state", "caught"));
        world_step(run);
        radius = fmax(0, radius - (50 + 200 * *lake_real(run, "gate.inflow")) * DT);
        angle += *lake_real(run, "gate.rate") * 180 / (radius + 90) * PI / 180 * DT;
        assert_near(*lake_real(run, "stick.radius"), radius, 1e-9);
        assert_near(remainder(*lake_real(run, "stick.angle") - angle, TAU), 0, 1e-9);
    }
    assert_true(lake_is(run, "stick.state", "gone"));
    world_destroy(run);
}

static void the_child_finds_another_only_once_the_gate_has_cooled(void **state) {
    (void)state;
    world *run = lake_with("gate stick");
    lake_point(run, 1, POINTER_MOVE, LAKE->gate);
    lake_run(run, 30);
    assert_true(lake_is(run, "stick.state", "gone"));
    world_leave(run, 1);
    lake_until(run, "stick.state", "fetching");
    assert_true(*lake_real(run, "gate.heat") < 0.3);
    assert_true(lake_until(run, "stick.state", "held") < 5);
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
