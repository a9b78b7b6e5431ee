/* A fuzzer's input as lines of text, for the parsers that take C strings. */
#pragma once

#include <string.h>

#include "base/buffer.h"

enum { MOST_LINES = 16 };

/* Lines past `count` are empty. The last holds all that is left. Free `text`. */
typedef struct lines {
    buffer text;
    char *at[MOST_LINES];
    int count;
} lines;

static inline lines lines_split(const uint8_t *bytes, size_t size) {
    lines self = {0};
    buffer_add(&self.text, bytes, size);
    buffer_add(&self.text, "", 1);
    char *rest = (char *)self.text.bytes;
    for (int i = 0; i < MOST_LINES; i++) {
        self.at[i] = rest;
        self.count = *rest ? i + 1 : self.count;
        rest += strcspn(rest, "\n");
        if (*rest && i + 1 < MOST_LINES) {
            *rest++ = '\0';
        }
    }
    return self;
}
