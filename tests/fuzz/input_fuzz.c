/* Any message is either inputs or a named mistake, and an input survives its binary form unchanged.
 */
#include <assert.h>
#include <string.h>

#include "protocol/input.h"

static void check_round_trip(const input *first) {
    buffer binary = {0};
    buffer again = {0};
    input second;
    input_write_binary(first, &binary);
    const uint8_t *bytes = binary.bytes;
    size_t size = binary.size;
    const char *error = input_read_binary(&second, &bytes, &size);
    assert(!error && size == 0);
    input_write_binary(&second, &again);
    assert(binary.size == again.size && memcmp(binary.bytes, again.bytes, binary.size) == 0);
    buffer_free(&binary);
    buffer_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    input sent;
    if (!input_read_text(&sent, bytes, size, 0)) {
        check_round_trip(&sent);
    }
    while (size > 0 && !input_read_binary(&sent, &bytes, &size)) {
        check_round_trip(&sent);
    }
    return 0;
}
