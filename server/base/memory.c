#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

static void *or_abort(void *block) {
    if (!block) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return block;
}

void *memory_take(size_t count, size_t item_size) {
    return or_abort(calloc(count ? count : 1, item_size));
}

void *memory_resize(void *items, size_t count, size_t item_size) {
    if (count > SIZE_MAX / item_size) {
        return or_abort(NULL);
    }
    return or_abort(realloc(items, (count ? count : 1) * item_size));
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) {
        return items;
    }
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    return memory_resize(items, *capacity, item_size);
}

char *memory_copy_text(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(memory_take(size, 1), text, size);
}

void memory_give_back(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
