/* Presses, hands, toggles, zones, cues and edits. With LEVEL_CAMERA, a point (x, y, 0) is seen at
 * (800 + 100 x, 700 - 100 y). */
#include "encoded_world.h"
#include "objects_fixture.h"
#include "world/actors/gusts.h"

#define CUES                                                                            \
    "'values':{'goals':0,'rings':7},'cues':{'goal':[{'add':'goals'},{'reset':'ball'}]," \
    "'ring':[{'add':'rings','by':-2},{'set':'lamp','to':true},{'gust':0.8}]}"
#define PARTS                                                                                   \
    "{" BALL                                                                                    \
    ",'position':[0,0.2,0],'body':{}},{'id':'lamp','position':[-3,3,0],'toggle':{'on':false}}," \
    "{'id':'bell','position':[3,3,0],'tap':'ring'},"                                            \
    "{'id':'net','shape':'group','size':[0.01,2,4],'position':[5,1,0],'zone':{'cue':'goal'}}"
#define PITCH "{" LEVEL_CAMERA "," CUES ",'parts':[" PARTS "]}"
#define pitch_test(name) cmocka_unit_test_setup_teardown(name, pitch_setup, world_teardown)

static int pitch_setup(void **state) {
    *state = world_with(PITCH);
    run_steps(*state, 10);
    return 0;
}

static const body *ball_of(const world *self) {
    return &object_named(self, "ball")->body;
}

static void a_press_or_an_activate_flips_a_toggle(void **state) {
    world *self = *state;
    tap_at(self, 1, 500, 520);
    tell(self, 1, "{'type':'activate','target':'removed'}");
    tell(self, 1, "{'type':'nudge','target':'lamp','x':1}");
    tell(self, 1, "{'type':'focus','target':'lamp'}");
    assert_int_equal(count_events(self, "toggled", 1), 0);
    tap_at(self, 1, 500, 400);
    assert_int_equal(count_events(self, "toggled", 5), 1);
    assert_true(object_named(self, "lamp")->on);
    assert_true(world_keep_until(self) > world_date_s(self));
    tell(self, 2, "{'type':'activate','target':'lamp'}");
    assert_false(object_named(self, "lamp")->on);
    assert_near(world_keep_until(self), 0, 0);
}

static void the_cloud_and_then_the_nearest_take_a_press(void **state) {
    world *self = *state =
        world_with("{" LEVEL_CAMERA ",'cast':{'cloud':{'home':[800,400]}},'parts':["
                   "{'id':'far','size':[8,8,1],'position':[0,2,-3],'toggle':{},"
                   " 'children':[{'id':'knob','position':[3,0,0],'toggle':{}}]},"
                   "{'id':'near','shape':'group','position':[0,0,0],'toggle':{},'children':[{'"
                   "position':[0,1,0]}]}]}");
    tap_at(self, 1, 800, 400);
    tap_at(self, 1, 800, 600);
    tap_at(self, 1, 800 + 3000 / 13.0, 500);
    assert_true(object_named(self, "far")->on);
    assert_false(object_named(self, "near")->on);
    assert_false(object_named(self, "knob")->on);
}

static void a_tap_fires_its_cue_at_most_twice_a_second(void **state) {
    world *self = *state;
    int fired = 0;
    for (uint32_t step = 0; step < 120; step++) {
        tap_at(self, 1 + step, 1100, 400);
        fired += count_events(self, "cue", 1);
    }
    assert_int_equal(fired, 4);
    assert_int_equal(value_named(self, "rings"), 7 - 2 * 4);
    assert_true(object_named(self, "lamp")->on);
    const gusts *air = state_of(self, &gusts_kind);
    assert_true(air->rows[0].present);
    assert_near(air->rows[0].peak, 0.8, 0);
    assert_near(world_keep_until(self), KEEP_FOREVER, 0);
}

