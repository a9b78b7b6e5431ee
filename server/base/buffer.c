#include "base/buffer.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { BRIEF_TEXT_SIZE = 256 }; /* what fits is formatted once, and not first measured */

void buffer_free(buffer *self) {
    free(self->bytes);
    *self = (buffer){0};
}

void buffer_clear(buffer *self) {
    self->size = 0;
    if (self->bytes) {
        self->bytes[0] = 0;
    }
}

const char *buffer_text(const buffer *self) {
    return self->bytes ? (const char *)self->bytes : "";
}

uint8_t *buffer_extend(buffer *self, size_t size) {
    self->bytes = memory_grow(self->bytes, &self->capacity, self->size + size + 1, 1);
    uint8_t *start = self->bytes + self->size;
    self->size += size;
    self->bytes[self->size] = 0;
    return start;
}

void buffer_add(buffer *self, const void *bytes, size_t size) {
    if (size > 0) {
        memcpy(buffer_extend(self, size), bytes, size);
    }
}

void buffer_add_text(buffer *self, const char *text) {
    buffer_add(self, text, strlen(text));
}

void buffer_printf(buffer *self, const char *format, ...) {
    char brief[BRIEF_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    assert(size >= 0);
    if (size < BRIEF_TEXT_SIZE) {
        memcpy(buffer_extend(self, (size_t)size), brief, (size_t)size);
        return;
    }
    va_start(arguments, format);
    vsnprintf((char *)buffer_extend(self, (size_t)size), (size_t)size + 1, format, arguments);
    va_end(arguments);
}

void buffer_add_unsigned(buffer *self, uint64_t value, size_t size) {
    uint8_t *bytes = buffer_extend(self, size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
}

void buffer_add_double(buffer *self, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    buffer_add_unsigned(self, bits, sizeof bits);
}

void buffer_add_json_string(buffer *self, const char *text) {
    buffer_add_text(self, "\"");
    const char *plain = text; /* the start of what needs no escape and is still to be added */
    for (const char *c = text; *c; c++) {
        bool is_control = (uint8_t)*c < 0x20 || *c == 0x7f;
        if (is_control || *c == '"' || *c == '\\') {
            buffer_add(self, plain, (size_t)(c - plain));
            buffer_printf(self, is_control ? "\\u%04x" : "\\%c", *c);
            plain = c + 1;
        }
    }
    buffer_add_text(self, plain);
    buffer_add_text(self, "\"");
}

void buffer_add_json_number(buffer *self, double value) {
    char text[32] = "null";
    /* 17 digits always read back; fewer, when they do too, are what a person would have typed. */
    for (int digits = 15; isfinite(value) && digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    buffer_add_text(self, text);
}

/* From 2^-8 up, a double's fraction is a whole number of 2^-60ths, and ten times that still fits in
 * 64 bits, so long multiplication gives its digits. To stop after 18 errs by less than half of the
 * last bit. */
void buffer_add_json_number_quickly(buffer *self, double value) {
    enum { FRACTION_BITS = 60, DIGITS = 18 };
    double magnitude = fabs(value);
    if (!(magnitude >= 0x1p-8 && magnitude < 0x1p53)) {
        buffer_printf(self, isfinite(value) ? "%.17g" : "null", value);
        return;
    }
    const uint64_t one = UINT64_C(1) << FRACTION_BITS;
    uint64_t whole = (uint64_t)magnitude;
    uint64_t fraction = (uint64_t)((magnitude - (double)whole) * (double)one);
    char text[3 * DIGITS];
    char *point = text + DIGITS, *start = point, *end = point + (fraction != 0);
    *point = '.';
    do {
        *--start = (char)('0' + whole % 10);
        whole /= 10;
    } while (whole);
    for (int digits = magnitude < 1 ? 0 : (int)(point - start); fraction && digits < DIGITS;) {
        fraction *= 10;
        *end++ = (char)('0' + fraction / one);
        digits += digits > 0 || fraction >= one; /* leading zeros do not count */
        fraction %= one;
    }
    if (value < 0) {
        *--start = '-';
    }
    buffer_add(self, start, (size_t)(end - start));
}

void buffer_add_json_comma(buffer *self) {
    if (self->size > 0 && !strchr("[{", self->bytes[self->size - 1])) {
        buffer_add_text(self, ",");
    }
}

void buffer_add_json_key(buffer *self, const char *key) {
    buffer_add_json_comma(self);
    buffer_add_json_string(self, key);
    buffer_add_text(self, ":");
}

uint64_t bytes_read_unsigned(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

double bytes_read_double(const uint8_t *bytes) {
    uint64_t bits = bytes_read_unsigned(bytes, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
