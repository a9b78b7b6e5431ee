#include <string.h>

#include "../check.h"
#include "reading.h"

static void repeat(buffer *out, const char *text, size_t times) {
    for (size_t i = 0; i < times; i++) {
        buffer_add_text(out, text);
    }
}

/* Frees `text`. NULL: it is taken. */
static void expect_refusal(buffer text, const char *expected) {
    if (expected) {
        expect_report(buffer_text(&text), expected);
    } else {
        scene read = scene_of(buffer_text(&text));
        scene_free(&read);
    }
    buffer_free(&text);
}

static buffer nested(size_t levels, const char *keys) {
    buffer text = {0};
    buffer_add_text(&text, "{'parts':[");
    for (size_t i = 0; i < levels; i++) {
        buffer_printf(&text, "{%s'children':[", keys);
    }
    repeat(&text, "]}", levels + 1);
    return text;
}

static buffer with_rhythms(size_t count) {
    buffer text = {0};
    buffer_add_text(&text, "{'rhythms':{");
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&text, "'r%zu':{'period':1},", i);
    }
    buffer_add_text(&text, "},'parts':[{'animation':{'rhythm':'r63'}}]}");
    return text;
}

static void parts_nest_32_levels_deep(void **state) {
    expect_refusal(nested(32, "'scatter':{'count':1,'clear':[[9,9,1]]},"), NULL);
    expect_refusal(nested(33, ""), "the limit is 32 levels");
    expect_refusal(nested(10000, ""), "the limit is 32 levels");
}

static void a_scene_has_64_rhythms(void **state) {
    expect_refusal(with_rhythms(64), NULL);
    expect_refusal(with_rhythms(65), "the limit is 64 rhythms");
}

static void copies_and_their_children_count_as_parts(void **state) {
    scene full = scene_of("{'parts':[{'scatter':{'count':1000},"
                          "'children':[{},{'scatter':{'count':198}}]}]}");
    assert_int_equal(full.placed_count, 200000);
    scene_free(&full);
    expect_report("{'parts':[{},{'scatter':{'count':200000}}]}",
                  "parts[1].scatter: brings the parts to 200001, and the limit is 200000");
}

static void nested_scatter_cannot_overflow_the_count(void **state) {
    expect_refusal(nested(32, "'scatter':{'count':65536},"), "the limit is 200000");
}

static void a_file_has_8_mib(void **state) {
    buffer text = {0};
    buffer_add_text(&text, "{}");
    size_t padding = 8 * 1024 * 1024 - 1;
    memset(buffer_extend(&text, padding), ' ', padding);
    expect_refusal(text, "the limit is 8388608 bytes");

    scene_limits limits = scene_limits_default();
    limits.file_bytes = 2;
    assert_int_equal(report_on("{}", &limits).size, 0);
}

static void a_flood_of_warnings_hides_no_mistake(void **state) {
    buffer text = {0};
    buffer_add_text(&text, "{'parts':[");
    repeat(&text, "{'animation':{'glow':1}},", PROBLEMS_MAX_KEPT + 5);
    buffer_add_text(&text, "{'shape':'cube'}]}");
    buffer report = report_on(buffer_text(&text), NULL);
    assert_non_null(strstr(buffer_text(&report), "unknown shape"));
    assert_non_null(strstr(buffer_text(&report), "s: and 5 more\n"));
    buffer_free(&report);
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_nest_32_levels_deep),
        cmocka_unit_test(a_scene_has_64_rhythms),
        cmocka_unit_test(copies_and_their_children_count_as_parts),
        cmocka_unit_test(nested_scatter_cannot_overflow_the_count),
        cmocka_unit_test(a_file_has_8_mib),
        cmocka_unit_test(a_flood_of_warnings_hides_no_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