static void an_owner_fires_cues_and_sets_values_within_their_limit(void **state) {
    world *self = *state;
    tell(self, 0, "{'type':'set_value','name':'goals','value':1e300}");
    tell(self, 0, "{'type':'cue','name':'goal'}");
    tell(self, 0, "{'type':'cue','name':'removed'}");
    assert_int_equal(count_events(self, "cue", 1), 1);
    assert_int_equal(value_named(self, "goals"), 999999999);
    assert_true(world_knows(self, &(input){INPUT_CUE, .named.name = "goal"}));
    assert_false(world_knows(self, &(input){INPUT_CUE, .named.name = "goals"}));
    assert_true(world_knows(self, &(input){INPUT_SET_VALUE, .named.name = "goals"}));
}

static void a_body_follows_the_hand_and_is_thrown_by_the_last_80_ms(void **state) {
    world *self = *state;
    point(self, 1, POINTER_DOWN, 810, 680, 0);
    point(self, 1, POINTER_MOVE, 610, 400, 500);
    run_steps(self, 5);
    assert_int_equal(ball_of(self)->holder, 1);
    assert_near(ball_of(self)->at.x, -2, 1e-6);
    assert_near(ball_of(self)->at.y, 3, 1e-6);
    point(self, 1, POINTER_MOVE, 620, 400, 930);
    point(self, 1, POINTER_MOVE, 650, 385, 990);
    point(self, 1, POINTER_UP, 650, 385, 1000);
    assert_int_equal(ball_of(self)->holder, 0);
    assert_near(ball_of(self)->velocity.x, 0.3 / 0.06, 1e-6);
    assert_near(ball_of(self)->velocity.y, 0.15 / 0.06, 1e-6);
}

static void a_tap_kicks_it_away_from_the_finger(void **state) {
    tap_at(*state, 1, 785, 680);
    vector velocity = ball_of(*state)->velocity;
    assert_true(velocity.x > 3 && velocity.y > 2 && velocity.z < 0);
}

static void a_press_is_tested_where_the_viewer_saw_it(void **state) {
    world *self = *state;
    tell(self, 1, "{'type':'nudge','target':'ball','x':-1,'y':0}");
    run_steps(self, 40);
    assert_true(ball_of(self)->at.x < -1);
    tell(self, 2, "{'type':'pointer','phase':'down','x':800,'y':680}");
    assert_int_equal(ball_of(self)->holder, 0);
    tell(self, 2, "{'type':'pointer','phase':'down','x':800,'y':680,'seen_step':10}");
    assert_int_equal(ball_of(self)->holder, 2);
    world_leave(self, 2);
    assert_int_equal(ball_of(self)->holder, 0);
}

static void after_3_s_another_may_take_it(void **state) {
    world *self = *state;
    point(self, 1, POINTER_DOWN, 800, 680, 0);
    run_steps(self, 179);
    point(self, 2, POINTER_DOWN, 800, 680, 0);
    assert_int_equal(ball_of(self)->holder, 1);
    run_steps(self, 1);
    point(self, 2, POINTER_DOWN, 800, 680, 0);
    point(self, 1, POINTER_MOVE, 300, 300, 3000);
    run_steps(self, 1);
    assert_int_equal(ball_of(self)->holder, 2);
    assert_near(ball_of(self)->at.x, 0, 1e-6);
    run_steps(self, 15 * 60);
    assert_int_equal(ball_of(self)->holder, 0);
}

static void a_thin_zone_fires_once_for_each_entry_at_any_speed(void **state) {
    world *self = *state;
    for (int goals = 1; goals <= 5; goals++) {
        body_launch(&object_named(self, "ball")->body, (vector){.x = 5 * goals});
        objects_stir(state_of(self, &objects_kind));
        assert_int_equal(count_events(self, "cue", 200), 1);
        assert_int_equal(value_named(self, "goals"), goals);
        assert_near(ball_of(self)->at.x, 0, 0);
    }
}

