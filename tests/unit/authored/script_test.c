#include <string.h>

#include "../check.h"
#include "authored/script.h"

static script script_of(const char *text) {
    script read;
    problems found = {0};
    assert_true(script_read(&read, text, strlen(text), &found));
    return read;
}

static void a_line_gets_a_viewer_a_time_and_the_wires_grid(void **state) {
    script read = script_of("{\"at\":1.5,\"type\":\"pointer\",\"phase\":\"up\",\"x\":1.3,\"y\":2}\n"
                            "{\"at\":2,\"viewer\":7,\"type\":\"ping\",\"t\":-4}");
    assert_int_equal(read.count, 2);
    assert_int_equal(read.entries[0].viewer, 1);
    assert_int_equal(read.entries[0].sent.pointer.phase, POINTER_UP);
    assert_near(read.entries[0].sent.pointer.t_ms, 1500, 0);
    assert_near(read.entries[0].sent.pointer.x, 1.25, 0);
    assert_int_equal(read.entries[1].viewer, 7);
    assert_near(read.entries[1].sent.ping.t_ms, -4, 0);
    script_free(&read);
}

static void lines_are_sorted_by_time_and_ties_keep_their_order(void **state) {
    buffer text = {0};
    for (int i = 0; i < 300; i++) {
        buffer_printf(&text, "{\"at\":%d,\"viewer\":%d,\"type\":\"pet\"} ", 2 - i % 3, i);
    }
    script read = script_of(buffer_text(&text));
    for (size_t i = 0; i < 300; i++) {
        assert_int_equal(read.entries[i].viewer, 2 - i / 100 + 3 * (i % 100));
    }
    script_free(&read);
    buffer_free(&text);
}

static void a_script_is_read_as_leniently_as_a_scene(void **state) {
    script read = script_of("\xef\xbb\xbf# a tilt\r\n\r\n"
                            "{\"At\":\"1\",\"TYPE\":\"Tilt\",\"On\":\"False\",}, // off\r\n"
                            "[{\"at\":2,\r\n\"type\":\"viewer\",\"reducedMotion\":true}]");
    assert_int_equal(read.count, 2);
    assert_false(read.entries[0].sent.tilt.on);
    assert_int_equal(read.entries[0].line, 3);
    assert_int_equal(read.entries[1].sent.viewer.reduced_motion, SWITCH_ON);
    assert_int_equal(read.entries[1].sent.viewer.hidden, SWITCH_UNCHANGED);
    script_free(&read);

    read = script_of("");
    assert_int_equal(read.count, 0);
    script_free(&read);
}

static void every_bad_line_is_reported_with_its_number(void **state) {
    static const char *const LINES[][2] = {
        {"{\"type\":\"pet\"}", "needs \"at\""},
        {"{\"at\":-1,\"type\":\"pet\"}", "at: must be a number from 0"},
        {"{\"at\":1,\"type\":\"pet\"", "to close the { of line 3"},
        {"{\"at\":1,\"type\":\"pointr\"}", "did you mean \"pointer\"?"},
        {"hello", "expected an object"},
        {"{\"at\":1,\"type\":\"pet\",\"veiwer\":2}", "did you mean \"viewer\"?"},
        {"{\"at\":1,\"type\":\"pet\",\"x\":2}", "x: does not belong"},
        {"{\"at\":1,\"type\":\"pet\",", "expected a key"},
        {"{\"at\":1,\"type\":\"pointer\",\"phase\":\"move\"}", "x and y must be"},
        {"{\"at\":1,\"type\":\"nudge\",\"x\":1e999}", "x: must be a finite number"},
        {"{\"at\":1,\"at\":2,\"type\":\"pet\"}", "repeated key"},
        {"{\"at\":1}", "type must be"},
    };
    const size_t count = sizeof LINES / sizeof *LINES;
    buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&text, "%s\n", LINES[i][0]);
    }
    script read;
    problems found = {0};
    assert_false(script_read(&read, text.bytes, text.size, &found));
    assert_int_equal(read.count, 0);
    assert_int_equal(found.count, count);
    for (size_t i = 0; i < count; i++) {
        if (found.items[i].line != i + 1 || !strstr(found.items[i].text, LINES[i][1])) {
            fail_msg("line %zu gave %zu: %s", i + 1, found.items[i].line, found.items[i].text);
        }
    }
    problems_free(&found);
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_gets_a_viewer_a_time_and_the_wires_grid),
        cmocka_unit_test(lines_are_sorted_by_time_and_ties_keep_their_order),
        cmocka_unit_test(a_script_is_read_as_leniently_as_a_scene),
        cmocka_unit_test(every_bad_line_is_reported_with_its_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
