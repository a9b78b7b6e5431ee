#include "feed/parcel.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

parcel *parcel_make(const void *bytes, size_t size) {
    parcel *self = memory_resize(NULL, sizeof *self + size + 1, 1);
    atomic_init(&self->holders, 1);
    self->size = size;
    if (size > 0) {
        memcpy(self->bytes, bytes, size);
    }
    self->bytes[size] = 0;
    return self;
}

parcel *parcel_hold(parcel *self) {
    atomic_fetch_add_explicit(&self->holders, 1, memory_order_relaxed);
    return self;
}

void parcel_drop(parcel *self) {
    if (self && atomic_fetch_sub_explicit(&self->holders, 1, memory_order_acq_rel) == 1) {
        free(self);
    }
}
