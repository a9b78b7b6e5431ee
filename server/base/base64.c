#include "base/base64.h"

#include <openssl/evp.h>

void base64_encode(const void *bytes, size_t size, buffer *out) {
    EVP_EncodeBlock(buffer_extend(out, (size + 2) / 3 * 4), bytes, (int)size);
}

bool base64_decode(const char *text, size_t length, buffer *out) {
    size_t start = out->size, size = length / 4 * 3;
    bool is_good =
        length > 0 && length % 4 == 0 &&
        EVP_DecodeBlock(buffer_extend(out, size), (const uint8_t *)text, (int)length) == (int)size;
    /* OpenSSL counts the padding as bytes. */
    out->size =
        is_good ? start + size - (text[length - 1] == '=') - (text[length - 2] == '=') : start;
    *buffer_extend(out, 0) = 0;
    return is_good;
}