static void a_body_that_stays_in_a_zone_fires_it_once(void **state) {
    world *self = *state = world_with("{" LEVEL_CAMERA ",'cues':{'in':[]},'parts':[{" BALL
                                      ",'position':[0,3,0],'body':{'bounce':0.2}},"
                                      "{'id':'bin','position':[0,0.5,0],'zone':{'cue':'in'}}]}");
    assert_int_equal(count_events(self, "cue", 300), 1);
}

static void an_edit_keeps_what_visitors_changed_and_shows_the_rest(void **state) {
    world *self = *state;
    tell(self, 1, "{'type':'nudge','target':'ball','x':-1,'y':0}");
    tell(self, 1, "{'type':'activate','target':'bell'}");
    run_steps(self, 300);
    double x = ball_of(self)->at.x;
#define EDITED(new_x)                                                                   \
    "{" LEVEL_CAMERA                                                                    \
    ",'values':{'added':1,'goals':3,'rings':0},'parts':[{'id':'new','position':[" new_x \
    ",0.5,0],'body':{}},{'id':'lamp','toggle':{'on':false}},{" BALL                     \
    ",'position':[1,0.2,2],'body':{}}]}"
    self = *state = edited_to(self, EDITED("4"));
    assert_near(ball_of(self)->at.x, x, 0);
    assert_true(object_named(self, "lamp")->on);
    assert_int_equal(value_named(self, "rings"), 5);
    assert_int_equal(value_named(self, "goals"), 3);
    self = *state = edited_to(self, EDITED("5"));
    assert_near(object_named(self, "new")->body.at.x, 5, 0);
}

static encoded_world crowded_world(int count) {
    buffer parts = {0};
    for (int i = 0; i < count; i++) {
        buffer_printf(&parts, "{'id':'o%d','size':[0.1,0.1,0.1],'position':[%g,0.05,%d],'%s':{}},",
                      i, 0.3 * (i % 32) - 5, -(i / 32), i % 2 ? "body" : "toggle");
    }
    encoded_world made = encoded_world_start(world_with(
        "{" LEVEL_CAMERA ",'cast':{'fireflies':{},'cloud':{}},'parts':[%s]}", buffer_text(&parts)));
    buffer_free(&parts);
    return made;
}

static void at_rest_they_add_no_byte_and_a_rolling_ball_at_most_6(void **state) {
    (void)state;
    encoded_world bare = crowded_world(0), full = crowded_world(256);
    for (int frame = 0; frame < 100; frame++) {
        if (frame == 40) {
            tell(full.run, 1, "{'type':'nudge','target':'o255','x':1,'y':-0.3}");
            tell(bare.run, 1, "{'type':'nudge','target':'o255','x':1,'y':-0.3}");
        }
        encoded_world_frame(&bare);
        encoded_world_frame(&full);
        /* The frame of the push itself carries the whole change of speed. */
        assert_in_range(full.delta.size - bare.delta.size, 0, frame < 40 ? 0 : frame == 40 ? 8 : 6);
    }
    assert_true(object_named(full.run, "o255")->body.at.x > 5);
    encoded_world_end(&bare);
    encoded_world_end(&full);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        pitch_test(a_press_or_an_activate_flips_a_toggle),
        world_test(the_cloud_and_then_the_nearest_take_a_press),
        pitch_test(a_tap_fires_its_cue_at_most_twice_a_second),
        pitch_test(an_owner_fires_cues_and_sets_values_within_their_limit),
        pitch_test(a_body_follows_the_hand_and_is_thrown_by_the_last_80_ms),
        pitch_test(a_tap_kicks_it_away_from_the_finger),
        pitch_test(a_press_is_tested_where_the_viewer_saw_it),
        pitch_test(after_3_s_another_may_take_it),
        pitch_test(a_thin_zone_fires_once_for_each_entry_at_any_speed),
        world_test(a_body_that_stays_in_a_zone_fires_it_once),
        pitch_test(an_edit_keeps_what_visitors_changed_and_shows_the_rest),
        cmocka_unit_test(at_rest_they_add_no_byte_and_a_rolling_ball_at_most_6),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
