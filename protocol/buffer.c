#include "protocol/buffer.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/memory.h"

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
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    assert(size >= 0);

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
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\') {
            buffer_printf(self, "\\%c", *c);
        } else if ((uint8_t)*c < 0x20 || *c == 0x7f) {
            buffer_printf(self, "\\u%04x", (unsigned)*c);
        } else {
            buffer_add(self, c, 1);
        }
    }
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
