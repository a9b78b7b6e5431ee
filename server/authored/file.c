#include "authored/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_SIZE = 16 * 1024 };

static bool read_stream(FILE *stream, size_t wanted, buffer *out) {
    while (wanted > 0 && !feof(stream) && !ferror(stream)) {
        uint8_t chunk[CHUNK_SIZE];
        size_t size = fread(chunk, 1, wanted < sizeof chunk ? wanted : sizeof chunk, stream);
        buffer_add(out, chunk, size);
        wanted -= size;
    }
    return !ferror(stream);
}

bool file_read(const char *path, size_t max_bytes, buffer *out, problems *found) {
    bool is_input = strcmp(path, "-") == 0;
    FILE *stream = is_input ? stdin : fopen(path, "rb");
    bool is_read = stream && read_stream(stream, max_bytes + 1, out);
    if (!is_read) {
        problems_add(found, PROBLEM_MISTAKE, 0, "cannot read it: %s", strerror(errno));
    }
    if (stream && !is_input) {
        fclose(stream);
    }
    return is_read;
}

void file_print_problems(const char *path, const problems *found) {
    buffer text = {0};
    problems_write(found, path, &text);
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
}

void file_fill_standard_streams(void) {
    int spare;
    do {
        spare = open("/dev/null", O_RDWR);
    } while (spare >= 0 && spare <= STDERR_FILENO);
    if (spare >= 0) {
        close(spare);
    }
}
