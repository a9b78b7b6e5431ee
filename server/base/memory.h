/* Allocation. Every size that a file or a peer can choose is bounded before it gets here, so
 * running out of memory is the machine's failure: these end the process rather than return NULL. */
#pragma once

#include <stddef.h>

/* `count` zeroed items. Release with free(). */
void *memory_take(size_t count, size_t item_size);

/* Resizes to `count` items. New ones are not zeroed. */
void *memory_resize(void *items, size_t count, size_t item_size);

/* Returns `items` with room for at least `needed`, doubling `*capacity` as required. */
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

char *memory_copy_text(const char *text);

/* Returns freed memory to the system, which glibc would keep. For after much has been freed. */
void memory_give_back(void);

/* Asks for a block that is soon to be read, without waiting for it. */
static inline void memory_prefetch(const void *block, size_t size) {
    enum { CACHE_LINE_BYTES = 64 };
    const char *start = block;
    for (size_t at = 0; at < size; at += CACHE_LINE_BYTES) {
        __builtin_prefetch(start + at);
    }
    __builtin_prefetch(start + size - (size > 0));
}
