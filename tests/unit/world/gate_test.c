#include <string.h>

#include "lake_fixture.h"

static void expect_mode(world *run, const char *mode) {
    world_step(run);
    assert_string_equal(lake_choice(run, "gate.mode"), mode);
}

static void focus(world *run, uint32_t viewer_id, const char *target, bool on) {
    input sent = {INPUT_FOCUS, .focus.on = on};
    memcpy(sent.focus.target, target, strlen(target));
    world_input(run, viewer_id, &sent);
}

/* Checks each step of `seconds` against the rule for a mode with these targets. */
static void check_approach(world *run, double seconds, double to_rate, double to_inflow) {
    double rate = *lake_real(run, "gate.rate");
    double inflow = *lake_real(run, "gate.inflow");
    for (long left = lround(seconds / DT); left > 0; left--) {
        world_step(run);
        rate += (to_rate - rate) * 2.2 * DT;
        inflow += (to_inflow - inflow) * 1.6 * DT;
        assert_near(*lake_real(run, "gate.rate"), rate, 1e-9);
        assert_near(*lake_real(run, "gate.inflow"), inflow, 1e-9);
        assert_near(*lake_real(run, "gate.heat"), fmin(1, fmax(0, (rate - 1.1) / 24)), 1e-9);
    }
}

static void it_is_hot_just_inside_the_opening_and_idle_just_outside(void **state) {
    (void)state;
    world *run = lake_with("gate");
    lake_point(run, 1, POINTER_MOVE, (place){800 + 168.5, 440});
    expect_mode(run, "idle");
    lake_point(run, 1, POINTER_MOVE, (place){800, 440 - 167.5});
    lake_run(run, 30);
    expect_mode(run, "hot");
    lake_point(run, 1, POINTER_LEAVE, LAKE->gate);
    expect_mode(run, "idle");
    world_destroy(run);
}

static void it_stays_hot_until_the_last_viewer_lets_it_be(void **state) {
    (void)state;
    world *run = lake_with("gate");
    lake_point(run, 1, POINTER_MOVE, LAKE->gate);
    focus(run, 1, "gate", true);
    focus(run, 2, "gate", true);
    focus(run, 2, "gate", true);
    world_leave(run, 1);
    expect_mode(run, "hot");
    focus(run, 2, "gate", false);
    expect_mode(run, "idle");
    focus(run, 2, "cloud", true);
    expect_mode(run, "idle");
    world_destroy(run);
}

static void a_hidden_tab_loses_its_focus(void **state) {
    (void)state;
    world *run = lake_with("gate");
    focus(run, 1, "gate", true);
    expect_mode(run, "hot");
    world_input(run, 1, &(input){INPUT_VIEWER, .viewer.hidden = SWITCH_ON});
    expect_mode(run, "idle");
    world_destroy(run);
}

static void rate_inflow_and_heat_follow_each_mode(void **state) {
    (void)state;
    world *run = lake_with("gate");
    check_approach(run, 1, 1.1, 0);
    lake_point(run, 1, POINTER_MOVE, LAKE->gate);
    check_approach(run, 3, 26, 0.22);
    lake_point(run, 1, POINTER_DOWN, LAKE->gate);
    check_approach(run, 0.8, 90, 1.8);
    check_approach(run, 1, 26, 0.22);
    world_leave(run, 1);
    check_approach(run, 30, 1.1, 0);
    world_destroy(run);
}

static void a_press_or_a_key_enters_it_and_names_the_viewer(void **state) {
    (void)state;
    world *run = lake_with("gate");
    lake_point(run, 2, POINTER_DOWN, LAKE->gate);
    expect_mode(run, "entered");
    assert_near(lake_field(event_named(run, "gate_entered"), "viewer"), 2, 0);
    world_input(run, 1, &(input){INPUT_ACTIVATE, .focus.target = "gate"});
    world_step(run);
    assert_near(lake_field(event_named(run, "gate_entered"), "viewer"), 1, 0);
    world_destroy(run);
}

static void a_flurry_of_presses_is_one_entry(void **state) {
    (void)state;
    world *run = lake_with("gate");
    for (int i = 0; i < 50; i++) {
        lake_point(run, 1, POINTER_DOWN, LAKE->gate);
    }
    world_step(run);
    assert_int_equal(run->last_event_count, 1);
    world_destroy(run);
}

static void a_press_outside_that_is_dragged_in_does_not_enter(void **state) {
    (void)state;
    world *run = lake_with("gate");
    lake_point(run, 1, POINTER_DOWN, LAKE->boat);
    lake_point(run, 1, POINTER_MOVE, LAKE->gate);
    lake_point(run, 1, POINTER_UP, LAKE->gate);
    expect_mode(run, "hot");
    world_destroy(run);
}

static void petting_or_dragging_the_cloud_in_front_of_it_never_enters(void **state) {
    (void)state;
    world *run = world_of(
        "{\"view\": 404, \"cast\": {\"gate\": {}, \"cloud\": {\"home\": [800, 440]}}}", LAKE_SEED);
    world_join(run, 1);
    world_join(run, 2);
    lake_point(run, 1, POINTER_DOWN, LAKE->gate);
    lake_point(run, 1, POINTER_UP, LAKE->gate);
    expect_mode(run, "idle");
    assert_string_equal(lake_choice(run, "cloud.mood"), "petted");

    place aside = {LAKE->gate.x + 30, LAKE->gate.y + 30};
    lake_point(run, 1, POINTER_DOWN, LAKE->gate);
    lake_point(run, 1, POINTER_MOVE, aside);
    expect_mode(run, "idle");
    lake_point(run, 2, POINTER_DOWN, aside); /* who loses the race for the cloud */
    lake_point(run, 1, POINTER_UP, aside);
    expect_mode(run, "idle");
    world_destroy(run);
}

static void it_stays_hot_through_a_reload_and_cools_after_a_restart(void **state) {
    (void)state;
    scene from = lake_scene("gate");
    world *run = lake_open(&from);
    focus(run, 1, "gate", true);
    run = lake_reopen(run, &from, WORLD_KEEP_VIEWERS);
    expect_mode(run, "hot");
    run = lake_reopen(run, &from, WORLD_DROP_VIEWERS);
    expect_mode(run, "idle");
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_hot_just_inside_the_opening_and_idle_just_outside),
        cmocka_unit_test(it_stays_hot_until_the_last_viewer_lets_it_be),
        cmocka_unit_test(a_hidden_tab_loses_its_focus),
        cmocka_unit_test(rate_inflow_and_heat_follow_each_mode),
        cmocka_unit_test(a_press_or_a_key_enters_it_and_names_the_viewer),
        cmocka_unit_test(a_flurry_of_presses_is_one_entry),
        cmocka_unit_test(a_press_outside_that_is_dragged_in_does_not_enter),
        cmocka_unit_test(petting_or_dragging_the_cloud_in_front_of_it_never_enters),
        cmocka_unit_test(it_stays_hot_through_a_reload_and_cools_after_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
