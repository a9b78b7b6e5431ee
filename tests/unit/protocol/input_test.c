/* Targets, and kinds of input that the shipped table has no example of. */
#include "../check.h"

#include <string.h>

#include "protocol/input.h"

typedef struct command {
    unsigned type;
    char name[INPUT_NAME_SIZE];
    double value;
    uint64_t key;
} command;

static const input_kind COMMANDS[] = {
    [1] = {"set",
           .fields = {{"name", INPUT_FIELD_NAME, offsetof(command, name), .mistake = "name"},
                      {"value", INPUT_FIELD_NUMBER, offsetof(command, value), .mistake = "value"},
                      {"key", INPUT_FIELD_WHOLE, offsetof(command, key), .mistake = "key"}},
           .server_only = true},
    {0},
};

static void a_server_only_kind_travels_but_no_viewer_can_send_it(void **state) {
    buffer written = {0};
    input_codec_write_binary(COMMANDS, &(command){1, "goals", -7.5, JSON_WHOLE_MAX}, &written);

    command read = {0};
    const uint8_t *bytes = written.bytes;
    assert_null(input_codec_read_binary(COMMANDS, false, &read, &bytes, &(size_t){written.size}));
    assert_ptr_equal(bytes, written.bytes + written.size);
    assert_string_equal(read.name, "goals");
    assert_true(read.type == 1 && read.value == -7.5 && read.key == JSON_WHOLE_MAX);

    bytes = written.bytes;
    assert_string_equal(
        input_codec_read_binary(COMMANDS, true, &(command){0}, &bytes, &(size_t){written.size}),
        "unknown type");
    assert_int_equal(input_codec_find(COMMANDS, true, "set"), 0);
    buffer_free(&written);
}

static input from_text(const char *json) {
    input read;
    assert_null(input_read_text(&read, (const uint8_t *)json, strlen(json), 12));
    return read;
}

static void an_input_targets_one_name_and_a_bare_nudge_the_cloud(void **state) {
    input sent = from_text("{\"type\":\"nudge\",\"x\":1}");
    assert_true(input_targets(&sent, "cloud"));
    sent = from_text("{\"type\":\"nudge\",\"x\":1,\"target\":\"ball\"}");
    assert_true(input_targets(&sent, "ball") && !input_targets(&sent, "cloud"));
    sent = from_text("{\"type\":\"pet\",\"target\":\"ball\"}");
    assert_false(input_targets(&sent, "ball"));
}

static void what_json_leaves_out_has_its_default(void **state) {
    assert_true(from_text("{\"type\":\"pointer\",\"phase\":\"leave\"}").pointer.t_ms == 12);
    assert_true(from_text("{\"type\":\"focus\",\"target\":\"gate\"}").focus.on);
    assert_true(from_text("{\"type\":\"tilt\",\"beta\":1,\"gamma\":2}").tilt.on);
    assert_false(from_text("{\"type\":\"tilt\",\"on\":true,\"angle\":90}").tilt.on);
    assert_int_equal(from_text("{\"type\":\"viewer\"}").viewer.hidden, SWITCH_UNCHANGED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_only_kind_travels_but_no_viewer_can_send_it),
        cmocka_unit_test(an_input_targets_one_name_and_a_bare_nudge_the_cloud),
        cmocka_unit_test(what_json_leaves_out_has_its_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
