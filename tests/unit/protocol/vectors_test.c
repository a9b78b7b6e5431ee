/* The golden vectors, which the browser's decoder passes too. */
#include "../check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "protocol/input.h"
#include "protocol/message.h"
#include "protocol/stream.h"

static cJSON *load(const char *path) {
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    cJSON *json = json_parse(text, fread(text, 1, sizeof text, file));
    fclose(file);
    assert_non_null(json);
    return json;
}

static buffer from_hex(const cJSON *vector) {
    buffer bytes = {0};
    for (const char *hex = json_text(vector, "hex"); *hex; hex += 2) {
        buffer_add_unsigned(&bytes, strtoul((char[]){hex[0], hex[1], 0}, NULL, 16), 1);
    }
    return bytes;
}

static void assert_same_bytes(const buffer *a, const buffer *b) {
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->bytes, b->bytes, a->size);
}

static void check_state(const stream *decoder, const cJSON *vector) {
    assert_int_equal(stream_checksum(decoder), json_member(vector, "checksum")->valuedouble);
    buffer text = {0};
    stream_write_json(decoder, &text);
    cJSON *state = json_parse(text.bytes, text.size);
    if (!cJSON_Compare(state, json_member(vector, "state"), true)) {
        fail_msg("decoded %s", buffer_text(&text));
    }
    cJSON_Delete(state);
    buffer_free(&text);
}

/* The encoder, given the states that the decoder found, must write the very same frames. */
static void check_encoding(stream *encoder, const stream *decoder, const buffer *frame) {
    buffer written = {0};
    if (frame->bytes && frame->bytes[0] == MESSAGE_KEYFRAME) {
        assert_int_equal(stream_read(encoder, frame->bytes, frame->size), STREAM_OK);
        stream_write_keyframe(encoder, &written);
    } else {
        stream_write_delta(encoder, decoder->slots, decoder->events, decoder->event_count,
                           &written);
    }
    assert_same_bytes(&written, frame);
    buffer_free(&written);
}

static void check_stream(const cJSON *vector) {
    char *text = cJSON_PrintUnformatted(json_member(vector, "hello"));
    hello greeting;
    assert_null(hello_read(&greeting, (uint8_t *)text, strlen(text)));
    stream decoder;
    stream encoder;
    stream_init(&decoder, &greeting.layout, greeting.rate);
    stream_init(&encoder, &greeting.layout, greeting.rate);

    for (const cJSON *each = json_member(vector, "frames")->child; each; each = each->next) {
        buffer frame = from_hex(each);
        const char *error = json_text(each, "error");
        stream_status status = stream_read(&decoder, frame.bytes, frame.size);
        assert_string_equal(stream_status_name(status), error ? error : "ok");
        if (!error) {
            check_state(&decoder, each);
            check_encoding(&encoder, &decoder, &frame);
        }
        buffer_free(&frame);
    }
    stream_free(&decoder);
    stream_free(&encoder);
    layout_free(&greeting.layout);
    free(text);
}

static void golden_streams_decode_and_encode_exactly(void **state) {
    cJSON *vectors = load("protocol/vectors/streams.json");
    assert_true(cJSON_GetArraySize(vectors) >= 10);
    for (const cJSON *each = vectors->child; each; each = each->next) {
        check_stream(each);
    }
    cJSON_Delete(vectors);
}

static void assert_encodes_as(const input *read, const buffer *expected) {
    buffer written = {0};
    input_write_binary(read, &written);
    assert_same_bytes(&written, expected);
    buffer_free(&written);
}

static void both_forms_of_an_input_mean_the_same(void **state) {
    cJSON *vectors = load("protocol/vectors/inputs.json");
    for (const cJSON *each = json_member(vectors, "accepted")->child; each; each = each->next) {
        buffer expected = from_hex(each);
        input from_json;
        char *text = cJSON_PrintUnformatted(json_member(each, "json"));
        assert_null(input_read_text(&from_json, (const uint8_t *)text, strlen(text), 0));
        assert_encodes_as(&from_json, &expected);

        input from_binary;
        const uint8_t *bytes = expected.bytes;
        size_t size = expected.size;
        assert_null(input_read_binary(&from_binary, &bytes, &size));
        assert_int_equal(size, 0);

        assert_encodes_as(&from_binary, &expected);
        assert_true(from_json.type != INPUT_POINTER ||
                    from_json.pointer.x == from_binary.pointer.x);
        free(text);
        buffer_free(&expected);
    }
    cJSON_Delete(vectors);
}

