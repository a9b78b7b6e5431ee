#include "admin/token.h"

#include <string.h>
#include <strings.h>

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <uv.h>

#include "authored/file.h"
#include "authored/unicode.h"

#define SCHEME "Bearer "
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\r\n"

enum { RANDOM_BYTES = 24, MOST_FILE_BYTES = 8 * TOKEN_MOST_SIZE };

/* An editor or `echo` adds a line's end, and some add a byte-order mark. */
static bool take(const char *text, const char *flag, buffer *out, buffer *error) {
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        text += strlen(BYTE_ORDER_MARK);
    }
    text += strspn(text, BLANKS);
    size_t size = 0;
    while (text[size] > ' ' && text[size] <= '~') {
        size++;
    }
    if (size == 0 || size > TOKEN_MOST_SIZE || text[size + strspn(text + size, BLANKS)]) {
        buffer_printf(error, "%s: a token is 1 to %d printable ASCII characters, with no space",
                      flag, TOKEN_MOST_SIZE);
        return false;
    }
    buffer_add(out, text, size);
    return true;
}

static bool take_from_file(const char *path, buffer *out, buffer *error) {
    buffer saved = {0}, text = {0};
    problems found = {0};
    bool is_read = file_read(path, MOST_FILE_BYTES, &saved, &found);
    if (is_read) {
        unicode_decode((const uint8_t *)buffer_text(&saved), saved.size, &text);
        is_read = take(buffer_text(&text), "--admin-token-file", out, error);
    } else {
        buffer_printf(error, "--admin-token-file: %s: %s", path, found.items[0].text);
    }
    problems_free(&found);
    buffer_free(&saved);
    buffer_free(&text);
    return is_read;
}

bool token_read(const char *text, const char *path, buffer *out, buffer *error) {
    if (text && path) {
        buffer_add_text(error, "give --admin-token or --admin-token-file, not both");
        return false;
    }
    return path ? take_from_file(path, out, error)
                : !text || take(text, "--admin-token", out, error);
}

bool token_make(buffer *out, buffer *error) {
    uint8_t bytes[RANDOM_BYTES];
    int failure = uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL);
    if (failure) {
        buffer_printf(error, "cannot make a token: %s", uv_strerror(failure));
        return false;
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        buffer_printf(out, "%02x", bytes[i]);
    }
    return true;
}

/* Digests are compared, so that it does not matter whether the lengths agree. */
bool token_is_shown(const char *token, const char *authorization) {
    if (strncasecmp(authorization, SCHEME, strlen(SCHEME)) != 0) {
        return false;
    }
    const char *shown = authorization + strlen(SCHEME);
    shown += strspn(shown, " ");
    uint8_t ours[SHA256_DIGEST_LENGTH], theirs[SHA256_DIGEST_LENGTH];
    SHA256((const uint8_t *)token, strlen(token), ours);
    SHA256((const uint8_t *)shown, strlen(shown), theirs);
    return CRYPTO_memcmp(ours, theirs, sizeof ours) == 0;
}
