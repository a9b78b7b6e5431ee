#include <float.h>

#include "../check.h"
#include "world/math/random.h"
#include "world/math/trig.h"

enum { DRAWS = 20000 };

static void sine_and_cosine_match_the_c_library_for_centuries(void **state) {
    (void)state;
    random_source random = random_seeded(1, "angles");
    const double reaches_rad[] = {1e-8, 1, 7, 1e3, 1e8, 5e10};
    for (int draw = 0; draw < 3 * DRAWS; draw++) {
        double angle = random_between(&random, -1, 1) * reaches_rad[draw % 6];
        assert_near(trig_sin(angle), sin(angle), 2 * DBL_EPSILON);
        assert_near(trig_cos(angle), cos(angle), 2 * DBL_EPSILON);
    }
    assert_near(trig_sin(0), 0, 0);
    assert_near(trig_cos(0), 1, 0);
}

static void a_batch_has_the_same_bits(void **state) {
    (void)state;
    random_source random = random_seeded(1, "angles");
    for (int draw = 0; draw < DRAWS / TRIG_BATCH; draw++) {
        trig_batch batch;
        for (int i = 0; i < TRIG_BATCH; i++) {
            batch.angle_rad[i] = draw == 0 ? i * PI / 4 : random_between(&random, -10, 10);
        }
        trig_sincos_batch(&batch);
        for (int i = 0; i < TRIG_BATCH; i++) {
            sine_cosine alone = trig_sincos(batch.angle_rad[i]);
            assert_memory_equal(&batch.sin[i], &alone.sin, sizeof(double));
            assert_memory_equal(&batch.cos[i], &alone.cos, sizeof(double));
        }
    }
}

static void the_arctangent_matches_in_every_quadrant_and_on_the_axes(void **state) {
    (void)state;
    random_source random = random_seeded(1, "points");
    for (int draw = 0; draw < DRAWS; draw++) {
        double x = draw % 10 == 0 ? 0 : random_normal(&random);
        double y = draw % 10 == 1 ? 0 : random_normal(&random) * (draw % 7 ? 1 : 1e-9);
        assert_near(trig_atan2(y, x), atan2(y, x), 4 * DBL_EPSILON * fabs(atan2(y, x)));
    }
    assert_near(trig_atan2(0, 0), 0, 0);
}

static void exp_and_log_match_over_their_whole_range(void **state) {
    (void)state;
    random_source random = random_seeded(1, "powers");
    for (int draw = 0; draw < DRAWS; draw++) {
        double x = random_between(&random, -1, 1) * (draw % 2 ? 700 : 1);
        double power = exp(x);
        assert_near(trig_exp(x), power, 2 * DBL_EPSILON * power);
        assert_near(trig_log(power), log(power), 4 * DBL_EPSILON * fabs(log(power)));
    }
    assert_near(trig_exp(0), 1, 0);
    assert_near(trig_log(1), 0, 0);
}

static void any_finite_argument_gives_a_finite_result(void **state) {
    (void)state;
    const double extremes[] = {0, -1e-320, 1e-320, -1e-17, -1, TAU, 1e18, -DBL_MAX, DBL_MAX};
    for (size_t index = 0; index < sizeof extremes / sizeof *extremes; index++) {
        double x = extremes[index];
        assert_near(trig_length(trig_sin(x), trig_cos(x)), 1, 1e-15);
        assert_true(isfinite(trig_exp(x)) && isfinite(trig_log(x)));
        assert_true(isfinite(trig_atan2(x, 1e-300)) && isfinite(trig_atan2(1e300, x)));
        assert_true(trig_wrap(x) >= 0 && trig_wrap(x) < TAU);
    }
    assert_near(trig_wrap(-1), TAU - 1, 0);
    assert_near(clamp(NAN, 2, 3), 2, 0);
}

static void the_generator_is_splitmix64(void **state) {
    (void)state;
    random_source random = {0};
    assert_int_equal(random_bits(&random), 0xe220a8397b1dcdafU);
    assert_int_equal(random_bits(&random), 0x6e789e6aa1b965f4U);
}

static void each_seed_and_name_has_its_own_generator(void **state) {
    (void)state;
    assert_int_equal(random_seeded(1, "cat").state, random_seeded(1, "cat").state);
    assert_int_not_equal(random_seeded(1, "cat").state, random_seeded(2, "cat").state);
    assert_int_not_equal(random_seeded(1, "cat").state, random_seeded(1, "act").state);
}

static void draws_have_the_distributions_that_they_claim(void **state) {
    (void)state;
    random_source random = random_seeded(1, "draws");
    int tenths[10] = {0};
    double sum = 0;
    double squares = 0;
    int within_one = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        tenths[random_below(&random, 10)]++;
        double normal = random_normal(&random);
        sum += normal;
        squares += normal * normal;
        within_one += fabs(normal) < 1;
    }
    /* Each tolerance is four standard errors. */
    for (int tenth = 0; tenth < 10; tenth++) {
        assert_near(tenths[tenth], DRAWS * 0.1, 4 * sqrt(DRAWS * 0.1 * 0.9));
    }
    assert_near(sum / DRAWS, 0, 4 / sqrt(DRAWS));
    assert_near(squares / DRAWS, 1, 4 * sqrt(2.0 / DRAWS));
    assert_near((double)within_one / DRAWS, erf(sqrt(0.5)), 4 * sqrt(0.22 / DRAWS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_match_the_c_library_for_centuries),
        cmocka_unit_test(a_batch_has_the_same_bits),
        cmocka_unit_test(the_arctangent_matches_in_every_quadrant_and_on_the_axes),
        cmocka_unit_test(exp_and_log_match_over_their_whole_range),
        cmocka_unit_test(any_finite_argument_gives_a_finite_result),
        cmocka_unit_test(the_generator_is_splitmix64),
        cmocka_unit_test(each_seed_and_name_has_its_own_generator),
        cmocka_unit_test(draws_have_the_distributions_that_they_claim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
