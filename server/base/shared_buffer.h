/* Bytes that never change, shared between threads by counting their holders. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

typedef struct shared_buffer {
    atomic_uint holders;
    size_t size;
    uint8_t bytes[]; /* followed by a NUL */
} shared_buffer;

/* A copy of `bytes`, held once. */
shared_buffer *shared_buffer_make(const void *bytes, size_t size);
shared_buffer *shared_buffer_hold(shared_buffer *self);

/* NULL is allowed. */
void shared_buffer_drop(shared_buffer *self);
