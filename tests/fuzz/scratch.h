/* A folder of one input's own, for the parsers that read files. */
#pragma once

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"

enum { SCRATCH_MOST_FILES = 4 };

typedef struct scratch {
    char folder[32];
    buffer paths[SCRATCH_MOST_FILES];
    int count;
} scratch;

static inline scratch scratch_open(void) {
    scratch self = {.folder = "/tmp/meadow-fuzz-XXXXXX"};
    const char *made = mkdtemp(self.folder);
    assert(made);
    return self;
}

/* Returns the file's path. */
static inline const char *scratch_write(scratch *self, const char *name, const void *bytes,
                                        size_t size) {
    assert(self->count < SCRATCH_MOST_FILES);
    buffer *path = &self->paths[self->count++];
    buffer_printf(path, "%s/%s", self->folder, name);
    FILE *file = fopen(buffer_text(path), "wb");
    assert(file);
    fwrite(bytes, 1, size, file);
    fclose(file);
    return buffer_text(path);
}

static inline void scratch_remove(scratch *self) {
    for (int i = 0; i < self->count; i++) {
        unlink(buffer_text(&self->paths[i]));
        buffer_free(&self->paths[i]);
    }
    rmdir(self->folder);
}
