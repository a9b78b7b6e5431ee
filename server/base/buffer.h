/* A growing run of bytes, for messages and for text. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* `{0}` is an empty buffer. After any append, a NUL follows the last byte. */
typedef struct buffer {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
} buffer;

void buffer_free(buffer *self);

/* Empties it and keeps the memory. */
void buffer_clear(buffer *self);

/* The contents as a C string, valid until the next change. */
const char *buffer_text(const buffer *self);

/* Makes room for `size` more bytes, which the caller fills through the returned pointer. */
uint8_t *buffer_extend(buffer *self, size_t size);

void buffer_add(buffer *self, const void *bytes, size_t size);
void buffer_add_text(buffer *self, const char *text);
void buffer_printf(buffer *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The low `size` bytes of `value`, least significant first. */
void buffer_add_unsigned(buffer *self, uint64_t value, size_t size);
void buffer_add_double(buffer *self, double value);

/* A quoted JSON string. `text` is UTF-8. */
void buffer_add_json_string(buffer *self, const char *text);

/* A JSON number that reads back as the same double; null if it is not finite. */
void buffer_add_json_number(buffer *self, double value);

/* The same in far less time, but with up to 18 digits where fewer would do. */
void buffer_add_json_number_quickly(buffer *self, double value);

/* A comma, unless the JSON so far is empty or ends with an opening bracket. */
void buffer_add_json_comma(buffer *self);

/* `"key":`, after a comma where one is due. */
void buffer_add_json_key(buffer *self, const char *key);

/* The inverses of buffer_add_unsigned and buffer_add_double. The caller checks the length. */
uint64_t bytes_read_unsigned(const uint8_t *bytes, size_t size);
double bytes_read_double(const uint8_t *bytes);
