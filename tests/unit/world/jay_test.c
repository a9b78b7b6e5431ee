#include "lake_fixture.h"

static int perch_under(place at) {
    for (int i = 0; i < PERCH_COUNT; i++) {
        if (place_distance(at, LAKE->perches[i]) == 0) {
            return i;
        }
    }
    fail_msg("there is no perch at %g, %g", at.x, at.y);
    return 0;
}

static void a_hop_takes_0_7_seconds_and_lifts_by_a_sine_up_to_40(void **state) {
    (void)state;
    world *run = lake_with("jay");
    int capped = 0;
    enum { HOPS = 40 };
    for (int hop = 0; hop < HOPS; hop++) {
        event told = *lake_await(run, "jay_hop");
        place from = lake_place(run, "jay");
        place to = LAKE->perches[*lake_whole(run, "jay.perch")];
        double distance = hypot(to.x - from.x, to.y - from.y);
        double lift = fmin(40, 6 + 0.2 * distance);
        capped += lift == 40;
        assert_near(lake_field(&told, "distance"), distance, 1e-9);
        assert_near(lake_field(&told, "lift"), lift, 1e-9);
        for (int step = 1; step <= 42; step++) {
            assert_true(lake_is(run, "jay.state", "hopping"));
            world_step(run);
            double u = step * DT / 0.7;
            place at = lake_place(run, "jay");
            assert_near(at.x, from.x + u * (to.x - from.x), 1e-9);
            assert_near(at.y, from.y + u * (to.y - from.y) - sin(PI * u) * lift, 1e-9);
        }
        assert_true(lake_is(run, "jay.state", "perched"));
        assert_int_not_equal(perch_under(from), perch_under(to));
    }
    assert_in_range(capped, 1, HOPS - 1);
    world_destroy(run);
}

static void it_waits_4_to_11_seconds_and_uses_every_perch(void **state) {
    (void)state;
    world *run = lake_with("jay");
    enum { WAITS = 1000 };
    int short_waits = 0;
    unsigned used = 0;
    for (int waits = 0; waits < WAITS; lake_hurry(run, "jay")) {
        if (lake_is(run, "jay.state", "perched")) {
            double wait_s = *lake_real(run, "jay.duration");
            assert_near(wait_s, 7.5, 3.5);
            short_waits += wait_s < 4 + 7 * 0.25;
            used |= 1U << perch_under(lake_place(run, "jay"));
            waits++;
        }
    }
    lake_check_share(short_waits, WAITS, 0.25);
    assert_int_equal(used, (1U << PERCH_COUNT) - 1);
    world_destroy(run);
}

static void it_flies_out_of_sight_and_returns_to_a_perch(void **state) {
    (void)state;
    world *run = lake_with("jay");
    lake_until(run, "jay.state", "away");
    assert_true(lake_place(run, "jay").y < 0);
    lake_until(run, "jay.state", "returning");
    assert_true(lake_place(run, "jay").y < 0);
    lake_until(run, "jay.state", "perched");
    perch_under(lake_place(run, "jay"));
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hop_takes_0_7_seconds_and_lifts_by_a_sine_up_to_40),
        cmocka_unit_test(it_waits_4_to_11_seconds_and_uses_every_perch),
        cmocka_unit_test(it_flies_out_of_sight_and_returns_to_a_perch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
