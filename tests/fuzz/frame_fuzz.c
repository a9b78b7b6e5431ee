/* A hello, a NUL, and then frames that each follow a byte of length. Whatever decodes must be JSON,
 * and must give a newcomer the same state. */
#include <assert.h>
#include <string.h>

#include "base/json.h"
#include "protocol/message.h"
#include "protocol/stream.h"

static void check_state(const stream *decoder, unsigned rate) {
    buffer out = {0};
    stream_write_json(decoder, &out);
    cJSON *state = json_parse(out.bytes, out.size);
    assert(state);
    cJSON_Delete(state);

    stream newcomer;
    stream_init(&newcomer, decoder->layout, rate);
    buffer_clear(&out);
    stream_write_keyframe(decoder, &out);
    stream_status status = stream_read(&newcomer, out.bytes, out.size);
    size_t size = decoder->layout->slot_count * sizeof *decoder->slots;
    assert(status == STREAM_OK && memcmp(newcomer.slots, decoder->slots, size) == 0 &&
           memcmp(newcomer.slopes, decoder->slopes, size) == 0);
    stream_free(&newcomer);
    buffer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const uint8_t *end = bytes + size;
    const uint8_t *at = memchr(bytes, 0, size);
    hello greeting;
    if (!at || hello_read(&greeting, bytes, (size_t)(at++ - bytes))) {
        return 0;
    }
    stream decoder;
    stream_init(&decoder, &greeting.layout, greeting.rate);
    for (; at < end && *at < end - at; at += 1 + *at) {
        stream_status status = stream_read(&decoder, at + 1, *at);
        /* The fuzzer cannot guess checksums, so a wrong one is let pass. */
        decoder.started |= status == STREAM_BAD_CHECKSUM;
        if (decoder.started) {
            check_state(&decoder, greeting.rate);
        }
    }
    stream_free(&decoder);
    layout_free(&greeting.layout);
    return 0;
}
