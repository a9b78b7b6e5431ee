#include "lake_fixture.h"

#include "world/actors/lake/inscription.h"

static inscription lay_out(const char *characters) {
    scene from = lake_scene("letters");
    lake_carve(&from, characters);
    inscription made;
    inscription_lay_out(&made, lake_settings(&from, "tablet"), LAKE->tablet_width,
                        LAKE->tablet_height);
    return made;
}

/* `order` has the glyphs' indices, as digits, from left to right. */
static void check_order(const char *characters, const char *order) {
    inscription text = lay_out(characters);
    for (; order[1]; order++) {
        assert_true(text.glyphs[order[0] - '0'].x < text.glyphs[order[1] - '0'].x);
    }
}

static void check_fit(const inscription *text) {
    assert_true(text->size >= 14);
    for (const glyph *each = text->glyphs; each < text->glyphs + text->count; each++) {
        assert_true(each->width > 0);
        assert_true(fabs(each->x) + each->width / 2 < LAKE->tablet_width / 2);
        assert_true(fabs(each->y) + text->size / 2 < LAKE->tablet_height / 2);
        for (const glyph *other = text->glyphs; other < each; other++) {
            assert_true(fabs(each->y - other->y) >= text->size ||
                        fabs(each->x - other->x) >= (each->width + other->width) / 2 - 1e-9);
        }
    }
}

static void any_script_at_any_length_fits_the_face_without_overlap(void **state) {
    (void)state;
    const char *const samples[] = {
        "W|", "ж|", "迷|", "한|", "कि|", "ש|", "ب|", "🐈|", "👩‍👩‍👧|"};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        buffer characters = {0};
        for (size_t count = 1; count <= 34; count++) {
            buffer_add_text(&characters, samples[i]);
            inscription text = lay_out(buffer_text(&characters));
            assert_int_equal(text.count, count);
            check_fit(&text);
        }
        buffer_free(&characters);
    }
}

static void a_short_text_is_one_centred_line(void **state) {
    (void)state;
    inscription text = lay_out("4|0|4| |N|O|T| |F|O|U|N|D");
    assert_near(text.glyphs[0].x, -text.glyphs[12].x, 1e-9);
    assert_near(text.glyphs[0].y, 0, 0);
    assert_true(text.glyphs[3].blank);
}

static void a_long_text_breaks_between_words(void **state) {
    (void)state;
    inscription text = lay_out("N|O|T|H|I|N|G| |H|E|R|E| |B|U|T| |F|I|R|E|F|L|I|E|S");
    assert_true(text.glyphs[11].y < 0 && text.glyphs[13].y > 0);
}

static void hebrew_runs_leftward_with_its_numbers_rightward(void **state) {
    (void)state;
    check_order("ל|א| |4|0|4", "345210");
    check_order("4|0|4| |ל|א", "543012");
    check_order("n|o| |ל|א|!", "012435");
    check_order("ל| |1|.|5", "23410");
}

static void arabic_letters_keep_their_joined_forms(void **state) {
    (void)state;
    inscription text = lay_out("ب|ا|ب");
    assert_string_equal(text.glyphs[0].text, "ب\u200d");
    assert_string_equal(text.glyphs[1].text, "\u200dا");
    assert_string_equal(text.glyphs[2].text, "ب");
    assert_string_equal(lay_out("ب|ە").glyphs[1].text, "\u200dە");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_script_at_any_length_fits_the_face_without_overlap),
        cmocka_unit_test(a_short_text_is_one_centred_line),
        cmocka_unit_test(a_long_text_breaks_between_words),
        cmocka_unit_test(hebrew_runs_leftward_with_its_numbers_rightward),
        cmocka_unit_test(arabic_letters_keep_their_joined_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
