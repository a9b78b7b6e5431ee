#include <string.h>

#include "../check.h"
#include "clients/bot/socket/framing.h"
#include "clients/bot/socket/handshake.h"

static bool transcribe(void *owner, opcode kind, const uint8_t *payload, size_t size) {
    buffer_printf(owner, "%u:", (unsigned)kind);
    buffer_add(owner, payload, size);
    buffer_add_text(owner, ";");
    return true;
}

static const char *problem_with(const char *bytes, size_t size) {
    framing reader = {0};
    buffer heard = {0};
    const char *problem = framing_read(&reader, (const uint8_t *)bytes, size, transcribe, &heard);
    framing_free(&reader);
    buffer_free(&heard);
    return problem;
}

static void messages_are_the_same_however_the_bytes_are_cut(void **state) {
    (void)state;
    static const uint8_t wire[] = "\x82\x02hi"
                                  "\x01\x03Hel"
                                  "\x89\x01?"
                                  "\x80\x02lo"
                                  "\x82\x7e\x00\x03two"
                                  "\x82\x7f\0\0\0\0\0\0\0\x03six"
                                  "\x8a\x00";
    const size_t size = sizeof wire - 1;
    for (size_t piece = 1; piece <= size; piece++) {
        framing reader = {0};
        buffer heard = {0};
        for (size_t at = 0; at < size; at += piece) {
            size_t taken = piece < size - at ? piece : size - at;
            assert_null(framing_read(&reader, wire + at, taken, transcribe, &heard));
        }
        assert_string_equal(buffer_text(&heard), "2:hi;9:?;1:Hello;2:two;2:six;10:;");
        assert_int_equal(reader.rest.capacity + reader.fragments.capacity, 0);
        buffer_free(&heard);
    }
}

static void a_frame_that_breaks_the_rules_is_refused(void **state) {
    (void)state;
    assert_non_null(problem_with("\x82\x80", 2));         /* masked */
    assert_non_null(problem_with("\xc2\x00", 2));         /* compressed */
    assert_non_null(problem_with("\x83\x00", 2));         /* no such opcode */
    assert_non_null(problem_with("\x80\x00", 2));         /* continues nothing */
    assert_non_null(problem_with("\x02\x00\x82\x00", 4)); /* interrupts a message */
    assert_non_null(problem_with("\x09\x00", 2));         /* half a ping */
    assert_non_null(problem_with("\x82\x7f\xff\xff\xff\xff\xff\xff\xff\xff", 10));
}

static void a_frame_is_masked_as_in_the_rfcs_example(void **state) {
    (void)state;
    buffer out = {0};
    framing_write(OPCODE_TEXT, (const uint8_t *)"Hello", 5, (uint8_t[]){0x37, 0xfa, 0x21, 0x3d},
                  &out);
    assert_int_equal(out.size, 11);
    assert_memory_equal(out.bytes, "\x81\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58", 11);

    buffer_clear(&out);
    framing_write(OPCODE_BINARY, (uint8_t[256]){0}, 256, (uint8_t[4]){0}, &out);
    assert_memory_equal(out.bytes, "\x82\xfe\x01\x00", 4);
    buffer_free(&out);
}

/* Gives it the answer a byte at a time, after the RFC's own sample key. */
static handshake_status answer(const char *text, ending *why) {
    handshake asked = {.subprotocol = "chat"};
    memcpy(asked.nonce, "the sample nonce", sizeof asked.nonce);
    handshake_status status = HANDSHAKE_INCOMPLETE;
    for (; *text && status == HANDSHAKE_INCOMPLETE; text++) {
        status = handshake_read(&asked, (const uint8_t *)text, 1, why);
    }
    buffer_free(&asked.answer);
    return status;
}

#define SWITCHING "HTTP/1.1 101 OK\r\nsec-websocket-accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"

static void a_handshake_needs_the_right_key_and_subprotocol(void **state) {
    (void)state;
    ending why;
    assert_int_equal(answer(SWITCHING "Sec-WebSocket-Protocol:chat\r\n\r\n", &why),
                     HANDSHAKE_ACCEPTED);
    assert_int_equal(answer(SWITCHING "\r\n", &why), HANDSHAKE_ENDED);
    assert_string_equal(why.reason, "the server does not speak chat");
    answer("HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: x\r\n\r\n", &why);
    assert_non_null(strstr(why.reason, "Accept is wrong"));
    answer("SSH-2.0", &why);
    assert_non_null(strstr(why.reason, "not HTTP"));
}

static void a_refusal_keeps_its_reason_but_no_control_character(void **state) {
    (void)state;
    ending why;
    answer("HTTP/1.1 503 Busy\r\nMeadow-Reason: full\x1b[2J\r\n\r\n", &why);
    assert_int_equal(why.kind, ENDING_REFUSED);
    assert_int_equal(why.code, 503);
    assert_string_equal(why.reason, "full?[2J");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_are_the_same_however_the_bytes_are_cut),
        cmocka_unit_test(a_frame_that_breaks_the_rules_is_refused),
        cmocka_unit_test(a_frame_is_masked_as_in_the_rfcs_example),
        cmocka_unit_test(a_handshake_needs_the_right_key_and_subprotocol),
        cmocka_unit_test(a_refusal_keeps_its_reason_but_no_control_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
