#include "authored/unicode.h"

#include <stdbool.h>
#include <string.h>

enum { MAX_CODE = 0x10ffff, BYTE_ORDER_MARK = 0xfeff, NOT_UTF8 = 0xff };

/* The least code point that takes as many bytes as the index. */
static const uint32_t LEAST_CODE[] = {0, 0, 0x80, 0x800, 0x10000};

typedef struct encoding {
    size_t unit_size;
    bool big_endian;
} encoding;

static bool is_scalar(uint32_t code) {
    return code <= MAX_CODE && (code < 0xd800 || code > 0xdfff);
}

size_t unicode_read(const uint8_t *bytes, size_t size, uint32_t *code) {
    if (size == 0) {
        return 0;
    }
    *code = bytes[0];
    if (*code < 0x80) {
        return 1;
    }
    size_t length = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
    if (*code < 0xc0 || *code >= 0xf8 || length > size) {
        return 0;
    }
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    return *code >= LEAST_CODE[length] && is_scalar(*code) ? length : 0;
}

size_t unicode_prefix(const char *text, size_t size) {
    size_t length = 0;
    while (length < size && text[length]) {
        length++;
    }
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    return length;
}

bool unicode_has_control(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if ((uint8_t)text[i] < ' ' || text[i] == 0x7f) {
            return true;
        }
    }
    return false;
}

static void write_code(uint32_t code, buffer *out) {
    if (code < 0x80 || !is_scalar(code)) {
        buffer_add_unsigned(out, code < 0x80 ? code : NOT_UTF8, 1);
        return;
    }
    size_t length = code >= LEAST_CODE[4] ? 4 : code >= LEAST_CODE[3] ? 3 : 2;
    uint8_t *bytes = buffer_extend(out, length);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        bytes[i] = (uint8_t)(0x80 | (code & 0x3f));
    }
    bytes[0] = (uint8_t)(0xff00u >> length | code);
}

static uint32_t read_unit(const uint8_t *bytes, encoding form) {
    uint32_t unit = 0;
    for (size_t i = 0; i < form.unit_size; i++) {
        unit = unit << 8 | bytes[form.big_endian ? i : form.unit_size - 1 - i];
    }
    return unit;
}

/* JSON starts with a byte-order mark or with ASCII, and only one encoding can read it so. */
static encoding detect(const uint8_t *bytes, size_t size) {
    static const encoding WIDE[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof WIDE / sizeof *WIDE; i++) {
        uint32_t first = size >= WIDE[i].unit_size ? read_unit(bytes, WIDE[i]) : 0;
        if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80)) {
            return WIDE[i];
        }
    }
    return (encoding){1, false};
}

static void convert(const uint8_t *bytes, size_t size, encoding form, buffer *out) {
    size_t at = 0;
    for (; at + form.unit_size <= size; at += form.unit_size) {
        uint32_t code = read_unit(bytes + at, form);
        bool is_pair = form.unit_size == 2 && code >> 10 == 0xd800 >> 10 && at + 4 <= size &&
                       read_unit(bytes + at + 2, form) >> 10 == 0xdc00 >> 10;
        if (is_pair) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (read_unit(bytes + at, form) & 0x3ff));
        }
        write_code(code, out);
    }
    if (at < size) {
        /* `echo >>` leaves a one-byte newline at the end of a wide file. */
        buffer_add_unsigned(out, bytes[at] == '\n' ? '\n' : NOT_UTF8, 1);
    }
}

void unicode_settle(const uint8_t *bytes, size_t size, buffer *out) {
    size_t kept = out->size;
    encoding form = detect(bytes, size);
    if (form.unit_size == 1) {
        buffer_add(out, bytes, size);
    } else {
        convert(bytes, size, form, out);
    }
    for (size_t i = kept; i < out->size; i++) {
        uint8_t byte = out->bytes[i];
        if (byte != '\r' || out->bytes[i + 1] != '\n') {
            out->bytes[kept++] = byte == '\r' ? '\n' : byte;
        }
    }
    out->size = kept;
    buffer_extend(out, 0);
}
