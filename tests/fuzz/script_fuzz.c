/* Any bytes are either a script or a reported mistake. A script is in order, and the wire takes
 * each of its inputs. */
#include <assert.h>

#include "authored/script.h"

static void check_input(const input *sent) {
    buffer message = {0};
    input_write_binary(sent, &message);
    const uint8_t *bytes = message.bytes;
    size_t size = message.size;
    input received;
    const char *error = input_read_binary(&received, &bytes, &size);
    assert(!error && size == 0);
    buffer_free(&message);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    problems found = {0};
    script read;
    bool is_read = script_read(&read, bytes, size, &found);
    assert(is_read == (found.mistake_count == 0));
    assert(found.count == 0 || found.items[0].line > 0);
    for (size_t i = 0; i < read.count; i++) {
        assert(i == 0 || read.entries[i - 1].at_s <= read.entries[i].at_s);
        check_input(&read.entries[i].sent);
    }
    script_free(&read);
    problems_free(&found);
    return 0;
}
