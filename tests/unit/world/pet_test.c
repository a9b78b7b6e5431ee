#include "lake_fixture.h"

static void check_next_hop(world *run, const char *name, place from, place to, double height) {
    const event *hop = lake_await(run, "pet_hop");
    assert_near(lake_field(hop, "distance"), hypot(to.x - from.x, to.y - from.y), 1e-9);
    assert_near(lake_field(hop, "lift"), height, 1e-9);
    assert_string_equal(lake_choice(run, "pet.state"), name);
    for (; lake_is(run, "pet.state", name); world_step(run)) {
        lake_check_hop(run, "pet", from, to, height);
    }
    assert_near(place_distance(lake_place(run, "pet"), to), 0, 0);
}

static void it_leaves_with_a_hop_of_90_and_returns_with_one_of_80(void **state) {
    (void)state;
    world *run = lake_with("gate pet");
    check_next_hop(run, "leaving", LAKE->seat, LAKE->lookout, 90);
    check_next_hop(run, "returning", LAKE->lookout, LAKE->seat, 80);
    world_destroy(run);
}

static void it_dives_after_a_visitor_shrinking_through_two_and_a_half_turns(void **state) {
    (void)state;
    world *run = lake_with("gate pet");
    lake_point(run, 1, POINTER_DOWN, LAKE->gate);
    assert_near(lake_until(run, "pet.state", "diving"), DT, 0);
    place last = LAKE->seat;
    for (; lake_is(run, "pet.state", "diving"); world_step(run)) {
        double u = lake_progress(run, "pet");
        assert_near(*lake_real(run, "pet.scale"), 1 - 0.85 * u * u, 1e-12);
        assert_near(*lake_real(run, "pet.spin"), 2.5 * TAU * u, 1e-12);
        last = lake_place(run, "pet");
    }
    assert_near(place_distance(last, LAKE->gate), 0, 10);
    assert_true(lake_is(run, "pet.state", "gone"));
    world_destroy(run);
}

static void it_arrives_again_with_a_hop_of_60_and_a_fifth_of_the_distance(void **state) {
    (void)state;
    world *run = lake_with("gate pet");
    lake_until(run, "pet.state", "visiting");
    lake_point(run, 1, POINTER_DOWN, LAKE->gate);
    double distance = hypot(LAKE->seat.x - LAKE->gate.x, LAKE->seat.y - LAKE->gate.y);
    check_next_hop(run, "arriving", LAKE->gate, LAKE->seat, 60 + 0.2 * distance);
    assert_near(*lake_real(run, "pet.scale"), 1, 0);
    world_destroy(run);
}

static void it_watches_the_nearest_pointer(void **state) {
    (void)state;
    world *run = lake_with("gate pet");
    world_step(run);
    assert_false(*lake_row_flag(run, "pet.watching", 0));
    lake_point(run, 1, POINTER_MOVE, (place){LAKE->seat.x - 300, LAKE->seat.y + 300});
    lake_point(run, 2, POINTER_MOVE, (place){LAKE->seat.x + 600, LAKE->seat.y});
    world_step(run);
    assert_true(*lake_row_flag(run, "pet.watching", 0));
    assert_near(*lake_real(run, "pet.gaze"), 0.75 * PI, 1e-9);
    assert_int_equal(*lake_whole(run, "pet.facing"), -1);
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_leaves_with_a_hop_of_90_and_returns_with_one_of_80),
        cmocka_unit_test(it_dives_after_a_visitor_shrinking_through_two_and_a_half_turns),
        cmocka_unit_test(it_arrives_again_with_a_hop_of_60_and_a_fifth_of_the_distance),
        cmocka_unit_test(it_watches_the_nearest_pointer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
