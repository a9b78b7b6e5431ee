#include "lake_fixture.h"

#include <string.h>

#include "world/actors/lake/inscription.h"

static world *open_carved(const char *characters) {
    scene from = lake_scene("letters");
    lake_carve(&from, characters);
    return lake_open(&from);
}

static place letter_at(world *run, size_t row) {
    return (place){*lake_row_real(run, "letters.x", row), *lake_row_real(run, "letters.y", row)};
}

static bool letter_is(world *run, size_t row, const char *name) {
    return strcmp(lake_row_choice(run, "letters.state", row), name) == 0;
}

/* Takes a pointer across the only letter, from far enough that neither sample touches it. */
static event knock(world *run, double pointer_vx) {
    place at = letter_at(run, 0);
    lake_point(run, 1, POINTER_MOVE, (place){at.x - pointer_vx * DT / 2, at.y - 60});
    world_step(run);
    lake_point(run, 1, POINTER_MOVE, (place){at.x + pointer_vx * DT / 2, at.y + 60});
    world_step(run);
    assert_non_null(event_named(run, "letter_fell"));
    return *event_named(run, "letter_fell");
}

static void a_glyph_takes_the_tablets_rotation(void **state) {
    (void)state;
    scene from = lake_scene("letters");
    lake_carve(&from, "T|H|I|S|-|P|A|G|E|-|H|A|S|-|G|O|N|E|-|F|I|S|H|I|N|G");
    inscription text;
    inscription_lay_out(&text, lake_settings(&from, "tablet"), LAKE->tablet_width,
                        LAKE->tablet_height);
    world *run = lake_open(&from);
    double a = -3 * PI / 180;
    for (size_t i = 0; i < text.count; i++) {
        double x = text.glyphs[i].x;
        double y = text.glyphs[i].y;
        assert_true(y != 0);
        assert_near(letter_at(run, i).x, LAKE->tablet.x + x * cos(a) - y * sin(a), 1e-9);
        assert_near(letter_at(run, i).y, LAKE->tablet.y + x * sin(a) + y * cos(a), 1e-9);
    }
    world_destroy(run);
}

static void one_comes_loose_every_1_3_to_3_5_seconds_leaping_at_60_to_180(void **state) {
    (void)state;
    enum { LETTERS = 11, FALLS = 40 * LETTERS };
    world *run = lake_with("letters");
    int high = 0;
    int low = 0;
    for (int fall = 0; fall < FALLS; fall++) {
        double before_s = run->env.time_s;
        double vy = lake_field(lake_await(run, "letter_fell"), "vy");
        assert_near(vy, -120, 60);
        high += vy < -150;
        low += vy > -90;
        if (fall % LETTERS) {
            assert_near(run->env.time_s - before_s, 2.4, 1.1 + DT);
        }
    }
    lake_check_share(high, FALLS, 0.25);
    lake_check_share(low, FALLS, 0.25);
    world_destroy(run);
}

static void a_passing_pointer_sends_one_its_own_way_at_up_to_240(void **state) {
    (void)state;
    const double speeds[] = {-9000, -200, 200, 9000};
    for (size_t i = 0; i < 4; i++) {
        world *run = open_carved("A");
        event fell = knock(run, speeds[i]);
        double along = lake_field(&fell, "vx") * copysign(1, speeds[i]);
        assert_true(fabs(speeds[i]) > 1000 ? along == 240 : along > 0 && along < 240);
        assert_near(*lake_real(run, "letters.spin"), 0, 210 * PI / 180);
        world_destroy(run);
    }
}

static void a_pointer_that_passes_wide_knocks_nothing_off(void **state) {
    (void)state;
    world *run = lake_with("letters");
    lake_point(run, 1, POINTER_MOVE, (place){0, LAKE->tablet.y - LAKE->tablet_height});
    lake_point(run, 1, POINTER_MOVE, (place){1600, LAKE->tablet.y - LAKE->tablet_height});
    world_step(run);
    assert_null(event_named(run, "letter_fell"));
    world_destroy(run);
}