static bool has_vector(const cJSON *vectors, const char *type, const char *key) {
    for (const cJSON *each = json_member(vectors, "accepted")->child; each; each = each->next) {
        const cJSON *json = json_member(each, "json");
        if (strcmp(json_text(json, "type"), type) == 0 && json_member(json, key)) {
            return true;
        }
    }
    return false;
}

/* The browser writes every vector, so this holds its table to ours. */
static void every_field_that_a_viewer_can_send_has_a_vector(void **state) {
    cJSON *vectors = load("protocol/vectors/inputs.json");
    for (const input_kind *kind = &INPUT_KINDS[1]; kind->name; kind++) {
        assert_true(kind->server_only || has_vector(vectors, kind->name, "type"));
        for (const input_field *key = kind->fields; key->name && !kind->server_only; key++) {
            if (!has_vector(vectors, kind->name, key->name)) {
                fail_msg("no vector gives the %s of a %s", key->name, kind->name);
            }
        }
    }
    cJSON_Delete(vectors);
}

static void malformed_inputs_are_refused(void **state) {
    cJSON *vectors = load("protocol/vectors/inputs.json");
    for (const cJSON *each = json_member(vectors, "refused")->child; each; each = each->next) {
        input read;
        const char *text = json_text(each, "text");
        if (text) {
            assert_non_null(input_read_text(&read, (const uint8_t *)text, strlen(text), 0));
            continue;
        }
        buffer message = from_hex(each);
        const uint8_t *bytes = message.bytes;
        size_t size = message.size;
        assert_non_null(input_read_binary(&read, &bytes, &size));
        buffer_free(&message);
    }
    cJSON_Delete(vectors);
}

static const char *problem_with_group(const char *path, const char *type, const char *predictor) {
    buffer text = {0};
    buffer_printf(&text,
                  "{\"protocol\":1,\"rate\":20,\"epoch\":1,\"layout\":{\"events\":[],\"groups\":"
                  "[{\"path\":[%s],\"fields\":[{\"name\":\"x\",\"type\":\"%s\","
                  "\"predictor\":\"%s\"}]}]}}",
                  path, type, predictor);
    hello greeting;
    const char *problem = hello_read(&greeting, text.bytes, text.size);
    layout_free(&greeting.layout);
    buffer_free(&text);
    return problem;
}

static void a_layout_outside_version_1_is_refused(void **state) {
    assert_null(problem_with_group("\"a\",\"b\"", "bool", "held"));
    assert_non_null(problem_with_group("\"a\",\"b\",\"c\"", "bool", "held"));
    assert_non_null(problem_with_group("", "color", "held"));
    assert_non_null(problem_with_group("", "bool", "cubic"));
}

static void a_pong_reads_back(void **state) {
    buffer message = {0};
    pong_write(&(pong){.t_ms = -12.5, .time_s = 3.456e7, .epoch = 9}, FORM_BINARY, &message);
    pong read;
    assert_false(pong_read(&read, message.bytes, message.size - 1));
    assert_true(pong_read(&read, message.bytes, message.size));
    assert_true(read.t_ms == -12.5 && read.time_s == 3.456e7 && read.epoch == 9);
    buffer_free(&message);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(golden_streams_decode_and_encode_exactly),
        cmocka_unit_test(both_forms_of_an_input_mean_the_same),
        cmocka_unit_test(every_field_that_a_viewer_can_send_has_a_vector),
        cmocka_unit_test(malformed_inputs_are_refused),
        cmocka_unit_test(a_layout_outside_version_1_is_refused),
        cmocka_unit_test(a_pong_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
