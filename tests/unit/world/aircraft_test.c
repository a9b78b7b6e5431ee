#include "lake_fixture.h"

#include <string.h>

static world *open_under(double cover, uint64_t seed) {
    scene from = lake_scene("aircraft");
    from.weather.cover[0] = from.weather.cover[1] = cover;
    return world_create(&from, seed);
}

static size_t row_of(world *run, const char *kind) {
    const state_table *flights = &run->env.actors[run->env.actor_count - 1].tables[0];
    for (size_t row = 0; row < flights->rows; row++) {
        if (*lake_row_real(run, "aircraft.vx", row) != 0 &&
            strcmp(lake_row_choice(run, "aircraft.kind", row), kind) == 0) {
            return row;
        }
    }
    fail_msg("no %s is flying", kind);
    return 0;
}

static void check_model(const char *kind, double base, double steepest, double top, double bottom) {
    enum { FLIGHTS = 200 };
    int slow = 0;
    int gentle = 0;
    for (uint64_t seed = 0; seed < FLIGHTS; seed++) {
        world *run = open_under(0.5, seed);
        event told = *lake_await(run, "aircraft");
        if (strcmp(kind, told.type->fields[0].names[(int)lake_field(&told, "model")]) != 0) {
            told = *lake_await(run, "aircraft");
        }
        double speed = lake_field(&told, "speed");
        double climb = lake_field(&told, "climb");
        assert_near(speed / base, 1, 0.1 + 1e-12);
        assert_near(climb, 0, steepest);
        slow += speed < 0.95 * base;
        gentle += fabs(climb) < steepest / 2;

        size_t row = row_of(run, kind);
        const double *x = lake_row_real(run, "aircraft.x", row);
        const double *y = lake_row_real(run, "aircraft.y", row);
        place before = {*x, *y};
        assert_near(*y, (top + bottom) / 2, (bottom - top) / 2);
        lake_run(run, 1);
        assert_near(fabs(*x - before.x), speed, 1e-9);
        assert_near(before.y - *y, climb * speed, 1e-9);
        world_destroy(run);
    }
    lake_check_share(slow, FLIGHTS, 0.25);
    lake_check_share(gentle, FLIGHTS, 0.5);
}

static void jets_fly_high_at_about_26_and_nearly_level(void **state) {
    (void)state;
    check_model("jet", 26, 0.025, 70, 200);
}

static void propeller_planes_fly_low_at_about_44(void **state) {
    (void)state;
    check_model("propeller", 44, 0.05, 250, 320);
}

static void a_contrail_lasts_from_3_to_83_seconds_with_the_cover(void **state) {
    (void)state;
    const double cases[][2] = {{0, 3},      {0.2, 3},   {0.2 + 0.55 / 4, 3 + 80 * 5 / 32.0},
                               {0.475, 43}, {0.75, 83}, {1, 83}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        world *run = open_under(cases[i][0], LAKE_SEED);
        world_step(run);
        assert_near(*lake_real(run, "aircraft.contrail"), cases[i][1], 1e-9);
        world_destroy(run);
    }
}

static void a_jet_is_kept_until_its_contrail_has_left_a_wide_window(void **state) {
    (void)state;
    world *run = open_under(1, LAKE_SEED);
    world_step(run);
    const double *x = lake_real(run, "aircraft.x");
    const double *vx = lake_real(run, "aircraft.vx");
    double own_vx = *vx;
    double tail_x = 0;
    for (; *vx == own_vx; world_step(run)) {
        tail_x = *x - 83 * *vx;
        assert_true(run->env.time_s < 300);
    }
    assert_true(own_vx > 0 ? tail_x > 2100 : tail_x < -500);
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jets_fly_high_at_about_26_and_nearly_level),
        cmocka_unit_test(propeller_planes_fly_low_at_about_44),
        cmocka_unit_test(a_contrail_lasts_from_3_to_83_seconds_with_the_cover),
        cmocka_unit_test(a_jet_is_kept_until_its_contrail_has_left_a_wide_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