static void it_falls_at_900_and_the_water_all_but_stops_it(void **state) {
    (void)state;
    world *run = open_carved("A");
    place from = letter_at(run, 0);
    event fell = knock(run, 300);
    double vx = lake_field(&fell, "vx");
    double vy = lake_field(&fell, "vy");
    double spin = *lake_real(run, "letters.spin");
    for (int step = 1; letter_is(run, 0, "falling"); step++, world_step(run)) {
        double t = step * DT;
        assert_near(*lake_real(run, "letters.vy"), vy + 900 * t, 1e-9);
        assert_near(letter_at(run, 0).x, from.x + vx * t, 1e-9);
        assert_near(letter_at(run, 0).y, from.y + vy * t + 900 * t * (t + DT) / 2, 1e-9);
        assert_true(letter_at(run, 0).y < 870);
    }
    assert_near(letter_at(run, 0).y, 870, 0);
    assert_near(*lake_real(run, "letters.vx"), 0.1 * vx, 1e-12);
    assert_near(*lake_real(run, "letters.spin"), 0.1 * spin, 1e-12);
    lake_run(run, 1);
    assert_near(*lake_real(run, "letters.vy"), 14, 0);
    assert_near(letter_at(run, 0).y, 870 + 14, 1e-9);
    world_destroy(run);
}

static void the_text_returns_a_few_seconds_after_the_last_has_gone(void **state) {
    (void)state;
    world *run = open_carved("A");
    place home = letter_at(run, 0);
    lake_until(run, "letters.state", "gone");
    assert_near(lake_until(run, "letters.state", "set"), 4, 2);
    assert_near(place_distance(letter_at(run, 0), home), 0, 0);
    world_destroy(run);
}

static void a_text_of_blanks_or_of_nothing_drops_nothing(void **state) {
    (void)state;
    const char *const texts[] = {" |\u3000|\u00a0", ""};
    for (size_t i = 0; i < 2; i++) {
        world *run = open_carved(texts[i]);
        for (int step = 0; step < 600; step++) {
            lake_point(run, 1, POINTER_MOVE, (place){LAKE->tablet.x + step % 9, LAKE->tablet.y});
            world_step(run);
            assert_null(event_named(run, "letter_fell"));
        }
        world_destroy(run);
    }
}

static void a_reload_keeps_a_fall_going_unless_the_text_has_changed(void **state) {
    (void)state;
    scene from = lake_scene("letters");
    lake_carve(&from, "A");
    world *run = lake_open(&from);
    knock(run, 300);
    run = lake_reopen(run, &from, WORLD_KEEP_VIEWERS);
    assert_true(letter_is(run, 0, "falling"));

    lake_carve(&from, "B|C");
    run = lake_reopen(run, &from, WORLD_KEEP_VIEWERS);
    world *fresh = lake_open(&from);
    for (size_t row = 0; row < 2; row++) {
        assert_true(letter_is(run, row, "set"));
        assert_near(place_distance(letter_at(run, row), letter_at(fresh, row)), 0, 0);
    }
    world_destroy(fresh);
    world_destroy(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glyph_takes_the_tablets_rotation),
        cmocka_unit_test(one_comes_loose_every_1_3_to_3_5_seconds_leaping_at_60_to_180),
        cmocka_unit_test(a_passing_pointer_sends_one_its_own_way_at_up_to_240),
        cmocka_unit_test(a_pointer_that_passes_wide_knocks_nothing_off),
        cmocka_unit_test(it_falls_at_900_and_the_water_all_but_stops_it),
        cmocka_unit_test(the_text_returns_a_few_seconds_after_the_last_has_gone),
        cmocka_unit_test(a_text_of_blanks_or_of_nothing_drops_nothing),
        cmocka_unit_test(a_reload_keeps_a_fall_going_unless_the_text_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
