#include "world_fixture.h"

#define BREEZE(keys) "{\"rhythms\": {\"breeze\": {" keys "}}}"

static double phase_of(const world *self) {
    return self->env.rhythms[0].phase_rad;
}

static void the_phase_follows_the_period_and_includes_the_scenes_phase(void **state) {
    world *self = *state = world_of(BREEZE("\"period\": 7, \"phase\": -1"), 1);
    for (int step = 1; step <= 1000; step++) {
        world_step(self);
        assert_true(phase_of(self) >= 0 && phase_of(self) < 2 * PI);
        assert_near(remainder(phase_of(self) - (2 * PI * step / 60 / 7 - 1), 2 * PI), 0, 1e-11);
    }
}

static void a_wave_travels_over_the_stage_at_forty_units_to_the_metre(void **state) {
    world *self = *state =
        world_of(BREEZE("\"period\": 7, \"direction\": [2, 1, 2], \"wavelength\": 9"), 1);
    run_steps(self, 180);
    double along_m = (800.0 / 40 * 2 - 272.0 / 40 * 1) / 3;
    assert_near(environment_rhythm(&self->env, "breeze", 800, 272),
                sin(2 * PI * (3.0 / 7 - along_m / 9)), 1e-11);
    assert_near(environment_rhythm(&self->env, "tide", 800, 272), 0, 0);
}

static void without_a_wavelength_every_place_is_in_step(void **state) {
    world *self = *state = world_of(BREEZE("\"period\": 4"), 1);
    run_steps(self, 20);
    assert_near(environment_rhythm(&self->env, "breeze", 0, 0), 0.5, 1e-12);
    assert_near(environment_rhythm(&self->env, "breeze", 1234, 567), 0.5, 1e-12);
}

static void a_new_period_carries_the_phase_over_by_name_with_no_jump(void **state) {
    world *self = *state = world_of(BREEZE("\"period\": 7, \"phase\": 1"), 1);
    run_steps(self, 100);
    world *edited = carry_over(self,
                               "{\"rhythms\": {\"air\": {\"period\": 9, \"phase\": 2},"
                               " \"breeze\": {\"period\": 2, \"phase\": 1}}}",
                               WORLD_KEEP_VIEWERS);
    assert_near(edited->env.rhythms[0].phase_rad, 2, 0);
    assert_near(edited->env.rhythms[1].phase_rad, phase_of(self), 0);
    world_step(edited);
    assert_near(edited->env.rhythms[1].phase_rad, phase_of(self) + 2 * PI / 120, 1e-12);
    world_destroy(edited);
}

static void a_new_phase_shifts_the_rhythm_once_by_the_change(void **state) {
    world *self = *state = world_of(BREEZE("\"period\": 7, \"phase\": 1"), 1);
    run_steps(self, 100);
    const char *shifted = BREEZE("\"period\": 7, \"phase\": 1.5");
    world *edited = carry_over(self, shifted, WORLD_KEEP_VIEWERS);
    world *again = carry_over(edited, shifted, WORLD_KEEP_VIEWERS);
    assert_near(phase_of(edited), phase_of(self) + 0.5, 1e-12);
    assert_near(phase_of(again), phase_of(edited), 0);
    world_destroy(edited);
    world_destroy(again);
}

static void cover_drifts_slowly_through_the_scenes_range(void **state) {
    world *self = *state = world_of("{\"weather\": {\"cover\": [0.2, 0.6]}}", 1);
    double least = 1;
    double most = 0;
    for (int step = 0; step < 60 * 60 * 20; step++) {
        double before = self->env.cover;
        world_step(self);
        assert_near(self->env.cover, before, 0.01 / 60);
        least = fmin(least, self->env.cover);
        most = fmax(most, self->env.cover);
    }
    assert_true(least >= 0.2 && least < 0.3);
    assert_true(most <= 0.6 && most > 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(the_phase_follows_the_period_and_includes_the_scenes_phase),
        world_test(a_wave_travels_over_the_stage_at_forty_units_to_the_metre),
        world_test(without_a_wavelength_every_place_is_in_step),
        world_test(a_new_period_carries_the_phase_over_by_name_with_no_jump),
        world_test(a_new_phase_shifts_the_rhythm_once_by_the_change),
        world_test(cover_drifts_slowly_through_the_scenes_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
