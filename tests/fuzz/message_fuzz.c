/* What a client reads from the server, other than a hello and whole frames: a pong, the name of a
 * reason, and a frame's header. What is accepted is written back as the same bytes. */
#include <assert.h>
#include <string.h>

#include "protocol/message.h"
#include "protocol/reason.h"
#include "protocol/stream.h"

enum { RATE = 20, LAST_STEP = 48 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    buffer written = {0};
    pong answer;
    reason why = reason_read((const char *)bytes, size);
    uint64_t step = LAST_STEP;
    if (pong_read(&answer, bytes, size)) {
        pong_write(&answer, FORM_BINARY, &written);
    } else if (why != REASON_NONE) {
        buffer_add_text(&written, reason_describe(why)->name);
    } else if (stream_skim(&step, RATE, bytes, size) == STREAM_OK) {
        assert(bytes[0] == MESSAGE_KEYFRAME || step == LAST_STEP + STEPS_PER_SECOND / RATE);
        buffer_add(&written, bytes, 1);
        buffer_add_unsigned(&written, step, bytes[0] == MESSAGE_KEYFRAME ? sizeof step : 1);
    }
    assert(written.size <= size && memcmp(buffer_text(&written), bytes, written.size) == 0);
    buffer_free(&written);
    return 0;
}
