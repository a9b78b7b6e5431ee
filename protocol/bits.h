/* Bit-packing: whole numbers that are usually small, and rows of them that are usually zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

/* Start with `{.out = ...}`. Bits fill each byte from its top. */
typedef struct bit_writer {
    buffer *out;
    uint64_t pending;
    unsigned pending_count;
} bit_writer;

/* Exp-Golomb: 0 takes one bit, 1 and 2 take three, 3 to 6 take five. At most 2^31. */
void bits_write_count(bit_writer *self, uint32_t count);

/* How many of `values` are not zero, then each of those with the zeros before it. */
void bits_write_sparse(bit_writer *self, const int32_t *values, size_t count);

/* One value of such a row that is not zero. */
typedef struct sparse_entry {
    uint32_t index;
    int32_t value;
} sparse_entry;

/* The same bits, from just those values, in ascending order. */
void bits_write_entries(bit_writer *self, const sparse_entry *entries, size_t count);

/* Pads the last byte with zeros. */
void bits_finish(bit_writer *self);

/* Start with `{.bytes = ..., .size = ...}`. Once `failed`, every read gives 0. */
typedef struct bit_reader {
    const uint8_t *bytes;
    size_t size;
    uint64_t window; /* the next bits, from the top */
    unsigned window_count;
    bool failed;
} bit_reader;

uint32_t bits_read_count(bit_reader *self);

/* Fills all `count` values. */
void bits_read_sparse(bit_reader *self, int32_t *values, size_t count);

/* The same, but it fills only the first `least`, or as many as reach the last that is not zero.
 * Returns how many it filled. */
size_t bits_read_sparse_start(bit_reader *self, int32_t *values, size_t least, size_t count);

/* Whether every read succeeded, and nothing is left but padding. */
bool bits_read_whole(const bit_reader *self);
