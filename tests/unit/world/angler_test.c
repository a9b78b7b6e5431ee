#include "lake_fixture.h"

#include "world/actors/wildlife/cat.h"

enum { DRAWS = 6000 };

/* Skips from state to state until an event of this kind. */
static event skip_to(world *run, const char *kind) {
    for (int left = 1000; left > 0; left--) {
        lake_hurry(run, "angler");
        if (event_named(run, kind)) {
            return *event_named(run, kind);
        }
    }
    fail_msg("no %s came (seed %d)", kind, LAKE_SEED);
    return (event){0};
}

static void check_waits(world *run, double mean_s) {
    const double means[] = {0.25, 1, 3};
    int longer[3] = {0};
    double sum_s = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        event bite = skip_to(run, "bite");
        double waited_s = lake_field(&bite, "waited");
        sum_s += waited_s;
        for (size_t i = 0; i < 3; i++) {
            longer[i] += waited_s > means[i] * mean_s;
        }
    }
    assert_near(sum_s / DRAWS, mean_s, 4 * mean_s / sqrt(DRAWS));
    for (size_t i = 0; i < 3; i++) {
        lake_check_share(longer[i], DRAWS, exp(-means[i]));
    }
    world_destroy(run);
}

static void waits_are_exponential_about_the_scenes_mean(void **state) {
    (void)state;
    check_waits(lake_with("angler"), 16);
    check_waits(world_of("{\"view\": 404, \"cast\": {\"angler\": {\"mean_wait\": 5}}}", LAKE_SEED),
                5);
}

static void a_bite_reports_the_time_that_really_passed(void **state) {
    (void)state;
    world *run = lake_with("angler");
    lake_until(run, "angler.state", "wait");
    double waited_s = lake_until(run, "angler.state", "strike");
    assert_near(lake_field(event_named(run, "bite"), "waited"), waited_s, 1e-9);
    world_destroy(run);
}

static void one_strike_in_four_misses_and_the_wait_begins_again(void **state) {
    (void)state;
    world *run = lake_with("angler");
    int misses = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        skip_to(run, "bite");
        lake_hurry(run, "angler");
        bool missed = event_named(run, "strike_missed") != NULL;
        assert_string_equal(lake_choice(run, "angler.state"), missed ? "wait" : "fight");
        misses += missed;
    }
    lake_check_share(misses, DRAWS, 0.25);
    world_destroy(run);
}

static void weights_are_log_normal_with_no_cap(void **state) {
    (void)state;
    world *run = lake_with("angler");
    int below[5] = {0};
    double heaviest = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        event hooked = skip_to(run, "hooked");
        double weight = lake_field(&hooked, "weight");
        heaviest = fmax(heaviest, weight);
        for (int z = -2; z <= 2; z++) {
            below[z + 2] += weight < exp(0.9 * z);
        }
    }
    for (int z = -2; z <= 2; z++) {
        lake_check_share(below[z + 2], DRAWS, erfc(-z / sqrt(2)) / 2);
    }
    assert_true(heaviest > exp(0.9 * 3));
    world_destroy(run);
}

static void a_fish_above_2_2_pounds_escapes_ten_times_as_often(void **state) {
    (void)state;
    world *run = lake_with("angler");
    /* Far below the line, just below it, just above it and far above it. */
    int hooks[4] = {0};
    int escapes[4] = {0};
    for (int draw = 0; draw < 8 * DRAWS; draw++) {
        event hooked = skip_to(run, "hooked");
        double weight = lake_field(&hooked, "weight");
        bool escaped = lake_field(&hooked, "escapes") != 0;
        int band = (weight > 2.1) + (weight > 2.2) + (weight > 2.3);
        hooks[band]++;
        escapes[band] += escaped;
        lake_hurry(run, "angler");
        assert_string_equal(lake_choice(run, "angler.state"), escaped ? "lose" : "land");
    }
    for (int band = 0; band < 4; band++) {
        lake_check_share(escapes[band], hooks[band], band < 2 ? 0.08 : 0.8);
    }
    world_destroy(run);
}

