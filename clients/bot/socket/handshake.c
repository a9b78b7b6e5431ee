#include "clients/bot/socket/handshake.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "protocol/reason.h"

enum { HEAD_MAX_BYTES = 16 * 1024, BASE64_MAX = 32, STATUS_SWITCHING = 101 };

static const char ACCEPT_SUFFIX[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
static const char STATUS_PREFIX[] = "HTTP/1.";
static const char HEAD_END[] = "\r\n\r\n";

typedef struct span {
    const char *start;
    size_t size;
} span;

static void add_base64(buffer *out, const uint8_t *bytes, size_t size) {
    uint8_t text[BASE64_MAX];
    buffer_add(out, text, (size_t)EVP_EncodeBlock(text, bytes, (int)size));
}

void handshake_write(const handshake *self, const address *server, const char *target,
                     buffer *out) {
    buffer_printf(out, "GET %s HTTP/1.1\r\nHost: ", target);
    address_write_authority(server, out);
    buffer_add_text(out, "\r\nUser-Agent: meadow-bot\r\nConnection: Upgrade\r\nUpgrade: websocket"
                         "\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ");
    add_base64(out, self->nonce, sizeof self->nonce);
    if (self->subprotocol) {
        buffer_printf(out, "\r\nSec-WebSocket-Protocol: %s", self->subprotocol);
    }
    buffer_add_text(out, HEAD_END);
}

/* Empty if there is no such header. */
static span find_header(const handshake *self, const char *name) {
    const char *head = buffer_text(&self->answer);
    const char *end = head + self->head_size - strlen(HEAD_END);
    size_t name_size = strlen(name);
    for (const char *line = head; line < end; line = strstr(line, "\r\n") + 2) {
        if (strncasecmp(line, name, name_size) == 0 && line[name_size] == ':') {
            span value = {line + name_size + 1, 0};
            value.start += strspn(value.start, " \t");
            value.size = strcspn(value.start, " \t\r");
            return value;
        }
    }
    return (span){"", 0};
}

static bool header_equals(const handshake *self, const char *name, const char *expected) {
    span value = find_header(self, name);
    return value.size == strlen(expected) && memcmp(value.start, expected, value.size) == 0;
}

void handshake_write_accept(const char *key, size_t key_size, buffer *out) {
    buffer text = {0};
    buffer_printf(&text, "%.*s%s", (int)key_size, key, ACCEPT_SUFFIX);
    uint8_t digest[SHA_DIGEST_LENGTH];
    SHA1(text.bytes, text.size, digest);
    add_base64(out, digest, sizeof digest);
    buffer_free(&text);
}

static bool key_is_answered(const handshake *self) {
    buffer key = {0}, expected = {0};
    add_base64(&key, self->nonce, sizeof self->nonce);
    handshake_write_accept(buffer_text(&key), key.size, &expected);
    bool answered = header_equals(self, "Sec-WebSocket-Accept", buffer_text(&expected));
    buffer_free(&key);
    buffer_free(&expected);
    return answered;
}

static handshake_status judge(const handshake *self, ending *why) {
    const char *head = buffer_text(&self->answer);
    unsigned status = (unsigned)strtoul(head + strcspn(head, " \r"), NULL, 10);
    if (status != STATUS_SWITCHING) {
        span reason = find_header(self, REASON_HEADER);
        *why = ending_make(ENDING_REFUSED, status, reason.start, reason.size);
    } else if (!key_is_answered(self)) {
        *why = ending_failure("the server's Sec-WebSocket-Accept is wrong");
    } else if (self->subprotocol &&
               !header_equals(self, "Sec-WebSocket-Protocol", self->subprotocol)) {
        *why = ending_failure("the server does not speak %s", self->subprotocol);
    } else {
        return HANDSHAKE_ACCEPTED;
    }
    return HANDSHAKE_ENDED;
}

handshake_status handshake_read(handshake *self, const uint8_t *bytes, size_t size, ending *why) {
    buffer_add(&self->answer, bytes, size);
    const char *head = buffer_text(&self->answer);
    size_t known = strlen(STATUS_PREFIX);
    bool is_http =
        memcmp(head, STATUS_PREFIX, self->answer.size < known ? self->answer.size : known) == 0;
    const char *end = strstr(head, HEAD_END);
    if (!is_http || (!end && self->answer.size > HEAD_MAX_BYTES)) {
        *why = ending_failure("the answer is not HTTP; if the server uses TLS, use https://");
        return HANDSHAKE_ENDED;
    }
    if (!end) {
        return HANDSHAKE_INCOMPLETE;
    }
    self->head_size = (size_t)(end - head) + strlen(HEAD_END);
    return judge(self, why);
}
