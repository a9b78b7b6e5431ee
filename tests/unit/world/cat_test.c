#include "lake_fixture.h"

#include "world/actors/wildlife/cat.h"
#include "world/actors/wildlife/gait.h"

static leg leg_of(const cat *walker, int index) {
    return gait_leg(LAKE, walker->at, walker->tilt_rad, walker->facing, index);
}

static bool is_planted(leg limb) {
    return limb.foot.y == geography_ground(LAKE, limb.foot.x);
}

/* Calls `check` for each step of walking, until the cat has been from end to end both ways. */
static void patrol(void (*check)(const cat *before, const cat *after, void *notes), void *notes) {
    world *run = lake_with("cat");
    const cat *walker = state_of(run, &cat_kind);
    for (int turns = 0; turns < 3;) {
        cat before = *walker;
        if (before.state == CAT_WALKING) {
            world_step(run);
            check(&before, walker, notes);
            assert_true(walker->at.x >= LAKE->bank.from && walker->at.x <= LAKE->bank.to);
        } else {
            lake_hurry(run, "cat");
        }
        turns += walker->facing != before.facing;
        assert_true(run->env.step < THREE_MINUTES);
    }
    world_destroy(run);
}

static void check_speed_and_tilt(const cat *before, const cat *after, void *steepest) {
    assert_near((after->at.x - before->at.x) * after->facing, 12 * DT, 1e-9);
    double rise = geography_ground(LAKE, after->at.x + GAIT_HALF_TRUNK) -
                  geography_ground(LAKE, after->at.x - GAIT_HALF_TRUNK);
    assert_near(after->tilt_rad, 0.85 * atan(rise / (2 * GAIT_HALF_TRUNK)), 1e-12);
    *(double *)steepest = fmax(*(double *)steepest, fabs(after->tilt_rad));
}

static void it_walks_at_12_and_tilts_by_0_85_of_the_slope(void **state) {
    (void)state;
    double steepest = 0;
    patrol(check_speed_and_tilt, &steepest);
    assert_true(steepest > 0.03);
}

static void check_feet(const cat *before, const cat *after, void *notes) {
    (void)notes;
    int planted = 0;
    for (int i = 0; i < GAIT_LEGS; i++) {
        leg was = leg_of(before, i);
        leg now = leg_of(after, i);
        assert_true(now.foot.y <= geography_ground(LAKE, now.foot.x));
        if (is_planted(was) && is_planted(now)) {
            assert_near(now.foot.x, was.foot.x, 1e-9);
            planted++;
        }
    }
    assert_true(planted >= 2);
}

static void a_planted_foot_does_not_slide(void **state) {
    (void)state;
    patrol(check_feet, NULL);
}

static void check_bones(const cat *before, const cat *after, void *at_full_stretch) {
    for (int i = 0; i < GAIT_LEGS; i++) {
        leg limb = leg_of(after, i);
        double span = place_distance(limb.root, limb.foot);
        assert_near(place_distance(limb.root, limb.knee), 22, 1e-9);
        assert_near(place_distance(limb.knee, limb.foot), 22, 1e-9);
        assert_true(span <= 1.96 * 22 + 1e-9);
        *(int *)at_full_stretch += span > 1.96 * 22 - 1e-9;
    }
    assert_near(after->at.y, before->at.y, 0.5);
}

static void the_body_dips_just_enough_that_no_leg_spans_more_than_1_96_bones(void **state) {
    (void)state;
    int at_full_stretch = 0;
    patrol(check_bones, &at_full_stretch);
    assert_true(at_full_stretch > 0);
}

static void no_leg_over_reaches_anywhere_on_the_bank_facing_either_way(void **state) {
    (void)state;
    world *run = lake_with("cat");
    const cat *walker = state_of(run, &cat_kind);
    lake_until(run, "cat.state", "standing");
    int at_full_stretch = 0;
    for (int twentieths = 0; twentieths <= 20 * (LAKE->bank.to - LAKE->bank.from); twentieths++) {
        *lake_real(run, "cat.x") = LAKE->bank.from + twentieths / 20.0;
        *lake_whole(run, "cat.facing") = twentieths % 2 ? 1 : -1;
        *lake_real(run, "cat.age") = 0;
        world_step(run);
        check_bones(walker, walker, &at_full_stretch);
    }
    world_destroy(run);
}

static void each_foot_strides_52_a_quarter_cycle_after_the_one_before(void **state) {
    (void)state;
    for (int facing = -1; facing <= 1; facing += 2) {
        for (int moved = 0; moved < 52; moved++) {
            place trunk = {LAKE->bank.from + 60 + moved, 0};
            double foot_x = gait_leg(LAKE, trunk, 0, facing, 0).foot.x;
            /* The fifth footfall is the first foot again. */
            for (int i = 1; i <= 4; i++) {
                place later = {trunk.x + facing * 13 * i, 0};
                double fore = i % 2 ? 2 * GAIT_HALF_TRUNK : 0;
                assert_near(gait_leg(LAKE, later, 0, facing, i % 4).foot.x,
                            foot_x + facing * (13 * i + fore), 1e-9);
            }
        }
    }
}

static void it_lies_rises_walks_stands_on_all_fours_and_settles(void **state) {
    (void)state;
    world *run = lake_with("cat");
    const cat *walker = state_of(run, &cat_kind);
    assert_near(walker->rise, 0, 0);
    lake_until(run, "cat.state", "rising");
    lake_until(run, "cat.state", "walking");
    lake_until(run, "cat.state", "standing");
    for (int i = 0; i < GAIT_LEGS; i++) {
        assert_true(is_planted(leg_of(walker, i)));
    }
    lake_until(run, "cat.state", "settling");
    lake_until(run, "cat.state", "lying");
    world_destroy(run);
}

static void it_opens_an_eye_at_a_near_pointer_and_purrs_when_stroked(void **state) {
    (void)state;
    world *run = lake_with("cat");
    place at = lake_place(run, "cat");
    const struct {
        double away;
        const char *mood;
    } approach[] = {{400, "calm"}, {100, "watchful"}, {10, "purring"}};
    for (size_t i = 0; i < 3; i++) {
        lake_point(run, 1, POINTER_MOVE, (place){at.x + approach[i].away, at.y});
        lake_run(run, 0.5);
        assert_string_equal(lake_choice(run, "cat.mood"), approach[i].mood);
    }
    world_leave(run, 1);
    assert_true(lake_until(run, "cat.mood", "calm") < 2);
    world_destroy(run);
}

static void a_hot_gate_wakes_it(void **state) {
    (void)state;
    world *run = lake_with("cat gate");
    lake_point(run, 1, POINTER_MOVE, LAKE->gate);
    assert_near(lake_until(run, "cat.state", "rising"), DT, 0);
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_walks_at_12_and_tilts_by_0_85_of_the_slope),
        cmocka_unit_test(a_planted_foot_does_not_slide),
        cmocka_unit_test(the_body_dips_just_enough_that_no_leg_spans_more_than_1_96_bones),
        cmocka_unit_test(no_leg_over_reaches_anywhere_on_the_bank_facing_either_way),
        cmocka_unit_test(each_foot_strides_52_a_quarter_cycle_after_the_one_before),
        cmocka_unit_test(it_lies_rises_walks_stands_on_all_fours_and_settles),
        cmocka_unit_test(it_opens_an_eye_at_a_near_pointer_and_purrs_when_stroked),
        cmocka_unit_test(a_hot_gate_wakes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
