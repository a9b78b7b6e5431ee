#include "protocol/bits.h"

#include <assert.h>
#include <string.h>

static void flush_word(bit_writer *self) {
    self->pending_count -= 32;
    uint32_t word = (uint32_t)(self->pending >> self->pending_count);
    buffer_add_unsigned(self->out, __builtin_bswap32(word), sizeof word);
}

/* `count` is at most 32. */
static inline void write_bits(bit_writer *self, uint32_t bits, unsigned count) {
    self->pending = self->pending << count | bits;
    self->pending_count += count;
    if (self->pending_count >= 32) {
        flush_word(self);
    }
}

/* A count's code is the count and one, after as many zeros as that has bits less one. */
static unsigned width_of_count(uint32_t count) {
    return 2 * (31 - __builtin_clz(count + 1)) + 1;
}

void bits_write_count(bit_writer *self, uint32_t count) {
    assert(count <= 1U << 31);
    unsigned zeros = width_of_count(count) / 2;
    write_bits(self, 0, zeros);
    write_bits(self, count + 1, zeros + 1);
}

static inline void write_entry(bit_writer *self, uint32_t zeros, int32_t value) {
    uint32_t is_negative = value < 0;
    uint32_t size = (uint32_t)(value < 0 ? ~value : value - 1);
    unsigned size_width = width_of_count(size);
    unsigned width = width_of_count(zeros) + 1 + size_width;
    if (width <= 32) { /* nearly always */
        write_bits(self, ((zeros + 1) << 1 | is_negative) << size_width | (size + 1), width);
    } else {
        bits_write_count(self, zeros);
        write_bits(self, is_negative, 1);
        bits_write_count(self, size);
    }
}

void bits_write_sparse(bit_writer *self, const int32_t *values, size_t count) {
    uint32_t left = 0;
    for (size_t i = 0; i < count; i++) {
        left += values[i] != 0;
    }
    bits_write_count(self, left);

    for (const int32_t *value = values; left > 0; left--, value++) {
        uint32_t zeros = 0;
        for (; *value == 0; value++) {
            zeros++;
        }
        write_entry(self, zeros, *value);
    }
}

void bits_write_entries(bit_writer *self, const sparse_entry *entries, size_t count) {
    bits_write_count(self, (uint32_t)count);
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        write_entry(self, entries[i].index - next, entries[i].value);
        next = entries[i].index + 1;
    }
}

void bits_finish(bit_writer *self) {
    write_bits(self, 0, -self->pending_count % 8);
    while (self->pending_count > 0) {
        self->pending_count -= 8;
        buffer_add_unsigned(self->out, self->pending >> self->pending_count, 1);
    }
}

static void fill_window(bit_reader *self) {
    for (; self->window_count <= 56 && self->size > 0; self->size--, self->window_count += 8) {
        self->window |= (uint64_t)*self->bytes++ << (56 - self->window_count);
    }
}

static uint32_t fail(bit_reader *self) {
    *self = (bit_reader){.failed = true};
    return 0;
}

/* `count` is 1 to 32. */
static uint32_t read_bits(bit_reader *self, unsigned count) {
    fill_window(self);
    if (count > self->window_count) {
        return fail(self);
    }
    uint32_t bits = (uint32_t)(self->window >> (64 - count));
    self->window <<= count;
    self->window_count -= count;
    return bits;
}

uint32_t bits_read_count(bit_reader *self) {
    fill_window(self);
    if (self->window >> 32 == 0) {
        return fail(self);
    }
    unsigned zeros = __builtin_clzll(self->window);
    self->window <<= zeros;
    self->window_count -= zeros;
    uint32_t code = read_bits(self, zeros + 1);
    return self->failed ? 0 : code - 1;
}

void bits_read_sparse(bit_reader *self, int32_t *values, size_t count) {
    bits_read_sparse_start(self, values, count, count);
}

size_t bits_read_sparse_start(bit_reader *self, int32_t *values, size_t least, size_t count) {
    size_t filled = least;
    memset(values, 0, filled * sizeof *values);
    size_t at = 0;
    for (uint32_t left = bits_read_count(self); left > 0; left--) {
        uint32_t zeros = bits_read_count(self);
        bool negative = read_bits(self, 1);
        uint32_t size = bits_read_count(self);
        if (self->failed || zeros >= count - at) {
            fail(self);
            break;
        }
        at += zeros;
        while (filled <= at) {
            values[filled++] = 0;
        }
        values[at++] = (int32_t)(negative ? ~size : size + 1);
    }
    return filled;
}

bool bits_read_whole(const bit_reader *self) {
    return !self->failed && self->size == 0 && self->window_count < 8 && self->window == 0;
}
