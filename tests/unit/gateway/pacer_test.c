#include "../check.h"

#include "gateway/config/settings.h"
#include "gateway/viewers/pacer.h"

/* Runs a worker whose writing would take `writing` of a core at pace 1, and counts the changes. */
static unsigned run(pacer *self, double writing, double other, unsigned seconds) {
    unsigned changes = 0;
    for (unsigned ms = 0; ms < seconds * 1000; ms += PACER_SAMPLE_MS) {
        unsigned before = self->pace;
        double share = fmin(writing / before, 1 - other);
        pacer_observe(self, (load_sample){.busy = share + other, .writing = share});
        changes += self->pace != before;
    }
    return changes;
}

static void with_headroom_nobody_is_paced(void **state) {
    pacer self = pacer_make(GATEWAY_PACE_AUTO);
    assert_int_equal(run(&self, 0.6, 0.15, 60), 0);
    assert_int_equal(self.pace, 1);
}

static void the_pace_rises_at_once_under_load_and_falls_slowly_after(void **state) {
    pacer self = pacer_make(GATEWAY_PACE_AUTO);
    run(&self, 4, 0.1, 2);
    assert_int_equal(self.pace, 8);
    assert_int_equal(run(&self, 0.1, 0.1, 2), 0);
    run(&self, 0.1, 0.1, 8);
    assert_int_equal(self.pace, 1);
}

static void no_steady_load_makes_the_pace_swing(void **state) {
    for (unsigned writing = 0; writing < 800; writing += 3) {
        for (unsigned other = 0; other < 100; other += 5) {
            pacer self = pacer_make(GATEWAY_PACE_AUTO);
            run(&self, writing / 100.0, other / 100.0, 10);
            assert_int_equal(run(&self, writing / 100.0, other / 100.0, 20), 0);
        }
    }
}

static void a_load_that_is_not_writing_paces_nobody(void **state) {
    pacer self = pacer_make(GATEWAY_PACE_AUTO);
    assert_int_equal(run(&self, 0.05, 0.95, 60), 0);
}

static void a_fixed_pace_ignores_the_load(void **state) {
    pacer self = pacer_make(4);
    assert_int_equal(run(&self, 8, 0, 10) + run(&self, 0, 0, 10), 0);
    assert_int_equal(self.pace, 4);
}

static void no_frame_waits_over_350_ms_at_any_rate(void **state) {
    pacer self = pacer_make(8);
    assert_int_equal(pacer_pace_at(&self, 60), 8);
    assert_int_equal(pacer_pace_at(&self, 20), 8);
    assert_int_equal(pacer_pace_at(&self, 10), 4);
    assert_int_equal(pacer_pace_at(&self, 1), 1);

    pacer loaded = pacer_make(GATEWAY_PACE_AUTO);
    run(&loaded, 8, 0, 10);
    assert_int_equal(pacer_pace_at(&loaded, 60), 8);
    assert_int_equal(pacer_pace_at(&loaded, 20), 7);
    assert_int_equal(pacer_pace_at(&loaded, 10), 4);
    assert_int_equal(pacer_pace_at(&loaded, 1), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_headroom_nobody_is_paced),
        cmocka_unit_test(the_pace_rises_at_once_under_load_and_falls_slowly_after),
        cmocka_unit_test(no_steady_load_makes_the_pace_swing),
        cmocka_unit_test(a_load_that_is_not_writing_paces_nobody),
        cmocka_unit_test(a_fixed_pace_ignores_the_load),
        cmocka_unit_test(no_frame_waits_over_350_ms_at_any_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
