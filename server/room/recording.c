#include "room/recording.h"

#include <string.h>

static const char SIGNATURE[] = "meadow recording\n";
enum { SIGNATURE_SIZE = sizeof SIGNATURE - 1, FORMAT_BYTES = 4, SIZE_BYTES = 4 };

void recording_write_signature(buffer *out) {
    buffer_add_text(out, SIGNATURE);
    buffer_add_unsigned(out, RECORDING_FORMAT, FORMAT_BYTES);
}

void recording_write(const record *next, buffer *out) {
    buffer_add_unsigned(out, next->type, 1);
    buffer_add_unsigned(out, next->size, SIZE_BYTES);
    buffer_add(out, next->bytes, next->size);
}

const char *recording_open(recording *self, const uint8_t *bytes, size_t size) {
    *self = (recording){.bytes = bytes, .size = size, .at = SIGNATURE_SIZE + FORMAT_BYTES};
    if (size < self->at || memcmp(bytes, SIGNATURE, SIGNATURE_SIZE) != 0) {
        return "it is not a Meadow recording";
    }
    if (bytes_read_unsigned(bytes + SIGNATURE_SIZE, FORMAT_BYTES) > RECORDING_FORMAT) {
        return "it was written by a newer release";
    }
    return NULL;
}

recording_status recording_next(recording *self, record *next) {
    size_t left = self->size - self->at;
    if (left < 1 + SIZE_BYTES) {
        return left == 0 ? RECORDING_ENDED : RECORDING_CUT;
    }
    const uint8_t *start = self->bytes + self->at;
    *next = (record){
        .type = start[0],
        .bytes = start + 1 + SIZE_BYTES,
        .size = bytes_read_unsigned(start + 1, SIZE_BYTES),
    };
    if (next->size > left - 1 - SIZE_BYTES) {
        return RECORDING_CUT;
    }
    self->at += 1 + SIZE_BYTES + next->size;
    return RECORDING_MORE;
}
