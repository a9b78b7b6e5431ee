#include "gateway/viewers/websocket_frame.h"

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { OPCODE_TEXT = 1, OPCODE_BINARY = 2, OPCODE_CLOSE = 8, OPCODE_PING = 9, FINAL = 0x80 };
enum { MOST_SHORT_SIZE = 125, SIZE_IN_16_BITS = 126, SIZE_IN_64_BITS = 127, CODE_BYTES = 2 };

static void add_big_endian(buffer *out, uint64_t value, size_t size) {
    uint8_t *bytes = buffer_extend(out, size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(value >> 8 * (size - 1 - i));
    }
}

static void add_header(buffer *out, unsigned opcode, size_t size) {
    unsigned first = (FINAL | opcode) << 8;
    if (size <= MOST_SHORT_SIZE) {
        add_big_endian(out, first | size, 2);
    } else if (size <= UINT16_MAX) {
        add_big_endian(out, first | SIZE_IN_16_BITS, 2);
        add_big_endian(out, size, 2);
    } else {
        add_big_endian(out, first | SIZE_IN_64_BITS, 2);
        add_big_endian(out, size, 8);
    }
}

void websocket_add_message(buffer *out, message_form form, const void *bytes, size_t size) {
    add_header(out, form == FORM_JSON ? OPCODE_TEXT : OPCODE_BINARY, size);
    buffer_add(out, bytes, size);
}

/* It has a payload because libwebsockets does not tell us of an empty pong. */
void websocket_add_ping(buffer *out) {
    add_header(out, OPCODE_PING, 1);
    buffer_add_text(out, "m");
}

void websocket_add_close(buffer *out, reason why, const char *detail) {
    const reason_facts *facts = reason_describe(why);
    assert(facts->close_code != 0);
    char text[MOST_SHORT_SIZE - CODE_BYTES + 1];
    snprintf(text, sizeof text, "%s: %s", facts->name, detail ? detail : facts->meaning);
    add_header(out, OPCODE_CLOSE, CODE_BYTES + strlen(text));
    add_big_endian(out, facts->close_code, CODE_BYTES);
    buffer_add_text(out, text);
}
