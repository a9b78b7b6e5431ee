#include "clients/bot/socket/framing.h"

#include <string.h>

enum {
    FINAL_BIT = 0x80,
    RESERVED_BITS = 0x70,
    OPCODE_BITS = 0x0f,
    MASKED_BIT = 0x80,
    LENGTH_BITS = 0x7f,
    SHORT_LENGTH_MAX = 125,
    LENGTH_IN_2_BYTES = 126,
    LENGTH_IN_8_BYTES = 127,
};

typedef struct header {
    opcode kind;
    bool final;
    size_t size; /* 0 while it is incomplete */
    uint64_t payload_size;
} header;

static size_t extra_length_bytes(unsigned length_code) {
    return length_code == LENGTH_IN_8_BYTES ? 8 : length_code == LENGTH_IN_2_BYTES ? 2 : 0;
}

static const char *read_header(header *self, const uint8_t *bytes, size_t size) {
    *self = (header){0};
    if (size < 2) {
        return NULL;
    }
    if ((bytes[0] & RESERVED_BITS) || (bytes[1] & MASKED_BIT)) {
        return "a frame is masked or has reserved bits set";
    }
    size_t extra = extra_length_bytes(bytes[1] & LENGTH_BITS);
    if (size < 2 + extra) {
        return NULL;
    }
    self->kind = (opcode)(bytes[0] & OPCODE_BITS);
    self->final = bytes[0] & FINAL_BIT;
    self->size = 2 + extra;
    self->payload_size = extra ? 0 : bytes[1];
    for (size_t i = 0; i < extra; i++) {
        self->payload_size = self->payload_size << 8 | bytes[2 + i];
    }
    return NULL;
}

static const char *check_header(const framing *self, const header *frame) {
    switch (frame->kind) {
    case OPCODE_CLOSE:
    case OPCODE_PING:
    case OPCODE_PONG:
        return frame->final && frame->payload_size <= SHORT_LENGTH_MAX
                   ? NULL
                   : "a control frame is fragmented or too long";
    case OPCODE_CONTINUATION:
    case OPCODE_TEXT:
    case OPCODE_BINARY:
        if ((frame->kind == OPCODE_CONTINUATION) == (self->fragmented == OPCODE_CONTINUATION)) {
            return "a message's fragments are out of order";
        }
        return frame->payload_size <= FRAMING_MAX_MESSAGE_BYTES - self->fragments.size
                   ? NULL
                   : "a message is over 16 MiB";
    }
    return "a frame has an unknown opcode";
}

static bool take_frame(framing *self, const header *frame, const uint8_t *payload,
                       framing_handler handle, void *owner) {
    if (frame->final && frame->kind != OPCODE_CONTINUATION) {
        return handle(owner, frame->kind, payload, (size_t)frame->payload_size);
    }
    buffer_add(&self->fragments, payload, (size_t)frame->payload_size);
    if (frame->kind != OPCODE_CONTINUATION) {
        self->fragmented = frame->kind;
    }
    if (!frame->final) {
        return true;
    }
    bool go_on = handle(owner, self->fragmented, self->fragments.bytes, self->fragments.size);
    buffer_free(&self->fragments);
    self->fragmented = OPCODE_CONTINUATION;
    return go_on;
}

static void keep_rest(framing *self, const uint8_t *bytes, size_t size) {
    if (size == 0) {
        buffer_free(&self->rest);
    } else if (self->rest.size == 0) {
        buffer_add(&self->rest, bytes, size);
    } else if (bytes != self->rest.bytes) {
        memmove(self->rest.bytes, bytes, size);
        self->rest.size = size;
    }
}

void framing_free(framing *self) {
    buffer_free(&self->rest);
    buffer_free(&self->fragments);
}

const char *framing_read(framing *self, const uint8_t *bytes, size_t size, framing_handler handle,
                         void *owner) {
    if (self->rest.size > 0) {
        buffer_add(&self->rest, bytes, size);
        bytes = self->rest.bytes;
        size = self->rest.size;
    }
    for (bool go_on = true; go_on;) {
        header frame;
        const char *problem = read_header(&frame, bytes, size);
        if (!problem && frame.size > 0) {
            problem = check_header(self, &frame);
        }
        if (problem) {
            return problem;
        }
        if (frame.size == 0 || frame.payload_size > size - frame.size) {
            break;
        }
        go_on = take_frame(self, &frame, bytes + frame.size, handle, owner);
        bytes += frame.size + frame.payload_size;
        size -= frame.size + (size_t)frame.payload_size;
    }
    keep_rest(self, bytes, size);
    return NULL;
}

void framing_write(opcode kind, const uint8_t *payload, size_t size,
                   const uint8_t mask[FRAMING_MASK_BYTES], buffer *out) {
    unsigned length_code = size > UINT16_MAX         ? LENGTH_IN_8_BYTES
                           : size > SHORT_LENGTH_MAX ? LENGTH_IN_2_BYTES
                                                     : (unsigned)size;
    buffer_add_unsigned(out, FINAL_BIT | kind, 1);
    buffer_add_unsigned(out, MASKED_BIT | length_code, 1);
    for (size_t i = extra_length_bytes(length_code); i-- > 0;) {
        buffer_add_unsigned(out, (uint64_t)size >> (8 * i), 1);
    }
    buffer_add(out, mask, FRAMING_MASK_BYTES);
    uint8_t *masked = buffer_extend(out, size);
    for (size_t i = 0; i < size; i++) {
        masked[i] = payload[i] ^ mask[i % FRAMING_MASK_BYTES];
    }
}
