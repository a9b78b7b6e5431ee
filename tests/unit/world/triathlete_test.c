#include "lake_fixture.h"

#include <string.h>

static void check_speed(const char *name, double speed) {
    world *run = lake_with("triathlete");
    lake_until(run, "triathlete.leg", name);
    place before = lake_place(run, "triathlete");
    int steps = 0;
    for (world_step(run); lake_is(run, "triathlete.leg", name); world_step(run), steps++) {
        place at = lake_place(run, "triathlete");
        assert_near((at.x - before.x) * *lake_whole(run, "triathlete.facing"), speed * DT, 1e-9);
        assert_near(at.y, strcmp(name, "swim") == 0 ? before.y : geography_ground(LAKE, at.x), 0);
        before = at;
    }
    assert_true(steps > 60);
    world_destroy(run);
}

static void it_swims_at_36_wades_at_24_cycles_at_120_and_runs_at_60(void **state) {
    (void)state;
    check_speed("swim", 36);
    check_speed("wade", 24);
    check_speed("bike", 120);
    check_speed("run", 60);
}

static void the_mountain_takes_40_seconds_up_2_on_top_and_11_down(void **state) {
    (void)state;
    world *run = lake_with("triathlete");
    lake_until(run, "triathlete.leg", "climb");
    assert_near(lake_until(run, "triathlete.leg", "summit"), 40, 1e-9);
    assert_near(place_distance(lake_place(run, "triathlete"), LAKE->trail[TRAIL_POINTS - 1]), 0,
                1e-9);
    assert_near(lake_until(run, "triathlete.leg", "descend"), 2, 1e-9);
    assert_near(lake_until(run, "triathlete.leg", "rest"), 11, 1e-9);
    assert_near(place_distance(lake_place(run, "triathlete"), LAKE->trail[0]), 0, 1e-9);
    world_destroy(run);
}

static void the_legs_come_in_order_and_begin_again_with_no_jump(void **state) {
    (void)state;
    const char *const order[] = {"swim",   "wade",    "mount", "bike",   "dismount", "run", "climb",
                                 "summit", "descend", "rest",  "stroll", "swim",     "wade"};
    world *run = lake_with("triathlete");
    for (size_t now = 0; now + 1 < sizeof order / sizeof *order;) {
        place before = lake_place(run, "triathlete");
        world_step(run);
        assert_near(place_distance(before, lake_place(run, "triathlete")), 0, 125 * DT);
        now += !lake_is(run, "triathlete.leg", order[now]);
        assert_string_equal(lake_choice(run, "triathlete.leg"), order[now]);
        assert_true(run->env.step < THREE_MINUTES);
    }
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_swims_at_36_wades_at_24_cycles_at_120_and_runs_at_60),
        cmocka_unit_test(the_mountain_takes_40_seconds_up_2_on_top_and_11_down),
        cmocka_unit_test(the_legs_come_in_order_and_begin_again_with_no_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
