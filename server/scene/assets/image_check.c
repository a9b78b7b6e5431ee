#include "scene/assets/image_check.h"

#include <stdbool.h>
#include <string.h>

#include <zlib.h>

#define CUT_SHORT "it is cut short"

typedef struct extent {
    uint32_t width, height;
} extent;

static uint32_t big_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

static uint32_t little_endian(const uint8_t *bytes, size_t size) {
    return (uint32_t)bytes_read_unsigned(bytes, size);
}

/* Each of these three returns what is damaged, or NULL. */

/* A chunk is a length, a type, its data, and a checksum of those two. */
static const char *read_png(const uint8_t *bytes, size_t size, extent *seen) {
    enum { SIGNATURE = 8, FRAME = 12, HEADER = 13 };
    bool has_pixels = false;
    for (size_t at = SIGNATURE; size - at >= FRAME;) {
        size_t length = big_endian(bytes + at, 4);
        const uint8_t *type = bytes + at + 4, *data = type + 4;
        if (length > size - at - FRAME) {
            break;
        }
        if (crc32(0, type, (uInt)length + 4) != big_endian(data + length, 4)) {
            return "a checksum is wrong";
        }
        if (at == SIGNATURE && length == HEADER && memcmp(type, "IHDR", 4) == 0) {
            *seen = (extent){big_endian(data, 4), big_endian(data + 4, 4)};
        }
        has_pixels |= memcmp(type, "IDAT", 4) == 0;
        if (memcmp(type, "IEND", 4) == 0) {
            return has_pixels ? NULL : "it has no pixels";
        }
        at += FRAME + length;
    }
    return CUT_SHORT;
}

/* A segment is 0xff, a marker, and a length. In the pixels, 0xff is never followed by the marker
 * of the end. */
static const char *read_jpeg(const uint8_t *bytes, size_t size, extent *seen) {
    enum { BASELINE = 0xc0, PROGRESSIVE = 0xc2, SCAN = 0xda, END = 0xd9, FRAME_HEADER = 9 };
    size_t at = 2;
    while (at + FRAME_HEADER <= size && !(bytes[at] == 0xff && bytes[at + 1] == SCAN)) {
        if (bytes[at] != 0xff) {
            return "a segment is out of place";
        }
        uint8_t marker = bytes[at + 1];
        if (marker >= BASELINE && marker <= PROGRESSIVE) {
            *seen = (extent){big_endian(bytes + at + 7, 2), big_endian(bytes + at + 5, 2)};
        }
        at += marker == 0xff ? 1 : 2 + big_endian(bytes + at + 2, 2);
    }
    for (; at + 1 < size; at++) {
        if (bytes[at] == 0xff && bytes[at + 1] == END) {
            return NULL;
        }
    }
    return CUT_SHORT;
}

/* After RIFF's header, a chunk is a type, a length, and its data, padded to an even length. */
static const char *read_webp(const uint8_t *bytes, size_t size, extent *seen) {
    enum { HEADER = 12, FRAME = 8, SIDE_MASK = 0x3fff };
    size_t end = (size_t)little_endian(bytes + 4, 4) + FRAME;
    bool has_pixels = false;
    for (size_t at = HEADER; end <= size && at + FRAME <= end;) {
        const uint8_t *type = bytes + at, *data = type + FRAME;
        size_t length = little_endian(type + 4, 4);
        if (length > end - at - FRAME) {
            return CUT_SHORT;
        }
        extent own = {0};
        if (memcmp(type, "VP8X", 4) == 0 && length >= 10) {
            *seen = (extent){little_endian(data + 4, 3) + 1, little_endian(data + 7, 3) + 1};
        } else if (memcmp(type, "VP8L", 4) == 0 && length >= 5 && data[0] == 0x2f) {
            uint32_t sides = little_endian(data + 1, 4);
            own = (extent){(sides & SIDE_MASK) + 1, (sides >> 14 & SIDE_MASK) + 1};
        } else if (memcmp(type, "VP8 ", 4) == 0 && length >= 10 &&
                   big_endian(data + 3, 3) == 0x9d012a) {
            own = (extent){little_endian(data + 6, 2) & SIDE_MASK,
                           little_endian(data + 8, 2) & SIDE_MASK};
        }
        has_pixels |= own.width > 0 || memcmp(type, "ANMF", 4) == 0;
        *seen = seen->width ? *seen : own;
        at += FRAME + length + length % 2;
    }
    return end > size ? CUT_SHORT : has_pixels ? NULL : "it has no pixels";
}

const char *image_suffix(const uint8_t *bytes, size_t size) {
    if (size >= 8 && memcmp(bytes, "\x89PNG\r\n\x1a\n", 8) == 0) {
        return "png";
    }
    if (size >= 3 && memcmp(bytes, "\xff\xd8\xff", 3) == 0) {
        return "jpg";
    }
    bool is_webp = size >= 12 && memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WEBP", 4) == 0;
    return is_webp ? "webp" : NULL;
}

size_t image_check(const uint8_t *bytes, size_t size, buffer *why) {
    const char *suffix = image_suffix(bytes, size);
    if (!suffix) {
        buffer_add_text(why, "is not a PNG, JPEG or WebP image");
        return 0;
    }
    extent seen = {0};
    const char *damage = (*suffix == 'p'   ? read_png
                          : *suffix == 'j' ? read_jpeg
                                           : read_webp)(bytes, size, &seen);
    uint64_t pixels = (uint64_t)seen.width * seen.height;
    if (damage || pixels == 0) {
        buffer_printf(why, "is damaged: %s", damage ? damage : "it has no size that browsers read");
        return 0;
    }
    if (seen.width > IMAGE_MAX_SIDE || seen.height > IMAGE_MAX_SIDE || pixels > IMAGE_MAX_PIXELS) {
        buffer_printf(why,
                      "is too large: it is %u x %u pixels, and the limit is %d along a side "
                      "and 4096 x 4096 in all",
                      seen.width, seen.height, IMAGE_MAX_SIDE);
        return 0;
    }
    return (size_t)pixels;
}
