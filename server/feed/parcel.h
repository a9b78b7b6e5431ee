/* Bytes that never change, shared between threads by counting their holders. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

typedef struct parcel {
    atomic_uint holders;
    size_t size;
    uint8_t bytes[]; /* followed by a NUL */
} parcel;

/* A copy of `bytes`, held once. */
parcel *parcel_make(const void *bytes, size_t size);
parcel *parcel_hold(parcel *self);

/* NULL is allowed. */
void parcel_drop(parcel *self);
