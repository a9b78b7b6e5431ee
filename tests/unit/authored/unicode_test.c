#include <string.h>

#include "../check.h"
#include "authored/unicode.h"

/* `marked` has a | after each character. */
static void expect_split(const char *marked) {
    buffer text = {0}, split = {0};
    for (const char *c = marked; *c; c++) {
        buffer_add(&text, c, *c != '|');
    }
    size_t ends[16], count = unicode_split(buffer_text(&text), ends, 16);
    for (size_t i = 0, start = 0; i < count; start = ends[i++]) {
        buffer_printf(&split, "%.*s|", (int)(ends[i] - start), buffer_text(&text) + start);
    }
    assert_string_equal(buffer_text(&split), marked);
    buffer_free(&text);
    buffer_free(&split);
}

static void marks_stay_with_their_letter(void **state) {
    expect_split("e\u0301\u0323| |x|");
    expect_split("\u0301|a|");
    expect_split("น้ำ|ไ|ม่|");
    expect_split("葛\U000e0100|城|");
    expect_split("\u0600١|٢|");
}

static void an_emoji_is_one_character_however_it_is_built(void **state) {
    expect_split("👩🏽\u200d🚀|❤\ufe0f|1\ufe0f\u20e3|🏳\ufe0f\u200d🌈|");
    expect_split("a\u200d|🌈|🌈|");
    expect_split("🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f|!|");
}

static void flags_pair_off_from_the_left(void **state) {
    expect_split("🇯🇵|🇧🇷|🇦|!|");
}

static void hangul_jamo_make_syllables(void **state) {
    expect_split("\u1112\u1161\u11ab|\u1100\u1173|하\u11ab|한|\u1161|글|");
}

static void a_conjunct_holds_unless_a_non_joiner_parts_it(void **state) {
    expect_split("न|म|स्ते|क्ष्मी|");
    expect_split("क्\u200dष|क्\u200c|ष|");
    expect_split("ক্ষ|மி|ழ்|ப|");
    expect_split("क्\u093f|ष|");
}

static void what_is_newer_than_unicode_15_stays_whole(void **state) {
    expect_split("ខ្មែ|រ|");
    expect_split("\u1019\u1039\u1018|\u1b13\u1b44\u1b31|a\u1039|\u1018|");
    expect_split("\u0628\u0897|\U00016100\U0001611e|");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_stay_with_their_letter),
        cmocka_unit_test(an_emoji_is_one_character_however_it_is_built),
        cmocka_unit_test(flags_pair_off_from_the_left),
        cmocka_unit_test(hangul_jamo_make_syllables),
        cmocka_unit_test(a_conjunct_holds_unless_a_non_joiner_parts_it),
        cmocka_unit_test(what_is_newer_than_unicode_15_stays_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
