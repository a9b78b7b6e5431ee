#include <string.h>

#include "../check.h"
#include "authored/document.h"

static const lenient_json_rules RULES = {.max_depth = 4};

static void expect_json(const void *bytes, size_t size, const char *expected) {
    problems found = {0};
    json_node root = document_read(bytes, size, &RULES, &found);
    assert_int_equal(found.count, 0);
    char *actual = cJSON_PrintUnformatted(root.value);
    assert_string_equal(actual, expected);
    cJSON_free(actual);
    document_free(&root);
}

static void expect_text(const char *text, const char *expected) {
    expect_json(text, strlen(text), expected);
}

static void expect_mistake(const void *bytes, size_t size, size_t line, const char *expected) {
    problems found = {0};
    json_node root = document_read(bytes, size, &RULES, &found);
    const problem *first = found.count ? found.items : &(problem){.text = "no mistake"};
    if (first->line != line || !strstr(first->text, expected)) {
        fail_msg("wanted line %zu: %s\ngot line %zu: %s", line, expected, first->line, first->text);
    }
    document_free(&root);
    problems_free(&found);
}

static buffer widen(const uint32_t *units, size_t unit_size, bool big_endian) {
    buffer wide = {0};
    for (; *units; units++) {
        for (size_t i = 0; i < unit_size; i++) {
            buffer_add_unsigned(&wide, *units >> 8 * (big_endian ? unit_size - 1 - i : i), 1);
        }
    }
    return wide;
}

static void every_unicode_encoding_reads_alike_with_or_without_its_mark(void **state) {
    static const uint32_t UTF16[] = {0xfeff, '[', '"', 0xe9, 0x8349, 0xd83c, 0xdf3f, '"', ']', 0};
    static const uint32_t UTF32[] = {0xfeff, '[', '"', 0xe9, 0x8349, 0x1f33f, '"', ']', 0};
    for (int form = 0; form < 8; form++) {
        buffer wide = widen((form & 4 ? UTF32 : UTF16) + (form & 1), form & 4 ? 4 : 2, form & 2);
        expect_json(wide.bytes, wide.size, "[\"é草🌿\"]");
        buffer_free(&wide);
    }
    expect_text("\xef\xbb\xbf[\"é\\u8349\\ud83c\\udf3f\"]", "[\"é草🌿\"]");
}

static void half_a_surrogate_pair_in_utf16_is_a_mistake(void **state) {
    buffer wide = widen((const uint32_t[]){'[', '"', 0xd83c, '"', ']', 0}, 2, false);
    expect_mistake(wide.bytes, wide.size, 1, "expected UTF-8");
    buffer_free(&wide);
}

static void comments_and_trailing_commas_go_but_not_from_strings(void **state) {
    expect_text("# top\n{ // it's \"caf\xe9\"\n \"a\" /* x\n */: [1, 2, /**/ ],\u00a0"
                "\"b\": \"//,] /* \\\" */\", } // end",
                "{\"a\":[1,2],\"b\":\"//,] /* \\\" */\"}");
}

static void numbers_may_be_written_loosely(void **state) {
    expect_text("[+1, .5, -.5, 2., 007, 1E2, "
                "0.250000000000000000000000000000000000000000000000000000000000000000000001]",
                "[1,0.5,-0.5,2,7,100,0.25]");
}

static void each_value_knows_its_line_whatever_ends_the_lines(void **state) {
    const char *text = "[1,\r\n2,\r3, /* \n\n */ 4,\n{\"key\":\n5}]";
    static const size_t LINES[] = {1, 2, 3, 5, 6};
    problems found = {0};
    json_node root = document_read(text, strlen(text), &RULES, &found),
              item = json_node_first(&root);
    for (size_t i = 0; i < sizeof LINES / sizeof *LINES; i++, json_node_advance(&item)) {
        assert_int_equal(json_node_line(&item), LINES[i]);
    }
    assert_null(item.value);
    document_free(&root);
}

static void a_syntax_error_names_its_line_and_its_cause(void **state) {
    static const struct {
        const char *text;
        size_t line;
        const char *message;
    } CASES[] = {
        {" // nothing", 1, "the file is empty"},
        {"\n\"rhythms\": {}", 2, "lacks the outer braces"},
        {"rhythms:\n  - a", 1, "expected JSON that starts with {"},
        {"{}\n{}", 2, "text after the end"},
        {"{\n\"a\": [1,\n2}", 3, "] to close the [ of line 2"},
        {"{\"a\": 1,\n", 1, "the end of the file"},
        {"{\"a\": 1\n\"b\": 2}", 1, "a comma is missing"},
        {"{\"a\" 1}", 1, "expected a colon"},
        {"{a: 1}", 1, "expected a key in double quotes"},
        {"[1,,2]", 1, "expected a value"},
        {"{\n“a”: 1}", 2, "typographic quotes"},
        {"{\"a\": \"b”}\n", 1, "typographic quotes"},
        {"{'a': 1}", 1, "not single ones"},
        {"[\n\"a\n\"]", 2, "expected a closing quote"},
        {"[\"caf\xe9\"]", 1, "expected UTF-8"},
        {"[\"\xc0\xaf\"]", 1, "expected UTF-8"},
        {"[\"C:\\scenes\"]", 1, "a backslash itself"},
        {"[\"\\ud83c\"]", 1, "a whole character"},
        {"{}\n/* never\n\n", 2, "never closed"},
        {"[[[[\n[]]]]]", 2, "nested too deeply"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        expect_mistake(CASES[i].text, strlen(CASES[i].text), CASES[i].line, CASES[i].message);
    }
    expect_mistake("{} \0{", 5, 1, "the byte 0x00");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_unicode_encoding_reads_alike_with_or_without_its_mark),
        cmocka_unit_test(half_a_surrogate_pair_in_utf16_is_a_mistake),
        cmocka_unit_test(comments_and_trailing_commas_go_but_not_from_strings),
        cmocka_unit_test(numbers_may_be_written_loosely),
        cmocka_unit_test(each_value_knows_its_line_whatever_ends_the_lines),
        cmocka_unit_test(a_syntax_error_names_its_line_and_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
