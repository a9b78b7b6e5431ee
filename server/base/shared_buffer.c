#include "base/shared_buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

shared_buffer *shared_buffer_make(const void *bytes, size_t size) {
    shared_buffer *self = memory_resize(NULL, sizeof *self + size + 1, 1);
    atomic_init(&self->holders, 1);
    self->size = size;
    if (size > 0) {
        memcpy(self->bytes, bytes, size);
    }
    self->bytes[size] = 0;
    return self;
}

shared_buffer *shared_buffer_hold(shared_buffer *self) {
    atomic_fetch_add_explicit(&self->holders, 1, memory_order_relaxed);
    return self;
}

void shared_buffer_drop(shared_buffer *self) {
    if (self && atomic_fetch_sub_explicit(&self->holders, 1, memory_order_acq_rel) == 1) {
        free(self);
    }
}