static void check_fight(world *run, double lightest, double heaviest) {
    double size = 0;
    while (size < lightest || size > heaviest) {
        event hooked = skip_to(run, "hooked");
        size = lake_field(&hooked, "weight");
    }
    double from_x = lake_place(run, "angler").x;
    double to_x = *lake_real(run, "angler.to_x");
    assert_true(fabs(to_x - LAKE->boat.x) < fabs(from_x - LAKE->boat.x));
    int steps = 0;
    for (; lake_is(run, "angler.state", "fight"); world_step(run), steps++) {
        double u = lake_progress(run, "angler");
        double swing = 6 * fmin(size, 3) * (1 - 0.8 * u) * sin((1.1 + 0.8 / size) * steps * DT);
        assert_near(lake_place(run, "angler").x, from_x + u * (to_x - from_x) + swing, 1e-9);
    }
    assert_near(steps * DT, fmin(16, 2.5 + 2.2 * size), DT);
}

static void a_fight_lasts_and_swings_by_the_size_of_the_fish(void **state) {
    (void)state;
    world *run = lake_with("angler");
    check_fight(run, 0.1, 0.5);
    check_fight(run, 1.5, 3);
    check_fight(run, 7, 100);
    world_destroy(run);
}

static void the_float_flies_on_a_parabola_to_open_water(void **state) {
    (void)state;
    world *run = lake_with("angler");
    lake_until(run, "angler.state", "cast");
    place from = lake_place(run, "angler");
    place to = {*lake_real(run, "angler.to_x"), LAKE->boat.y};
    assert_true(to.x >= LAKE->fishing.from && to.x <= LAKE->fishing.to);
    world_step(run);
    double u = lake_progress(run, "angler");
    double height =
        (from.y + u * (to.y - from.y) - lake_place(run, "angler").y) / (4 * u * (1 - u));
    assert_true(height > 20);
    for (; lake_is(run, "angler.state", "cast"); world_step(run)) {
        lake_check_hop(run, "angler", from, to, height);
    }
    world_destroy(run);
}

static void a_small_fish_is_tossed_to_the_cat_who_always_eats_it(void **state) {
    (void)state;
    world *run = world_of(
        "{\"view\": 404, \"cast\": {\"angler\": {\"mean_wait\": 4}, \"cat\": {}}}", LAKE_SEED);
    for (int toss = 0; toss < 25; toss++) {
        lake_until(run, "angler.state", "toss");
        assert_true(*lake_real(run, "angler.weight") < 2.2);
        place from = lake_place(run, "angler");
        place to = cat_kind.catches_at(state_of(run, &cat_kind));
        for (; lake_is(run, "angler.state", "toss"); world_step(run)) {
            lake_check_hop(run, "angler", from, to, 50 + 0.2 * hypot(to.x - from.x, to.y - from.y));
        }
        assert_string_equal(lake_choice(run, "cat.state"), "eating");
    }
    world_destroy(run);
}

static void with_no_cat_every_landed_fish_is_released(void **state) {
    (void)state;
    world *run = lake_with("angler");
    for (int landed = 0; landed < 50;) {
        bool landing = lake_is(run, "angler.state", "land");
        lake_hurry(run, "angler");
        assert_int_equal(lake_is(run, "angler.state", "release"), landing);
        landed += landing;
    }
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_are_exponential_about_the_scenes_mean),
        cmocka_unit_test(a_bite_reports_the_time_that_really_passed),
        cmocka_unit_test(one_strike_in_four_misses_and_the_wait_begins_again),
        cmocka_unit_test(weights_are_log_normal_with_no_cap),
        cmocka_unit_test(a_fish_above_2_2_pounds_escapes_ten_times_as_often),
        cmocka_unit_test(a_fight_lasts_and_swings_by_the_size_of_the_fish),
        cmocka_unit_test(the_float_flies_on_a_parabola_to_open_water),
        cmocka_unit_test(a_small_fish_is_tossed_to_the_cat_who_always_eats_it),
        cmocka_unit_test(with_no_cat_every_landed_fish_is_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
