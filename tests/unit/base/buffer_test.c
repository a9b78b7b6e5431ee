#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "../check.h"
#include "../dice.h"
#include "base/buffer.h"

static void formatted_text_is_whole_at_every_length(void **state) {
    (void)state;
    for (int length = 0; length < 600; length++) {
        buffer text = {0};
        buffer_printf(&text, "%*s", length, "");
        buffer_printf(&text, "%d", 7);
        assert_int_equal(strspn(buffer_text(&text), " "), length);
        assert_string_equal(buffer_text(&text) + length, "7");
        buffer_free(&text);
    }
}

static void a_json_string_escapes_quotes_backslashes_and_controls_alone(void **state) {
    (void)state;
    buffer text = {0};
    buffer_add_json_string(&text, "\"caf\xc3\xa9\\\n\x7f end");
    assert_string_equal(buffer_text(&text), "\"\\\"caf\xc3\xa9\\\\\\u000a\\u007f end\"");
    buffer_free(&text);
}

static void a_quick_number_is_plain_json(void **state) {
    (void)state;
    const double values[] = {0, -0.0, 800, -2.5, 0x1p-8, 0.1, 0x1p53 - 1, 1e22, NAN};
    buffer text = {0};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        buffer_add_json_comma(&text);
        buffer_add_json_number_quickly(&text, values[i]);
    }
    assert_string_equal(
        buffer_text(&text),
        "0,-0,800,-2.5,0.00390625,0.100000000000000005,9007199254740991,1e+22,null");
    buffer_free(&text);
}

static void expect_to_read_back(double value) {
    buffer text = {0};
    buffer_add_json_number_quickly(&text, value);
    if (strtod(buffer_text(&text), NULL) != value) {
        fail_msg("%a was written as %s", value, buffer_text(&text));
    }
    buffer_free(&text);
}

static void a_quick_number_reads_back_as_the_same_double(void **state) {
    (void)state;
    dice rolls = {1};
    for (int exponent = -12; exponent < 56; exponent++) {
        double power = ldexp(1, exponent);
        expect_to_read_back(power);
        expect_to_read_back(nextafter(power, 0));
        expect_to_read_back(nextafter(power, DBL_MAX));
        for (int draw = 0; draw < 1000; draw++) {
            double value = power * (1 + (double)dice_roll(&rolls, UINT64_C(1) << 52) * 0x1p-52);
            expect_to_read_back(draw % 2 ? value : -value);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formatted_text_is_whole_at_every_length),
        cmocka_unit_test(a_json_string_escapes_quotes_backslashes_and_controls_alone),
        cmocka_unit_test(a_quick_number_is_plain_json),
        cmocka_unit_test(a_quick_number_reads_back_as_the_same_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
